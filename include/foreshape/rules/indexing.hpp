#pragma once

// The rules that read or write by a tensor of indices, and those that make one.

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/axes.hpp"
#include "foreshape/rules/reshape.hpp"
#include "foreshape/rules/slice.hpp"

namespace foreshape::detail::rules {

/// Requires that there is something to index, where there surely is an index.
constexpr void require_indexable(rule_context& check, const dimension& size, const shape& indices, std::size_t axis) {
  if (bounds(size).lower >= 1 || !indices.has_rank()) return;
  for (const dimension& count : indices) {
    if (!check.proves(relation::at_most, 1, count)) return;
  }
  check.at_most(1, size, "an indexed dim must not be empty", {0, static_cast<int>(axis), error_kind::index});
}

/// NumPy's `take`: the dims of `indices` take the place of `axis`.
constexpr tensor_info take(rule_context& check, std::int64_t axis, const tensor_info& input,
                           const tensor_info& indices) {
  check.dtype_in(indices.type, dtypes::indices, "the indices");
  if (!input.has_rank()) return unranked_result(check, input.type);
  const std::size_t position = check.axis(axis, input.rank());
  if (check.failed()) return {};
  if (!indices.has_rank()) return {input.type};
  require_indexable(check, input.dims[position], indices.dims, position);
  return {input.type, spliced(input.dims, position, position + 1, indices.dims)};
}

constexpr tensor_info index_select(rule_context& check, std::int64_t axis, const tensor_info& input,
                                   const tensor_info& indices) {
  check.dtype_in(indices.type, dtypes::indices, "the indices");
  if (indices.rank() > 1) check.fail(error_kind::value, "the indices must have rank 0 or 1, not {}", {indices.rank()});
  if (!indices.has_rank()) check.unranked_fits({1});
  return take(check, axis, input, {indices.type, shape::filled(1, indices.dims.element_count())});
}

constexpr tensor_info embedding(rule_context& check, const tensor_info& ids, const tensor_info& table) {
  check.dtype_in(ids.type, dtypes::indices, "the ids");
  return take(check, 0, {table.type, check.dims_of_rank(table.dims, 2, "the table", 1)}, ids);
}

/// One element of `input` for each of `indices`, which replace its coordinate on `axis`.
constexpr tensor_info gather(rule_context& check, std::int64_t axis, const tensor_info& input,
                             const tensor_info& indices) {
  check.dtype_in(indices.type, dtypes::indices, "the indices");
  if (!input.has_rank() && !indices.has_rank()) return unranked_result(check, input.type);
  const std::size_t rank = input.has_rank() ? input.rank() : indices.rank();
  const shape source = check.dims_of_rank(input.dims, rank, "the input", 0);
  tensor_info result{input.type, check.dims_of_rank(indices.dims, rank, "the indices", 1)};
  const std::size_t position = check.axis(axis, rank);
  for (std::size_t other = 0; other < rank && !check.failed(); ++other) {
    if (other == position) {
      require_indexable(check, source[other], result.dims, other);
    } else {
      check.at_most(result.dims[other], source[other], "the indices must not be larger than the input",
                    on_axis(other, 1));
    }
  }
  return result;
}

/// `input`, with elements of `source` written where `gather` would read.
constexpr tensor_info scatter(rule_context& check, std::int64_t axis, const tensor_info& input,
                              const tensor_info& indices, const tensor_info& source) {
  tensor_info result{check.same_dtype(input.type, source.type), input.dims};
  shape written = gather(check, axis, input, indices).dims;
  if (!written.has_rank() && source.has_rank()) written = shape::filled(source.rank());
  if (check.failed() || !written.has_rank()) return result;
  const shape available = check.dims_of_rank(source.dims, written.rank(), "the source", 2);
  for (std::size_t other = 0; other < written.rank(); ++other) {
    check.at_most(written[other], available[other], "the indices must not be larger than the source",
                  on_axis(other, 2));
  }
  if (!result.has_rank()) result.dims = shape::filled(written.rank());
  return result;
}

/// The length of Python's `range(start, end, step)`.
constexpr dimension range_length(rule_context& check, const dimension& start, const dimension& end,
                                 const dimension& step) {
  if (!check.require(relation::not_equal, step, 0, "the step must not be 0")) return 0;
  if (check.proves(relation::at_most, 0, step)) return steps_within(check, end - start, step);
  if (check.proves(relation::at_most, step, 0)) return steps_within(check, start - end, forward_step(step));
  return max(-((start - end) / step), 0);
}

/// `limits` are the end; the start and the end; or those and the step.
constexpr tensor_info arange(rule_context& check, array_view<dimension> limits) {
  if (limits.empty() || limits.size() > 3) {
    check.fail(error_kind::type, "it takes an end, a start and an end, or those and a step");
    return {};
  }
  dimension start = 0;
  dimension step = 1;
  if (limits.size() > 1) start = limits[0];
  if (limits.size() > 2) step = limits[2];
  const dimension& end = limits[limits.size() > 1 ? 1 : 0];
  const char* const need = "the step must lead from the start to the end";
  if (check.proves(relation::at_most, 1, step)) check.at_most(start, end, need);
  if (check.proves(relation::at_most, step, -1)) check.at_most(end, start, need);
  return {dtype::i64, shape::filled(1, range_length(check, start, end, step))};
}

/// `indices` with a new axis of `classes` at `axis`.
constexpr shape one_hot_shape(rule_context& check, std::int64_t axis, const dimension& classes, const shape& indices) {
  if (!classes.is_unknown()) check.at_most(1, classes, "there must be at least one class");
  shape result = indices;
  if (result.has_rank()) result.insert(check.axis(axis, indices.rank() + 1), classes);
  return result;
}

constexpr tensor_info one_hot(rule_context& check, const dimension& classes, const tensor_info& ids) {
  check.dtype_in(ids.type, dtype::i64, "the ids");
  return {dtype::i64, one_hot_shape(check, -1, classes, ids.dims)};
}

/// How many of `candidates` pass a test of their contents.
constexpr dimension selected_count(rule_context& check, const dimension& candidates) {
  return check.data_dependent(0, bounds(candidates).upper);
}

/// A row of coordinates for each element that is not zero.
constexpr tensor_info nonzero(rule_context& check, const tensor_info& input) {
  tensor_info result{dtype::i64, shape::filled(2)};
  result.dims[0] = selected_count(check, input.dims.element_count());
  if (input.has_rank()) result.dims[1] = static_cast<std::int64_t>(input.rank());
  return result;
}

}  // namespace foreshape::detail::rules
