#pragma once

// Keeps a list of conditions sorted, without repeats, and without those that another implies. Types that carry
// conditions would otherwise double with each op.

#include <cstddef>

#include "foreshape/core/array.hpp"
#include "foreshape/core/condition.hpp"
#include "foreshape/core/reasoner.hpp"

namespace foreshape {

/// Conditions in a fixed order, none of them implied by another.
using condition_list = dynamic_array<condition>;

namespace detail {

/// Orders by the claim. Opaque conditions may read alike and still differ, so their origin counts too.
constexpr int compare_conditions(const condition& first, const condition& second) {
  if (const int order = compare_dims(first.left.is_number() ? first.right : first.left,
                                     second.left.is_number() ? second.right : second.left)) {
    return order;
  }
  if (first.demands != second.demands) return first.demands < second.demands ? -1 : 1;
  if (const int order = compare_dims(first.left, second.left)) return order;
  if (const int order = compare_dims(first.right, second.right)) return order;
  if (!first.is_opaque()) return 0;
  if (const int order = first.op.view().compare(second.op)) return order;
  if (first.where.argument != second.where.argument) return first.where.argument - second.where.argument;
  return first.where.axis - second.where.axis;
}

/// Whether a claim is true on sight, given `facts`. Nearly all are, and need no reasoning.
constexpr bool is_evident(array_view<condition> facts, relation demands, const dimension& left,
                          const dimension& right) {
  switch (demands) {
    case relation::equal: return left == right && !left.is_unknown();
    case relation::at_most:
      if (left.is_number() && right.is_number()) return left.number() <= right.number();
      return bounds_given(facts, left).upper <= bounds_given(facts, right).lower;
    case relation::divisible: return right == 1;
    case relation::expands_to: return left == 1 || (left == right && !left.is_unknown());
    default: return false;
  }
}

/// Whether `asked` is one of `facts`, or evident from them.
constexpr bool plainly_implies(array_view<condition> facts, const condition& asked) {
  for (const condition& fact : facts) {
    if (compare_conditions(fact, asked) == 0) return true;
  }
  return is_evident(facts, asked.demands, asked.left, asked.right);
}

constexpr bool mentions_any(const condition& known, array_view<name_token> names) {
  for (const name_token& token : names) {
    if (mentions(known.left, token.spelling) || mentions(known.right, token.spelling)) return true;
  }
  return false;
}

/// Folds `other` into `kept` if one divisibility says both, as `H % 4 == 0` does for `H % 2 == 0` and `(H/2) % 2 == 0`.
constexpr bool merge_divisibility(condition& kept, const condition& other) {
  if (kept.demands != relation::divisible || other.demands != relation::divisible || other.is_opaque()) return false;
  if (!kept.right.is_number() || !other.right.is_number() || kept.right.number() < 1 || other.right.number() < 1) {
    return false;
  }
  const bool same_numerator = kept.left == other.left;
  const bool continues_other = !same_numerator && other.left / other.right == kept.left;
  if (!same_numerator && !continues_other && kept.left / kept.right != other.left) return false;
  const std::int64_t shared = same_numerator ? common_divisor(kept.right.number(), other.right.number()) : 1;
  const dimension divisor = kept.right / shared * other.right;
  if (divisor.is_unknown()) return false;
  if (continues_other) kept.left = other.left;
  kept.right = divisor;
  return true;
}

/// Adds a reduced condition that `known` leaves open. Returns the position of one that contradicts it, or -1.
constexpr std::ptrdiff_t add_condition(condition_list& known, condition added) {
  if (!added.is_opaque()) {
    for (std::size_t i = 0; i < known.size();) {
      if (merge_divisibility(added, known[i])) {
        known.erase(i);
        i = 0;
      } else {
        ++i;
      }
    }
    dynamic_array<name_token> names;
    collect_names(added.left, names);
    collect_names(added.right, names);
    const reasoner given({&added, 1});
    for (std::size_t i = known.size(); i-- > 0;) {
      if (known[i].is_opaque() || !mentions_any(known[i], names)) continue;
      const verdict found = given.decide(given.reduce({known[i].demands, known[i].left, known[i].right}));
      if (found == verdict::refuted) return static_cast<std::ptrdiff_t>(i);
      if (found == verdict::proved) known.erase(i);
    }
  }
  std::size_t position = 0;
  while (position < known.size() && compare_conditions(known[position], added) < 0) ++position;
  if (position == known.size() || compare_conditions(known[position], added) != 0) known.insert(position, moved(added));
  return -1;
}

}  // namespace detail
}  // namespace foreshape
