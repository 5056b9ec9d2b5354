#pragma once

// The five ops on tensor lists.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"

namespace foreshape::detail::lite {

constexpr void require_i32(rule_context& check, node_call& call, std::size_t position, const char* what) {
  check.dtype_in(call.input(position).type, dtype::i32, what);
}

/// The value of an index or a count; unknown if the operand has no contents.
constexpr dimension read_number(rule_context& check, const tensor_info& operand, const char* what) {
  if (operand.has_rank() && check.proves(relation::not_equal, operand.dims.element_count(), 1)) {
    check.fail(error_kind::value, "{} must have one element, not the shape {}", {what, operand.dims});
  }
  if (operand.has_contents && !check.failed()) return operand.at(0).as_dimension();
  return dimension::unknown();
}

/// The shape that an element-shape operand stands for. Without its contents the call defers.
constexpr shape read_element_shape(rule_context& check, node_call& call, std::size_t position) {
  const tensor_info& operand = call.input(position);
  if (operand.rank() > 1) {
    check.fail(error_kind::value, "the element shape must have rank 0 or 1, not {}", {operand.rank()});
  } else if (!operand.has_contents) {
    call.defer();
  } else if (operand.rank() == 0) {
    const dimension value = operand.at(0).as_dimension();
    check.equal(value, -1, "an element shape of rank 0 must be -1");
  } else if (check.at_most(operand.dims[0], max_rank, "the element shape must be within the highest rank")) {
    shape dims = shape::filled(static_cast<std::size_t>(operand.dims[0].number()));
    for (std::size_t axis = 0; axis < dims.rank(); ++axis) {
      const dimension size = operand.at(axis).as_dimension();
      if (size.is_number()) check.at_most(-1, size, "a dim of the element shape must be at least -1");
      if (!size.is_number() && !check.proves(relation::at_most, 0, size)) call.defer();
      if (size != -1) dims[axis] = size;
    }
    return dims;
  }
  return shape::unranked();
}

/// The shape that two patterns allow, where `?` and `[*]` allow anything.
constexpr shape both_patterns(rule_context& check, const shape& operand, shape own) {
  if (!own.has_rank()) return operand;
  for (std::size_t axis = 0; axis < own.rank() && axis < operand.rank(); ++axis) {
    if (own[axis].is_unknown()) own[axis] = operand[axis];
  }
  return fit_pattern(check, operand, own, "the operand must match the list's element shape");
}

/// `pattern`, with every set slot of `list` merged in.
constexpr shape with_set_slots(rule_context& check, const tensor_list& list, shape pattern) {
  bool is_first = true;
  for (const list_slots& next : list.slot_runs()) {
    if (!next.is_set) continue;
    if (is_first) {
      pattern = fit_pattern(check, pattern, next.dims, "the slots must match the element shape");
    } else {
      pattern = check.merge(pattern, next.dims, "the set slots must have one shape");
    }
    is_first = false;
  }
  return pattern;
}

/// The slot that input 1 names, among `length`; or -1, and then the call is refused or deferred.
constexpr std::int64_t read_slot_index(rule_context& check, node_call& call, std::int64_t length) {
  const dimension index = read_number(check, call.input(1), "the index");
  if (!index.is_number() || length < 0) {
    call.defer();
  } else if (index.number() < 0 || index.number() >= length) {
    check.fail(error_kind::index, "index {} is outside a list of length {}", {index, call.input(0).dims[0]});
  }
  return check.failed() || call.is_deferred() ? -1 : index.number();
}

/// A list of `count` slots like `each`, or of unknown length if `count` is no number.
constexpr tensor_list uniform_list(rule_context& check, dtype type, const shape& element_shape, list_slots each,
                                   const dimension& count) {
  if (count.is_number()) check.at_most(count, max_list_length, "the length must be within the limit");
  if (!count.is_number() || check.failed()) return {type, element_shape};
  each.count = count.number();
  return tensor_list_access::of(type, element_shape, {each});
}

constexpr void from_tensor(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const tensor_info& whole = call.input(0);
  require_i32(check, call, 1, "the element shape");
  if (whole.dims == shape()) check.fail(error_kind::value, "a tensor of rank 0 has no rows");
  const shape element_shape = read_element_shape(check, call, 1);
  if (!whole.has_rank() || check.failed() || call.is_deferred()) {
    if (!whole.has_rank()) check.unranked_fits({0});
    return call.give(tensor_list(whole.type, element_shape));
  }
  const shape row =
      fit_pattern(check, element_shape, whole.dims.part(1, whole.rank()), "the rows must match the element shape");
  call.give(uniform_list(check, whole.type, element_shape, row, whole.dims[0]));
}

constexpr void reserve(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const dtype type = read_dtype_attribute(check, call, "element_dtype");
  require_i32(check, call, 0, "the element shape");
  require_i32(check, call, 1, "the count");
  const shape element_shape = read_element_shape(check, call, 0);
  const dimension count = read_number(check, call.input(1), "the count");
  if (count.is_unknown()) call.defer();
  check.at_most(0, count, "the count must not be negative");
  call.give(uniform_list(check, type, element_shape, {}, count));
}

constexpr void get_item(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2, 3)) return;
  const tensor_list list = call.list_input(0);
  require_i32(check, call, 1, "the index");
  if (call.has_input(2)) require_i32(check, call, 2, "the element shape");
  const list_slots slot = list.slot(read_slot_index(check, call, list.length()));
  if (list.type() == dtype::unknown) call.defer();
  if (slot.is_set || call.is_deferred()) return call.give(tensor_info{list.type(), slot.dims});
  shape dims = both_patterns(check, read_element_shape(check, call, 2), list.element_shape());
  if (!dims.is_numeric() && !call.is_deferred()) dims = with_set_slots(check, list, dims);
  call.give(tensor_info{list.type(), dims});
}

