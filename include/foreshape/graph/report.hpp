#pragma once

// The findings of inference as text.

#include <cstddef>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/graph/findings.hpp"
#include "foreshape/graph/tensor_list.hpp"

namespace foreshape {

/// "untried", "ok", "deferred", "error" or "skipped".
constexpr text to_string(node_status status) {
  constexpr const char* names[] = {"untried", "ok", "deferred", "error", "skipped"};
  return names[static_cast<std::size_t>(status)];
}

/// "NCHW", "NHWC" or "unset".
constexpr text to_string(data_layout layout) {
  constexpr const char* names[] = {"NCHW", "NHWC", "unset"};
  return names[static_cast<std::size_t>(layout)];
}

/// A graph's value in the text notation. Unlike `to_string`, it writes a tensor list as `tl(...)`.
constexpr text value_text(const abstract& described) {
  if (tensor_list::is_list(described)) return to_string(tensor_list::from_abstract(described));
  return to_string(described);
}

namespace detail {

/// The refusal, with the node and its inputs in the sentence.
constexpr refusal located_refusal(const graph_error& fault) {
  constexpr std::size_t most_shown = 16;
  if (fault.node == node_id::none) return fault.reason;
  text call = fault.op;
  for (std::size_t i = 0; i < fault.inputs.size() && i < most_shown; ++i) {
    call += (i == 0 ? "(" : ", ") + value_text(fault.inputs[i]);
  }
  if (!fault.inputs.empty()) call += fault.inputs.size() > most_shown ? ", ...)" : ")";
  return {fault.reason.kind, format_message("node '{}': {}: {}", {fault.node_name, call, fault.reason.message})};
}

}  // namespace detail

/// The error as in "ValueError: node 'head': matmul(f32[B,128], f32[127,10]): ...".
constexpr text to_string(const graph_error& fault) {
  return to_string(detail::located_refusal(fault));
}

}  // namespace foreshape
