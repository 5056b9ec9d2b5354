#pragma once

#include <cstddef>

#include "foreshape/rules/matmul.hpp"

namespace foreshape::detail::rules {

/// The shapes of the scores, `[..., queries, keys]`, and of the output, `[..., queries, value size]`.
struct attention_shapes {
  shape scores = shape::unranked();
  shape output = shape::unranked();
};

/// The dims of a key or a value before its last two. From rank 4 on the last of them counts heads, each of which
/// serves a group of the query's.
constexpr shape attention_batch(rule_context& check, const shape& query, const shape& operand, int argument) {
  shape batch = operand.part(0, operand.rank() - 2);
  if (query.rank() >= 4 && operand.rank() >= 4) {
    const dimension& heads = query[query.rank() - 3];
    check.divisible(heads, batch.back(), "the query heads must be a multiple of the key and value heads", {argument});
    batch.back() = 1;
  }
  return batch;
}

constexpr attention_shapes attention_shape(rule_context& check, const shape& query, const shape& key,
                                           const shape& value) {
  const bool has_query = has_rank_at_least(check, query, 2, "the query", 0);
  const bool has_key = has_rank_at_least(check, key, 2, "the key", 1);
  if (!has_rank_at_least(check, value, 2, "the value", 2) || !has_query || !has_key) return {};
  check.equal(query.back(), key.back(), "the query and the key must have the same last dim", {1});
  const dimension keys =
      check.merge(key[key.rank() - 2], value[value.rank() - 2], "the key and the value must have the same length", {2});
  const char* const need = "the batch dims must broadcast";
  attention_shapes result;
  result.scores = check.broadcast(query.part(0, query.rank() - 2), attention_batch(check, query, key, 1), need, {1});
  result.output = check.broadcast(result.scores, attention_batch(check, query, value, 2), need, {2});
  result.scores.append({query[query.rank() - 2], keys});
  result.output.append({query[query.rank() - 2], value.back()});
  return result;
}

constexpr tensor_info scaled_dot_product_attention(rule_context& check, const tensor_info& query,
                                                   const tensor_info& key, const tensor_info& value,
                                                   const tensor_info* mask) {
  const dtype type = layer_dtype(check, dtypes::floats, query, key, &value);
  if (mask != nullptr) {
    const dtype_set additive = type == dtype::unknown ? dtypes::floats : dtype_set(type) | dtype::f32;
    check.dtype_in(mask->type, additive | dtype::boolean, "the mask");
  }
  attention_shapes shapes = attention_shape(check, query.dims, key.dims, value.dims);
  if (mask != nullptr)
    require_stretches_to(check, mask->dims, shapes.scores, "the mask must broadcast to the scores", 3);
  return {type, moved(shapes.output)};
}

}  // namespace foreshape::detail::rules
