#pragma once

// MindSpore Lite's ops that take parts of a tensor.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/concat.hpp"
#include "foreshape/rules/operand_shape.hpp"
#include "foreshape/rules/slice.hpp"

namespace foreshape::detail::lite {

/// Bounds are `i32`, so its extremes stand for the ends of an axis.
constexpr dimension widened_bound(const dimension& bound) {
  if (bound.is_number() && bound.number() >= INT32_MAX) return int64_max;
  if (bound.is_number() && bound.number() <= -INT32_MAX) return int64_min;
  return bound;
}

constexpr tensor_info sliced(rule_context& check, std::int64_t axis, const dimension& start, const dimension& end,
                             const dimension& step, const tensor_info& input) {
  tensor_info result = rules::slice(check, axis, widened_bound(start), widened_bound(end), step, input);
  if (!check.failed()) rules::carry_sliced(check, result, input, check.axis(axis, input.rank()), start, step);
  return result;
}

constexpr tensor_info selected(rule_context& check, std::int64_t axis, const dimension& position,
                               const tensor_info& input) {
  tensor_info result = rules::select(check, axis, position, input);
  flows::narrow_contents(check, axis, position, input, result);
  return result;
}

/// The lists of a `StridedSlice`, which have one length.
struct slice_lists {
  dynamic_array<dimension> starts;
  dynamic_array<dimension> ends;
  dynamic_array<dimension> steps;
};

/// Whether the mask `name` has the bit for the item at `position` of the lists.
constexpr bool is_masked(node_call& call, const char* name, std::size_t position) {
  return position < 64 && (static_cast<std::uint64_t>(call.integer(name, 0)) >> position & 1U) != 0;
}

/// Requires `bound` to be from `least` to `most`.
constexpr void require_bound(rule_context& check, const dimension& least, const dimension& bound,
                             const dimension& most) {
  if (bound.is_unknown() || most.is_unknown()) return;
  const site blamed{.kind = error_kind::index};
  check.at_most(bound, most, "a bound must not be past the axis", blamed);
  check.at_most(least, bound, "a bound must not be before the axis", blamed);
}

/// One item of a subscript for each item of the lists, of the kind that the masks say. Unlike Python, Lite clamps no
/// bound, and takes the ellipsis for a single axis.
constexpr tensor_info sliced_by_masks(rule_context& check, node_call& call, const slice_lists& lists) {
  tensor_info result = call.input(0);
  std::int64_t axis = 0;
  for (std::size_t i = 0; i < lists.starts.size() && !check.failed(); ++i) {
    if (is_masked(call, "new_axis_mask", i)) {
      tensor_info wider = rules::unsqueeze(check, {axis++}, result);
      rules::carry_reshaped(wider, result);
      result = moved(wider);
      continue;
    }
    const bool is_whole = is_masked(call, "ellipsis_mask", i);
    const bool runs_backwards = !is_whole && check.proves(relation::at_most, lists.steps[i], -1);
    const bool has_start = !is_whole && !is_masked(call, "begin_mask", i);
    dimension start = runs_backwards ? -1 : 0;
    if (has_start) start = lists.starts[i];
    const dimension size = rules::length_along(check, axis, result);
    dimension end = runs_backwards ? int64_min : int64_max;
    if (!is_whole && !is_masked(call, "end_mask", i)) {
      end = lists.ends[i];
      require_bound(check, -size - 1, end, size);
    }
    if (is_masked(call, "shrink_axis_mask", i)) {
      result = selected(check, axis, start, result);
      continue;
    }
    if (has_start) require_bound(check, -size, start, size - (runs_backwards ? 1 : 0));
    result = sliced(check, axis++, start, end, lists.steps[i], result);
  }
  return result;
}

/// The form that ONNX's Slice is converted to. Without `listed` axes, the lists are for the first. Only a start
/// past the axis is not clamped.
constexpr tensor_info sliced_on_axes(rule_context& check, const tensor_info& input, const slice_lists& lists,
                                     array_view<dimension> listed) {
  const dynamic_array<std::int64_t> axes = numbers_among(listed);
  if (axes.size() < listed.size()) return {input.type, shape::filled(input.rank())};
  rules::distinct_axes(check, axes, input.rank());
  tensor_info result = input;
  for (std::size_t i = 0; i < lists.starts.size() && !check.failed(); ++i) {
    const std::int64_t axis = axes.empty() ? static_cast<std::int64_t>(i) : axes[i];
    const dimension size = rules::length_along(check, axis, input);
    dimension start = lists.starts[i];
    const bool runs_backwards = check.proves(relation::at_most, lists.steps[i], -1);
    require_bound(check, start, start, size - (runs_backwards ? 1 : 0));
    // Going backwards from before the axis, Lite still takes the first position.
    if (runs_backwards && !check.proves(relation::at_most, -size, start)) start = max(start, -size);
    result = sliced(check, axis, start, lists.ends[i], lists.steps[i], result);
  }
  return result;
}

/// The inputs are x, the starts, the ends and the steps. Of five inputs, the fourth is the axes.
constexpr void strided_slice(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3, 5)) return;
  const bool has_axes = call.input_count() == 5;
  slice_lists lists{listed_sizes(check, call, call.input(1)), listed_sizes(check, call, call.input(2)),
                    read_sizes(check, call, has_axes ? 4 : 3, "steps")};
  dynamic_array<dimension> axes;
  if (has_axes) axes = read_sizes(check, call, 3, "axes");
  if (lacks_rank(check, call)) return;
  const std::size_t count = lists.starts.size();
  if (lists.steps.empty()) lists.steps = dynamic_array<dimension>(count, 1);
  if (lists.ends.size() != count || lists.steps.size() != count || (!axes.empty() && axes.size() != count)) {
    check.fail(error_kind::value, "each list must have as many items as the starts, {}", {count});
  } else if (has_axes) {
    call.give(sliced_on_axes(check, call.input(0), lists, axes));
  } else {
    call.give(sliced_by_masks(check, call, lists));
  }
}

