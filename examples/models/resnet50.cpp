// ResNet-50 for any batch, height and width. Given BATCH HEIGHT WIDTH, its table of layers shows the real sizes.

#include "resnet50.hpp"

#include <cstdio>
#include <cstdlib>

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;

constexpr auto photos = tensor<f32, B, 3, H, W>{};
constexpr auto weights = resnet50::weights<>{};
static_assert(resnet50::features(photos, weights) == tensor<f32, B, 2048, (H + 31) / 32, (W + 31) / 32>{});

constexpr auto logits = resnet50::forward(photos, weights);
static_assert(fs::always(logits) == tensor<f32, B, 1000>{});

int main(int argc, char** argv) {
  fs::bindings sizes;
  if (argc > 1) {
    const auto number = [&](int position) { return argc == 4 ? std::strtoll(argv[position], nullptr, 10) : 0; };
    if (!sizes.try_match(photos, {number(1), 3, number(2), number(3)})) {
      (void)std::fputs("usage: resnet50 [BATCH HEIGHT WIDTH], each a number above 0\n", stderr);
      return 2;
    }
    layer_table::real_sizes = &sizes;
  }
  layer_table::print("ResNet-50", resnet50::forward, photos, weights);
}
