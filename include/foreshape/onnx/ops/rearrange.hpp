#pragma once

// The ops that reorder, repeat or pad the elements of a tensor, and those that make a tensor of a given size.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/ops/computed_sizes.hpp"
#include "foreshape/rules/contents/layout.hpp"
#include "foreshape/rules/contents/range.hpp"
#include "foreshape/rules/operand_shape.hpp"
#include "foreshape/rules/padding.hpp"
#include "foreshape/rules/rearrange.hpp"
#include "foreshape/rules/reduction.hpp"

namespace foreshape::detail::onnx {

inline void infer_transpose(op_call& call) {
  const tensor_info& input = call.input(0);
  array_view<std::int64_t> order = call.ints_attribute("perm");
  dynamic_array<std::int64_t> reversed;
  if (order.empty()) {
    if (!input.has_rank()) return call.set_output({input.type});
    reversed = leading_axes(input.rank());
    std::reverse(reversed.begin(), reversed.end());
    order = reversed;
  }
  tensor_info result = rules::permute(call.check, order, input);
  if (!call.check.failed()) rules::carry_permuted(result, input, order);
  call.set_output(moved(result));
}

/// The contents of an input as a shape, which has no rank if not even their number is known.
inline shape shape_in_input(op_call& call, std::size_t position) {
  call.input(position);
  const auto sizes = call.dims(position);
  if (!sizes.is_known) return shape::unranked();
  for (std::size_t axis = 0; axis < sizes.items.size(); ++axis) {
    rules::require_size(call.check, sizes.items[axis], "a dim must not be negative", rules::on_axis(axis));
  }
  return shape(sizes.items);
}

/// Unlike PyTorch's expand, it broadcasts both ways: a 1 in the target keeps the input's dim.
inline void infer_expand(op_call& call) {
  const tensor_info& input = call.input(0);
  const shape target = shape_in_input(call, 1);
  tensor_info result{input.type, call.check.broadcast(input.dims, target, "the input must broadcast with the shape")};
  rules::broadcast_range(call.check, result, input);
  if (!call.check.failed()) rules::carry_repeated(result, input);
  set_sized_output(call, moved(result));
}

/// The counts of opset 1, which tiles one axis, and takes even that as a float.
inline list_argument<dimension> counts_of_first_tile(op_call& call) {
  const std::size_t rank = call.input(0).rank();
  const dimension count = element_math::integer_of(call.scalar(1));
  const dimension axis = element_math::integer_of(call.scalar(2));
  if (!axis.is_number() || !call.input(0).has_rank()) return {};
  list_argument<dimension> counts{.is_known = true, .items = dynamic_array<dimension>(rank, 1)};
  const std::size_t position = call.check.axis(axis.number(), rank);
  if (!call.check.failed()) counts.items[position] = count;
  return counts;
}

inline void infer_tile(op_call& call) {
  const tensor_info& input = call.input(0);
  auto counts = call.opset() < 6 ? counts_of_first_tile(call) : call.dims(1);
  if (!input.has_rank() && !counts.is_known) return call.set_output({input.type});
  if (input.has_rank() && !require_items(call, counts, input.rank(), "repeats")) return;
  tensor_info result = rules::repeat(call.check, counts.items, input);
  if (!call.check.failed()) rules::carry_repeated(result, input);
  set_sized_output(call, moved(result));
}

inline rules::pad_mode read_pad_mode(op_call& call) {
  const std::string_view mode = call.string_attribute("mode", "constant");
  if (mode == "reflect") return rules::pad_mode::reflect;
  if (mode == "edge") return rules::pad_mode::edge;
  if (mode == "wrap") return rules::pad_mode::wrap;
  if (mode != "constant") {
    call.check.fail(error_kind::value, "the mode must be constant, reflect, edge or wrap, not {}", {mode});
  }
  return rules::pad_mode::constant;
}

inline element read_pad_value(op_call& call, dtype type) {
  if (const tensor_info* given = call.optional_input(2)) {
    return given->dims.element_count() == 1 ? rules::element_or_unknown(*given, 0) : element();
  }
  if (element_math::is_float(type)) return element_math::rounded_to(type, call.float_attribute("value", 0));
  return element::integer(0);
}

/// The standard reflects again and again, where ONNX Runtime fails. So a named dim must be long enough, and one that
/// surely is not gets a warning.
inline void require_reflectable(op_call& call, const dimension& before, const dimension& after, std::size_t axis) {
  const shape& dims = call.input(0).dims;
  if (call.check.failed()) return;
  const bool has_elements = call.check.proves(relation::at_most, 1, dims.element_count());
  rule_context reflecting = call.check;
  rules::require_paddable(reflecting, rules::pad_mode::reflect, dims[axis], before, after, rules::on_axis(axis));
  if (has_elements && reflecting.failed())
    call.warn("ONNX Runtime refuses this Pad: {}", {reflecting.reason().message});
  if (has_elements && !reflecting.failed()) {
    call.check = moved(reflecting);
  } else if (reflecting.failed() || reflecting.added_conditions().size() > call.check.added_conditions().size()) {
    call.leave_unchecked("ONNX Runtime reflects only by less than the length of the axis");
  }
}

inline void infer_pad(op_call& call) {
  const tensor_info& input = call.input(0);
  const rules::pad_mode mode = read_pad_mode(call);
  auto amounts = call.dims(call.opset() < 2 ? "paddings" : "pads", 1, 11);
  auto axes = call.integers(3);
  tensor_info result{input.type, input.dims};
  if (axes.is_absent) {
    if (!input.has_rank() && amounts.is_known) result.dims = shape::filled(amounts.items.size() / 2);
    axes = {.is_known = true, .items = leading_axes(result.rank())};
  }
  if (!axes.is_known || !result.has_rank()) return set_sized_output(call, with_unknown_dims(input));

  const std::size_t count = axes.items.size();
  rules::distinct_axes(call.check, axes.items, result.rank());
  if (!require_items(call, amounts, 2 * count, "pads")) return;
  shape before = shape::filled(result.rank(), 0);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t axis = call.check.axis(axes.items[i], result.rank());
    before[axis] = amounts.items[i];
    result.dims[axis] = rules::padded_size(call.check, result.dims[axis], before[axis], amounts.items[count + i], axis);
    if (mode == rules::pad_mode::reflect) require_reflectable(call, before[axis], amounts.items[count + i], axis);
  }
  if (!call.check.failed()) {
    const element filler = mode == rules::pad_mode::constant ? read_pad_value(call, input.type) : element();
    rules::pad_range(call.check, result, input, amounts.items, filler.as_dimension());
    rules::carry_padded(result, input, before, mode, filler);
  }
  set_sized_output(call, moved(result));
}

