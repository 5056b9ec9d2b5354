#pragma once

// A U-Net with four levels.

#include <foreshape/foreshape.hpp>

namespace unet {

namespace fs = foreshape;
using fs::f32, fs::field, fs::get, fs::tensor;

template <int In, int Out, class... More>
using level_weights =
    fs::dict<field<"first", tensor<f32, Out, In, 3, 3>>, field<"second", tensor<f32, Out, Out, 3, 3>>, More...>;

template <int In>
using down_weights = level_weights<In, 2 * In>;

template <int Out>
using up_weights = level_weights<2 * Out, Out, field<"up", tensor<f32, 2 * Out, Out, 2, 2>>>;

template <int Width = 64, int Classes = 2>
struct weights : fs::dict<field<"stem", level_weights<3, Width>>, field<"down1", down_weights<Width>>,
                          field<"down2", down_weights<2 * Width>>, field<"down3", down_weights<4 * Width>>,
                          field<"down4", down_weights<8 * Width>>, field<"up1", up_weights<8 * Width>>,
                          field<"up2", up_weights<4 * Width>>, field<"up3", up_weights<2 * Width>>,
                          field<"up4", up_weights<Width>>, field<"classes", tensor<f32, Classes, Width, 1, 1>>> {};

constexpr auto double_conv(const auto& x, const auto& p) {
  constexpr auto conv3x3 = fs::conv<fs::window{.padding = 1}>;
  return fs::relu(conv3x3(fs::relu(conv3x3(x, get<"first">(p))), get<"second">(p)));
}

constexpr auto down(const auto& x, const auto& p) {
  return double_conv(fs::max_pool<fs::window{.kernel = 2}>(x), p);
}

constexpr auto up(const auto& x, const auto& skip, const auto& p) {
  auto doubled = fs::conv_transpose<fs::window{.stride = 2}>(x, get<"up">(p));
  return double_conv(fs::concat<1>(skip, doubled), p);
}

inline constexpr auto forward = [](const auto& images, const auto& p) {
  auto full = double_conv(images, get<"stem">(p));
  auto half = down(full, get<"down1">(p));
  auto quarter = down(half, get<"down2">(p));
  auto eighth = down(quarter, get<"down3">(p));
  auto bottom = down(eighth, get<"down4">(p));
  auto at_eighth = up(bottom, eighth, get<"up1">(p));
  auto at_quarter = up(at_eighth, quarter, get<"up2">(p));
  auto at_half = up(at_quarter, half, get<"up3">(p));
  auto at_full = up(at_half, full, get<"up4">(p));
  return fs::conv<>(at_full, get<"classes">(p));
};

}  // namespace unet