/// The inputs are x, and a start and a size for each axis. A size of -1 is the rest.
constexpr void slice_by_sizes(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const dynamic_array<dimension> starts = listed_sizes(check, call, call.input(1));
  const dynamic_array<dimension> sizes = listed_sizes(check, call, call.input(2));
  const array_view<std::int64_t> axes = call.integers("axes");
  if (lacks_rank(check, call)) return;
  tensor_info result = call.input(0);
  const std::size_t rank = result.rank();
  if (starts.size() != rank || sizes.size() != rank || (!axes.empty() && axes.size() != rank)) {
    check.fail(error_kind::value, "each list must have an item for each of the {} axes", {rank});
  }
  rules::distinct_axes(check, axes, rank);
  for (std::size_t i = 0; i < rank && !check.failed(); ++i) {
    const std::int64_t axis = axes.empty() ? static_cast<std::int64_t>(i) : axes[i];
    rules::require_size(check, starts[i], "a start must not be negative");
    dimension size = sizes[i];
    if (size == -1) size = rules::length_along(check, axis, result) - starts[i];
    tensor_info part = rules::narrow(check, axis, starts[i], size, result);
    flows::narrow_contents(check, axis, starts[i], result, part);
    result = moved(part);
  }
  call.give(moved(result));
}

/// A piece for each output. Unless the sizes are given they are equal, but for a smaller last one. A last size of
/// -1 is the rest, and without it they may leave some over.
constexpr void split(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1, 2)) return;
  const tensor_info& input = call.input(0);
  const std::int64_t axis = call.integer("axis", 0);
  const auto count = static_cast<std::int64_t>(call.output_count());
  const std::int64_t stated = call.integer("output_num", 0);
  if (count == 0 || (stated != 0 && stated != count)) {
    check.fail(error_kind::value, "'output_num' is {}, but the node has {} outputs", {stated, count});
  }
  dynamic_array<dimension> sizes = read_sizes(check, call, 1, "size_splits");
  if (lacks_rank(check, call)) return;
  const dimension length = rules::length_along(check, axis, input);
  if (sizes.empty()) {
    sizes = dynamic_array<dimension>(call.output_count(), rules::chunk_size(check, length, count));
    sizes.back() = -1;
  }
  dimension start = 0;
  for (std::size_t i = 0; i < sizes.size() && !check.failed(); ++i) {
    if (i + 1 == sizes.size() && sizes[i] == -1) sizes[i] = length - start;
    rules::require_size(check, sizes[i], "a piece must not have a negative size");
    if (i + 1 == sizes.size()) check.at_most(start + sizes[i], length, "the pieces must fit in the axis");
    tensor_info piece = rules::with_length(check, axis, sizes[i], {input.type, input.dims});
    flows::narrow_contents(check, axis, start, input, piece);
    start = start + sizes[i];
    call.give(moved(piece));
  }
}

/// Cuts the axis in the proportions of `ratio`, and extends each piece at both ends.
constexpr void split_with_overlap(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1) || lacks_rank(check, call)) return;
  const std::int64_t axis = call.integer("split_dim", 0);
  const array_view<std::int64_t> shares = call.integers("ratio");
  const array_view<std::int64_t> above = call.integers("extend_top");
  const array_view<std::int64_t> below = call.integers("extend_bottom");
  const std::size_t count = call.output_count();
  if (shares.size() != count || above.size() != count || below.size() != count) {
    check.fail(error_kind::value, "each list must have an item for each of the {} outputs", {count});
  }
  dimension total = 0;
  for (const std::int64_t share : shares) total = total + share;
  check.at_most(1, total, "the ratios must add up to something");
  const tensor_info& input = call.input(0);
  const dimension length = rules::length_along(check, axis, input);
  dimension passed = 0;
  dimension start = 0;
  for (std::size_t i = 0; i < count && !check.failed(); ++i) {
    passed = passed + shares[i];
    const dimension end = (length * passed + total - 1) / total;
    const dimension size = end - start + above[i] + below[i];
    rules::require_size(check, size, "a piece must not have a negative size");
    call.give(rules::with_length(check, axis, size, {input.type, input.dims}));
    start = end;
  }
}

constexpr void unstack(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1) || lacks_rank(check, call)) return;
  const std::int64_t axis = call.integer("axis", 0);
  const auto count = static_cast<std::int64_t>(call.output_count());
  check.equal(rules::length_along(check, axis, call.input(0)), count, "there must be an output for each position");
  for (std::int64_t i = 0; i < count && !check.failed(); ++i) call.give(selected(check, axis, i, call.input(0)));
}

inline constexpr builtin slicing_ops[] = {
    {"StridedSlice", direct<strided_slice>},
    {"SliceFusion", direct<slice_by_sizes>},
    {"Split", direct<split>},
    {"Unstack", direct<unstack>},
    {"SplitWithOverlap", direct<split_with_overlap>},
};

}  // namespace foreshape::detail::lite
