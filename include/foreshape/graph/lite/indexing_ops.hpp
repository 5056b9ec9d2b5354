#pragma once

// MindSpore Lite's ops that read and write by indices, and those for sparse tensors.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/concat.hpp"
#include "foreshape/rules/indexing.hpp"
#include "foreshape/rules/tuple_indexing.hpp"

namespace foreshape::detail::lite {

/// The inputs are the source, the indices and the axis.
constexpr void gather_along(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const tensor_info& input = call.input(0);
  const tensor_info indices = as_indices(check, call.input(1));
  const dimension axis = read_size(check, call, 2, "the axis");
  tensor_info result{input.type};
  if (axis.is_number()) {
    result = rules::take(check, axis.number(), input, indices);
    if (indices.type == call.input(1).type) flows::take_contents(check, axis.number(), call, result);
  } else if (!call.is_deferred()) {
    check.dtype_in(indices.type, dtypes::indices, "the indices");
    if (rules::has_rank_at_least(check, input.dims, 1, "the input", 0) && indices.has_rank()) {
      result.dims = shape::filled(input.rank() - 1 + indices.rank());
    }
  }
  give_dequantized(call, moved(result));
}

/// The inputs are the source, the axis and an index for each element of the result.
constexpr void gather_each(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const dimension axis = read_size(check, call, 1, "the axis");
  tensor_info result{call.input(0).type, call.input(2).dims};
  if (axis.is_number()) {
    result = rules::gather_elements(check, axis.number(), call.input(0), call.input(2), rules::negative_indices::wrap);
  }
  give_dequantized(call, moved(result));
}

constexpr tensor_info gather_tuples(rule_context& check, const tensor_info& input, const tensor_info& indices) {
  return rules::gather_nd(check, 0, input, indices);
}

/// The last input has the ids. The others are the parts of one table.
constexpr tensor_info look_up_embeddings(rule_context& check, array_view<const tensor_info*> inputs) {
  if (inputs.size() < 2) {
    check.fail(error_kind::type, "it takes at least 2 inputs, not {}", {inputs.size()});
    return {};
  }
  const std::size_t parts = inputs.size() - 1;
  return rules::take(check, 0, rules::concat(check, 0, {inputs.begin(), parts}), *inputs[parts],
                     rules::negative_indices::refused);
}

constexpr tensor_info scatter_each(rule_context& check, std::int64_t axis, const tensor_info& input,
                                   const tensor_info& indices, const tensor_info& updates) {
  return rules::scatter_elements(check, axis, input, indices, updates, rules::negative_indices::wrap);
}

/// The inputs are the indices, the updates and the shape of the zeros that they are written to.
constexpr void scatter_into_zeros(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const tensor_info& updates = call.input(1);
  const tensor_info target = rules::new_tensor(check, sizes_in(check, call, call.input(2)), updates);
  if (call.is_deferred()) return call.give(tensor_info{updates.type});
  call.give(rules::scatter_nd(check, target, call.input(0), updates));
}

constexpr tensor_info invert_permutation(rule_context& check, const tensor_info& order) {
  check.dtype_in(order.type, dtype::i32, "the permutation");
  return {dtype::i32, check.dims_of_rank(order.dims, 1, "the permutation", 0)};
}

/// A column of coordinates for each element that is not zero.
constexpr tensor_info nonzero_columns(rule_context& check, const tensor_info& input) {
  const shape rows = rules::nonzero(check, input).dims;
  return {dtype::i32, {rows[1], rows[0]}};
}

/// The different values, and the position among them of each element.
constexpr void unique_values(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  const shape dims = check.dims_of_rank(call.input(0).dims, 1, "the input", 0);
  give_first(call, {{call.input(0).type, {rules::selected_count(check, dims[0])}}, {dtype::i32, dims}});
}

/// The inputs are x, a segment for each of its leading positions, and the number of segments.
constexpr void sum_segments(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const tensor_info& input = call.input(0);
  const shape& segments = call.input(1).dims;
  const dimension count = read_size(check, call, 2, "the number of segments");
  if (lacks_rank(check, call)) return;
  if (!rules::has_rank_at_least(check, input.dims, segments.rank(), "like the segments, the input", 0)) return;
  check.merge(input.dims.part(0, segments.rank()), segments, "the input must start with the segments' dims", {1});
  if (!segments.has_rank()) return call.give(tensor_info{input.type});
  give_sized(check, call, input.type, rules::spliced(input.dims, 0, segments.rank(), {count}));
}

constexpr tensor_info sum_sparse_segments(rule_context& check, const tensor_info& input, const tensor_info& rows,
                                          const tensor_info& segments) {
  check.merge(rows.dims, segments.dims, "each row that is named must have a segment", {2});
  return rules::with_length(check, 0, check.data_dependent(), {input.type, input.dims});
}

/// The inputs are the indices, the shape, the values, and the value of the other elements.
constexpr void sparse_to_dense(rule_context& check, node_call& call) {
  if (call.expect_inputs(3, 4)) give_sized(check, call, call.input(2).type, sizes_in(check, call, call.input(1)));
}

/// The inputs are the indices, the old shape and the new. The outputs are the new indices and the new shape.
constexpr void reshape_sparse(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const shape indices = check.dims_of_rank(call.input(0).dims, 2, "the indices", 0);
  const shape target = check.dims_of_rank(call.input(2).dims, 1, "the new shape", 2);
  give_first(call, {{call.input(0).type, {indices[0], target[0]}}, {call.input(2).type, target}});
}

/// The inputs are the indices, the values, the shape and the filler. The outputs are the new indices and values, which
/// rows were empty, and where each value went.
constexpr void fill_empty_rows(rule_context& check, node_call& call) {
  if (!call.expect_inputs(4)) return;
  const dtype index_type = call.input(0).type;
  const shape indices = check.dims_of_rank(call.input(0).dims, 2, "the indices", 0);
  const dimension given =
      rules::vector_length(check, call.input(1).dims, indices[0], "each index must have a value", 1);
  const dynamic_array<dimension> dense = sizes_in(check, call, call.input(2));
  dimension rows = dimension::unknown();
  if (!dense.empty()) rows = dense[0];
  const dimension filled = check.data_dependent();
  give_first(call, {{index_type, {filled, indices[1]}},
                    {call.input(1).type, {filled}},
                    {dtype::boolean, {rows}},
                    {index_type, {given}}});
}

inline constexpr builtin indexing_ops[] = {
    {"Gather", direct<gather_along>},
    {"GatherD", direct<gather_each>},
    {"GatherNd", adapted<gather_tuples>},
    {"EmbeddingLookupFusion", adapted<look_up_embeddings>},
    {"ScatterElements", adapted<scatter_each>, {{"axis", 0}}},
    {"ScatterNd", direct<scatter_into_zeros>},
    {"ScatterNdUpdate", adapted<rules::scatter_nd>},
    {"TensorScatterAdd", adapted<rules::scatter_nd>},
    {"InvertPermutation", adapted<invert_permutation>},
    {"NonZero", adapted<nonzero_columns>},
    {"Unique", direct<unique_values>},
    {"UnsortedSegmentSum", direct<sum_segments>},
    {"SparseSegmentSum", adapted<sum_sparse_segments>},
    {"SparseToDense", direct<sparse_to_dense>},
    {"SparseReshape", direct<reshape_sparse>},
    {"SparseFillEmptyRows", direct<fill_empty_rows>},
};

}  // namespace foreshape::detail::lite
