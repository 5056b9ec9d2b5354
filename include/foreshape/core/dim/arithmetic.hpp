#pragma once

// Sums and products of dims, and arithmetic on plain numbers.

#include <cstdint>

#include "foreshape/core/dim/dimension.hpp"
#include "foreshape/core/dim/polynomial.hpp"

namespace foreshape {
namespace detail {

/// A number, or why there is none.
struct checked_number {
  std::int64_t value = 0;
  dim_fault fault = dim_fault::none;
};

/// What every operation means on numbers.
constexpr checked_number apply_to_numbers(operation applied, std::int64_t left, std::int64_t right) {
  std::int64_t exact = 0;
  bool overflowed = false;
  switch (applied) {
    case operation::add: overflowed = __builtin_add_overflow(left, right, &exact); break;
    case operation::subtract: overflowed = __builtin_sub_overflow(left, right, &exact); break;
    case operation::multiply: overflowed = __builtin_mul_overflow(left, right, &exact); break;
    case operation::divide:
      if (right == 0) return {0, dim_fault::undefined};
      if (left == int64_min && right == -1) return {0, dim_fault::overflow};
      return {floor_quotient(left, right)};
    case operation::modulo:
      if (right == 0) return {0, dim_fault::undefined};
      return {floor_remainder(left, right)};
    case operation::minimum: return {left < right ? left : right};
    case operation::maximum: return {left < right ? right : left};
    default:
      if (left != right && left != 1 && right != 1) return {0, dim_fault::undefined};
      return {left == 1 ? right : left};
  }
  return {exact, overflowed ? dim_fault::overflow : dim_fault::none};
}

/// `apply_to_numbers` on two dims that are numbers.
constexpr dimension numeric_result(operation applied, const dimension& left, const dimension& right) {
  const checked_number result = apply_to_numbers(applied, left.number(), right.number());
  if (result.fault == dim_fault::none) return result.value;
  return dim_access::faulty(result.fault);
}

/// A formula as `terms + constant`, where no term is negative. Any other formula has no `terms`.
struct offset_formula {
  text_view terms;
  std::int64_t constant = 0;
};

constexpr offset_formula split_offset(const dimension& value) {
  const text_view formula = dim_access::formula(value);
  std::size_t digits = formula.size();
  while (digits > 1 && is_digit(formula[digits - 1])) --digits;
  const char sign = formula[digits - 1];
  const bool has_constant = digits < formula.size() && (sign == '+' || sign == '-');
  const text_view terms = has_constant ? formula.part(0, digits - 1) : formula;
  if (terms.contains('-')) return {};
  if (!has_constant) return {terms};
  return {terms, (sign == '-' ? -1 : 1) * formula_scanner(formula, digits).read_number()};
}

/// A symbolic `value` plus a number. Most sums are such, and only the end of the text changes. Unknown if more does.
constexpr dimension shifted(const dimension& value, std::int64_t amount) {
  const offset_formula parts = split_offset(value);
  const std::int64_t constant = saturated_sum(parts.constant, amount);
  if (parts.terms.empty() || constant == int64_min || constant == int64_max) return dimension::unknown();
  text canonical(parts.terms);
  if (constant > 0) canonical += '+';
  if (constant != 0) canonical.append_number(constant);
  return dim_access::from_canonical(moved(canonical));
}

/// `left + scale * right`, where at least one is not a number.
constexpr dimension scaled_sum(const dimension& left, const dimension& right, std::int64_t scale) {
  if (right == 0) return left;
  if (left.is_unknown() || right.is_unknown()) return unknown_result(left, right);
  if (right.is_number() && right != int64_min) {
    dimension quick = shifted(left, right.number() * scale);
    if (!quick.is_unknown()) return quick;
  }
  polynomial total(left);
  total.add(right, scale);
  return total.to_dimension();
}

}  // namespace detail

/// The sum. Like all arithmetic on dims it is checked: a result out of range is unknown, and no shape accepts it.
constexpr dimension operator+(const dimension& left, const dimension& right) {
  if (left.is_number() && right.is_number()) return detail::numeric_result(detail::operation::add, left, right);

  if (left.is_number()) return detail::scaled_sum(right, left, 1);
  return detail::scaled_sum(left, right, 1);
}

/// The difference.
constexpr dimension operator-(const dimension& left, const dimension& right) {
  if (left.is_number() && right.is_number()) return detail::numeric_result(detail::operation::subtract, left, right);
  return detail::scaled_sum(left, right, -1);
}

/// The negation.
constexpr dimension operator-(const dimension& value) {
  return dimension(0) - value;
}

/// The product.
constexpr dimension operator*(const dimension& left, const dimension& right) {
  if (left.is_number() && right.is_number()) return detail::numeric_result(detail::operation::multiply, left, right);
  if (left == 1) return right;
  if (right == 1) return left;
  if (left == 0 || right == 0) return 0;
  if (left.is_number()) return detail::scaled_sum(0, right, left.number());
  if (right.is_number()) return detail::scaled_sum(0, left, right.number());
  if (left.is_unknown() || right.is_unknown()) return detail::unknown_result(left, right);
  const detail::polynomial first(left);
  const detail::polynomial second(right);
  detail::polynomial total;
  for (const detail::term& member : first.terms()) {
    if (!total.is_too_complex()) total.add_multiple(second, member.coefficient, first.factors_of(member));
  }
  if (first.constant() != 0) total.add_multiple(second, first.constant(), {});
  return total.to_dimension();
}

}  // namespace foreshape
