#pragma once

// MindSpore Lite's products and norms.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/elementwise_ops.hpp"
#include "foreshape/rules/matmul.hpp"
#include "foreshape/rules/normalization.hpp"
#include "foreshape/rules/reshape.hpp"

namespace foreshape::detail::lite {

/// `dims` with leading ones up to `rank`, and with its matrices transposed if the attribute `flag` says so.
constexpr shape matrix_operand(node_call& call, shape dims, std::size_t rank, const char* flag) {
  while (dims.rank() < rank) dims.insert(0, 1);
  if (call.integer(flag, 0) == 0) return dims;
  const dimension rows = dims[rank - 2];
  dims.erase(rank - 2);
  dims.push_back(rows);
  return dims;
}

/// The shape of the product of `first` and input 1. Unlike NumPy, Lite takes a vector beside a matrix as a row on
/// either side, and repeats a batch dim that divides the other.
constexpr shape product_dims(rule_context& check, node_call& call, const shape& first) {
  shape second = call.input(1).dims;
  if (first.rank() == 0 || second.rank() == 0) return rules::matmul_shape(check, first, second);
  const bool are_vectors = first.rank() == 1 && second.rank() == 1;
  if (are_vectors) second.push_back(1);
  const std::size_t rank = first.rank() > second.rank() ? first.rank() : second.rank();
  shape left = matrix_operand(call, first, rank, "transpose_a");
  shape right = matrix_operand(call, second, rank, "transpose_b");
  for (std::size_t axis = 0; axis + 2 < rank; ++axis) {
    if (!left[axis].is_number() || !right[axis].is_number() || left[axis] == 0 || right[axis] == 0) continue;
    if (left[axis].number() % right[axis].number() == 0) {
      right[axis] = 1;
    } else if (right[axis].number() % left[axis].number() == 0) {
      left[axis] = 1;
    }
  }
  shape dims = rules::matmul_shape(check, left, right);
  if (const tensor_info* const bias = optional_input(call, 2)) {
    shape row = shape::filled(bias->rank(), 1);
    if (row.rank() > 0) row.back() = dims.back();
    check.merge(row, bias->dims, "the bias must have one value for each column", {2});
  }
  if (are_vectors) return {};
  return dims;
}

/// The inputs are a, b and perhaps a bias with one value for each column.
constexpr void matrix_product(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2, 3)) return;
  read_activation(check, call);
  dtype type = is_constant(call, 1) ? call.input(0).type : leading_dtype(check, call);
  if (type == dtype::i8 && is_quantized(call, quantization::dynamic)) type = dtype::f32;
  if (is_constant(call, 0)) call.set_output_layout(0, call.input_layout(1));
  call.give(tensor_info{type, product_dims(check, call, call.input(0).dims)});
}

/// Splices each frame of `[batch, frames, features]` with its `context`, into `output_dim` features for a product.
constexpr void affine(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3, 4)) return;
  read_activation(check, call);
  const array_view<std::int64_t> context = call.integers("context");
  if (!check.at_most(1, static_cast<std::int64_t>(context.size()), "'context' must name a frame")) return;
  shape spliced = check.dims_of_rank(call.input(0).dims, 3, "the input", 0);
  spliced[1] = spliced[1] - context[context.size() - 1] + context[0];
  spliced[2] = call.integer("output_dim");
  rules::require_size(check, spliced[1], "the frames must cover the context", rules::on_axis(1, 0));
  call.give(tensor_info{call.input(0).type, product_dims(check, call, spliced)});
}

/// The inputs are x, a weight `[out, in]` and perhaps a bias. The axes of x from `axis` on are its features. Without
/// `use_axis`, x is cut into rows of `in`.
constexpr void full_connection(rule_context& check, node_call& call) {
  if (!call.expect_inputs(call.integer("has_bias", 0) != 0 ? 3 : 2, call.integer("has_bias", 1) != 0 ? 3 : 2)) return;
  read_activation(check, call);
  const tensor_info input = untyped(call.input(0));
  tensor_info weight = untyped(call.input(1));
  while (weight.rank() > 2 && weight.dims.back() == 1) weight.dims.erase(weight.rank() - 1);
  weight.dims = check.dims_of_rank(weight.dims, 2, "the weight", 1);
  if (const tensor_info* const bias = optional_input(call, 2)) {
    weight.dims[0] =
        check.merge(weight.dims[0], bias->dims.element_count(), "the bias must have one value per output feature", {2});
  }
  const std::int64_t axis = call.integer("axis", 0);
  tensor_info rows;
  if (call.integer("use_axis", 0) == 0) {
    rows = rules::reshape(check, {-1, weight.dims[1]}, input);
  } else if (axis < 1) {
    check.fail(error_kind::value, "the axis must be at least 1, not {}", {axis});
  } else if (axis == static_cast<std::int64_t>(input.rank())) {
    rows = rules::unsqueeze(check, {axis}, input);
  } else {
    rows = rules::flatten(check, axis, -1, input);
  }
  call.give(tensor_info{call.input(0).type, rules::linear(check, rows, weight, nullptr).dims});
}

