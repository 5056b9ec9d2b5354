// PROGRAM WIDTH SECONDS prints the times of a `linear` of one token by a square weight, in f32, bf16 and f16.

#include <cstdio>
#include <cstdlib>
#include <foreshape/backends/cpu.hpp>
#include <vector>

#include "timing.hpp"

namespace fs = foreshape;

namespace {

constexpr auto N = fs::dim<"N">;

template <class Dtype>
void print_time(std::size_t width, double seconds) {
  const std::vector<float> halves(width * width, 0.5F);
  const auto weight = fs::cast<Dtype>(fs::attach(fs::tensor<fs::f32, N, N>{}, fs::shaped(halves, width, width)));
  const auto x = fs::cast<Dtype>(fs::attach(fs::tensor<fs::f32, 1, N>{}, std::vector<float>(width, 2)));
  if (fs::linear(x, weight).data()[width - 1] != static_cast<float>(width)) std::exit(1);
  std::printf("%g\n", best_time([&] { (void)fs::linear(x, weight); }, seconds));
}

}  // namespace

int main(int, char** arguments) {
  const std::size_t width = std::strtoul(arguments[1], nullptr, 10);
  const double seconds = std::strtod(arguments[2], nullptr);
  print_time<fs::f32>(width, seconds);
  print_time<fs::bf16>(width, seconds);
  print_time<fs::f16>(width, seconds);
}
