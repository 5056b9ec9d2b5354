#pragma once

// A row of the tables of built-in rules.

#include <cstdint>

#include "foreshape/graph/node_call.hpp"
#include "foreshape/rules/layer_settings.hpp"

namespace foreshape::detail {

struct builtin;
class rule_arguments;

/// An attribute that feeds a parameter of a rule.
struct attribute_slot {
  constexpr attribute_slot() = default;
  constexpr attribute_slot(const char* attribute_name) : name(attribute_name) {}
  /// An attribute that may be left out. A list is then empty.
  constexpr attribute_slot(const char* attribute_name, std::int64_t default_value)
      : name(attribute_name), otherwise(default_value), is_optional(true) {}

  const char* name = "";
  std::int64_t otherwise = 0;
  bool is_optional = false;
};

inline constexpr std::size_t max_settings = 4;

/// Adds to `result` the contents that follow from those of the arguments.
using contents_flow = void (*)(rule_context& check, rule_arguments& arguments, tensor_info& result);

constexpr void no_contents(rule_context& /*check*/, rule_arguments& /*arguments*/, tensor_info& /*result*/) {}

struct builtin {
  const char* op = "";
  void (*run)(rule_context& check, node_call& call, const builtin& row) = nullptr;
  /// In the order of the rule's parameters.
  attribute_slot settings[max_settings]{};
  contents_flow flow = no_contents;
  bool takes_lists = false;
  /// Whether the result shares its first input's buffer.
  bool renames_axes = false;
  /// The settings that follow the rule's tensors.
  array_view<rules::setting_slot> after_tensors{};
};

/// A row's `run` for a rule that reads the call itself.
template <void (*Rule)(rule_context&, node_call&)>
constexpr void direct(rule_context& check, node_call& call, const builtin& /*row*/) {
  Rule(check, call);
}

}  // namespace foreshape::detail
