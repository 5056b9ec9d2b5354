#pragma once

#include "foreshape/onnx/inference/model_inference.hpp"
#include "foreshape/onnx/inference/nearest_sizes.hpp"
#include "foreshape/onnx/model.hpp"
#include "foreshape/onnx/options.hpp"
#include "foreshape/onnx/report.hpp"

namespace foreshape::onnx {

/// Infers every value of a model. The model's own faults are in the report; the refusal is for options that do not fit
/// it, such as the name of a dim that it does not have, and for a model that takes more work than the limit.
inline outcome<report> try_infer(const model& source, const options& chosen = {}) {
  try {
    const detail::onnx::model_graphs& graphs = parts_of(source).graphs;
    detail::onnx::work_budget budget(graphs.node_count);
    detail::onnx::model_inputs inputs(graphs, chosen, detail::onnx::purpose::reporting);
    report found = detail::onnx::infer_model(graphs, inputs);
    if (!found.errors.empty()) found.errors[0].reason.message += detail::onnx::nearest_sizes(graphs, chosen).describe();
    return found;
  } catch (const detail::unusable& problem) {
    return refusal{error_kind::value, problem.sentence};
  }
}

/// `try_infer`, but throws `error`.
inline report infer(const model& source, const options& chosen = {}) {
  return try_infer(source, chosen).value();
}

}  // namespace foreshape::onnx
