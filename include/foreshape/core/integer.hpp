#pragma once

// Integer arithmetic with Python's rounding, for the layers that must never overflow silently.

#include <cstdint>

namespace foreshape::detail {

inline constexpr std::int64_t int64_max = INT64_MAX;
inline constexpr std::int64_t int64_min = INT64_MIN;

/// `left / right` rounded down. `right` is not 0, and the quotient fits.
constexpr std::int64_t floor_quotient(std::int64_t left, std::int64_t right) {
  return left / right - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

/// The remainder that goes with `floor_quotient`: it has the sign of `right`.
constexpr std::int64_t floor_remainder(std::int64_t left, std::int64_t right) {
  const std::int64_t rest = right == -1 ? 0 : left % right;
  return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

/// The greatest common divisor, never negative. Neither argument is `int64_min`.
constexpr std::int64_t common_divisor(std::int64_t left, std::int64_t right) {
  while (right != 0) {
    const std::int64_t rest = left % right;
    left = right;
    right = rest;
  }
  return left < 0 ? -left : left;
}

/// `left + right`, held at the ends of the range.
constexpr std::int64_t saturated_sum(std::int64_t left, std::int64_t right) {
  std::int64_t exact = 0;
  if (!__builtin_add_overflow(left, right, &exact)) return exact;
  return left < 0 ? int64_min : int64_max;
}

/// `left * right`, held at the ends of the range.
constexpr std::int64_t saturated_product(std::int64_t left, std::int64_t right) {
  std::int64_t exact = 0;
  if (!__builtin_mul_overflow(left, right, &exact)) return exact;
  return (left < 0) != (right < 0) ? int64_min : int64_max;
}

}  // namespace foreshape::detail
