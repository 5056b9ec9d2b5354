#pragma once

// A call through a signature: give the signature's names the caller's dims, check the operands, and then give or check
// the results.

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/pattern_match.hpp"
#include "foreshape/rules/tensor_pattern.hpp"

namespace foreshape::detail::rules {

/// Beyond dims, the patterns of a signature have names for dtypes and for groups of dims.
class signature_match final : public pattern_match {
 public:
  using pattern_match::pattern_match;

  /// Requires that `given` fit `patterns`, one by one. `role` is "operand" or "result".
  constexpr void require(const char* role, array_view<tensor_pattern> patterns, array_view<abstract> given) {
    if (patterns.size() != given.size()) {
      check_.fail(error_kind::type, "there must be {} {}{}, not {}",
                  {patterns.size(), role, patterns.size() == 1 ? "" : "s", given.size()});
    }
    role_ = role;
    patterns_ = patterns;
    equations_ = {};
    for (std::size_t i = 0; i < patterns.size() && !check_.failed(); ++i) {
      const tensor_pattern& pattern = patterns[i];
      const auto argument = static_cast<int>(i);
      const std::size_t group = pattern.has_group ? pattern.group_position : no_group;
      if (pattern.is_any || !take({pattern.type, pattern.dims}, given[i], argument, group)) continue;
      take_dtype(pattern, given[i].info().type, argument);
      take_group(pattern, given[i].info().dims, argument);
    }
    solve();
    // A name may have other bounds in each place.
    for (const dim_equation& next : equations_) {
      for (const name_token& token : collected_names(next.wanted)) require_range(token, name(token), next.where);
    }
  }

  /// The tensor that `pattern` describes. A name that has no size by now stands for one that depends on data.
  constexpr tensor_info describe(const tensor_pattern& pattern) {
    tensor_info result{pattern.type};
    if (const variable* known = find(dtypes_, pattern.dtype_variable)) result.type = known->value.type;
    const variable* group = find(groups_, pattern.group_name);
    if (pattern.is_any || (pattern.has_group && (group == nullptr || !group->value.has_rank()))) return result;
    result.dims = shape();
    for (const dimension& wanted : pattern.dims) {
      for (const name_token& token : collected_names(wanted)) {
        if (name(token).is_unknown()) give_size(token, check_.data_dependent(token.lower, token.upper));
      }
      result.dims.push_back(rewrite(wanted));
      if (!result.dims.back().is_unknown()) {
        check_.at_most(0, result.dims.back(), "a dim of the result must not be negative");
      }
    }
    for (std::size_t i = 0; group != nullptr && i < group->value.rank(); ++i) {
      result.dims.insert(pattern.group_position + i, group->value.dims[i]);
    }
    return result;
  }

 private:
  /// A dtype variable or a group, with its dtype or its dims.
  struct variable {
    text name;
    tensor_info value;
  };

  static constexpr variable* find(dynamic_array<variable>& variables, text_view spelling) {
    for (variable& next : variables) {
      if (next.name == spelling) return &next;
    }
    return nullptr;
  }

  [[nodiscard]] constexpr text need_of(int argument) const override {
    return format_message("{} {} must be {}", {role_, argument, patterns_[static_cast<std::size_t>(argument)].source});
  }

  constexpr void require_range(const name_token& token, const dimension& size, site where) override {
    if (size.is_unknown() || (token.lower == 0 && token.upper == int64_max)) return;
    const text need = need_of(where.argument);
    if (token.lower > 0) check_.at_most(token.lower, size, need.c_str(), where);
    check_.at_most(size, token.upper, need.c_str(), where);
  }

  constexpr void take_dtype(const tensor_pattern& pattern, dtype given, int argument) {
    if (given == dtype::unknown || pattern.dtype_variable.empty()) return;
    const variable* known = find(dtypes_, pattern.dtype_variable);
    if (known == nullptr) return dtypes_.push_back({pattern.dtype_variable, {given}});
    if (known->value.type == given) return;
    check_.fail(error_kind::type, "{}, where {} is {}, but its dtype is {}",
                {need_of(argument), known->name, known->value.type, given});
  }

  constexpr void take_group(const tensor_pattern& pattern, shape dims, int argument) {
    if (pattern.group_name.empty()) return;
    if (dims.has_rank())
      dims = dims.part(pattern.group_position, pattern.group_position + dims.rank() - pattern.dims.rank());
    variable* known = find(groups_, pattern.group_name);
    if (known == nullptr) return groups_.push_back({pattern.group_name, {dtype::unknown, dims}});
    const text need = format_message("{}, where *{} is {}", {need_of(argument), known->name, known->value.dims});
    known->value.dims = check_.merge(dims, known->value.dims, need.c_str(), {argument});
  }

  const char* role_ = "";
  array_view<tensor_pattern> patterns_;
  dynamic_array<variable> dtypes_;
  dynamic_array<variable> groups_;
};

/// The results of an op of which only the signature is known.
constexpr dynamic_array<tensor_info> signature_results(rule_context& check, const signature_patterns& signature,
                                                       array_view<abstract> operands) {
  signature_match match(check);
  match.require("operand", signature.operands, operands);
  dynamic_array<tensor_info> results;
  for (const tensor_pattern& pattern : signature.results) results.push_back(match.describe(pattern));
  return results;
}

/// Requires that `operand` fits with no condition, since a concept cannot carry one. Gives `none`.
constexpr abstract like(rule_context& check, text_view pattern, const abstract& operand) {
  const tensor_pattern wanted = read_tensor_pattern(pattern).value();
  rule_context attempt("like", {.known = check.conditions()});
  signature_match(attempt).require("operand", {&wanted, 1}, {&operand, 1});
  if (attempt.failed()) {
    check.fail(attempt.reason().kind, "{}", {attempt.reason().message});
  } else if (!attempt.added_conditions().empty()) {
    check.fail(error_kind::value, "it is not proved that {}", {to_string(attempt.added_conditions()[0])});
  }
  return of_kind(abstract_kind::none);
}

/// Checks the operands of a function with a signature and, if it is given, what the function returned.
constexpr void require_signature(rule_context& check, text_view source, array_view<abstract> operands,
                                 const abstract* returned) {
  const outcome<signature_patterns> read = read_signature(source);
  if (!read) {
    check.fail(read.error().kind, "{}", {read.error().message});
    return;
  }
  const signature_patterns& signature = read.value();
  signature_match match(check);
  match.require("operand", signature.operands, operands);
  if (returned == nullptr) return;
  const bool is_several = signature.results.size() > 1 && is_fixed_sequence(returned->kind());
  match.require("result", signature.results,
                is_several ? array_view<abstract>(returned->items()) : array_view<abstract>(returned, 1));
}

constexpr abstract signature_call(rule_context& check, text_view source, array_view<abstract> operands) {
  require_signature(check, source, operands, nullptr);
  return of_kind(abstract_kind::none);
}

constexpr abstract signature_result(rule_context& check, text_view source, const abstract& returned,
                                    array_view<abstract> operands) {
  require_signature(check, source, operands, &returned);
  return returned;
}

}  // namespace foreshape::detail::rules
