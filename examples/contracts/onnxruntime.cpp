// Runs the demo model in ONNX Runtime, in buffers that its contract sizes. Run it from the project's root.

#include <onnxruntime_cxx_api.h>

#include <array>
#include <iostream>
#include <vector>

#include <demo.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;

constexpr auto image = tensor<f32, 1, 3, H, W>{};
constexpr auto logits = fs::get<"logits">(demo(image));
constexpr auto tokens = fs::get<"tokens">(demo(image));

namespace {

/// A value over the caller's buffer. ONNX Runtime refuses to run if an output's shape is not the real one.
Ort::Value value_over(auto& buffer, const auto& sizes) {
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
  return Ort::Value::CreateTensor<float>(memory, buffer.data(), buffer.size(), sizes.data(), sizes.size());
}

}  // namespace

int main() {
  const Ort::Env environment;
  Ort::Session session(environment, "examples/models/demo.onnx", Ort::SessionOptions());

  std::vector<float> pixels(3 * 30 * 45, 0.5F);
  const Ort::Value input = value_over(pixels, std::array<std::int64_t, 4>{1, 3, 30, 45});

  fs::bindings sizes;
  sizes.match(image, input);  // checks the dtype and the shape, and binds H and W

  std::array<float, fs::element_count(logits)> logit_buffer{};
  std::vector<float> token_buffer(fs::element_count(tokens, sizes));
  std::array outputs{value_over(logit_buffer, fs::sizes_of(logits, sizes)),
                     value_over(token_buffer, fs::sizes_of(tokens, sizes))};

  const std::array input_names{"image"};
  const std::array output_names{"logits", "tokens"};
  session.Run(Ort::RunOptions(), input_names.data(), &input, 1, output_names.data(), outputs.data(), outputs.size());

  std::cout << "tokens: " << sizes.resolve(tokens, outputs[1]) << ", " << fs::byte_size(tokens, sizes) << " bytes\n"
            << "first logit: " << logit_buffer[0] << '\n';
}
