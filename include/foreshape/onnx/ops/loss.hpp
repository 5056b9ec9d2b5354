#pragma once

// Losses of class scores `[N, C, d1, ...]` against labels `[N, d1, ...]`.

#include <string_view>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/loss.hpp"

namespace foreshape::detail::onnx {

/// Only SoftmaxCrossEntropyLoss has the second output.
inline void infer_class_loss(op_call& call) {
  const tensor_info& scores = call.input(0);
  const std::string_view reduction = call.string_attribute("reduction", "mean");
  if (reduction != "none" && reduction != "sum" && reduction != "mean") {
    call.check.fail(error_kind::value, "the attribute reduction must be none, sum or mean, not {}", {reduction});
  }
  rules::has_rank_at_least(call.check, scores.dims, 2, "the scores", 0);
  shape samples = rules::labelled_samples(call.check, scores.dims, call.input(1).dims, call.optional_input(2));
  if (scores.rank() >= 2) {
    const std::int64_t ignored = call.int_attribute("ignore_index", -100);  // as in PyTorch
    rules::require_classes(call.check, call.input(1), scores.dims[1], ignored);
  }
  if (reduction != "none") samples = shape();
  call.set_output({scores.type, samples});
  call.set_output(1, {scores.type, scores.dims});
}

inline constexpr adapter loss_adapters[] = {
    {"NegativeLogLikelihoodLoss", infer_class_loss},
    {"SoftmaxCrossEntropyLoss", infer_class_loss},
};

}  // namespace foreshape::detail::onnx
