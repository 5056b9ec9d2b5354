#pragma once

// Infers a model written as in model_text.hpp. This includes every op adapter, so its users share one test folder.

#include <string>
#include <string_view>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/onnx/onnx.hpp"
#include "support/model_text.hpp"

namespace support {

inline foreshape::onnx::report infer_text(std::string_view source, const foreshape::onnx::options& chosen = {}) {
  return infer(foreshape::onnx::model::from_bytes(model_bytes(source)), chosen);
}

/// A report on one line: its errors if it has any, and otherwise as in "f32[B,2], i64[1]{B} if B >= 2". Each size that
/// depends on data is `_`. What was not checked is left to `unchecked`.
inline std::string summary(const foreshape::onnx::report& found) {
  std::string line;
  for (const foreshape::onnx::node_error& fault : found.errors) {
    line += (line.empty() ? "" : "; ") + fault.node + ": " + to_string(fault.reason).c_str();
  }
  if (!line.empty()) return line;
  for (const foreshape::onnx::output& output : found.outputs) {
    foreshape::tensor_info shown = output.info;
    for (foreshape::dimension& size : shown.dims) {
      if (foreshape::detail::onnx::uses_made_up_name(size)) size = foreshape::dimension::named("_");
    }
    line += line.empty() ? "" : ", ";
    line += output.kind == foreshape::onnx::value_kind::sequence ? "sequence of " : "";
    line += to_string(foreshape::abstract(shown)).c_str();
  }
  const char* separator = " if ";
  for (const foreshape::onnx::node_condition& next : found.conditions) {
    if (!next.why_unchecked.empty()) continue;
    line += separator + found.to_python(next.claim);
    separator = " and ";
  }
  return line;
}

inline std::string summary(std::string_view source, const foreshape::onnx::options& chosen = {}) {
  return summary(infer_text(source, chosen));
}

/// The checks that were not made, one a line.
inline std::string unchecked(const foreshape::onnx::report& found) {
  std::string lines;
  for (const foreshape::onnx::node_condition& next : found.conditions) {
    if (!next.why_unchecked.empty()) lines += (lines.empty() ? "" : "\n") + next.node + ": " + next.why_unchecked;
  }
  return lines;
}

/// The warnings of a report, one a line.
inline std::string warnings(const foreshape::onnx::report& found) {
  std::string lines;
  for (const foreshape::onnx::warning& next : found.warnings) {
    lines += (lines.empty() ? "" : "\n") + next.node + ": " + next.message;
  }
  return lines;
}

}  // namespace support