/// The inputs are the queries, the keys, the values and their weights. Two more outputs are the keys and the values
/// of each head.
constexpr void attention(rule_context& check, node_call& call) {
  if (!call.expect_inputs(7, SIZE_MAX) || lacks_rank(check, call)) return;
  const dtype type = call.input(0).type;
  const dimension heads = call.integer("head_num");
  const dimension head_size = call.integer("head_size");
  shape dims = call.input(0).dims;
  if (dims.rank() != 2) dims = check.dims_of_rank(dims, 3, "the queries", 0);
  check.dims_of_rank(call.input(3).dims, 2, "the queries' weight", 3);
  dimension batch = 1;
  dimension keys = dimension::unknown();
  if (dims.rank() == 3) batch = dims[0];
  if (rules::has_rank_at_least(check, call.input(1).dims, 2, "the keys", 1)) keys = call.input(1).dims[1];
  dims.back() = heads * head_size;
  // Which projections it does depends on the device's kernel.
  check.add_macs({dimension::unknown()});
  give_first(call, {{type, dims}, {type, {batch, heads, head_size, keys}}, {type, {batch, heads, keys, head_size}}});
}

/// The axis of input 0 that has the channels, for a rank of 2 or more.
constexpr std::size_t channel_axis(node_call& call) {
  return call.input_layout(0) == data_layout::nchw ? 1 : call.input(0).rank() - 1;
}

/// Input 0, given that each other input has one value for each of its channels.
constexpr tensor_info normalized_by_channel(rule_context& check, node_call& call) {
  tensor_info result = unchanged(check, call.input(0));
  if (!rules::has_rank_at_least(check, result.dims, 2, "the input", 0)) return result;
  dimension& channels = result.dims[channel_axis(call)];
  for (std::size_t i = 1; i < call.input_count(); ++i) {
    channels = check.merge(channels, call.input(i).dims.element_count(), "a parameter must have one value per channel",
                           {static_cast<int>(i)});
  }
  return result;
}

/// The inputs are x and at least `Least - 1` of scale, offset, mean and variance. Each further output is like the input
/// at its place, and a sixth has one element.
template <std::size_t Least>
constexpr void batch_norm(rule_context& check, node_call& call) {
  constexpr std::size_t most_inputs = 5;
  if (!call.expect_inputs(Least, most_inputs)) return;
  call.give(normalized_by_channel(check, call));
  for (std::size_t i = 1; i < call.output_count() && i < call.input_count(); ++i)
    call.give(unchanged(check, call.input(i)));
  if (call.output_count() > most_inputs) call.give(tensor_info{call.input(0).type, {1}});
}

constexpr void instance_norm(rule_context& check, node_call& call) {
  if (call.expect_inputs(3)) call.give(normalized_by_channel(check, call));
}

constexpr void group_norm(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1, 3)) return;
  const tensor_info result = normalized_by_channel(check, call);
  if (result.rank() >= 2) {
    rules::require_channel_groups(check, {1, result.dims[channel_axis(call)]}, call.integer("num_groups"));
  }
  call.give(result);
}

/// The slope is one number, or one for each channel.
constexpr void prelu(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const tensor_info& input = call.input(0);
  const dimension slopes = call.input(1).dims.element_count();
  if (slopes != 1 && rules::has_rank_at_least(check, input.dims, 2, "the input", 0)) {
    check.require(relation::expands_to, slopes, input.dims[channel_axis(call)], "there must be one slope per channel",
                  {1});
  }
  call.give(unchanged(check, input));
}

/// The inputs are x, and perhaps gamma and beta. Two more outputs are the mean and the variance.
constexpr void layer_norm(rule_context& check, node_call& call) {
  if (!call.expect_inputs(call.input_count() > 1 ? 3 : 1) || lacks_rank(check, call)) return;
  const tensor_info& input = call.input(0);
  const std::size_t first_normalized = check.axis(call.integer("begin_norm_axis", 0), input.rank());
  const std::size_t first_scaled = check.axis(call.integer("begin_params_axis", 0), input.rank());
  for (std::size_t i = 1; i < call.input_count(); ++i) {
    if (!call.has_input(i)) continue;
    check.equal(input.dims.product(first_scaled, input.rank()), call.input(i).dims.element_count(),
                "a parameter must have a value for each element from 'begin_params_axis' on", {static_cast<int>(i)});
  }
  const tensor_info statistic{input.type, input.dims.part(0, first_normalized)};
  give_first(call, {unchanged(check, input), statistic, statistic});
}

inline constexpr builtin layer_ops[] = {
    {"MatMulFusion", direct<matrix_product>},
    {"FullConnection", direct<full_connection>},
    {"Affine", direct<affine>},
    {"Attention", direct<attention>},
    {"FusedBatchNorm", direct<batch_norm<5>>},
    {"BatchNorm", direct<batch_norm<3>>},
    {"InstanceNorm", direct<instance_norm>},
    {"GroupNormFusion", direct<group_norm>},
    {"LayerNormFusion", direct<layer_norm>},
    {"PReLUFusion", direct<prelu>},
    {"LRN", adapted<unchanged>},
    {"LpNormalization", adapted<unchanged>},
    {"L2NormalizeFusion", direct<like_first<1>>},
};

}  // namespace foreshape::detail::lite
