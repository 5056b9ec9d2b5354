#pragma once

// The kernel of attention.

#include <cstdint>
#include <limits>
#include <optional>

#include "foreshape/backends/torch/kernel_forms.hpp"

namespace foreshape::detail {
namespace aten {

/// Whether each head of a key or a value serves several of the query's.
inline bool serves_groups(const at::Tensor& operand, const at::Tensor& query) {
  return query.dim() >= 4 && operand.dim() >= 4 && operand.size(-3) < query.size(-3);
}

inline at::Tensor with_heads(const at::Tensor& operand) {
  return operand.dim() == 2 ? operand.unsqueeze(0) : operand;
}

/// `mask`, with each query kept from the keys after it too.
inline at::Tensor made_causal(const at::Tensor& mask, std::int64_t queries, std::int64_t keys) {
  const at::Tensor is_later = at::ones({queries, keys}, mask.options().dtype(at::kBool)).triu(1);
  if (mask.scalar_type() == at::kBool) return mask.masked_fill(is_later, false);
  return mask.masked_fill(is_later, -std::numeric_limits<double>::infinity());
}

}  // namespace aten

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::scaled_dot_product_attention> =
    aten::plain([](const at::Tensor& query, const at::Tensor& key, const at::Tensor& value, aten::maybe_tensor mask,
                   double dropout_rate, bool is_causal, std::optional<double> scale) {
      // libtorch takes no mask of a lower rank, and none beside the causal one.
      if (mask && mask->dim() < 2) mask = at::atleast_2d(*mask);
      if (mask && is_causal) mask = aten::made_causal(*mask, query.size(-2), key.size(-2));
      const bool is_grouped = aten::serves_groups(key, query) || aten::serves_groups(value, query);
      return at::scaled_dot_product_attention(query, is_grouped ? aten::with_heads(key) : key,
                                              is_grouped ? aten::with_heads(value) : value, mask, dropout_rate,
                                              !mask && is_causal, scale, is_grouped);
    });

}  // namespace foreshape::detail
