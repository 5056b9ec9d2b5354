#pragma once

// The ops to which a caller's options give a signature.

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/io/unusable.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/inference/wording.hpp"
#include "foreshape/onnx/options.hpp"
#include "foreshape/onnx/value_call.hpp"
#include "foreshape/rules/signature.hpp"

namespace foreshape::detail::onnx {

/// With `has_macs`, the last result is no output. Its dims are the factors of the op's multiply-accumulates.
struct op_signature : signature_patterns {
  bool has_macs = false;
};

/// Reads a signature that may end as in ` macs=[*b,d,e]`. Throws `unusable` if it is malformed.
inline op_signature read_op_signature(const foreshape::onnx::custom_op& given) {
  const std::string_view marker = " macs=";
  const std::size_t end = given.signature.rfind(marker);
  const outcome<signature_patterns> read = read_signature(given.signature.substr(0, end));
  if (!read) give_up("in the signature of {}: {}", {given.name, read.error().message});
  op_signature whole{read.value(), end != std::string::npos};
  if (!whole.has_macs) return whole;
  const std::string factors = given.signature.substr(end + marker.size());
  const outcome<tensor_pattern> macs = read_tensor_pattern("?" + factors);
  if (!factors.starts_with('[') || !macs) {
    give_up("the macs of {} must be a list of factors, as in macs=[*b,d,e] or macs=[0], not {}", {given.name, factors});
  }
  whole.results.push_back(macs.value());
  return whole;
}

/// The signatures of one op. Each takes another number of inputs.
using op_overloads = std::vector<op_signature>;

/// The op as ONNX's own tools write it: "my.domain::Name".
inline std::string option_name_of(const op_use& use) {
  return (use.domain.empty() ? "" : std::string(use.domain) + "::") + std::string(use.op);
}

/// Whether `name` is the op's, as an option or as a message spells it.
inline bool names_op(std::string_view name, const op_use& use) {
  if (use.domain.empty() && name.starts_with("ai.onnx::")) name.remove_prefix(name.find("::"));
  if (name.starts_with("::")) name.remove_prefix(2);
  return name == option_name_of(use) || name == standard_view(qualified_name(use));
}

/// The signatures that `given` has for one op. Throws `unusable` for one that is malformed, and for two that conflict.
inline op_overloads overloads_of(const op_use& use, const std::vector<foreshape::onnx::custom_op>& given) {
  op_overloads overloads;
  const auto are_alike = [](const tensor_pattern& left, const tensor_pattern& right) {
    return left.source == right.source;
  };
  for (const foreshape::onnx::custom_op& next : given) {
    if (!names_op(next.name, use)) continue;
    const op_signature added = read_op_signature(next);
    for (const op_signature& known : overloads) {
      if (known.operands.size() != added.operands.size()) continue;
      if (std::ranges::equal(known.operands, added.operands, are_alike) &&
          std::ranges::equal(known.results, added.results, are_alike)) {
        continue;
      }
      give_up("the options conflict: the op {} is given two signatures with the same number of inputs", {next.name});
    }
    overloads.push_back(added);
  }
  return overloads;
}

/// Throws `unusable` unless the model has the op. `unknown` are those that the caller may have meant.
inline void require_op(const model_graphs& model, std::string_view name, const std::set<std::string>& unknown) {
  if (std::ranges::any_of(model.ops, [&](const op_use& use) { return names_op(name, use); })) return;
  std::string listed;
  for (const std::string& next : unknown) {
    listed += (listed.empty() ? "" : ", ") + next;
  }
  give_up("the model has no op called \"{}\"; the unknown ops are: {}", {name, listed.empty() ? "(none)" : listed});
}

/// The signature with the fewest operands that has one for each input, or else the longest.
inline const op_signature& overload_for(const op_overloads& overloads, std::size_t input_count) {
  const auto distance = [&](const signature_patterns& next) {
    const std::size_t count = next.operands.size();
    return count >= input_count ? count - input_count : ~count;
  };
  return *std::ranges::min_element(overloads, {}, distance);
}

/// Infers a node by its op's signature. An input without a name fits any pattern, and results may go unused.
inline void infer_custom_op(value_call& call, const op_overloads& overloads) {
  std::size_t input_count = call.input_count();
  while (input_count > 0 && !call.has_input(input_count - 1)) {
    --input_count;
  }
  op_signature expected = overload_for(overloads, input_count);
  dynamic_array<abstract> operands;
  for (std::size_t i = 0; i < input_count; ++i) {
    if (!call.has_input(i) && i < expected.operands.size()) expected.operands[i].is_any = true;
    const bool is_listed = call.has_input(i) && is_sequence(call.value(i));
    operands.push_back(is_listed ? call.value(i) : abstract(call.has_input(i) ? call.input(i) : tensor_info{}));
  }
  for (std::size_t i = input_count; i < call.input_count() && i < expected.operands.size(); ++i) {
    expected.operands[i].is_any = true;
    operands.push_back({});
  }
  dynamic_array<tensor_info> results = rules::signature_results(call.check, expected, operands);
  if (expected.has_macs) {
    call.check.add_macs(results.back().dims);
    results.pop_back();
  }
  for (std::size_t i = 0; i < call.output_count() && !call.check.failed(); ++i) {
    if (i < results.size()) {
      if (!expected.results[i].is_any) call.set_output(i, moved(results[i]));
    } else if (call.has_output(i)) {
      call.check.fail(error_kind::type, "the node has {} outputs, but its signature gives only {}",
                      {call.output_count(), results.size()});
    }
  }
}

}  // namespace foreshape::detail::onnx
