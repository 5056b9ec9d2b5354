// The model on the README's first screen.

#include <cstdio>

#include <foreshape/foreshape.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;

constexpr auto features(auto images) {
  auto x = fs::conv<fs::window{.stride = 2, .padding = 3}>(images, tensor<f32, 64, 3, 7, 7>{});
  return fs::max_pool<fs::window{.kernel = 3, .stride = 2, .padding = 1}>(fs::relu(x));
}

static_assert(features(tensor<f32, B, 3, H, 224>{}) == tensor<f32, B, 64, (H + 3) / 4, 56>{});

int main() {
  // The same function, on a shape that is known only now.
  const fs::abstract result = features(fs::parse("f32[8,3,97,131]"));
  std::puts(to_string(result).c_str());
}
