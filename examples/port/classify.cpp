// Runs examples/models/demo.onnx, from the header that `foreshape port --embed` writes. It needs no library and no
// file.

#include <algorithm>
#include <array>
#include <cstddef>
#include <demo.hpp>
#include <foreshape/compile.hpp>
#include <foreshape/typed/buffer_sizes.hpp>
#include <iostream>
#include <vector>

namespace fs = foreshape;

int main() {
  using image = fs::tensor<fs::f32, 1, 3, 8, 8>;
  constexpr auto plan = fs::compile(demo::forward, image{}, fs::as_weights(demo::weights{}));
  const auto weights = demo::embedded_weights();
  fs::runner model(plan, weights);

  const std::vector<float> pixels(fs::element_count(image{}), 0.5F);
  std::array<float, 10> logits{};
  std::array<float, std::size_t{4} * 8> tokens{};
  model(pixels, fs::into(logits, tokens));
  std::cout << "class " << std::ranges::max_element(logits) - logits.begin() << " of " << logits.size() << '\n';
}