/// The slots of `list`, with the one at `index` set to `dims`.
constexpr dynamic_array<list_slots> with_slot(const tensor_list& list, std::int64_t index, const shape& dims) {
  dynamic_array<list_slots> runs;
  for (const list_slots& next : list.slot_runs()) {
    runs.push_back(next);
    if (index >= 0 && index < next.count) {
      runs.back().count = index;
      runs.push_back(dims);
      runs.push_back(next);
      runs.back().count -= index + 1;
    }
    index -= next.count;
  }
  if (runs.empty()) runs.push_back(dims);
  return runs;
}

constexpr void set_item(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const tensor_list list = call.list_input(0);
  require_i32(check, call, 1, "the index");
  const tensor_info& item = call.input(2);
  if (tensor_list::is_list(call.described_input(2))) check.fail(error_kind::type, "the item must not be a list");
  const dtype type = check.same_dtype(list.type(), item.type);
  const bool is_empty = list.length() == 0;
  const std::int64_t index = read_slot_index(check, call, is_empty ? 1 : list.length());
  fit_pattern(check, list.element_shape(), item.dims, "the item must match the list's element shape");
  const shape& element_shape = is_empty && !list.element_shape().has_rank() ? item.dims : list.element_shape();
  call.give(tensor_list_access::of(type, element_shape, with_slot(list, index, item.dims)));
}

constexpr void stack_items(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const tensor_list list = call.list_input(0);
  require_i32(check, call, 1, "the element shape");
  shape dims = read_element_shape(check, call, 1);
  // Lite takes the vector (-1) as it takes the scalar.
  if (dims == shape::filled(1) && list.element_shape().has_rank()) dims = shape::unranked();
  dims = both_patterns(check, dims, list.element_shape());
  if (!list.has_length() || list.type() == dtype::unknown) call.defer();
  dims = with_set_slots(check, list, dims);
  if (dims.has_rank()) dims.insert(0, list.length());
  call.give(tensor_info{list.type(), dims});
}

inline constexpr builtin list_ops[] = {
    {.op = "TensorListFromTensor", .run = direct<from_tensor>},
    {.op = "TensorListReserve", .run = direct<reserve>},
    {.op = "TensorListGetItem", .run = direct<get_item>, .takes_lists = true},
    {.op = "TensorListSetItem", .run = direct<set_item>, .takes_lists = true},
    {.op = "TensorListStack", .run = direct<stack_items>, .takes_lists = true},
};

}  // namespace foreshape::detail::lite
