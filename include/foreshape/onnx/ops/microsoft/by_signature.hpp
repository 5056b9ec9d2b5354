#pragma once

// Most of ONNX Runtime's ops are fully described by their shapes, written in the notation of `signature`.

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "foreshape/onnx/ops/microsoft/operands.hpp"
#include "foreshape/rules/signature.hpp"

namespace foreshape::detail::onnx::microsoft {

/// A name of a signature that an attribute, not an operand, gives its size.
struct given_size {
  std::string_view name;
  dimension size;
};

/// Checks the inputs that the node has against the signature `shapes`, and sets the outputs. Inputs after the last
/// pattern are free.
inline void match(op_call& call, text_view shapes, std::initializer_list<given_size> sizes = {}) {
  signature_patterns patterns = read_signature(shapes).value();
  rules::signature_match names(call.check);
  for (const given_size& given : sizes) {
    tensor_pattern named;
    named.source = text(given.name);
    named.dims = {dimension::named(given.name, 0)};
    const abstract sized(tensor_info{dtype::unknown, {given.size}});
    names.require("attribute", {&named, 1}, {&sized, 1});
  }
  dynamic_array<abstract> operands(patterns.operands.size(), abstract());
  for (std::size_t position = 0; position < operands.size(); ++position) {
    const tensor_info* const operand = call.optional_input(position);
    if (operand == nullptr) patterns.operands[position].is_any = true;
    if (operand != nullptr) operands[position] = abstract(tensor_info{operand->type, operand->dims});
  }
  names.require("input", patterns.operands, operands);
  for (std::size_t position = 0; position < patterns.results.size() && !call.check.failed(); ++position) {
    if (call.has_output(position)) call.set_output(position, names.describe(patterns.results[position]));
  }
}

}  // namespace foreshape::detail::onnx::microsoft
