#pragma once

// Runs the adapter of a built-in op on tensors, between the checks of its signature.

#include "foreshape/onnx/inference/op_table.hpp"
#include "foreshape/onnx/limits.hpp"

namespace foreshape::detail::onnx {

/// A newer opset may allow more dtypes, inputs and outputs, so there a refusal for these is only a warning. With other
/// dtypes the op's shapes still hold; with other inputs they may not.
inline void infer_at_newer_opset(value_call& call, const op_handler& handler, const parsed_signature& newest) {
  constexpr std::string_view too_new = "the op may have changed since the newest opset known here";
  const rule_context before = call.check;
  const auto forgive = [&] {
    if (!call.check.failed() || call.check.reason().kind != error_kind::type) return false;
    call.warn("{} may have changed since opset {}, the newest known here: {}",
              {call.op(), newest_opset_of(call.domain()), call.check.reason().message});
    call.check = before;
    return true;
  };
  newest.inputs.admits(call.check, call.input_count(), "input");
  newest.outputs.admits(call.check, call.output_count(), "output");
  if (forgive()) return call.leave_unchecked(too_new);
  check_signature(newest, call);
  forgive();
  handler.on_tensors(call);
  if (!forgive()) return;
  call.leave_unchecked(too_new);
  for (abstract& output : call.visit().outputs) {
    output = {};
  }
}

inline void infer_on_tensors(value_call& call, const op_handler& handler) {
  if (call.check.failed()) return;
  for (const attribute& setting : call.all) {
    if (setting.kind == attribute_kind::graph) call.leave_unchecked("the graph inside it is not inferred");
  }
  if (!handler.checked_by) {
    // Some runtimes offer an op before the standard does.
    if (call.domain().empty()) call.warn("the op {} does not exist at opset {}", {call.op(), call.opset()});
    handler.on_tensors(call);
  } else if (is_newer_than_known(call.domain(), call.opset())) {
    infer_at_newer_opset(call, handler, *handler.checked_by);
  } else if (check_signature(*handler.checked_by, call)) {
    handler.on_tensors(call);
    check_output_dtypes(*handler.checked_by, call, call.visit().outputs);
  }
}

}  // namespace foreshape::detail::onnx
