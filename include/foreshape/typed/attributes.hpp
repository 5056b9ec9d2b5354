#pragma once

// Lists as template arguments of an op, and how attributes show in its messages.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "foreshape/core/array.hpp"
#include "foreshape/core/divisors.hpp"
#include "foreshape/core/message.hpp"
#include "foreshape/typed/extent.hpp"

namespace foreshape {

/// An attribute that reaches the rule as an `array_view<std::int64_t>`.
template <std::int64_t... Values>
struct int_list {
  constexpr operator array_view<std::int64_t>() const { return {values, sizeof...(Values)}; }

 private:
  static constexpr std::int64_t values[] = {Values..., 0};
};

/// An attribute that reaches the rule as an `array_view<dimension>`.
template <extent... Dims>
struct dim_list {};

namespace detail {

/// What the rule is handed for an attribute. A list of dims needs storage, which lives until the rule returns.
template <class Attribute>
constexpr const Attribute& attribute_value(const Attribute& given) {
  return given;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the caller's full expression
}

constexpr dimension attribute_value(const extent& given) {
  return borrow(given);
}

template <extent... Dims>
constexpr dynamic_array<dimension> attribute_value(const dim_list<Dims...>&) {
  dynamic_array<dimension> dims;
  dims.reserve(sizeof...(Dims));
  (dims.push_back(borrow(Dims)), ...);
  return dims;
}

/// Requires that the dims of an attribute have values, even where the rule makes no use of them.
template <class Attribute>
constexpr void admit_attribute(rule_context&, const Attribute&) {}

constexpr void admit_attribute(rule_context& check, const extent& given) {
  if (given.formula[0] != '\0') require_divisors(check, borrow(given));
}

template <extent... Dims>
constexpr void admit_attribute([[maybe_unused]] rule_context& check, const dim_list<Dims...>&) {
  (admit_attribute(check, Dims), ...);
}

constexpr void append_listed(text& list, text_view item) {
  if (!list.empty() && !item.empty()) list += ", ";
  list += item;
}

template <std::int64_t... Values>
constexpr void append_attribute(text& list, const int_list<Values...>&) {
  (append_listed(list, text().append_number(Values)), ...);
}

template <extent... Dims>
constexpr void append_attribute(text& list, const dim_list<Dims...>&) {
  (append_listed(list, to_string(Dims)), ...);
}

/// Flags and enums without a `to_string` only choose among the ops that share a rule, so they are left out.
template <class Attribute>
constexpr void append_attribute(text& list, const Attribute& given) {
  if constexpr (std::is_integral_v<Attribute>) {
    if constexpr (!std::is_same_v<Attribute, bool>)
      append_listed(list, text().append_number(static_cast<std::int64_t>(given)));
  } else if constexpr (requires { to_string(given); }) {
    append_listed(list, to_string(given));
  } else if constexpr (std::is_convertible_v<const Attribute&, text_view>) {
    append_listed(list, given);
  }
}

}  // namespace detail
}  // namespace foreshape
