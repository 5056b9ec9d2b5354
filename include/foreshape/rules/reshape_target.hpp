#pragma once

// A reshape whose target a graph computes. Unlike an attribute, a formula there may turn out to be -1, or a 0 that
// copies the input's dim, and an item may be unknown.

#include <cstddef>

#include "foreshape/rules/reshape.hpp"

namespace foreshape::detail::rules {

/// `wanted` where that is positive, and `copied` where it is 0.
constexpr dimension copied_if_zero(const dimension& wanted, const dimension& copied) {
  if (copied == 1) return max(wanted, 1);
  return wanted + copied * (1 - min(wanted, 1));
}

/// Replaces the exact but unwieldy `target[axis]` by `wanted`, if a `wanted` of 0 either fails or copies a 0.
constexpr void drop_zero_case(rule_context& check, shape& target, std::size_t axis, const dimension& wanted,
                              const shape& source) {
  rule_context if_zero("", {.known = check.conditions()});
  shape copying = target;
  copying[axis] = source[axis];
  if (if_zero.at_most(wanted, 0, "")) reshaped(if_zero, copying, source);
  if (if_zero.failed()) check.at_most(1, wanted, "a new dim of 0 would copy a dim that does not fit", on_axis(axis));
  if (if_zero.failed() || if_zero.proves(relation::at_most, source[axis], 0)) target[axis] = wanted;
}

/// The dim that a 0 on `axis` of the target copies.
constexpr dimension copied_dim(rule_context& check, const shape& source, std::size_t axis) {
  if (axis < source.rank()) return source[axis];
  if (source.has_rank()) {
    check.fail(error_kind::value, "the 0 on axis {} copies a dim, but the input has rank {}", {axis, source.rank()});
  }
  return dimension::unknown();
}

/// The size that a formula on `axis` of the target stands for.
constexpr dimension size_of_formula(rule_context& check, const dimension& wanted, std::size_t axis, bool may_infer,
                                    bool zero_copies, const shape& source) {
  if (axis < source.rank() && wanted == source[axis]) return wanted;
  if (check.proves(relation::at_most, 1, wanted)) return wanted;
  if (may_infer && !check.proves(relation::at_most, 0, wanted)) {
    check.at_most(-1, wanted, "a new dim must not be below -1", on_axis(axis));
    return dimension::unknown();
  }
  const bool has_nothing_to_copy = zero_copies && source.has_rank() && axis >= source.rank();
  check.at_most(has_nothing_to_copy ? 1 : 0, wanted, "a new dim must be a size", on_axis(axis));
  if (!zero_copies || has_nothing_to_copy) return wanted;
  return copied_if_zero(wanted, copied_dim(check, source, axis));
}

/// Turns a lone unknown dim into -1, where the others cannot be 0 and so leave it no choice.
constexpr void infer_lone_unknown(const rule_context& check, shape& target, const shape& source) {
  std::size_t lone = target.rank();
  bool others_are_positive = true;
  for (std::size_t axis = 0; axis < target.rank(); ++axis) {
    if (!target[axis].is_unknown()) continue;
    if (lone != target.rank()) return;
    lone = axis;
  }
  if (lone == target.rank()) return;
  for (std::size_t axis = 0; axis < target.rank(); ++axis) {
    others_are_positive = others_are_positive && (axis == lone || check.proves(relation::at_most, 1, target[axis]));
  }
  if (others_are_positive || check.proves(relation::at_most, 1, source.element_count())) target[lone] = -1;
}

constexpr shape reshaped_by_contents(rule_context& check, array_view<dimension> wanted, bool zero_copies,
                                     const shape& source) {
  bool has_minus_one = false;
  for (const dimension& size : wanted) {
    has_minus_one = has_minus_one || size == -1;
  }
  shape target(wanted);
  shape from = source;
  for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
    if (wanted[axis].is_symbolic()) {
      target[axis] = size_of_formula(check, wanted[axis], axis, !has_minus_one, zero_copies, source);
    } else if (wanted[axis] == 0 && zero_copies) {
      target[axis] = copied_dim(check, source, axis);
      // Beside -1 a copied dim is not 0, so it cancels even if it is unknown.
      if (has_minus_one && axis < source.rank() && source[axis].is_unknown()) target[axis] = from[axis] = 1;
    }
  }
  for (std::size_t axis = 0; axis < wanted.size() && axis < source.rank() && !check.failed(); ++axis) {
    if (wanted[axis].is_symbolic() && target[axis].is_symbolic() && target[axis] != wanted[axis]) {
      drop_zero_case(check, target, axis, wanted[axis], from);
    }
  }
  if (!has_minus_one) infer_lone_unknown(check, target, source);
  shape result = reshaped(check, target, from);
  for (std::size_t axis = 0; axis < result.rank() && axis < source.rank(); ++axis) {
    if (source[axis].is_unknown() && !from[axis].is_unknown()) result[axis] = source[axis];
  }
  return result;
}

}  // namespace foreshape::detail::rules
