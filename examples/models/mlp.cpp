// A classifier for 28x28 images, for any batch size.

#include "mlp.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;

constexpr auto digits = tensor<f32, B, 1, 28, 28>{};
constexpr auto probabilities = mlp::forward(digits, mlp::weights{});
static_assert(fs::always(probabilities) == tensor<f32, B, 10>{});

int main() {
  layer_table::print("MLP", mlp::forward, digits, mlp::weights{});
}
