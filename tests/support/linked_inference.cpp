// The one copy of ONNX inference that the tests, the examples and the program link.

#include "foreshape/onnx/inference/model_inference.hpp"

namespace foreshape::detail::onnx {

foreshape::onnx::report infer_model(const model_graphs& model, model_inputs& inputs) {
  return infer_until_trusted(model, inputs);
}

}  // namespace foreshape::detail::onnx
