// A function that is no template, and so can be compiled once, in a source file of its own.

#include <iostream>
#include <vector>

#include <foreshape/backends/cpu.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

// What the header would hold.
using row_batch = fs::attached<tensor<f32, fs::dim<"N">, 2>, fs::cpu_backend>;
row_batch normalise_rows(const row_batch& x);
inline constexpr auto normalise = fs::declared<normalise_rows>;

// What the source file would hold.
row_batch normalise_rows(const row_batch& x) {
  return fs::normalize<-1>(x);
}

int main() {
  const auto queries = fs::attach(tensor<f32, fs::dim<"T">, 2>{}, std::vector<float>{3, 4});
  const auto keys = fs::attach(tensor<f32, fs::dim<"S">, 2>{}, std::vector<float>{1, 0, 0, 2, 6, 8});
  const auto scores = fs::linear(normalise(queries), normalise(keys));
  std::cout << to_string(scores).c_str() << " starts with " << scores.data()(0, 0) << '\n';
}
