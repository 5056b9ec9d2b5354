// A classifier for 28x28 images, for any batch size.

#include <foreshape/foreshape.hpp>

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;
using layer_table::row;

constexpr auto B = fs::dim<"B">;

constexpr auto mlp(auto images) {
  auto pixels = row("flatten", fs::flatten<1>(images));
  auto wide = row("hidden 1", fs::relu(fs::linear(pixels, tensor<f32, 256, 784>{}, tensor<f32, 256>{})));
  auto narrow = row("hidden 2", fs::relu(fs::linear(wide, tensor<f32, 128, 256>{}, tensor<f32, 128>{})));
  auto logits = row("logits", fs::linear(narrow, tensor<f32, 10, 128>{}, tensor<f32, 10>{}));
  return row("softmax", fs::softmax<-1>(logits));
}

constexpr auto digits = tensor<f32, B, 1, 28, 28>{};
static_assert(mlp(digits) == tensor<f32, B, 10>{});
static_assert(fs::proven(mlp(digits)));

int main() {
  layer_table::section("MLP");
  layer_table::print_conditions(fs::conditions(mlp(row("input", digits))));
}
