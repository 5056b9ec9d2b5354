#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "foreshape/nn/layers.hpp"

namespace foreshape {
namespace detail {

/// A mask of `MultiheadAttention` as what is added to the scores. There, true hides a key.
template <class Mask>
constexpr auto additive_mask(const Mask& mask, const auto& queries) {
  if constexpr (std::is_same_v<decltype(detail::dtype_in(tensor_of<Mask>{})), bool>) {
    return ops::masked_fill(ops::zeros_like(type_as(mask, queries)), mask, -std::numeric_limits<double>::infinity());
  } else {
    return mask;
  }
}

/// Both masks of `MultiheadAttention` as one that broadcasts to `[batch?, heads, queries, keys]`, or none.
template <std::int64_t Heads, class Queries, class Padding, class Mask>
constexpr auto merged_masks(const Queries& queries, const Padding& padding, const Mask& mask) {
  if constexpr (std::is_same_v<Padding, none_type> && std::is_same_v<Mask, none_type>) {
    return none_c;
  } else if constexpr (std::is_same_v<Mask, none_type>) {
    return ops::unsqueeze<-3, -2>(detail::additive_mask(padding, queries));
  } else if constexpr (!std::is_same_v<Padding, none_type>) {
    return detail::merged_masks<Heads>(queries, padding, none_c) + detail::merged_masks<Heads>(queries, none_c, mask);
  } else if constexpr (typed_dims<Mask>::rank == 3 && typed_dims<Queries>::rank == 4) {
    return ops::unflatten<0, -1, Heads>(detail::additive_mask(mask, queries));
  } else {
    return detail::additive_mask(mask, queries);
  }
}

/// The projection of the query (0), the key (1) or the value (2). Where their widths differ, each has its own weight.
template <std::int64_t Part, fixed_text OwnWeight, class Module>
constexpr auto in_projection(const auto& input, const Module& weights) {
  const auto third = [](const auto& packed) {
    constexpr extent width = typed_dims<std::remove_cvref_t<decltype(packed)>>::at(0) / 3;
    return ops::narrow<0, Part * width, width>(packed);
  };
  const auto project = [&](const auto& weight) {
    if constexpr (has_key<Module, "in_proj_bias">) {
      return ops::linear(input, weight, third(foreshape::get<"in_proj_bias">(weights)));
    } else {
      return ops::linear(input, weight);
    }
  };
  if constexpr (has_key<Module, OwnWeight>) {
    return project(foreshape::get<OwnWeight>(weights));
  } else {
    return project(third(foreshape::get<"in_proj_weight">(weights)));
  }
}

/// Swaps the length and the batch, unless the batch is to stay where it is or there is none.
template <bool IsBatchFirst, class Sequence>
constexpr auto swap_batch(const Sequence& sequence) {
  if constexpr (IsBatchFirst || typed_dims<Sequence>::rank == 2) {
    return sequence;
  } else {
    return ops::transpose<0, 1>(sequence);
  }
}

struct causal_attention_op {
  template <class Queries, class Keys, class Scale = none_type>
  [[nodiscard]] constexpr auto operator()(const Queries& queries, const Keys& keys, const auto& values,
                                          const Scale& scale = {}) const {
    const auto attend = [&](const auto& mask, auto is_causal) {
      return ops::scaled_dot_product_attention(queries, keys, values, mask, none_c, is_causal, scale);
    };
    if constexpr (!holds_data<Queries> || !holds_data<Keys>) {
      return attend(none_c, none_c);  // a mask changes no description
    } else {
      constexpr extent count = typed_dims<Queries>::at(-2);
      constexpr extent total = typed_dims<Keys>::at(-2);
      static_assert(count != unknown && total != unknown,
                    "ValueError: causal_attention: name_dim must name a length of ?");
      if constexpr (count == 1) {
        return attend(none_c, none_c);
      } else if constexpr (count == total) {
        return attend(none_c, bool_c<true>);
      } else {
        const auto own_places = ops::new_arange<total - count, total>(keys, queries);
        return attend(ops::new_arange<total>(keys) <= ops::unsqueeze<1>(own_places), none_c);
      }
    }
  }
};

}  // namespace detail

namespace nn {

/// `nn::causal_attention(queries, keys, values, scale?)`: `scaled_dot_product_attention` where the queries belong to
/// the last of the keys, as they do after a cache, and each sees no later key.
inline constexpr detail::causal_attention_op causal_attention{};

/// For `multi_head_attention`: sequences are `[batch, length, width]`, not `[length, batch, width]`.
inline constexpr bool batch_first = true;

/// `nn::multi_head_attention<8, nn::batch_first>(query, key, value, p, key_padding_mask?, attn_mask?)` gives the output
/// of `MultiheadAttention`. As there, and unlike in `scaled_dot_product_attention`, true in a mask hides a key.
template <std::int64_t Heads, bool IsBatchFirst = false, class Module, class Padding = none_type,
          class Mask = none_type>
[[nodiscard]] constexpr auto multi_head_attention(const auto& query, const auto& key, const auto& value,
                                                  const Module& weights, const Padding& key_padding_mask = {},
                                                  const Mask& attn_mask = {}) {
  static_assert(!detail::has_key<Module, "bias_k">, "ValueError: multi_head_attention: add_bias_kv is not supported");
  const auto by_head = [](const auto& projected) {
    return ops::transpose<-3, -2>(ops::unflatten<-1, Heads, -1>(detail::swap_batch<IsBatchFirst>(projected)));
  };
  const auto queries = by_head(detail::in_projection<0, "q_proj_weight">(query, weights));
  const auto keys = by_head(detail::in_projection<1, "k_proj_weight">(key, weights));
  const auto values = by_head(detail::in_projection<2, "v_proj_weight">(value, weights));
  const auto mixed = ops::scaled_dot_product_attention(
      queries, keys, values, detail::merged_masks<Heads>(queries, key_padding_mask, attn_mask));
  const auto joined = detail::swap_batch<IsBatchFirst>(ops::flatten<-2>(ops::transpose<-3, -2>(mixed)));
  return linear(joined, foreshape::get<"out_proj">(weights));
}

}  // namespace nn
}  // namespace foreshape
