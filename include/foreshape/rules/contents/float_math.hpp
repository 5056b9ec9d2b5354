#pragma once

// Floats as a runtime computes them. Constants are rounded as their dtype rounds.
//
// A float computed from dims is a fraction n/d, under one promise: the runtime's float is exactly n/d whenever n/d can
// be written in binary, and otherwise misses it by a few roundings. While n is below a quarter of 2^precision, that is
// less than 1/d, so the float lies between the same two integers as n/d. Only operations that keep the promise give a
// fraction. `H / 3 * 3` does not, and is unknown.

#include <cstdint>

#include "foreshape/abstract/tensor_info.hpp"
#include "foreshape/rules/contents/integer_math.hpp"

namespace foreshape::detail::element_math {

/// The bits of the significand, with the hidden one.
constexpr int precision_of(dtype type) {
  switch (type) {
    case dtype::bf16: return 8;
    case dtype::f16: return 11;
    case dtype::f32: return 24;
    default: return 53;
  }
}

/// Whether `value` is 0, or so far from the ends of the range of `f32` that no sum, product or quotient of two such
/// overflows a double or is subnormal.
constexpr bool is_moderate(double value) {
  return value == 0 || (value >= 0x1p-126 && value <= 0x1p127) || (value <= -0x1p-126 && value >= -0x1p127);
}

/// `value` as a constant of the float `type`. Runtimes differ in where they round 16-bit floats, so such a value is
/// known only if it needs no rounding.
constexpr element rounded_to(dtype type, double value) {
  if (!is_moderate(value) || !dtypes::floats.contains(type)) return {};
  if (type == dtype::f64) return element::real(value);
  if (type == dtype::f32) return element::real(static_cast<double>(static_cast<float>(value)));
  const double size = value < 0 ? -value : value;
  if (type == dtype::f16 && size != 0 && (size < 0x1p-14 || size >= 0x1p16)) return {};
  if (__builtin_bit_cast(std::uint64_t, value) << (11 + precision_of(type)) != 0) return {};
  return element::real(value);
}

struct fraction {
  dimension numerator = dimension::unknown();
  /// Positive.
  std::int64_t denominator = 1;

