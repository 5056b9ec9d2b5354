// A model on Eigen's matrices.

#include <iostream>

#include <foreshape/backends/eigen.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

int main() {
  const Eigen::MatrixXf inputs{{1, 2, 3}, {-1, -2, -3}};
  const auto x = fs::attach(tensor<f32, fs::dim<"B">, 3>{}, inputs);
  const auto weight = fs::attach_as<fs::eigen_backend>(tensor<f32, 2, 3>{}, Eigen::MatrixXf::Identity(2, 3));
  const fs::eigen_data<float, 2> y = fs::relu(fs::linear(x, weight)).data();
  std::cout << y << '\n';
  return y(0, 1) == 2 && y(1, 1) == 0 ? 0 : 1;
}
