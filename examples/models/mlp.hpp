#pragma once

// A classifier for 28x28 images.

#include <foreshape/nn.hpp>

namespace mlp {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::f32, fs::field, fs::get;

using weights =
    fs::dict<field<"fc1", nn::linear_weights<f32, 784, 256>>, field<"fc2", nn::linear_weights<f32, 256, 128>>,
             field<"fc3", nn::linear_weights<f32, 128, 10>>>;

inline constexpr auto forward = [](const auto& images, const auto& p) {
  auto wide = fs::relu(nn::linear(fs::flatten<1>(images), get<"fc1">(p)));
  auto narrow = fs::relu(nn::linear(wide, get<"fc2">(p)));
  return fs::softmax<-1>(nn::linear(narrow, get<"fc3">(p)));
};

}  // namespace mlp
