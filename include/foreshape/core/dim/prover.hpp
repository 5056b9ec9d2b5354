#pragma once

// Proves inequalities that intervals cannot, such as H/2 <= H or T <= B*T, by replacing one atom at a time with a
// bound on it. "False" always means "not proved".

#include <cstdint>

#include "foreshape/core/dim/arithmetic.hpp"
#include "foreshape/core/dim/bounds.hpp"

namespace foreshape::detail {

/// Evaluates a formula at one allowed value of each name: its least, or a large one that differs between names.
struct sample_algebra {
  using value = checked_number;

  bool large = false;

  static constexpr checked_number number(std::int64_t exact) { return {exact}; }
  static constexpr checked_number unknown() { return {0, dim_fault::undefined}; }

  [[nodiscard]] constexpr checked_number name(const name_token& token) const {
    if (!large) return {token.lower};
    const std::int64_t step = 1009 + 7 * static_cast<unsigned char>(token.spelling[0]);
    return {token.upper - token.lower > step ? token.lower + step : token.upper};
  }

  static constexpr checked_number apply(operation applied, checked_number left, checked_number right) {
    if (left.fault != dim_fault::none) return left;
    return right.fault != dim_fault::none ? right : apply_to_numbers(applied, left.value, right.value);
  }
};

class prover {
 public:
  /// Whether `value` is at least 0 for every allowed value of its names.
  constexpr bool is_nonnegative(const dimension& value) {
    if (!value.is_symbolic()) return value.is_number() && value.number() >= 0;
    const interval range = bounds(value);
    if (range.lower >= 0) return true;
    if (range.upper < 0 || attempts_left_ == 0 || has_counterexample(value)) return false;
    --attempts_left_;
    const polynomial whole(value);
    for (const factor& chosen : atoms_of(whole)) {
      const auto [cofactor, rest] = isolate(whole, chosen);
      const bool rises = is_nonnegative(cofactor);
      if (!rises && !is_nonnegative(-cofactor)) continue;
      if (holds_at_bound(chosen.canonical, cofactor, rest, rises)) return true;
    }
    return false;
  }

 private:
  /// Most false claims fail here, before any symbolic work.
  static constexpr bool has_counterexample(const dimension& value) {
    for (const bool large : {false, true}) {
      sample_algebra algebra{large};
      const checked_number sample = fold_formula(dim_access::formula(value), algebra);
      if (sample.fault == dim_fault::none && sample.value < 0) return true;
    }
    return false;
  }

  /// Whether `chosen * cofactor + rest` is nonnegative. If it `rises` with the atom, a lower bound may stand in.
  constexpr bool holds_at_bound(text_view chosen, const dimension& cofactor, const dimension& rest, bool rises) {
    const atom parts = split_atom(chosen);
    if (parts.is_division_by_number()) {
      // With q = n/d: n-(d-1) <= d*q <= n. And an integer v is nonnegative as soon as d*v > -d.
      const dimension& divisor = parts.operands[1];
      const dimension scaled = parts.operands[0] - (rises ? divisor.number() - 1 : 0);
      if (is_nonnegative(scaled * cofactor + divisor * rest + (divisor - 1))) return true;
    } else if (parts.kind == operation::divide || parts.kind == operation::modulo) {
      if (!rises && holds_at_division_bound(parts, cofactor, rest)) return true;
    } else if (parts.kind != operation::none) {
      return holds_at_operands(parts, cofactor, rest, rises);
    }
    const interval range = bounds(chosen);
    if (rises ? range.lower == int64_min : range.upper == int64_max) return false;
    return is_nonnegative((rises ? range.lower : range.upper) * cofactor + rest);
  }

  /// By a positive divisor, a remainder is below the divisor, and neither result exceeds a nonnegative numerator.
  constexpr bool holds_at_division_bound(const atom& parts, const dimension& cofactor, const dimension& rest) {
    const dimension& numerator = parts.operands[0];
    const dimension& divisor = parts.operands[1];
    if (!is_nonnegative(divisor)) return false;
    if (parts.kind == operation::modulo && is_nonnegative((divisor - 1) * cofactor + rest)) return true;
    return is_nonnegative(numerator) && is_nonnegative(numerator * cofactor + rest);
  }

  /// A min, max or broadcast is one of its operands. On the side where each operand bounds it, one is enough.
  constexpr bool holds_at_operands(const atom& parts, const dimension& cofactor, const dimension& rest, bool rises) {
    bool one_is_enough = rises == (parts.kind != operation::minimum);
    if (parts.kind == operation::broadcast) {
      // It is the largest operand only where none is 0.
      for (const dimension& operand : parts.operands) {
        one_is_enough = one_is_enough && bounds(operand).lower >= 1;
      }
    }
    for (const dimension& operand : parts.operands) {
      if (is_nonnegative(operand * cofactor + rest) == one_is_enough) return one_is_enough;
    }
    return !one_is_enough;
  }

  int attempts_left_ = 24;
};

constexpr bool provably_nonnegative(const dimension& value) {
  return prover().is_nonnegative(value);
}

/// Whether `left <= right` for every allowed value of the names. Every dim fits in 64 bits.
constexpr bool provably_at_most(const dimension& left, const dimension& right) {
  if (right == int64_max || left == int64_min) return true;
  if (left.is_unknown() || right.is_unknown()) return false;
  if (bounds(left).upper <= bounds(right).lower) return true;
  if (left.is_number() && right.is_number()) return false;
  return left == right || provably_nonnegative(right - left);
}

}  // namespace foreshape::detail
