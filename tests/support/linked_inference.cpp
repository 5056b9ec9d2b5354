// The one copy of ONNX inference that the tests, the examples and the program link.

#include "foreshape/onnx/inference/model_inference.hpp"
#include "foreshape/onnx/port/flatten.hpp"

namespace foreshape::detail::onnx {

foreshape::onnx::report infer_model(const model_graphs& model, model_inputs& inputs) {
  return infer_until_trusted(model, inputs);
}

}  // namespace foreshape::detail::onnx

namespace foreshape::detail::port {

flat_model flatten(const onnx::model_graphs& model, const foreshape::onnx::options& chosen) {
  return flattener(model, chosen).flatten();
}

}  // namespace foreshape::detail::port
