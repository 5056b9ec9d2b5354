#pragma once

#include <cstddef>

#include "foreshape/rules/operand_shape.hpp"

namespace foreshape::detail::rules {

/// What can be multiplied and summed.
inline constexpr dtype_set product_dtypes = dtypes::numbers | floats_or_complex;

/// The shape of NumPy's matrix product: a vector counts as a row or a column, and the leading dims broadcast.
constexpr shape matmul_shape(rule_context& check, const shape& left, const shape& right) {
  const std::size_t left_rank = left.rank();
  const std::size_t right_rank = right.rank();
  if (left_rank == 0 || right_rank == 0) {
    has_rank_at_least(check, left, 1, "the left operand", 0);
    has_rank_at_least(check, right, 1, "the right operand", 1);
    return shape::unranked();
  }
  check.equal(left[left_rank - 1], right[right_rank == 1 ? 0 : right_rank - 2], "the inner dims must be equal", {1});
  if (right_rank == 1) return left.part(0, left_rank - 1);
  if (right_rank == 2) {
    shape result = left;
    result[left_rank - 1] = right[1];
    return result;
  }
  shape result = check.broadcast(left.part(0, left_rank == 1 ? 0 : left_rank - 2), right.part(0, right_rank - 2),
                                 "the batch dims must broadcast", {1});
  if (left_rank > 1) result.push_back(left[left_rank - 2]);
  result.push_back(right[right_rank - 1]);
  return result;
}

constexpr tensor_info matmul(rule_context& check, const tensor_info& left, const tensor_info& right) {
  const dtype type = check.same_dtype(left.type, right.type);
  check.dtype_in(type, product_dtypes, "the operands");
  return {type, matmul_shape(check, left.dims, right.dims)};
}

/// The one dtype of a layer's input, weight and bias.
constexpr dtype layer_dtype(rule_context& check, dtype_set allowed, const tensor_info& input, const tensor_info& weight,
                            const tensor_info* bias) {
  dtype type = check.same_dtype(input.type, weight.type);
  if (bias != nullptr) type = check.same_dtype(type, bias->type);
  check.dtype_in(type, allowed, "the operands");
  return type;
}

/// `weight` is `[out, in]` and `bias` is `[out]`.
constexpr tensor_info linear(rule_context& check, const tensor_info& input, const tensor_info& weight,
                             const tensor_info* bias) {
  tensor_info result{layer_dtype(check, product_dtypes, input, weight, bias), input.dims};
  shape matrix = check.dims_of_rank(weight.dims, 2, "the weight", 1);
  if (bias != nullptr) {
    matrix[0] = vector_length(check, bias->dims, matrix[0], "the bias must have one value per output feature", 2);
  }
  if (has_rank_at_least(check, input.dims, 1, "the input", 0)) {
    check.equal(input.dims.back(), matrix[1], "the input's last dim must equal the weight's", {1});
    result.dims.back() = matrix[0];
  }
  return result;
}

}  // namespace foreshape::detail::rules
