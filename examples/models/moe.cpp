// A mixture-of-experts layer of Mixtral's size, for any batch, any length and any choice of the router.

#include "moe.hpp"

namespace fs = foreshape;
using fs::bf16, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

constexpr auto hidden = tensor<bf16, B, T, 4096>{};
constexpr auto mixed = moe::forward(hidden, moe::weights<>{});
static_assert(fs::always(mixed) == hidden);

int main() {
  layer_table::section("Mixture of experts");
  layer_table::print_conditions(fs::conditions(moe::forward(layer_table::row("input", hidden), moe::weights<>{})));
}
