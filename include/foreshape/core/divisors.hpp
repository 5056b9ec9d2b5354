#pragma once

// A formula such as `6/P` has a value only where its divisors are not 0, so whatever takes one in must require that.

#include <cstddef>

#include "foreshape/core/rule_context.hpp"

namespace foreshape::detail {

/// Where the next divisor that is no number starts in canonical text, from `position` on; the end if there is none.
constexpr std::size_t next_divisor(text_view formula, std::size_t position = 0) {
  const char* const source = formula.data();
  const std::size_t size = formula.size();
  while (position < size) {
    const char next = source[position++];
    if (next == '/' && (source[position] < '0' || source[position] > '9')) break;
    if (next == '\'') {
      while (source[position++] != '\'') continue;
    }
  }
  return position;
}

constexpr void require_divisors(rule_context& check, const dimension& size) {
  if (dim_access::fault(size) == dim_fault::undefined)
    check.fail(error_kind::value, "a dim {}", {describe_fault(size)});
  if (!size.is_symbolic()) return;
  const text_view formula = dim_access::formula(size);
  for (std::size_t first = next_divisor(formula); first < formula.size(); first = next_divisor(formula, first)) {
    const std::size_t group = formula[first] == '(' ? 1 : 0;
    const dimension divisor = dim_of(formula.part(first + group, next_operator(formula, first) - group));
    const char* const need = "a divisor must not be 0";
    if (bounds(divisor).lower >= 0) {
      check.at_most(1, divisor, need);
    } else {
      check.require(relation::not_equal, divisor, 0, need);
    }
  }
}

constexpr void require_divisors(rule_context& check, const shape& dims) {
  for (const dimension& size : dims) {
    if (size.is_symbolic()) require_divisors(check, size);
  }
}

}  // namespace foreshape::detail
