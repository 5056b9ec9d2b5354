#pragma once

// Checks a node against the specification's signature of its op: how many inputs and outputs, and of which dtypes.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "foreshape/graph/detail/storage.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/signatures/runtime_table.hpp"
#include "foreshape/onnx/signatures/table.hpp"

namespace foreshape::detail::onnx {

/// Finds the row of a table whose `ops` have an op.
template <class Row>
class row_index {
 public:
  template <std::size_t Count>
  explicit row_index(const Row (&table)[Count]) {
    ops_.reserve(2 * Count, 2 * Count);
    for (const Row& row : table) {
      for (std::size_t first = 0, last = 0; last < row.ops.size(); first = last + 1) {
        last = std::min(row.ops.find(' ', first), row.ops.size());
        if (ops_.intern(row.ops.substr(first, last - first)) == rows_.size()) rows_.push_back(&row);
      }
    }
  }

  /// Null if there is none.
  [[nodiscard]] const Row* find(std::string_view op) const {
    const std::uint32_t number = ops_.find(op);
    return number == text_numbering::missing ? nullptr : rows_[number];
  }

 private:
  text_numbering ops_;
  dynamic_array<const Row*> rows_;
};

/// The row of `Table` for `op`, or null.
template <const auto& Table>
const auto* row_of(std::string_view op) {
  static const row_index index(Table);
  return index.find(op);
}

/// The standard's signature of `op` at `opset`; null if there is no such op, or not yet. The domain "" is ai.onnx.
inline const signature* find_standard_signature(std::string_view domain, std::string_view op, std::int64_t opset) {
  const op_history* row = nullptr;
  if (domain.empty()) row = row_of<signature_table::default_ops>(op);
  if (domain == ml_domain) row = row_of<signature_table::ml_ops>(op);
  if (row == nullptr) return nullptr;
  const signature* found = nullptr;
  for (const signature& version : row->versions) {
    if (version.since != 0 && version.since <= opset) found = &version;
  }
  return found;
}

/// The signature that ONNX Runtime gives an op of its own, or null.
inline const signature* find_runtime_signature(std::string_view domain, std::string_view op) {
  const signature_table::unversioned_ops* row = nullptr;
  if (domain.empty()) row = row_of<signature_table::runtime_default_ops>(op);
  if (domain == microsoft_domain) row = row_of<signature_table::microsoft_ops>(op);
  if (domain == nchwc_domain) row = row_of<signature_table::nchwc_ops>(op);
  return row != nullptr ? &row->only : nullptr;
}

/// The standard's signature of `op` at `opset`, or else ONNX Runtime's, or else null.
inline const signature* find_signature(std::string_view domain, std::string_view op, std::int64_t opset) {
  const signature* const standard = find_standard_signature(domain, op, opset);
  return standard != nullptr ? standard : find_runtime_signature(domain, op);
}

/// The inputs or the outputs of a signature, read from their letters.
class parameter_list {
 public:
  explicit parameter_list(std::string_view written) {
    for (const char mark : written) {
      if (mark == '?' || mark == '*') optional_[count_ - 1] = true;
      if (mark == '+' || mark == '*') is_open_ = true;
      if (mark >= 'A') letters_[count_++] = mark;
    }
    least_ = count_;
    while (least_ > 0 && optional_[least_ - 1]) --least_;
  }

  /// Refuses a node with too few or too many. `what` is "input" or "output".
  bool admits(rule_context& check, std::size_t given, const char* what) const {
    return (given >= least_ && (is_open_ || given <= count_)) || refuse(check, given, what);
  }

  [[nodiscard]] bool is_shorter_than(std::size_t given) const { return !is_open_ && count_ < given; }

  /// For a position that the list admits. The result is past `signature::max_letters` for `_`.
  [[nodiscard]] std::size_t letter_at(std::size_t position) const {
    return static_cast<std::size_t>(letters_[position < count_ ? position : count_ - 1] - 'A');
  }

  [[nodiscard]] bool is_optional(std::size_t position) const {
    return optional_[position < count_ ? position : count_ - 1];
  }

 private:
  static constexpr std::size_t capacity = 24;

