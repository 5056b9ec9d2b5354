// Swin-T for any batch, and any image of at least one patch.

#include "swin.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;

constexpr auto image = tensor<f32, B, 3, H, W>{};
constexpr auto logits = swin::forward(image, swin::weights{});
static_assert(logits == tensor<f32, B, 1000>{});
static_assert(fs::conditions(logits).size() == 2);
static_assert(to_string(fs::conditions(logits)[0]) == "H >= 4");
static_assert(to_string(fs::conditions(logits)[1]) == "W >= 4");

int main() {
  layer_table::print("Swin-T", swin::forward, image, swin::weights{});
}
