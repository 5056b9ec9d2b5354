// How C++'s own buffers enter the CPU backend, and an op of one's own on it.

#include <cstdint>
#include <iostream>
#include <span>
#include <vector>

#include <foreshape/backends/cpu.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

constexpr fs::tensor_info soft_clip_rule(fs::rule_context& check, const fs::tensor_info& x) {
  check.dtype_in(x.type, fs::dtype::f32, "the input");
  return {x.type, x.dims};
}

inline constexpr fs::op<"soft_clip", soft_clip_rule> soft_clip{};

template <>
inline constexpr auto fs::kernel<fs::cpu_backend, "soft_clip"> = []<class Data>(const auto& call, const Data& x) {
  return Data(call.sizes(), [&](float* next) {
    for (const float sample : x) *next++ = sample / (1 + (sample < 0 ? -sample : sample));
  });
};

int main() {
  std::vector<float> values{1, 2, 3, 4, 5, 6};
  const auto copied = fs::attach(tensor<f32, B, 3>{}, values);               // the count gives B
  const auto borrowed = fs::attach(tensor<f32, B, 3>{}, std::span(values));  // only a view borrows
  const auto grid = fs::attach(tensor<f32, B, T>{}, fs::shaped(values, 3, 2));
  values[0] = 9;
  std::cout << (borrowed - copied).data() << '\n';

  const fs::cpu_data<fs::cpu_element<fs::f16>, 2> halves = fs::cast<fs::f16>(soft_clip(grid)).data();
  std::cout << halves(1, 0) << " in " << halves.extent(0) << " rows\n";

  fs::seed_cpu(42);
  const std::int64_t drawn = fs::multinomial<1>(grid).data()(0, 0);
  return drawn < 2 && halves(1, 0) == 0.75F ? 0 : 1;
}
