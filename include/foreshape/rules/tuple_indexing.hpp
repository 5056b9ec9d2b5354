#pragma once

// Indexing by tuples of coordinates, which lie along the last axis of the indices. Only graphs offer it.

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/axes.hpp"
#include "foreshape/rules/index_check.hpp"
#include "foreshape/rules/operand_shape.hpp"

namespace foreshape::detail::rules {

/// A slice of `input` for each tuple. The first `batch_axes` axes are shared, and not indexed.
constexpr tensor_info gather_nd(rule_context& check, std::int64_t batch_axes, const tensor_info& input,
                                const tensor_info& indices) {
  if (batch_axes < 0) check.fail(error_kind::value, "batch_dims must not be negative, but it is {}", {batch_axes});
  if (check.failed()) return {};
  const auto shared = static_cast<std::size_t>(batch_axes);
  const bool has_input_axes = has_rank_at_least(check, input.dims, shared + 1, "the input", 0);
  if (!has_rank_at_least(check, indices.dims, shared + 1, "the indices", 1) || !has_input_axes) return {input.type};

  tensor_info result{input.type, indices.dims.part(0, indices.rank() - 1)};
  for (std::size_t axis = 0; axis < shared; ++axis) {
    result.dims[axis] =
        check.merge(input.dims[axis], indices.dims[axis], "the batch dims must be equal", on_axis(axis, 1));
  }
  const dimension& coordinates = indices.dims.back();
  check.at_most(coordinates, static_cast<std::int64_t>(input.rank() - shared),
                "an index must not have more coordinates than there are axes");
  if (check.failed() || !coordinates.is_number()) return {input.type};
  const std::size_t first_kept = shared + static_cast<std::size_t>(coordinates.number());
  require_indices(check, indices, input.dims.part(shared, first_kept), shared);
  result.dims.append(input.dims.part(first_kept, input.rank()));
  return result;
}

/// `input`, with `updates` written where `gather_nd` would read.
constexpr tensor_info scatter_nd(rule_context& check, const tensor_info& input, const tensor_info& indices,
                                 const tensor_info& updates) {
  tensor_info result{check.same_dtype(input.type, updates.type), input.dims};
  check.merge(gather_nd(check, 0, input, indices).dims, updates.dims, "the updates must have the indexed shape", {2});
  return result;
}

}  // namespace foreshape::detail::rules
