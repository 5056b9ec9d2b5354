#pragma once

// The rules on values, and the questions that can be asked of any abstract.

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/dict.hpp"
#include "foreshape/rules/sequence.hpp"

namespace foreshape::detail::rules {

constexpr abstract value_of(rule_context&, const abstract& operand) {
  if (is_value(operand)) return operand;
  return {};
}

/// A value may hold `any`, which stands for a part that is not known.
constexpr abstract abstract_of(rule_context& check, const abstract& value) {
  if (value.items().empty() || is_dynamic_sequence(value.kind())) {
    if (value.kind() != abstract_kind::any && !is_value(value)) wrong_kind(check, "each part", "a constant", value);
  }
  for (const abstract& item : value.items()) {
    abstract_of(check, item);
  }
  return value;
}

/// A position in a sequence value, counted from 0. One past the end is given as the length.
constexpr std::size_t read_position(rule_context& check, const abstract& sequence, const abstract& position) {
  if (!is_fixed_sequence(sequence.kind()))
    wrong_kind(check, "the first operand", "a tuple or a list of fixed length", sequence);
  if (!is_scalar_of(position, dtypes::integers) || !is_value(position)) {
    wrong_kind(check, "the position", "a constant integer", position);
  }
  const std::size_t length = sequence.items().size();
  if (check.failed()) return length;
  const std::int64_t index = index_value(position).number();
  if (index < 0) check.fail(error_kind::index, "a position cannot be negative");
  return position_of(index, length);
}

constexpr abstract item_at(rule_context& check, key_matching matching, const abstract& container,
                           const abstract& position) {
  if (container.kind() == abstract_kind::dict) return dict_getitem(check, matching, container, position);
  read_position(check, container, position);
  return getitem(check, range_check::as_condition, container, position);
}

constexpr abstract erase(rule_context& check, const abstract& sequence, const abstract& position) {
  const std::size_t erased = read_position(check, sequence, position);
  const bool is_there = erased < sequence.items().size();
  abstract rest = as_member(sequence);
  if (is_there) parts_of(rest).items.erase(erased);
  return abstract::tuple_of({moved(rest), bool_of(is_there)});
}

constexpr abstract is_kind(rule_context&, abstract_kind kind, const abstract& operand) {
  if (operand.kind() == abstract_kind::any && kind != abstract_kind::any) return abstract::scalar_of(dtype::boolean);
  return bool_of(operand.kind() == kind || (kind == abstract_kind::tensor && operand.is_tensor()));
}

constexpr abstract has_dtype(rule_context&, dtype type, const abstract& operand) {
  if (operand.kind() == abstract_kind::any || (operand.is_tensor() && operand.info().type == dtype::unknown)) {
    return abstract::scalar_of(dtype::boolean);
  }
  return bool_of((operand.is_tensor() || operand.kind() == abstract_kind::scalar) && operand.info().type == type);
}

constexpr abstract has_rank_of(rule_context&, std::size_t rank, const abstract& operand) {
  if (operand.kind() == abstract_kind::any || (operand.is_tensor() && !operand.info().has_rank())) {
    return abstract::scalar_of(dtype::boolean);
  }
  return bool_of(operand.is_tensor() && operand.info().rank() == rank);
}

}  // namespace foreshape::detail::rules
