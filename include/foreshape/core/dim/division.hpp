#pragma once

// Floor division and remainder, simplified so that equal quotients get equal text wherever that is practical.

#include <cstdint>

#include "foreshape/core/dim/arithmetic.hpp"
#include "foreshape/core/dim/prover.hpp"

namespace foreshape {

/// The quotient, rounded down.
constexpr dimension operator/(const dimension& left, const dimension& right);

namespace detail {

/// `numerator / divisor` where that is a polynomial, otherwise unknown.
constexpr dimension exact_quotient(const dimension& numerator, const dimension& divisor) {
  if (numerator.is_unknown() || divisor.is_unknown() || divisor == 0) return dimension::unknown();
  const polynomial by(divisor);
  const term lead = by.terms().empty() ? term{by.constant()} : by.terms()[0];
  const array_view<factor> lead_factors = by.terms().empty() ? array_view<factor>() : by.factors_of(lead);
  polynomial remaining(numerator);
  polynomial quotient;
  while (!remaining.terms().empty() || remaining.constant() != 0) {
    const bool is_constant = remaining.terms().empty();
    const term next = is_constant ? term{remaining.constant()} : remaining.terms()[0];
    dynamic_array<factor> others;
    if (remaining.is_too_complex() || quotient.is_too_complex() || by.is_too_complex() ||
        next.coefficient % lead.coefficient != 0 ||
        !remove_factors(is_constant ? array_view<factor>() : remaining.factors_of(next), lead_factors, others)) {
      return dimension::unknown();
    }
    quotient.add_term(next.coefficient / lead.coefficient, others);
    remaining.add_multiple(by, -(next.coefficient / lead.coefficient), others);
  }
  if (remaining.is_too_complex()) return dimension::unknown();
  return quotient.to_dimension();
}

/// The largest monomial that divides every term of both, of atoms that are at least `least`. At least one is symbolic.
constexpr dimension common_monomial(const dimension& left, const dimension& right, std::int64_t least) {
  const polynomial sides[] = {polynomial(left), polynomial(right)};
  std::int64_t coefficient = 0;
  for (const polynomial& side : sides) {
    coefficient = common_divisor(common_divisor(coefficient, side.constant()), side.coefficient_divisor());
  }
  if (sides[0].constant() != 0 || sides[1].constant() != 0) return coefficient;
  const polynomial& symbolic = sides[left.is_symbolic() ? 0 : 1];
  dynamic_array<factor> shared;
  for (const factor& candidate : symbolic.factors_of(symbolic.terms()[0])) {
    shared.push_back(candidate);
    bool divides_all = bounds(candidate.canonical).lower >= least;
    for (const polynomial& side : sides) {
      for (const term& member : side.terms()) {
        dynamic_array<factor> others;
        divides_all = divides_all && remove_factors(side.factors_of(member), shared, others);
      }
    }
    if (!divides_all) shared.pop_back();
  }
  polynomial monomial;
  monomial.add_term(coefficient, shared);
  return monomial.to_dimension();
}

/// `numerator / divisor` as an atom, or as a number if the bounds leave only one.
constexpr dimension irreducible_quotient(const dimension& numerator, std::int64_t divisor) {
  const interval range = interval_algebra::apply(operation::divide, bounds(numerator), {divisor, divisor});
  if (range.lower == range.upper) return range.lower;
  return division_atom(numerator, '/', divisor);
}

/// `numerator / divisor`, where the coefficients of `numerator` are below `divisor` and share no factor with it.
constexpr dimension reduced_quotient(const polynomial& numerator, std::int64_t divisor) {
  // (m/d + rest)/c is (m + d*rest)/(d*c): without this, a ResNet's dims would grow with its depth.
  for (const term& member : numerator.terms()) {
    const factor& first = numerator.factors_of(member)[0];
    if (member.coefficient != 1 || member.degree != 1 || !first.is_division) continue;
    const atom inner = split_atom(first.canonical);
    if (!inner.is_division_by_number()) continue;
    polynomial rest = numerator;
    rest.add_term(-1, {&first, 1});
    dimension merged = (inner.operands[0] + inner.operands[1] * rest.to_dimension()) / (inner.operands[1] * divisor);
    if (!merged.is_unknown()) return merged;
  }
  return irreducible_quotient(numerator.to_dimension(), divisor);
}

/// A symbolic `numerator` over a number above 1.
constexpr dimension quotient_by_number(const dimension& numerator, std::int64_t divisor) {
  // A name, or a quotient such as H/2, is by far the most common numerator, and needs no polynomial.
  if (is_name(numerator)) return irreducible_quotient(numerator, divisor);
  if (const atom inner = split_atom(numerator); inner.is_division_by_number()) {
    const dimension both = inner.operands[1] * divisor;
    if (both.is_number()) return inner.operands[0] / both;
  }
  const polynomial whole(numerator);
  polynomial multiples;
  std::int64_t shared = divisor;
  bool has_negative_term = false;
  for (const term& member : whole.terms()) {
    const std::int64_t rest = floor_remainder(member.coefficient, divisor);
    // A negative leading term becomes a ceiling, so that -(-H/2) is (H+1)/2.
    if (rest != 0 && shared == divisor && member.coefficient < 0) return -((divisor - 1 - numerator) / divisor);
    has_negative_term = has_negative_term || member.coefficient < 0;
    multiples.add_term(floor_quotient(member.coefficient, divisor), whole.factors_of(member));
    shared = common_divisor(shared, rest);
  }
  multiples.add_constant(floor_quotient(whole.constant(), divisor));
  if (shared == divisor) return multiples.to_dimension();
  if (has_negative_term && provably_at_most(0, numerator) && provably_at_most(numerator, divisor - 1)) return 0;
  polynomial rests;
  for (const term& member : whole.terms()) {
    rests.add_term(floor_remainder(member.coefficient, divisor) / shared, whole.factors_of(member));
  }
  rests.add_constant(floor_remainder(whole.constant(), divisor) / shared);
  return multiples.to_dimension() + reduced_quotient(rests, divisor / shared);
}

constexpr dimension quotient_by_formula(const dimension& numerator, const dimension& divisor) {
  dimension exact = exact_quotient(numerator, divisor);
  if (!exact.is_unknown()) return exact;
  // A factor of the divisor is not 0 wherever the quotient has a value.
  const dimension shared = common_monomial(numerator, divisor, int64_min);
  if (shared != 1) return exact_quotient(numerator, shared) / exact_quotient(divisor, shared);
  if (provably_at_most(0, numerator) && provably_at_most(numerator + 1, divisor)) return 0;
  return division_atom(numerator, '/', divisor);
}

}  // namespace detail

constexpr dimension operator/(const dimension& left, const dimension& right) {
  if (left.is_number() && right.is_number()) return detail::numeric_result(detail::operation::divide, left, right);
  if (right == 1) return left;
  if (right == 0) return detail::dim_access::faulty(detail::dim_fault::undefined);
  if (left.is_unknown() || right.is_unknown()) return detail::unknown_result(left, right);
  if (left == detail::int64_min || right == detail::int64_min) return detail::division_atom(left, '/', right);
  if (!right.is_number()) return detail::quotient_by_formula(left, right);
  if (right.number() < 0) return -left / -right;
  return detail::quotient_by_number(left, right.number());
}

/// The remainder of `/`, which has the sign of `right`. By a number `c` it is kept as `left - c*(left/c)`, so that
/// padding up to a multiple of `c` cancels.
constexpr dimension operator%(const dimension& left, const dimension& right) {
  if (left.is_number() && right.is_number()) return detail::numeric_result(detail::operation::modulo, left, right);
  if (right == 1) return 0;
  const dimension quotient = left / right;
  if (right.is_number() || quotient.is_number() || !detail::exact_quotient(left, right).is_unknown()) {
    return left - right * quotient;
  }
  return detail::division_atom(left, '%', right);
}

namespace detail {

/// Recognises `value` as `operands[0] % operands[1]`. The kind is `operation::none` if it is not one.
constexpr atom as_remainder(const dimension& value) {
  if (!value.is_symbolic()) return {};
  atom parts = split_atom(value);
  if (parts.kind == operation::modulo) return parts;
  const polynomial whole(value);
  for (const factor& chosen : atoms_of(whole)) {
    if (!chosen.is_division) continue;
    const auto [cofactor, rest] = isolate(whole, chosen);
    const dimension divisor = -cofactor;
    if (bounds(divisor).lower >= 1 && divisor != 1 && rest / divisor == dim_of(chosen.canonical)) {
      return {operation::modulo, {rest, divisor}};
    }
  }
  return {};
}

}  // namespace detail
}  // namespace foreshape
