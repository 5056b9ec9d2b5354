#pragma once

// The ops that cut tensors along axes, and the one that joins them.

#include <cstddef>
#include <cstdint>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/ops/computed_sizes.hpp"
#include "foreshape/onnx/values.hpp"
#include "foreshape/rules/concat.hpp"
#include "foreshape/rules/contents/layout.hpp"
#include "foreshape/rules/slice.hpp"

namespace foreshape::detail::onnx {

inline void infer_concat(op_call& call) {
  const std::int64_t axis = call.opset() < 4 ? call.int_attribute("axis", 1) : call.int_attribute("axis");
  const array_view<const tensor_info*> inputs = call.inputs();
  tensor_info result = rules::concat(call.check, axis, inputs);
  if (result.has_rank() && !call.check.failed()) {
    rules::carry_concatenated(result, inputs, call.check.axis(axis, result.rank()));
  }
  call.set_output(moved(result));
}

/// The pieces of a Split that gives no sizes.
inline dynamic_array<tensor_info> split_evenly(op_call& call, std::int64_t axis, const tensor_info& input) {
  const auto count = static_cast<std::int64_t>(call.output_count());
  const dimension length = rules::length_along(call.check, axis, input);
  if (call.int_attribute("num_outputs", count) != count) {
    call.check.fail(error_kind::value, "num_outputs is {}, but the node has {} outputs",
                    {call.int_attribute("num_outputs"), count});
  }
  if (!call.has_attribute("num_outputs")) call.check.divisible(length, count, "the dim must split evenly");
  const dimension size = rules::chunk_size(call.check, length, count);
  call.check.at_most(size * (count - 1), length, "the dim must be long enough for the last piece");
  return rules::pieces_of_size(call.check, axis, size, count, input);
}

inline void infer_split(op_call& call) {
  const tensor_info& input = call.input(0);
  const std::int64_t axis = call.int_attribute("axis", 0);
  auto sizes = call.dims("split", 1, call.has_input(1) ? 1 : 13);
  if (call.output_count() == 0) call.check.fail(error_kind::value, "at least one output is needed");
  if (call.check.failed()) return;

  dynamic_array<tensor_info> pieces;
  if (sizes.is_absent || (sizes.is_known && sizes.items.empty())) {
    pieces = split_evenly(call, axis, input);
  } else if (call.has_attribute("num_outputs")) {
    call.check.fail(error_kind::value, "split and num_outputs must not both be given");
  } else if (require_items(call, sizes, call.output_count(), "split")) {
    pieces = rules::split_with_sizes(call.check, axis, sizes.items, input);
  }
  dimension start = 0;
  for (std::size_t i = 0; i < pieces.size() && !call.check.failed(); ++i) {
    if (input.has_contents) {
      const std::size_t position = call.check.axis(axis, input.rank());
      rules::carry_sliced(call.check, pieces[i], input, position, start, 1);
      start = start + pieces[i].dims[position];
    }
    set_sized_output(call, moved(pieces[i]), i);
  }
}

/// tf2onnx writes 10^9 for "to the end", which it is on any shorter axis. Requiring that keeps it out of all formulas.
inline void translate_large_bounds(op_call& call, const dimension& size, dimension& start, dimension& end,
                                   dimension& step) {
  constexpr std::int64_t large = 1'000'000'000;
  const bool is_forward = call.check.proves(relation::at_most, 0, step);
  const bool ends_at_large = end == (is_forward ? large : -large);
  if (!size.is_symbolic() || is_open(size) || (start != large && !ends_at_large)) return;
  call.check.at_most(size, large - 1, "a bound of 10^9 must be past the end");
  if (start == large) start = int64_max;
  if (ends_at_large) end = is_forward ? int64_max : int64_min;
  if (step == large) step = int64_max;
}

/// tf2onnx ends a crop at `-amount`, or at 2^31 - 1 if the amount is 0. Both are `size - amount`.
inline void translate_crop(const rule_context& check, const dimension& size, dimension& end) {
  const element_math::flagged_end parts = element_math::as_flagged_end(check, end);
  if (parts.flag.is_unknown() || !check.proves(relation::at_most, parts.rest, 0)) return;
  if (!check.proves(relation::equal, parts.flag, 1 - element_math::indicator_of_unequal(check, -parts.rest, 0))) return;
  end = element_math::larger(check, size + parts.rest, 0);
}

/// Turns the bounds of one axis of a Slice into those that mean the same in Python.
inline void translate_bounds(const op_call& call, const dimension& size, dimension& start, dimension& end,
                             const dimension& step) {
  const bool is_backward = !call.check.proves(relation::at_most, 0, step);
  if (call.has_input(1) && call.optional_input(1)->type == dtype::i32 && !size.is_number()) {
    if (start == INT32_MAX) start = int64_max;
    if (end == INT32_MAX - 1) end = INT32_MAX;  // a size of -1, to which tf2onnx adds 2^31 - 1
    if (end == INT32_MIN || end == -INT32_MAX) end = int64_min;
  }
  if (!is_backward) translate_crop(call.check, size, end);
  // The specification recommends INT_MAX for "to the end", and runtimes take it so at both widths. Going backwards,
  // though, some run to the start where the specification gives nothing.
  if (end == INT32_MAX || end == int64_max) end = is_backward ? dimension::unknown() : dimension(int64_max);
  // A start before the first element is clamped onto it, where Python would give nothing.
  if (is_backward && !call.check.proves(relation::at_most, -1, start)) start = max(start, -max(size, 1));
}

inline void infer_slice(op_call& call) {
  const tensor_info& input = call.input(0);
  auto starts = call.dims("starts", 1, 10);
  auto ends = call.dims("ends", 2, 10);
  auto axes = call.integers("axes", 3, 10);
  auto steps = call.dims(4);
  if (axes.is_absent && (starts.is_known || ends.is_known)) {
    axes = {.is_known = true, .items = leading_axes((starts.is_known ? starts : ends).items.size())};
  }
  if (!axes.is_known || !input.has_rank()) {
    for (const dimension& length : {ends.length(), call.dims(3).length(), steps.length()}) {
      if (length.is_unknown() || starts.length().is_unknown()) continue;
      call.check.equal(starts.length(), length, "each list must have as many items as starts");
    }
    for (const dimension& axis : call.dims(3).items) {
      if (axis.is_unknown() || !input.has_rank()) continue;
      call.check.require(relation::index_within, axis, static_cast<std::int64_t>(input.rank()),
                         "the axis must be in range", {3, -1, error_kind::index});
    }
    if (input.has_rank()) call.leave_unchecked("its axes are not known");
    return set_sized_output(call, with_unknown_dims(input));
  }

  const std::size_t count = axes.items.size();
  if (steps.is_absent) steps = {.is_known = true, .items = dynamic_array<dimension>(count, 1)};
  require_items(call, starts, count, "starts");
  require_items(call, ends, count, "ends");
  require_items(call, steps, count, "steps");
  rules::distinct_axes(call.check, axes.items, input.rank());
  tensor_info result = input;
  for (std::size_t i = 0; i < count && !call.check.failed(); ++i) {
    const std::size_t position = call.check.axis(axes.items[i], input.rank());
    dimension& start = starts.items[i];
    translate_large_bounds(call, input.dims[position], start, ends.items[i], steps.items[i]);
    translate_bounds(call, input.dims[position], start, ends.items[i], steps.items[i]);
    tensor_info part = rules::slice(call.check, axes.items[i], start, ends.items[i], steps.items[i], result);
    if (!call.check.failed()) rules::carry_sliced(call.check, part, result, position, start, steps.items[i]);
    result = moved(part);
  }
  rules::fill_from_formula(result);
  set_sized_output(call, moved(result));
}

inline void infer_center_crop_pad(op_call& call) {
  const tensor_info& input = call.input(0);
  auto sizes = call.dims(1);
  dynamic_array<std::int64_t> axes(call.ints_attribute("axes"));
  tensor_info result{input.type, input.dims};
  if (!call.has_attribute("axes")) {
    if (!input.has_rank() && sizes.is_known) result.dims = shape::filled(sizes.items.size());
    axes = leading_axes(result.rank());
  }
  if (!result.has_rank()) return call.set_output(moved(result));
  rules::distinct_axes(call.check, axes, result.rank());
  if (!require_items(call, sizes, axes.size(), "shape")) return;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    rules::require_size(call.check, sizes.items[i], "a new dim must not be negative");
    result.dims[call.check.axis(axes[i], result.rank())] = sizes.items[i];
  }
  set_sized_output(call, moved(result));
}

inline constexpr adapter slice_adapters[] = {
    {"CenterCropPad", infer_center_crop_pad},
    {"Concat", infer_concat},
    {"Slice", infer_slice},
    {"Split", infer_split},
};

}  // namespace foreshape::detail::onnx