/// The first input, which must have `rank`, without its contents.
inline tensor_info input_of_rank(op_call& call, std::size_t rank) {
  return {call.input(0).type, call.check.dims_of_rank(call.input(0).dims, rank, "the input", 0)};
}

inline void infer_depth_to_space(op_call& call) {
  const std::string_view mode = call.string_attribute("mode", "DCR");
  if (mode != "DCR" && mode != "CRD") call.check.fail(error_kind::value, "the mode must be DCR or CRD, not {}", {mode});
  const std::int64_t block = call.int_attribute("blocksize");
  call.set_output(rules::pixel_shuffle(call.check, block, input_of_rank(call, 4)));
}

inline void infer_space_to_depth(op_call& call) {
  const std::int64_t block = call.int_attribute("blocksize");
  call.set_output(rules::pixel_unshuffle(call.check, block, input_of_rank(call, 4)));
}

inline void infer_reverse_sequence(op_call& call) {
  tensor_info result{call.input(0).type, call.input(0).dims};
  const std::int64_t batch_axis = call.int_attribute("batch_axis", 1);
  if ((batch_axis != 0 && batch_axis != 1) || call.int_attribute("time_axis", 0) != 1 - batch_axis) {
    call.check.fail(error_kind::value, "of batch_axis and time_axis, one must be 0 and the other 1");
  } else if (rules::has_rank_at_least(call.check, result.dims, 2, "the input", 0)) {
    dimension& batch = result.dims[static_cast<std::size_t>(batch_axis)];
    batch = rules::vector_length(call.check, call.input(1).dims, batch, "each sequence needs one length", 1);
  }
  call.set_output(moved(result));
}

inline void infer_trilu(op_call& call) {
  call.set_output(rules::triangle(call.check, call.input(0)));
}

inline void infer_eye_like(op_call& call) {
  call.set_output({call.dtype_attribute("dtype", call.input(0).type), input_of_rank(call, 2).dims});
}

inline void infer_constant_of_shape(op_call& call) {
  static const tensor_info zero{dtype::f32, {}, true, {element::real(0)}};
  const attribute* const given = call.find_attribute("value");
  const tensor_info& value = given != nullptr ? call.of_kind(given, attribute_kind::tensor, "a tensor").tensor : zero;
  if (value.dims.element_count() != 1) {
    call.check.fail(error_kind::value, "the value must have one element, but its shape is {}", {value.dims});
  }
  tensor_info result{value.type, shape_in_input(call, 0)};
  if (!call.check.failed()) rules::set_filled(result, rules::element_or_unknown(value, 0));
  set_sized_output(call, moved(result));
}

inline void infer_range(op_call& call) {
  const dtype limits_type = call.check.same_dtype(call.input(0).type, call.input(1).type);
  const dtype type = call.check.same_dtype(limits_type, call.input(2).type);
  const element start = call.scalar(0);
  const element end = call.scalar(1);
  set_sized_output(call, rules::range_of_elements(call.check, type, start, end, call.scalar(2)));
}

inline constexpr adapter rearrange_adapters[] = {
    {"ConstantOfShape", infer_constant_of_shape},
    {"DepthToSpace", infer_depth_to_space},
    {"Expand", infer_expand},
    {"EyeLike", infer_eye_like},
    {"Pad", infer_pad},
    {"Range", infer_range},
    {"ReverseSequence", infer_reverse_sequence},
    {"SpaceToDepth", infer_space_to_depth},
    {"Tile", infer_tile},
    {"Transpose", infer_transpose},
    {"Trilu", infer_trilu},
};

}  // namespace foreshape::detail::onnx
