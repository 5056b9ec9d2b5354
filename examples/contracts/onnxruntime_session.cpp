// Two imported models run in ONNX Runtime, and a softmax in foreshape, from the function that proves that they fit. Run
// it from the project's root.

#include <cstdint>
#include <iostream>

#include <encoder.hpp>
#include <foreshape/backends/cpu.hpp>
#include <foreshape/backends/onnxruntime.hpp>
#include <head.hpp>

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

constexpr auto classify(const auto& ids, const auto& encode, const auto& score) {
  return fs::softmax<-1>(score(encode(ids)));
}

static_assert(classify(tensor<i64, B, T>{}, encoder, head) == tensor<f32, B, 3>{});

int main() {
  const Ort::Env environment;
  const fs::onnxruntime_session encode(encoder, environment, "examples/contracts/encoder.onnx");
  const fs::onnxruntime_session score(head, environment, "examples/contracts/head.onnx");

  const std::int64_t ids[2][4] = {{5, 17, 3, 99}, {8, 8, 40, 0}};
  const auto probabilities = classify(fs::attach(tensor<i64, B, T>{}, ids), encode, score);
  std::cout << probabilities.data() << '\n';
}
