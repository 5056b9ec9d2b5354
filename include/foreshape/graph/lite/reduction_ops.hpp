#pragma once

// MindSpore Lite's ops that work along axes.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/reduction.hpp"

namespace foreshape::detail::lite {

/// The axis is a list of one.
constexpr tensor_info softmax(rule_context& check, array_view<std::int64_t> axes, const tensor_info& input) {
  if (axes.size() > 1) check.fail(error_kind::value, "'axis' must have one value, not {}", {axes.size()});
  return {input.type, rules::softmax(check, axes.empty() ? -1 : axes[0], untyped(input)).dims};
}

constexpr tensor_info log_softmax(rule_context& check, std::int64_t axis, const tensor_info& input) {
  return softmax(check, {axis}, input);
}

constexpr tensor_info gated(rule_context& check, std::int64_t axis, const tensor_info& input) {
  if (axis == 0) check.fail(error_kind::value, "Lite does not halve the axis 0; count it from the end");
  return {input.type, rules::glu(check, axis, untyped(input)).dims};
}

/// The inputs are x and the axis.
constexpr void running_sum(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const dimension axis = read_size(check, call, 1, "the axis");
  if (axis.is_number()) rules::axis_along(check, axis.number(), call.input(0));
  call.give(rules::map_elements(check, dtypes::all, call.input(0)));
}

/// The inputs are x and k. The outputs are the values and their `i32` indices.
constexpr void top_k(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const dimension count = read_size(check, call, 1, "k");
  const shape dims = rules::topk(check, count, call.integer("axis", 0), call.input(0))[0].dims;
  give_first(call, {{call.input(0).type, dims}, {dtype::i32, dims}});
}

enum class reduce_mode : std::uint8_t { mean, max, min, prod, sum, sum_square, abs_sum, all, l2 };

constexpr void reduce_contents(rule_context& check, reduce_mode mode, array_view<std::int64_t> axes,
                               const tensor_info& input, tensor_info& result) {
  using element_math::fold;
  if (mode == reduce_mode::mean || mode > reduce_mode::sum || !input.has_contents) return;
  if (input.type == dtype::boolean) return;
  const fold folds[] = {fold::maximum, fold::minimum, fold::product, fold::sum};
  element_math::reduce_contents(check, folds[static_cast<std::size_t>(mode) - 1],
                                rules::reduced_axes(check, axes, input), input, result);
}

constexpr dynamic_array<std::int64_t> without_repeats(rule_context& check, array_view<std::int64_t> axes,
                                                      std::size_t rank) {
  dynamic_array<std::int64_t> different;
  rules::axis_set seen;
  for (const std::int64_t axis : axes) {
    const std::size_t position = check.axis(axis, rank);
    if (!seen.contains(position)) different.push_back(axis);
    seen.insert(position);
  }
  return different;
}

/// The inputs are x and the axes, where none means all. Unlike PyTorch's, a sum keeps its dtype.
constexpr void reduce_by(rule_context& check, node_call& call, reduce_mode mode) {
  if (!call.expect_inputs(1, 2)) return;
  const tensor_info& input = call.input(0);
  const dynamic_array<dimension> listed = read_sizes(check, call, 1, "axes");
  if (lacks_rank(check, call)) return;
  const bool runs_to_end = call.integer("reduce_to_end", 0) != 0 && !listed.empty();
  const bool keeps_dims = call.integer("keep_dims", 0) != 0 && !runs_to_end;
  if (runs_to_end && listed.size() != 1) {
    check.fail(error_kind::value, "'reduce_to_end' takes one axis, not {}", {listed.size()});
  }
  dynamic_array<std::int64_t> axes = numbers_among(listed);
  if (axes.size() < listed.size()) {
    if (runs_to_end) call.defer();
    if (!rules::has_rank_at_least(check, input.dims, listed.size(), "for these axes, the input", 0)) return;
    return call.give(tensor_info{input.type, shape::filled(input.rank() - (keeps_dims ? 0 : listed.size()))});
  }
  axes = without_repeats(check, axes, rules::rank_for_axes(input));
  if (runs_to_end) {
    for (std::size_t axis = check.axis(axes[0], input.rank()) + 1; axis < input.rank(); ++axis) {
      axes.push_back(static_cast<std::int64_t>(axis));
    }
  }
  const bool needs_an_element = mode == reduce_mode::max || mode == reduce_mode::min;
  tensor_info result{input.type, rules::reduced_shape(check, {axes, keeps_dims}, input, needs_an_element)};
  // With `reduce_to_end`, the result may be scaled by `coeff`.
  if (call.integer("reduce_to_end", 0) == 0) reduce_contents(check, mode, axes, input, result);
  call.give(moved(result));
}

constexpr void reduce(rule_context& check, node_call& call) {
  const std::int64_t mode =
      read_choice(check, call, "mode", {"mean", "max", "min", "prod", "sum", "sum_square", "abs_sum", "all", "l2"});
  reduce_by(check, call, static_cast<reduce_mode>(mode));
}

constexpr void reduce_all(rule_context& check, node_call& call) {
  reduce_by(check, call, reduce_mode::all);
}

/// The `i32` indices of the `top_k` extremes, then their values. A lone output is the values if `out_max_value` is set.
constexpr void index_of_extreme(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  const tensor_info& input = call.input(0);
  const std::int64_t axis = call.integer("axis", 0);
  const std::int64_t count = call.integer("top_k", 1);
  shape dims;
  if (count == 1) {
    dims = rules::index_of_extreme(check, {{&axis, 1}, call.integer("keep_dims", 0) != 0}, input).dims;
  } else {
    dims = rules::topk(check, count, axis, input)[0].dims;
  }
  const bool gives_values = call.output_count() == 2 || call.integer("out_max_value", 0) != 0;
  if (call.output_count() == 2 || !gives_values) call.give(tensor_info{dtype::i32, dims});
  if (gives_values) call.give(tensor_info{input.type, dims});
}

inline constexpr builtin reduction_ops[] = {
    {"Softmax", adapted<softmax>, {{"axis", 0}}},
    {"LogSoftmax", adapted<log_softmax>, {{"axis", 0}}},
    {"ReduceFusion", direct<reduce>},
    {"All", direct<reduce_all>},
    {"GLU", adapted<gated>, {{"axis", -1}}},
    {"CumSum", direct<running_sum>},
    {"TopKFusion", direct<top_k>},
    {"ArgMaxFusion", direct<index_of_extreme>},
    {"ArgMinFusion", direct<index_of_extreme>},
};

}  // namespace foreshape::detail::lite
