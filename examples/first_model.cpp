// The model on the README's first screen.

#include <iostream>
#include <vector>

#include <foreshape/backends/cpu.hpp>

namespace fs = foreshape;
using tokens = fs::tensor<fs::f32, fs::dim<"T">, 16>;  // any number of rows of 16 floats
using weight = fs::tensor<fs::f32, 16, 16>;

constexpr auto attend(auto x, auto w) {
  auto scores = fs::matmul(fs::linear(x, w), fs::transpose<0, 1>(x)) / 4;
  return x + fs::matmul(fs::softmax<-1>(scores), x);
}

static_assert(fs::always(attend(tokens{}, weight{})) == tokens{});  // proved for every T

int main() {
  auto x = fs::attach(tokens{}, std::vector<float>(7 * 16, 0.5F));
  auto w = fs::attach(weight{}, std::vector<float>(16 * 16, 0.1F));
  std::cout << attend(x, w).data() << '\n';  // run, with T = 7
}
