// Qwen3-0.6B for any batch, any number of new tokens and any cache, which may be empty.

#include "qwen3.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::bf16, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0>;  // tokens in the cache: none on the first step

constexpr auto prompt = tensor<i64, B, T>{};
constexpr auto past = qwen3::cache<B, P>{};
constexpr auto output = qwen3::forward(prompt, past, qwen3::weights<>{});
static_assert(fs::always(output) == fs::tuple<tensor<bf16, B, T, 151936>, qwen3::cache<B, P + T>>{});

int main() {
  layer_table::print("Qwen3-0.6B", qwen3::forward, prompt, past, qwen3::weights<>{});
}