  /// Whether every value can be written in binary, so that nothing was rounded.
  [[nodiscard]] constexpr bool is_exact() const { return (denominator & (denominator - 1)) == 0; }
};

/// The value of a float element. Its numerator is unknown if 64 bits do not hold it.
constexpr fraction fraction_of(const element& value) {
  if (value.is_ratio()) return {value.numerator(), value.denominator()};
  if (!value.is_real()) return {};
  double scaled = value.as_real();
  for (int doublings = 0; doublings < 62 && scaled > -0x1p62 && scaled < 0x1p62; ++doublings) {
    const auto whole = static_cast<std::int64_t>(scaled);
    if (static_cast<double>(whole) == scaled) return {whole, std::int64_t{1} << doublings};
    scaled *= 2;
  }
  return {};
}

/// The value of a float element that is an integer; else unknown.
constexpr dimension whole_value_of(const element& value) {
  const fraction parts = fraction_of(value);
  if (parts.denominator == 1) return parts.numerator;
  return dimension::unknown();
}

/// `value` as an element of the float `type`, if it keeps the promise at ordinary sizes. The 16-bit floats are too
/// coarse for that, and need names with bounds.
constexpr element float_of(dtype type, fraction value) {
  if (!is_tractable(value.numerator)) return {};
  const int precision = precision_of(type);
  if (value.denominator != 1) {
    const polynomial terms(value.numerator);
    if (terms.is_too_complex() || terms.constant() == int64_min) return {};
    const std::int64_t shared =
        common_divisor(common_divisor(terms.coefficient_divisor(), terms.constant()), value.denominator);
    value = {value.numerator / shared, value.denominator / shared};
  }
  const bool is_constant = value.numerator.is_number();
  const std::int64_t most = std::int64_t{1} << (is_constant ? precision : precision - 2);
  const std::int64_t ordinary = precision < 24 ? 0 : std::int64_t{1} << (precision / 2);
  if (value.denominator > most || !stays_within(value.numerator, most, ordinary)) return {};
  if (!is_constant) return element::ratio(value.numerator, value.denominator);
  if (!value.is_exact()) return {};
  return rounded_to(type, static_cast<double>(value.numerator.number()) / static_cast<double>(value.denominator));
}

/// Two fractions over one denominator.
struct fraction_pair {
  dimension left = dimension::unknown();
  dimension right = dimension::unknown();
  std::int64_t denominator = 1;
};

/// Two floats, ready to be added or compared. The roundings of two inexact ones need not cancel, as their thirds do.
constexpr fraction_pair over_common_denominator(dtype type, const element& left, const element& right) {
  const fraction first = fraction_of(left);
  const fraction second = fraction_of(right);
  const std::int64_t shared = common_divisor(first.denominator, second.denominator);
  const std::int64_t denominator = saturated_product(first.denominator / shared, second.denominator);
  if (!first.is_exact() && !second.is_exact()) return {};
  fraction_pair pair{first.numerator * (second.denominator / shared), second.numerator * (first.denominator / shared),
                     denominator};
  // Exact floats compare exactly at any size, as long as the formula can be worked out in 64 bits.
  const dimension difference = pair.left - pair.right;
  const bool is_rounded = !first.is_exact() || !second.is_exact();
  if (denominator == int64_max || !stays_within(difference, int64_max, std::int64_t{1} << 32)) return {};
  if (is_rounded && float_of(type, {difference, 1}).is_unknown()) return {};
  return pair;
}

/// The small fraction that a factor such as 0.1 stands for, if it is so near that a product with it rounds to the same
/// float as one with the fraction, wherever that is exact. In `f32` this holds for 0.1 and not for 0.3.
constexpr fraction intended_factor(dtype type, const element& factor) {
  constexpr std::int64_t largest_denominator = 128;
  fraction exact = fraction_of(factor);
  if (!exact.numerator.is_number() || exact.denominator <= largest_denominator) return exact;
  const std::int64_t size = magnitude(exact.numerator.number());
  for (std::int64_t denominator = 3; denominator <= largest_denominator; ++denominator) {
    const std::int64_t scaled = size * denominator;
    const std::int64_t nearest = (scaled + exact.denominator / 2) / exact.denominator;
    const std::int64_t target = nearest * exact.denominator;
    if (magnitude(scaled - target) <= target >> (precision_of(type) + 1)) {
      return {exact.numerator.number() < 0 ? -nearest : nearest, denominator};
    }
  }
  return exact;
}

/// The float `value` times `factor`, in one rounding. An inexact value may only be divided by an integer: any other
/// factor would enlarge its error, or cancel the part of its denominator that was rounded.
constexpr element scaled(dtype type, const fraction& value, const fraction& factor) {
  if (value.numerator.is_unknown() || factor.numerator.is_unknown()) return {};
  if (!value.is_exact() && factor.numerator != 1 && factor.numerator != -1) return {};
  return float_of(type, {value.numerator * factor.numerator, saturated_product(value.denominator, factor.denominator)});
}

/// The product of a ratio and any float.
constexpr element ratio_product(dtype type, const element& ratio, const element& other) {
  const fraction value = fraction_of(ratio);
  if (other.is_real() && value.is_exact()) return scaled(type, value, intended_factor(type, other));
  const fraction factor = fraction_of(other);
  if (factor.is_exact()) return scaled(type, value, factor);
  return {};
}

/// The quotient of two floats, of which at least one is a ratio.
constexpr element ratio_quotient(dtype type, const element& left, const element& right) {
  const fraction value = fraction_of(left);
  fraction divisor = fraction_of(right);
  if (right.is_real() && value.is_exact()) divisor = intended_factor(type, right);
  if (divisor.numerator.is_number()) {
    const std::int64_t top = divisor.numerator.number();
    if (top == 0) return {};
    return scaled(type, value, {top < 0 ? -divisor.denominator : divisor.denominator, magnitude(top)});
  }
  // A float quotient by zero does not stop a run, so the divisor must be known not to be zero.
  if (!value.is_exact() || !divisor.is_exact() || bounds(divisor.numerator).lower < 1) return {};
  return float_of(type, {exact_quotient(value.numerator * divisor.denominator, divisor.numerator), value.denominator});
}

}  // namespace foreshape::detail::element_math
