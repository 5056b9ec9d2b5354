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

/// Adds `operand` to the sorted operands of `kind`, unless one of them makes it pointless.
constexpr void add_operand(operation kind, dynamic_array<dimension>& kept, const dimension& operand) {
  // Of operands that say the same, a number is the one to keep.
  for (std::size_t i = kept.size(); operand.is_number() && i-- > 0;) {
    if (kept[i].is_symbolic() && dominates(kind, operand, kept[i])) kept.erase(i);
  }
  for (const dimension& other : kept) {
    if (dominates(kind, other, operand)) return;
  }
  for (std::size_t i = kept.size(); i-- > 0;) {
    if (dominates(kind, operand, kept[i])) kept.erase(i);
  }
  std::size_t position = 0;
  while (position < kept.size() && compare_dims(kept[position], operand) < 0) ++position;
  kept.insert(position, operand);
}

/// The operands of `value` if it is a call of `kind`; otherwise `value` alone.
constexpr dynamic_array<dimension> operands_under(operation kind, const dimension& value) {
  atom parts = split_atom(value);
  if (parts.kind == kind) return moved(parts.operands);
  return {value};
}

/// `kind` of both, flattened, sorted and without the operands that cannot matter.
constexpr dimension choose(operation kind, const dimension& left, const dimension& right) {
  if (left.is_number() && right.is_number()) return numeric_result(kind, left, right);
  if (left.is_unknown() || right.is_unknown()) {
    const dimension& other = left.is_unknown() ? right : left;
    const dimension lost = unknown_result(left, right);
    const bool decides =
        !other.is_unknown() && dim_access::fault(lost) == dim_fault::none && dominates(kind, other, lost);
    return decides ? other : lost;
  }
  dynamic_array<dimension> kept = operands_under(kind, left);
  for (const dimension& operand : operands_under(kind, right)) add_operand(kind, kept, operand);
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
