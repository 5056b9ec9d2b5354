#pragma once

// Each operation on single elements of a bool, integer or float dtype. What cannot be said for sure is unknown.

#include <cstdint>

#include "foreshape/abstract/tensor_info.hpp"
#include "foreshape/rules/contents/float_math.hpp"
#include "foreshape/rules/contents/integer_math.hpp"

namespace foreshape::detail::element_math {

/// The dtype is that of the operand.
using unary_function = element (*)(const rule_context&, dtype, const element&);
/// The dtype is that of the left operand.
using binary_function = element (*)(const rule_context&, dtype, const element&, const element&);

constexpr bool is_float(dtype type) {
  return dtypes::floats.contains(type);
}

constexpr bool are_moderate_reals(const element& left, const element& right) {
  return left.is_real() && right.is_real() && is_moderate(left.as_real()) && is_moderate(right.as_real());
}

/// The integer `value` as an element of any number dtype that holds it exactly.
constexpr element number_of(const rule_context& check, dtype type, const dimension& value) {
  if (is_float(type)) return float_of(type, {value, 1});
  return element::integer(fitted(check, type, value));
}

/// An element of any dtype as an integer, if it is one.
constexpr dimension integer_of(const element& value) {
  if (value.is_real() || value.is_ratio()) return whole_value_of(value);
  return value.as_dimension();
}

/// A result that is known to be in range. It sheds any fault of the arithmetic, which is no fault of the model.
constexpr element integer_or_unknown(const dimension& value) {
  if (!is_tractable(value)) return {};
  return element::integer(value);
}

/// Two elements as integers that are ordered as they are.
constexpr fraction_pair comparable(dtype type, const element& left, const element& right) {
  if (is_float(type)) return over_common_denominator(type, left, right);
  return {left.as_dimension(), right.as_dimension()};
}

constexpr element add(const rule_context& check, dtype type, const element& left, const element& right) {
  if (!is_float(type)) return number_of(check, type, left.as_dimension() + right.as_dimension());
  if (are_moderate_reals(left, right)) return rounded_to(type, left.as_real() + right.as_real());
  const fraction_pair pair = over_common_denominator(type, left, right);
  return float_of(type, {pair.left + pair.right, pair.denominator});
}

constexpr element negate(const rule_context& check, dtype type, const element& value) {
  if (value.is_real()) return element::real(-value.as_real());
  if (value.is_ratio()) return element::ratio(-value.numerator(), value.denominator());
  return number_of(check, type, -value.as_dimension());
}

constexpr element subtract(const rule_context& check, dtype type, const element& left, const element& right) {
  if (is_float(type)) return add(check, type, left, negate(check, type, right));
  return number_of(check, type, left.as_dimension() - right.as_dimension());
}

constexpr element multiply(const rule_context& check, dtype type, const element& left, const element& right) {
  if (!is_float(type)) return number_of(check, type, left.as_dimension() * right.as_dimension());
  if (are_moderate_reals(left, right)) return rounded_to(type, left.as_real() * right.as_real());
  if (left.is_ratio()) return ratio_product(type, left, right);
  if (right.is_ratio()) return ratio_product(type, right, left);
  return {};
}

/// Integers are rounded toward zero.
constexpr element divide(const rule_context& check, dtype type, const element& left, const element& right) {
  if (!is_float(type)) {
    return number_of(check, type, truncated_quotient(check, left.as_dimension(), right.as_dimension()));
  }
  if (left.is_ratio() || right.is_ratio()) return ratio_quotient(type, left, right);
  if (!are_moderate_reals(left, right) || right.as_real() == 0) return {};
  return rounded_to(type, left.as_real() / right.as_real());
}

constexpr element reciprocal(const rule_context& check, dtype type, const element& value) {
  return divide(check, type, element::real(1), value);
}

/// The remainder with the sign of `right`, as Python's `%`.
constexpr element floored_remainder(const rule_context& check, dtype type, const element& left, const element& right) {
  const dimension dividend = integer_of(left);
  const dimension divisor = integer_of(right);
  if (dividend.is_unknown() || divisor.is_unknown() || (is_float(type) && bounds(divisor).lower < 1)) return {};
  return number_of(check, type, dividend % divisor);
}

/// The remainder with the sign of `left`, as C's `%` and `fmod`.
constexpr element truncated_remainder(const rule_context& check, dtype type, const element& left,
                                      const element& right) {
  const dimension dividend = integer_of(left);
  const dimension divisor = integer_of(right);
  if (is_float(type) && bounds(divisor).lower < 1) return {};
  if (known_at_most(check, 0, dividend) && known_at_most(check, 0, divisor)) {
    return floored_remainder(check, type, left, right);
  }
  return number_of(check, type, dividend - divisor * truncated_quotient(check, dividend, divisor));
}

/// Only exact roots are known: the last bit of any other depends on the runtime.
constexpr element square_root(const rule_context& check, dtype type, const element& value) {
  return number_of(check, type, whole_root(check, integer_of(value)));
}

/// Only exact powers are known. Runtimes take those of integers through `f64`. The exponent may have any dtype.
constexpr element power(const rule_context& check, dtype type, const element& base, const element& exponent) {
  if (exponent == element::real(0.5)) return square_root(check, type, base);
  const dimension result = whole_power(integer_of(base), integer_of(exponent));
  if (float_of(dtype::f64, {result, 1}).is_unknown()) return {};
  return number_of(check, type, result);
}

constexpr element less(const rule_context& check, dtype type, const element& left, const element& right) {
  if (left.is_real() && right.is_real()) return element::integer(left.as_real() < right.as_real() ? 1 : 0);
  const fraction_pair pair = comparable(type, left, right);
  return integer_or_unknown(indicator_of_less(check, pair.left, pair.right));
}

constexpr element less_or_equal(const rule_context& check, dtype type, const element& left, const element& right) {
  if (left.is_real() && right.is_real()) return element::integer(left.as_real() <= right.as_real() ? 1 : 0);
  return integer_or_unknown(1 - less(check, type, right, left).as_dimension());
}

constexpr element greater(const rule_context& check, dtype type, const element& first, const element& second) {
  return less(check, type, second, first);
}

constexpr element greater_or_equal(const rule_context& check, dtype type, const element& first, const element& second) {
  return less_or_equal(check, type, second, first);
}

constexpr element unequal(const rule_context& check, dtype type, const element& left, const element& right) {
  if (left.is_real() && right.is_real()) return element::integer(left.as_real() != right.as_real() ? 1 : 0);
  const fraction_pair pair = comparable(type, left, right);
  return integer_or_unknown(indicator_of_unequal(check, pair.left, pair.right));
}

constexpr element logical_not(const rule_context&, dtype, const element& value) {
  return integer_or_unknown(1 - value.as_dimension());
}

constexpr element equal(const rule_context& check, dtype type, const element& left, const element& right) {
  return logical_not(check, dtype::boolean, unequal(check, type, left, right));
}

constexpr element logical_and(const rule_context& check, dtype, const element& left, const element& right) {
  if (left.as_dimension() == 0 || right.as_dimension() == 0) return element::integer(0);
  // Exporters spell floor division with "the signs differ and there is a remainder", which seldom can both hold.
  if (known_at_most(check, left.as_dimension() + right.as_dimension(), 1)) return element::integer(0);
  return integer_or_unknown(smaller(check, left.as_dimension(), right.as_dimension()));
}

constexpr element logical_or(const rule_context& check, dtype, const element& left, const element& right) {
  if (left.as_dimension() == 1 || right.as_dimension() == 1) return element::integer(1);
  return integer_or_unknown(larger(check, left.as_dimension(), right.as_dimension()));
}

/// The larger of two elements, or the smaller. Runtimes differ on NaN.
constexpr element extreme_of(const rule_context& check, dtype type, const element& left, const element& right,
                             bool wants_larger) {
  if (left.is_real() && right.is_real()) {
    if (__builtin_isnan(left.as_real()) != 0 || __builtin_isnan(right.as_real()) != 0) return {};
    return (left.as_real() < right.as_real()) == wants_larger ? right : left;
  }
  // A formula stays below the whole numbers that a float cannot tell apart, such as the 1e9 that tf2onnx clamps to.
  if (left.is_real() && right.is_ratio()) return extreme_of(check, type, right, left, wants_larger);
  if (left.is_ratio() && right.is_real() && __builtin_fabs(right.as_real()) >= double(1LL << precision_of(type))) {
    return (right.as_real() > 0) == wants_larger ? right : left;
  }
  const fraction_pair pair = comparable(type, left, right);
  const dimension chosen = (wants_larger ? larger : smaller)(check, pair.left, pair.right);
  if (is_float(type)) return float_of(type, {chosen, pair.denominator});
  return integer_or_unknown(chosen);
}

constexpr element minimum(const rule_context& check, dtype type, const element& left, const element& right) {
  return extreme_of(check, type, left, right, false);
}

constexpr element maximum(const rule_context& check, dtype type, const element& left, const element& right) {
  return extreme_of(check, type, left, right, true);
}

constexpr element relu(const rule_context& check, dtype type, const element& value) {
  return maximum(check, type, value, number_of(check, type, 0));
}

constexpr element absolute(const rule_context& check, dtype type, const element& value) {
  if (known_at_most(check, 0, value.as_dimension())) return value;
  if (value.is_real()) return element::real(__builtin_fabs(value.as_real()));
  if (!value.is_ratio()) return maximum(check, type, value, negate(check, type, value));
  return element::ratio(larger(check, value.numerator(), -value.numerator()), value.denominator());
}

constexpr element sign(const rule_context& check, dtype type, const element& value) {
  dimension signed_value = value.as_dimension();
  if (is_float(type)) signed_value = fraction_of(value).numerator;
  return number_of(check, type, smaller(check, larger(check, signed_value, -1), 1));
}

constexpr element floor(const rule_context& check, dtype type, const element& value) {
  const fraction parts = fraction_of(value);
  return number_of(check, type, parts.numerator / parts.denominator);
}

constexpr element ceil(const rule_context& check, dtype type, const element& value) {
  const fraction parts = fraction_of(value);
  return number_of(check, type, -(-parts.numerator / parts.denominator));
}

/// Halves go to the even neighbour: `floor((x + 1/2) / 2) + ceil((x - 1/2) / 2)`.
constexpr element round(const rule_context& check, dtype type, const element& value) {
  const fraction parts = fraction_of(value);
  const dimension twice = 2 * parts.numerator;
  const dimension whole = parts.denominator;
  // An odd denominator gives no halves.
  if (parts.denominator % 2 != 0) return number_of(check, type, (twice + whole) / (2 * whole));
  return number_of(check, type, (twice + whole) / (4 * whole) - (whole - twice) / (4 * whole));
}

/// `value`, of the dtype `source`, as a `target`. A float becomes an integer by rounding toward zero.
constexpr element convert(const rule_context& check, dtype source, dtype target, const element& value) {
  if (source == target) return value;
  if (target == dtype::boolean) return unequal(check, source, value, number_of(check, source, 0));
  if (!is_float(source)) {
    const dimension whole = value.as_dimension();
    if (!is_float(target)) return element::integer(wrapped(check, target, whole));
    if (whole.is_number() && target == dtype::f32) return element::real(static_cast<float>(whole.number()));
    return float_of(target, {whole, 1});
  }
  if (value.is_real() && is_float(target)) return rounded_to(target, value.as_real());
  const fraction parts = fraction_of(value);
  if (!is_float(target)) return number_of(check, target, truncated_quotient(check, parts.numerator, parts.denominator));
  // A wider dtype would hide the error that the narrower one made.
  if (!parts.is_exact() && precision_of(target) > precision_of(source)) return {};
  return float_of(target, parts);
}

/// `when_true` or `when_false`, as the bool `choice` says.
constexpr element select(const rule_context& check, dtype type, const element& choice, const element& when_true,
                         const element& when_false) {
  const dimension indicator = choice.as_dimension();
  if (indicator.is_number()) return indicator == 0 ? when_false : when_true;
  if (when_true == when_false) return when_true;
  if (indicator.is_unknown()) return {};
  const fraction_pair pair = comparable(type, when_true, when_false);
  const dimension chosen = blend(check, indicator, pair.left, pair.right);
  if (is_float(type)) return float_of(type, {chosen, pair.denominator});
  return integer_or_unknown(chosen);
}

}  // namespace foreshape::detail::element_math
