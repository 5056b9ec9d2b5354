// Llama 3 8B for any batch, any number of new tokens and any cache, which may be empty.

#include "llama.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::bf16, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0>;  // tokens in the cache: none on the first step

constexpr auto prompt = tensor<i64, B, T>{};
constexpr auto past = llama::cache<B, P>{};
constexpr auto output = llama::forward(prompt, past, llama::weights<>{});
static_assert(fs::always(output) == fs::tuple<tensor<bf16, B, T, 128256>, llama::cache<B, P + T>>{});

int main() {
  layer_table::print("Llama 3 8B", llama::forward, prompt, past, llama::weights<>{});
}
