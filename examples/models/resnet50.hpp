#pragma once

// ResNet-50, after resnet.py of torchvision.

#include <cstddef>

#include <foreshape/nn.hpp>

namespace resnet50 {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::f32, fs::field, fs::get, fs::window;

template <int In, int Out, int Kernel>
using conv = nn::without_bias<nn::conv_weights<f32, In, Out, Kernel, Kernel>>;

template <int Width>
using norm = nn::batch_norm_weights<f32, Width>;

template <int In, int Width, class... More>
struct block : fs::dict<field<"conv1", conv<In, Width, 1>>, field<"bn1", norm<Width>>,
                        field<"conv2", conv<Width, Width, 3>>, field<"bn2", norm<Width>>,
                        field<"conv3", conv<Width, 4 * Width, 1>>, field<"bn3", norm<4 * Width>>, More...> {};

template <int In, int Width>
using first_block = block<In, Width, field<"downsample", fs::list<conv<In, 4 * Width, 1>, norm<4 * Width>>>>;

template <int In, int Width, std::size_t Blocks>
using stage =
    decltype(fs::list_setitem(fs::repeated<Blocks, block<4 * Width, Width>>{}, fs::int_c<0>, first_block<In, Width>{}));

template <int Width = 64, int Classes = 1000>
struct weights
    : fs::dict<field<"conv1", conv<3, Width, 7>>, field<"bn1", norm<Width>>, field<"layer1", stage<Width, Width, 3>>,
               field<"layer2", stage<4 * Width, 2 * Width, 4>>, field<"layer3", stage<8 * Width, 4 * Width, 6>>,
               field<"layer4", stage<16 * Width, 8 * Width, 3>>,
               field<"fc", nn::linear_weights<f32, 32 * Width, Classes>>> {};

/// Only the block that has a `downsample` takes the stride.
template <int Stride>
inline constexpr auto bottleneck = [](const auto& x, const auto& p) {
  constexpr bool downsamples = decltype(fs::dict_contains(p, fs::str_c<"downsample">))::value;
  constexpr auto conv3x3 = nn::conv<window{.stride = downsamples ? Stride : 1, .padding = 1}>;
  auto reduced = fs::relu(nn::batch_norm(nn::conv<>(x, get<"conv1">(p)), get<"bn1">(p)));
  auto mixed = fs::relu(nn::batch_norm(conv3x3(reduced, get<"conv2">(p)), get<"bn2">(p)));
  auto out = nn::batch_norm(nn::conv<>(mixed, get<"conv3">(p)), get<"bn3">(p));
  if constexpr (downsamples) {
    auto identity = nn::conv<window{.stride = Stride}>(x, get<"downsample.0">(p));
    return fs::relu(out + nn::batch_norm(identity, get<"downsample.1">(p)));
  } else {
    return fs::relu(out + x);
  }
};

constexpr auto features(const auto& images, const auto& p) {
  auto stem = nn::batch_norm(nn::conv<window{.stride = 2, .padding = 3}>(images, get<"conv1">(p)), get<"bn1">(p));
  auto pooled = fs::max_pool<window{.kernel = 3, .stride = 2, .padding = 1}>(fs::relu(stem));
  auto first = fs::scan(bottleneck<1>, pooled, get<"layer1">(p));
  auto second = fs::scan(bottleneck<2>, first, get<"layer2">(p));
  auto third = fs::scan(bottleneck<2>, second, get<"layer3">(p));
  return fs::scan(bottleneck<2>, third, get<"layer4">(p));
}

inline constexpr auto forward = [](const auto& images, const auto& p) {
  return nn::linear(fs::flatten<1>(fs::adaptive_avg_pool<1, 1>(features(images, p))), get<"fc">(p));
};

}  // namespace resnet50
