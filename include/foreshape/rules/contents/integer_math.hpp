#pragma once

// Integer arithmetic as a runtime does it, on numbers and formulas: within a dtype, and with C's division.

#include <cstdint>

#include "foreshape/core/dtype.hpp"
#include "foreshape/core/rule_context.hpp"
#include "foreshape/rules/contents/magnitude.hpp"

namespace foreshape::detail::element_math {

/// Whether `left <= right` is known. Bounds settle most cases without the reasoner.
constexpr bool known_at_most(const rule_context& check, const dimension& left, const dimension& right) {
  if (left.is_unknown() || right.is_unknown()) return false;
  const interval first = bounds(left);
  const interval second = bounds(right);
  if (first.upper <= second.lower) return true;
  return first.lower <= second.upper && is_tractable(right - left) && check.proves(relation::at_most, left, right);
}

/// Exporters write "to the end, if the flag is set" as `rest + flag * (2^31 - 1)`.
struct flagged_end {
  /// 0 or 1; unknown if the value has no such form.
  dimension flag = dimension::unknown();
  dimension rest = dimension::unknown();
};

constexpr flagged_end as_flagged_end(const rule_context& check, const dimension& value) {
  if (!value.is_symbolic()) return {};
  // The nearest multiple, since the normal form mixes the terms of the two parts.
  const auto ends_in = [](std::int64_t number) { return (number / (INT32_MAX / 2) + (number < 0 ? -1 : 1)) / 2; };
  const polynomial whole(value);
  polynomial ends;
  ends.add_constant(ends_in(whole.constant()));
  for (const term& member : whole.terms()) {
    if (ends_in(member.coefficient) != 0) ends.add_term(ends_in(member.coefficient), whole.factors_of(member));
  }
  const dimension flag = canonical(ends.to_dimension());
  if (!flag.is_symbolic() || !known_at_most(check, 0, flag) || !known_at_most(check, flag, 1)) return {};
  return {flag, value - flag * INT32_MAX};
}

/// `value` if `type` holds it, else unknown. A name has no upper bound as a rule, so in 32 and 64 bits a formula is
/// kept if it fits at ordinary sizes. It is exact for as long as it fits: a limit that the manual states.
constexpr dimension fitted(const rule_context& check, dtype type, const dimension& value) {
  const interval range = range_of(type);
  if (value.is_number() && value.number() >= range.lower && value.number() <= range.upper) return value;
  if (value.is_number() || !is_tractable(value)) return dimension::unknown();
  const int bits = bit_width(type);
  bool fits = bits >= 32 && stays_within(value, range.upper, std::int64_t{1} << (bits / 2)) &&
              (range.lower < 0 || known_at_most(check, 0, value));
  if (!fits && bits < 64) fits = known_at_most(check, range.lower, value) && known_at_most(check, value, range.upper);
  if (!fits && type == dtype::i64) fits = stays_within(as_flagged_end(check, value).rest, range.upper / 2, 1LL << 32);
  if (fits) return value;
  return dimension::unknown();
}

/// `value` converted to the integer `type`, which drops the higher bits.
constexpr dimension wrapped(const rule_context& check, dtype type, const dimension& value) {
  dimension kept = fitted(check, type, value);
  if (!kept.is_unknown() || value.is_unknown() || bit_width(type) == 64) return kept;
  const std::int64_t lowest = range_of(type).lower;
  const std::int64_t modulus = std::int64_t{1} << bit_width(type);
  const dimension rest = (value % modulus - lowest) % modulus + lowest;
  return is_tractable(rest) ? rest : kept;
}

/// `chosen`, the min or max of `left` and `right`, given what is known.
constexpr dimension simplest(const rule_context& check, const dimension& chosen, const dimension& left,
                             const dimension& right) {
  if (left.is_unknown() || right.is_unknown() || !is_tractable(chosen)) return dimension::unknown();
  return check.simplify(chosen);
}

constexpr dimension smaller(const rule_context& check, const dimension& left, const dimension& right) {
  return simplest(check, min(left, right), left, right);
}

constexpr dimension larger(const rule_context& check, const dimension& left, const dimension& right) {
  return simplest(check, max(left, right), left, right);
}

/// `left / right`, rounded toward zero.
constexpr dimension truncated_quotient(const rule_context& check, const dimension& left, const dimension& right) {
  if (left.is_unknown() || right.is_unknown() || right == 0) return dimension::unknown();
  const bool by_positive = known_at_most(check, 0, right);
  if (by_positive && known_at_most(check, 0, left)) return left / right;
  dimension exact = exact_quotient(left, right);
  if (!exact.is_unknown()) return exact;
  if (by_positive) return larger(check, left, 0) / right - larger(check, -left, 0) / right;
  if (known_at_most(check, right, 0)) return -truncated_quotient(check, left, -right);
  return dimension::unknown();
}

/// 1 where `left < right` and 0 elsewhere: a number if that is decided, else a formula.
constexpr dimension indicator_of_less(const rule_context& check, const dimension& left, const dimension& right) {
  if (known_at_most(check, right, left)) return 0;
  if (known_at_most(check, left + 1, right)) return 1;
  return min(max(right - left, 0), 1);
}

/// 1 where `left != right` and 0 elsewhere.
constexpr dimension indicator_of_unequal(const rule_context& check, const dimension& left, const dimension& right) {
  if (left.is_unknown() || right.is_unknown()) return dimension::unknown();
  if (left == right) return 0;
  const interval first = bounds(left);
  const interval second = bounds(right);
  if (first.upper < second.lower || second.upper < first.lower) return 1;
  const dimension difference = left - right;
  if (!is_tractable(difference)) return dimension::unknown();
  if (check.proves(relation::not_equal, left, right)) return 1;
  if (check.proves(relation::equal, left, right)) return 0;
  const atom parts = as_remainder(difference);
  const bool is_remainder = parts.kind == operation::modulo && bounds(parts.operands[1]).lower >= 1;
  if (is_remainder) return min(difference, 1);
  return min(larger(check, difference, -difference), 1);
}

/// `when_one` or `when_zero`, as an undecided `indicator` says.
constexpr dimension blend(const rule_context& check, const dimension& indicator, const dimension& when_one,
                          const dimension& when_zero) {
  if (when_one.is_unknown() || when_zero.is_unknown()) return dimension::unknown();
  // Exporters spell min and max as a comparison and a choice.
  const dimension below = indicator_of_less(check, when_one, when_zero);
  const dimension above = indicator_of_less(check, when_zero, when_one);
  if (indicator == below || indicator == 1 - above) return smaller(check, when_one, when_zero);
  if (indicator == above || indicator == 1 - below) return larger(check, when_one, when_zero);
  return when_zero + indicator * (when_one - when_zero);
}

/// `base` to a power that is a number from 0 on.
constexpr dimension whole_power(const dimension& base, const dimension& exponent) {
  if (!exponent.is_number() || exponent.number() < 0 || exponent.number() > 62) return dimension::unknown();
  dimension result = 1;
  for (std::int64_t done = 0; done < exponent.number() && !result.is_unknown(); ++done) {
    result = result * base;
  }
  return result;
}

/// The root of a square number, or of a product in which each factor comes twice; else unknown.
constexpr dimension whole_root(const rule_context& check, const dimension& square) {
  if (square.is_unknown()) return dimension::unknown();
  const polynomial whole(square);
  const std::int64_t coefficient = whole.terms().empty() ? whole.constant() : whole.terms()[0].coefficient;
  std::int64_t numeric = 0;
  for (std::int64_t bit = std::int64_t{1} << 30; bit > 0; bit /= 2) {
    if ((numeric + bit) * (numeric + bit) <= coefficient) numeric += bit;
  }
  dimension root = numeric;
  if (!whole.terms().empty()) {
    const array_view<factor> factors = whole.factors_of(whole.terms()[0]);
    for (std::size_t i = 0; i < factors.size(); i += 2) {
      root = root * dim_of(factors[i].canonical);
    }
  }
  if (root * root == square && known_at_most(check, 0, root)) return root;
  return dimension::unknown();
}

}  // namespace foreshape::detail::element_math
