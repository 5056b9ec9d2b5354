// Prints the seconds that reading and inferring some models takes: each one's best of several runs, summed.
// Usage: onnx_models REPEATS MODEL.onnx...

#include <algorithm>
#include <chrono>
#include <exception>
#include <foreshape/onnx/onnx.hpp>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>

namespace {

double seconds_for(const std::string& path) {
  const auto start = std::chrono::steady_clock::now();
  const bool is_consistent = infer(foreshape::onnx::model::load(path)).errors.empty();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  // An error would spare the work on all that follows it.
  if (!is_consistent) throw std::runtime_error(path + " is inconsistent");
  return taken.count();
}

}  // namespace

int main(int argc, char** argv) try {
  double total = 0;
  for (int model = 2; model < argc; ++model) {
    double best = std::numeric_limits<double>::infinity();
    for (int left = std::stoi(argv[1]); left > 0; --left) {
      best = std::min(best, seconds_for(argv[model]));
    }
    total += best;
  }
  std::cout << total << '\n';
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
