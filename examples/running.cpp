// One function is proved on descriptions, and then computes on plain buffers.

#include <array>
#include <cstdio>
#include <iostream>
#include <vector>

#include <foreshape/backends/cpu.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;

constexpr auto layer(auto x, auto weight) {
  return fs::relu(fs::linear(x, weight)) + 1;
}

static_assert(fs::always(layer(tensor<f32, B, 3>{}, tensor<f32, 2, 3>{})) == tensor<f32, B, 2>{});

void show_refusal(const auto& call) {
  try {
    call();
  } catch (const fs::error& refused) {
    std::puts(refused.what());
  }
}

int main() {
  const std::vector<float> inputs{1, 2, 3, -1, -2, -3};
  const auto x = fs::attach(tensor<f32, B, 3>{}, inputs);
  const auto weight = fs::attach(tensor<f32, 2, 3>{}, std::array<float, 6>{1, 0, 0, 0, 1, 0});
  const auto y = layer(x, weight);
  std::cout << y.data()(0, 1) << " in a batch of " << fs::bindings_of(y)[B] << '\n';

  show_refusal([] { return fs::attach(tensor<f32, B, 3>{}, fs::shaped(std::vector<float>(8), 2, 4)); });
  show_refusal([&] { return fs::narrow<0, 0, 4>(x); });
  show_refusal([&] { return x + fs::attach(tensor<f32, B, 3>{}, std::vector<float>(3)); });
  return y.data()(0, 1) == 3 && y.data()(1, 1) == 1 ? 0 : 1;
}
