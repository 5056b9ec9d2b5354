// PROGRAM FLOATS SECONDS MODEL checks a model against PyTorch's result, and prints the time of a call. It has one
// thread and all optimisations, and every buffer is bound beforehand.

#include <onnxruntime_cxx_api.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "timing.hpp"

int main(int, char** arguments) {
  stored_floats floats(arguments[1]);
  const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1).SetGraphOptimizationLevel(ORT_ENABLE_ALL);
  Ort::Session session(environment, arguments[3], options);
  const Ort::AllocatorWithDefaultOptions allocator;
  const Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  const Ort::RunOptions run_options;

  Ort::IoBinding binding(session);
  for (std::size_t i = 0; i < session.GetInputCount(); ++i) {
    const Ort::TypeInfo type = session.GetInputTypeInfo(i);
    const std::vector<std::int64_t> sizes = type.GetTensorTypeAndShapeInfo().GetShape();
    const std::span<float> values = floats.next(type.GetTensorTypeAndShapeInfo().GetElementCount());
    binding.BindInput(session.GetInputNameAllocated(i, allocator).get(),
                      Ort::Value::CreateTensor(memory, values.data(), values.size(), sizes.data(), sizes.size()));
  }
  // The first call allocates the outputs, which all the others then write to.
  for (std::size_t i = 0; i < session.GetOutputCount(); ++i) {
    binding.BindOutput(session.GetOutputNameAllocated(i, allocator).get(), memory);
  }
  session.Run(run_options, binding);
  const std::vector<Ort::Value> outputs = binding.GetOutputValues();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    binding.BindOutput(session.GetOutputNameAllocated(i, allocator).get(), outputs[i]);
  }
  floats.check({outputs[0].GetTensorData<float>(), outputs[0].GetTensorTypeAndShapeInfo().GetElementCount()});
  std::printf("%g\n", best_time([&] { session.Run(run_options, binding); }, std::strtod(arguments[2], nullptr)));
}
