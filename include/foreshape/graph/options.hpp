#pragma once

#include <cstdint>

namespace foreshape {

/// The framework that a graph was converted from.
enum class source_framework : std::uint8_t { other, mindspore, onnx, tensorflow, tflite, caffe, pytorch };

/// The settings of inference.
struct inference_options {
  source_framework source = source_framework::other;
  /// The graph is for training. That changes which outputs some ops have, and gives rank-0 literals the shape `[1]`.
  bool train = false;
  /// For an ONNX source, a built-in rule takes an input such as `[1,?,?,3]` as NHWC, whatever its layout says.
  bool guess_nhwc = false;
};

}  // namespace foreshape
