// Infers an ONNX model from a program of your own.

#include <foreshape/onnx/onnx.hpp>
#include <iostream>

namespace onnx = foreshape::onnx;

int main() try {
  const onnx::model model = onnx::model::load("examples/models/demo.onnx");
  const onnx::report report = onnx::infer(model, {.dims = {{"height", 32, 32}}});
  for (const onnx::output& output : report.outputs) {
    std::cout << output.name << ' ' << to_string(output.info.dims) << '\n';
  }
  for (const onnx::node_condition& condition : report.conditions) {
    std::cout << "if " << report.to_python(condition.claim) << '\n';
  }
  return report.errors.empty() ? 0 : 1;
} catch (const foreshape::error& problem) {
  std::cerr << problem.what() << '\n';
  return 2;
}
