// GPT-2 small, for any batch, any cache and any sequence that its position table covers.

#include "gpt2.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;
using gpt2::B, gpt2::P, gpt2::T, gpt2::small;

constexpr auto prompt = gpt2::tokens{};
constexpr auto past = small::cache<P>{};
constexpr auto output = gpt2::forward(prompt, past, small::weights{});
static_assert(output == fs::tuple<tensor<f32, B, T, 50257>, small::cache<P + T>>{});
static_assert(fs::conditions(output).size() == 1 && to_string(fs::conditions(output)[0]) == "P{0..}+T <= 1024");

int main() {
  layer_table::print("GPT-2 small", gpt2::forward, prompt, past, small::weights{});
}
