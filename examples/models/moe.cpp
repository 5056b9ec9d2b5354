// A mixture-of-experts layer of Mixtral's size, for any batch, any length and any choice of the router.

#include "moe.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::bf16, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

constexpr auto hidden = tensor<bf16, B, T, 4096>{};
constexpr auto mixed = moe::forward(hidden, moe::weights<>{});
static_assert(fs::always(mixed) == hidden);

int main() {
  layer_table::print("Mixture of experts", moe::forward, hidden, moe::weights<>{});
}
