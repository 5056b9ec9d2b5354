#pragma once

// How values, ops and errors are written in messages.

#include <string>
#include <string_view>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/graph/findings.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/report.hpp"
#include "foreshape/onnx/values.hpp"

namespace foreshape::detail::onnx {

inline std::string_view domain_name(std::string_view domain) {
  return domain.empty() ? "ai.onnx" : domain;
}

inline text qualified_name(const op_use& use) {
  return format_message(use.domain.empty() ? "{}{}" : "{}.{}", {use.domain, use.op});
}

/// A tensor with its contents if they are integers, which often are the shape that was asked for.
inline text describe_tensor(const tensor_info& tensor) {
  const bool shows_contents = dtypes::indices.contains(tensor.type) && tensor.elements.size() <= 16;
  return to_string(abstract(shows_contents ? tensor : tensor_info{tensor.type, tensor.dims}));
}

inline text describe_value(const abstract& value) {
  if (value.is_tensor()) return describe_tensor(value.info());
  if (is_sequence(value)) return "sequence of " + describe_value(any_item(value));
  if (is_undecided_optional(value)) return "optional " + describe_value(value.items()[0]);
  return value.kind() == abstract_kind::none ? "none" : "?";
}

/// The error with the op and its inputs in front of the sentence.
inline foreshape::onnx::node_error worded(const graph_error& fault) {
  if (fault.node == node_id::none) return {"", fault.reason};
  text message = fault.op;
  for (const abstract& input : fault.inputs) {
    message += (&input == fault.inputs.begin() ? "(" : ", ") + describe_value(input);
  }
  if (!fault.inputs.empty()) message += ')';
  return {fault.node_name, {fault.reason.kind, message + ": " + fault.reason.message}};
}

}  // namespace foreshape::detail::onnx