  bool refuse(rule_context& check, std::size_t given, const char* what) const {
    text wanted = is_open_ ? "at least " : "";
    wanted.append_unsigned(least_);
    if (!is_open_ && least_ < count_) (wanted += " to ").append_unsigned(count_);
    const bool is_one = least_ == 1 && (is_open_ || count_ == 1);
    return check.fail(error_kind::type, "it must have {} {}{}, not {}", {wanted, what, is_one ? "" : "s", given});
  }

  char letters_[capacity]{};
  bool optional_[capacity]{};
  std::size_t count_ = 0;
  std::size_t least_ = 0;
  bool is_open_ = false;
};

/// A signature with its letters read, which is done once for all the nodes of an op.
struct parsed_signature {
  parsed_signature(const signature& written) : row(&written), inputs(written.inputs), outputs(written.outputs) {}

  const signature* row;
  parameter_list inputs;
  parameter_list outputs;
};

/// Whether the node has the newest opset of ai.onnx, which is still being written and may come to allow more.
inline bool is_open_opset(const op_call& call) {
  return call.domain().empty() && call.opset() == newest_opset;
}

/// Refuses a dtype that `allowed` does not have at the node's opset. At an open opset that is only a warning.
inline bool admit_dtype(op_call& call, dtype_set allowed, dtype type, const char* what, std::size_t position) {
  const auto is_allowed = [&](dtype candidate) {
    return allowed.contains(candidate) && (!call.domain().empty() || first_opset_with(candidate) <= call.opset());
  };
  if (type == dtype::unknown || is_allowed(type)) return true;
  if (is_open_opset(call)) {
    call.warn("at opset {}, {} {} is not known to take {}", {call.opset(), what, position, type});
    return true;
  }
  dtype_set at_opset;
  for (std::size_t i = 1; i < dtype_count; ++i) {
    if (is_allowed(static_cast<dtype>(i))) at_opset = at_opset | static_cast<dtype>(i);
  }
  return call.check.fail(error_kind::type, "at opset {}, {} {} must have {}, not {}",
                         {call.opset(), what, position, to_string(at_opset), type});
}

/// Checks the numbers of inputs and outputs, and the dtypes of the inputs. An unknown dtype passes. Returns
/// whether the node can be inferred.
inline bool check_signature(const parsed_signature& expected, op_call& call) {
  const parameter_list& inputs = expected.inputs;
  const parameter_list& outputs = expected.outputs;
  if ((inputs.is_shorter_than(call.input_count()) || outputs.is_shorter_than(call.output_count())) &&
      (call.domain() == microsoft_domain || is_open_opset(call))) {
    call.warn("it has more inputs or outputs than any known version of the op, so its results are not inferred");
    call.leave_unchecked("it has more inputs or outputs than any known version of the op");
    return false;
  }
  if (!inputs.admits(call.check, call.input_count(), "input") ||
      !outputs.admits(call.check, call.output_count(), "output")) {
    return false;
  }
  // For each letter, the first input that gave it a dtype.
  dtype bound[signature::max_letters]{};
  std::size_t bound_by[signature::max_letters]{};
  for (std::size_t position = 0; position < call.input_count(); ++position) {
    if (!call.has_input(position) && inputs.is_optional(position)) continue;
    const dtype type = call.input(position).type;
    const std::size_t letter = inputs.letter_at(position);
    if (letter >= signature::max_letters || type == dtype::unknown || type == bound[letter]) continue;
    if (bound[letter] != dtype::unknown) {
      return call.check.fail(error_kind::type, "inputs {} and {} must have the same dtype, but {} != {}",
                             {bound_by[letter], position, bound[letter], type});
    }
    if (!admit_dtype(call, expected.row->allowed[letter], type, "input", position)) return false;
    bound[letter] = type;
    bound_by[letter] = position;
  }
  return !call.check.failed();
}

/// Checks the dtypes that an adapter gave, after `check_signature` has passed. An attribute such as Cast's `to` may ask
/// for one that the op does not offer.
inline bool check_output_dtypes(const parsed_signature& expected, op_call& call, array_view<abstract> outputs) {
  for (std::size_t position = 0; position < outputs.size() && !call.check.failed(); ++position) {
    const std::size_t letter = expected.outputs.letter_at(position);
    if (letter >= signature::max_letters || !call.has_output(position)) continue;
    admit_dtype(call, expected.row->allowed[letter], outputs[position].info().type, "output", position);
  }
  return !call.check.failed();
}

}  // namespace foreshape::detail::onnx
