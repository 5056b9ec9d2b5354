#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "foreshape/onnx/value_call.hpp"
#include "foreshape/rules/concat.hpp"
#include "foreshape/rules/contents/layout.hpp"

namespace foreshape::detail::onnx {

inline void infer_sequence_empty(value_call& call) {
  call.set_value(0, listed_sequence(call.dtype_attribute("dtype", dtype::f32), {}));
}

inline void infer_sequence_construct(value_call& call) {
  dynamic_array<abstract> items;
  for (std::size_t position = 0; position < call.input_count(); ++position) {
    items.push_back(abstract(call.tensor(position)));
  }
  call.set_value(0, listed_sequence(rules::dtype_of_joined(call.check, call.inputs()), moved(items)));
}

inline void infer_sequence_length(value_call& call) {
  dimension length = sequence_length(call.sequence(0));
  if (length.is_unknown()) length = call.check.data_dependent();
  call.set_value(0, known_scalar(dtype::i64, length));
}

/// Checks the position in input `index`, which may be up to `last` and counts from the end if negative. Without that
/// input it is `last`. Gives the place in a sequence whose items are listed, if it is known.
inline std::optional<std::size_t> sequence_place(value_call& call, std::size_t index, const dimension& last) {
  const dimension length = sequence_length(call.sequence(0));
  dimension position = last;
  if (call.has_input(index)) {
    call.check.dtype_in(call.tensor(index).type, dtypes::indices, "the position");
    position = call.scalar(index).as_dimension();
  }
  const site outside{.kind = error_kind::index};
  call.check.at_most(position, last, "the position must be within the sequence", outside);
  call.check.at_most(-length, position, "the position must be within the sequence", outside);
  if (call.check.failed() || call.sequence(0).kind() != abstract_kind::list || !position.is_number()) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(position.number() < 0 ? position.number() + length.number() : position.number());
}

/// The item at `position` of a sequence whose items are not listed.
inline abstract unlisted_item(const rule_context& check, const abstract& sequence, dimension position) {
  abstract item = any_item(sequence);
  const std::optional<std::size_t> axis = ragged_axis(sequence);
  const shape& sizes = sequence.info().dims;
  if (!axis || sizes.rank() < 3) return item;
  if (check.proves(relation::at_most, position, -1)) {
    position = position + sizes[0];
  } else if (!check.proves(relation::at_most, 0, position)) {
    return item;
  }
  parts_of(item).info.dims[*axis] = min(sizes[2], sizes[1] - sizes[2] * position);
  return item;
}

inline void infer_sequence_at(value_call& call) {
  const abstract& sequence = call.sequence(0);
  call.value(1);
  const std::optional<std::size_t> place = sequence_place(call, 1, sequence_length(sequence) - 1);
  if (place) return call.set_value(0, sequence.items()[*place]);
  call.set_value(0, call.with_named_sizes(unlisted_item(call.check, sequence, sole_integer(call.value(1)))));
}

inline void infer_sequence_insert(value_call& call) {
  const abstract& sequence = call.sequence(0);
  const abstract added(call.tensor(1));
  const dtype type = call.check.same_dtype(sequence.info().type, added.info().type);
  const dimension length = sequence_length(sequence);
  if (const std::optional<std::size_t> place = sequence_place(call, 2, length)) {
    dynamic_array<abstract> items = sequence.items();
    items.insert(*place, added);
    return call.set_value(0, listed_sequence(type, moved(items)));
  }
  abstract item = length == 0 ? added : join_values(any_item(sequence), added);
  if (item.is_tensor()) parts_of(item).info.type = type;
  abstract longer = uniform_sequence(moved(item), length + 1);
  if (const std::optional<std::size_t> axis = ragged_axis(longer)) {
    set_ragged_total(longer, total_along(sequence, *axis) + added.info().dims[*axis]);
  }
  call.set_value(0, moved(longer));
}

inline void infer_sequence_erase(value_call& call) {
  const abstract& sequence = call.sequence(0);
  const dimension last = sequence_length(sequence) - 1;
  if (const std::optional<std::size_t> place = sequence_place(call, 1, last)) {
    dynamic_array<abstract> items = sequence.items();
    items.erase(*place);
    return call.set_value(0, listed_sequence(sequence.info().type, moved(items)));
  }
  call.set_value(0, uniform_sequence(any_item(sequence), last));
}

/// The sequence of the pieces in a rule's tuple, of which there are `count` if the tuple does not say.
inline abstract sequence_of_pieces(const abstract& pieces, dtype type, const dimension& count) {
  if (pieces.kind() == abstract_kind::dynamic_tuple) return uniform_sequence(pieces.items()[0], count);
  return listed_sequence(type, pieces.items());
}

inline abstract split_to_sequence(value_call& call, std::int64_t axis, const tensor_info& input) {
  rule_context& check = call.check;
  const dimension length = rules::length_along(check, axis, input);
  if (!call.bool_attribute("keepdims", true) && (!call.has_input(1) || call.input(1).rank() == 0)) {
    // The standard ignores keepdims beside a split. PyTorch writes unbind with a split of 1, and ONNX Runtime obliges.
    dimension size = 1;
    if (call.has_input(1)) size = dimension::unknown();
    if (call.has_input(1) && call.input(1).has_rank()) size = call.scalar(1).as_dimension();
    if (size == 1) return sequence_of_pieces(rules::unbind(check, axis, input), input.type, length);
    // It also drops the axis of any other pieces that turn out to have length 1.
    if (!check.proves(relation::at_most, 2, min(size, length))) {
      return uniform_sequence(abstract(tensor_info{input.type}), dimension::unknown());
    }
  }
  // `each` is the length of all pieces but the last, if they have one.
  const auto with_lengths = [&](abstract pieces, const dimension& each) {
    if (!input.has_rank() || check.failed() || ragged_axis(pieces) != check.axis(axis, input.rank())) return pieces;
    set_ragged_total(pieces, length);
    if (!each.is_unknown()) parts_of(pieces).info.dims.push_back(each);
    return pieces;
  };
  const auto uneven = [&](const dimension& count, const dimension& each = dimension::unknown()) {
    const abstract piece(rules::with_length(check, axis, dimension::unknown(), input));
    return with_lengths(uniform_sequence(piece, count), each);
  };
  dimension size = 1;
  if (call.has_input(1)) {
    const tensor_info& split = call.tensor(1);
    check.dtype_in(split.type, dtypes::indices, "the split");
    if (split.rank() > 1) check.fail(error_kind::value, "the split must have rank 0 or 1, not {}", {split.rank()});
    const list_argument<dimension> sizes = call.dims(1);
    if (!sizes.is_known) call.leave_unchecked("the sizes of its pieces are not known");
    if (!sizes.is_known || check.failed()) return uneven(split.dims.element_count());
    if (split.rank() == 1) {
      return listed_sequence(input.type,
                             rules::tuple_of_pieces(rules::split_with_sizes(check, axis, sizes.items, input)).items());
    }
    size = sizes.items[0];
  }
  check.at_most(1, size, "the size of the pieces must be positive");
  if (size.is_unknown() || check.failed()) return uneven(dimension::unknown());
  const dimension count = (length + size - 1) / size;
  if (size == 1 && !length.is_number()) {
    return uniform_sequence(abstract(rules::with_length(check, axis, 1, input)), length);
  }
  // The rule gives one empty piece of an empty axis, where ONNX gives none.
  if (!check.proves(relation::at_most, 1, length)) return uneven(count, size);
  return with_lengths(sequence_of_pieces(rules::split_by_size(check, axis, size, input), input.type, count), size);
}

inline void infer_split_to_sequence(value_call& call) {
  call.set_value(0, call.with_named_sizes(split_to_sequence(call, call.int_attribute("axis", 0), call.tensor(0))));
}

inline tensor_info concat_listed(rule_context& check, std::int64_t axis, bool stacks, const abstract& sequence) {
  dynamic_array<const tensor_info*> items;
  for (const abstract& item : sequence.items()) {
    items.push_back(&item.info());
  }
  tensor_info result = stacks ? rules::stack(check, axis, items) : rules::concat(check, axis, items);
  if (!check.failed() && result.has_rank() && check.axis(axis, result.rank()) == 0 && !stacks) {
    rules::carry_concatenated(result, items, 0);
  }
  return result;
}

inline void infer_concat_from_sequence(value_call& call) {
  const abstract& sequence = call.sequence(0);
  const std::int64_t axis = call.int_attribute("axis");
  const bool stacks = call.bool_attribute("new_axis");
  const dimension length = sequence_length(sequence);
  if (!call.check.at_most(1, length, "the sequence must not be empty")) return;
  if (sequence.kind() == abstract_kind::list) return call.set_output(concat_listed(call.check, axis, stacks, sequence));

  tensor_info result = tensor_within(sequence);
  result = {result.type, result.dims};
  if (!result.has_rank()) call.leave_unchecked("the items may differ in shape");
  if (result.has_rank()) {
    const std::size_t position = call.check.axis(axis, result.rank() + (stacks ? 1 : 0));
    if (call.check.failed()) return;
    for (std::size_t other = 0; other < result.rank(); ++other) {
      const bool must_agree = stacks || other != position;
      if (must_agree && result.dims[other].is_unknown()) call.leave_unchecked("the items may differ in shape");
    }
    if (stacks) {
      result.dims.insert(position, length);
    } else {
      result.dims[position] = total_along(sequence, position);
    }
  }
  call.set_value(0, call.with_named_sizes(abstract(moved(result))));
}

inline constexpr value_adapter sequence_adapters[] = {
    {"ConcatFromSequence", infer_concat_from_sequence},
    {"SequenceAt", infer_sequence_at},
    {"SequenceConstruct", infer_sequence_construct},
    {"SequenceEmpty", infer_sequence_empty},
    {"SequenceErase", infer_sequence_erase},
    {"SequenceInsert", infer_sequence_insert},
    {"SequenceLength", infer_sequence_length},
    {"SplitToSequence", infer_split_to_sequence},
};

}  // namespace foreshape::detail::onnx
