// A U-Net with four levels. Its skip connections fit only some sizes, and the compiler works out which.

#include "unet.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;

constexpr auto scans = tensor<f32, B, 3, H, W>{};
constexpr auto mask = unet::forward(scans, unet::weights<>{});
static_assert(mask == tensor<f32, B, 2, H, W>{});
static_assert(fs::conditions(mask).size() == 2);
static_assert(to_string(fs::conditions(mask)[0]) == "H % 16 == 0");
static_assert(to_string(fs::conditions(mask)[1]) == "W % 16 == 0");

int main() {
  layer_table::print("U-Net", unet::forward, scans, unet::weights<>{});
}
