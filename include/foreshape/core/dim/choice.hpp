#pragma once

// The operations whose result is one of their operands: min, max and broadcast.

#include <cstddef>

#include "foreshape/core/dim/arithmetic.hpp"
#include "foreshape/core/dim/prover.hpp"

namespace foreshape {
namespace detail {

/// Whether `kept` makes `other` pointless as an operand of `kind`.
constexpr bool dominates(operation kind, const dimension& kept, const dimension& other) {
  if (kept == other) return true;
  if (kind == operation::minimum) return provably_at_most(kept, other);
  if (kind == operation::maximum) return provably_at_most(other, kept);
  // An operand that cannot be 1 is the result of any broadcast that has one.
  const interval range = bounds(kept);
  return other == 1 || range.lower > 1 || range.upper < 1;
}

/// `kind` of both, flattened, sorted and without the operands that cannot matter.
constexpr dimension choose(operation kind, const dimension& left, const dimension& right) {
  if (left.is_number() && right.is_number()) return numeric_result(kind, left, right);
  const bool faulty = dim_access::fault(left) != dim_fault::none || dim_access::fault(right) != dim_fault::none;
  if (faulty) return unknown_result(left, right);
  if (right.is_number() && dominates(kind, right, left)) return right;
  if (dominates(kind, left, right)) return left;
  if (!right.is_number() && dominates(kind, right, left)) return right;
  if (left.is_unknown() || right.is_unknown()) return dimension::unknown();

  dynamic_array<dimension> kept;
  for (const dimension& side : {left, right}) {
    atom parts = split_atom(side);
    if (parts.kind != kind) parts.operands = {side};
    const std::size_t of_left = kept.size();
    for (const dimension& operand : parts.operands) {
      bool matters = true;
      for (std::size_t i = 0; of_left != 0 && matters && i < kept.size(); ++i) {
        matters = !dominates(kind, kept[i], operand);
      }
      if (!matters) continue;
      for (std::size_t i = kept.size(); of_left != 0 && i-- > 0;) {
        if (dominates(kind, operand, kept[i])) kept.erase(i);
      }
      std::size_t position = 0;
      while (position < kept.size() && compare_dims(kept[position], operand) < 0)
        ++position;
      kept.insert(position, operand);
    }
  }
  return call_atom(kind, kept);
}

/// The size that `left` and `right` broadcast to, where they do. It is neither max nor equality: either may be 1.
constexpr dimension broadcast_of(const dimension& left, const dimension& right) {
  return choose(operation::broadcast, left, right);
}

}  // namespace detail

/// The smaller of two dims.
constexpr dimension min(const dimension& left, const dimension& right) {
  return detail::choose(detail::operation::minimum, left, right);
}

/// The larger of two dims.
constexpr dimension max(const dimension& left, const dimension& right) {
  return detail::choose(detail::operation::maximum, left, right);
}

}  // namespace foreshape
