// ResNet-50 for any batch, height and width. `resnet50 BATCH HEIGHT WIDTH` also prints the real sizes.

#include <cstdio>
#include <cstdlib>

#include <foreshape/foreshape.hpp>

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;
using layer_table::row, layer_table::section;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;

template <int In, int Out, int Kernel, int Stride = 1>
constexpr auto conv_norm(auto x) {
  auto convolved =
      fs::conv<fs::window{.stride = Stride, .padding = Kernel / 2}>(x, tensor<f32, Out, In, Kernel, Kernel>{});
  return fs::batch_norm(convolved, tensor<f32, Out>{}, tensor<f32, Out>{});
}

template <int In, int Width, int Stride>
constexpr auto bottleneck(auto x) {
  auto reduced = row("conv 1x1", fs::relu(conv_norm<In, Width, 1>(x)));
  auto mixed = row("conv 3x3", fs::relu(conv_norm<Width, Width, 3, Stride>(reduced)));
  auto expanded = row("conv 1x1", conv_norm<Width, 4 * Width, 1>(mixed));
  if constexpr (In == 4 * Width && Stride == 1) {
    return fs::relu(fs::add(expanded, x));
  } else {
    return fs::relu(fs::add(expanded, row("shortcut", conv_norm<In, 4 * Width, 1, Stride>(x))));
  }
}

template <int In, int Width, int Stride>
constexpr auto stage(int number, int blocks, auto x) {
  section("stage", number);
  auto y = bottleneck<In, Width, Stride>(x);
  // The assignment compiles only because a later block keeps its input's shape.
  for (int block = 1; block < blocks; ++block) y = bottleneck<4 * Width, Width, 1>(y);
  return y;
}

constexpr auto resnet50(auto images) {
  auto stem = row("conv 7x7", fs::relu(conv_norm<3, 64, 7, 2>(images)));
  auto pooled = row("max pool", fs::max_pool<fs::window{.kernel = 3, .stride = 2, .padding = 1}>(stem));
  auto first = fs::expect(stage<64, 64, 1>(1, 3, pooled), tensor<f32, B, 256, (H + 3) / 4, (W + 3) / 4>{});
  auto second = fs::expect(stage<256, 128, 2>(2, 4, first), tensor<f32, B, 512, (H + 7) / 8, (W + 7) / 8>{});
  auto third = fs::expect(stage<512, 256, 2>(3, 6, second), tensor<f32, B, 1024, (H + 15) / 16, (W + 15) / 16>{});
  auto fourth = fs::expect(stage<1024, 512, 2>(4, 3, third), tensor<f32, B, 2048, (H + 31) / 32, (W + 31) / 32>{});
  section("head");
  auto features = fs::flatten<1>(row("average pool", fs::adaptive_avg_pool<1, 1>(fourth)));
  return row("logits", fs::linear(features, tensor<f32, 1000, 2048>{}, tensor<f32, 1000>{}));
}

constexpr auto photos = tensor<f32, B, 3, H, W>{};
static_assert(resnet50(photos) == tensor<f32, B, 1000>{});
static_assert(fs::proven(resnet50(photos)));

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
  section("ResNet-50");
  layer_table::print_conditions(fs::conditions(resnet50(row("input", photos))));
}
