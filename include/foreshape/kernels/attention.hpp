#pragma once

// Scaled dot-product attention. Only the scores of a few queries of one head exist at a time.

#include <type_traits>

#include "foreshape/kernels/product.hpp"
#include "foreshape/kernels/softmax.hpp"

namespace foreshape::detail::kernels {

/// Of one head.
struct attention_sizes {
  index queries = 0;
  index keys = 0;
  index key_size = 0;
  index value_size = 0;
  /// Query `i` sees only the keys up to `i`.
  bool is_causal = false;
  /// How many queries are taken together.
  index block = 96;
  index budget = product_sizes{}.budget;

  [[nodiscard]] constexpr product_sizes scoring(index rows, index seen) const { return {rows, seen, key_size, budget}; }
  [[nodiscard]] constexpr product_sizes mixing(index rows, index seen) const {
    return {rows, value_size, seen, budget};
  }
};

template <class T>
constexpr index attention_scratch(const attention_sizes& sizes) {
  const index rows = lesser(sizes.queries, sizes.block);
  return scratch_for<wide<T>>(rows * sizes.keys) + greater(product_scratch<wide<T>>(sizes.scoring(rows, sizes.keys)),
                                                           product_scratch<wide<T>>(sizes.mixing(rows, sizes.keys)));
}

/// Turns one query's scores into weights. A mask of bools hides where it is false, and any other is added.
template <class Score, class Mask>
void weigh_scores(Score* scores, index seen, strand<Mask> mask) {
  if (mask.first != nullptr) {
    const auto masked = [](const auto& score, const auto& given) {
      if constexpr (std::is_same_v<Mask, bool>) {
        return score + (given ? Score{0} : lowest<Score>);
      } else if constexpr (std::is_same_v<wide<Mask>, Score>) {
        return score + given;
      } else {
        return score + static_cast<Score>(given);
      }
    };
    map_row(masked, seen, scores, strand<Score>{scores}, mask);
  }
  const Score top = seen == 0 ? lowest<Score> : extreme_of(scores, seen, maximum);
  if (top != lowest<Score>) return softmax_row<softmax_form::plain>(seen, scores, scores, top);
  // As in PyTorch, a query that may see no key gives zeros.
  for (index i = 0; i < seen; ++i) scores[i] = 0;
}

/// The rows of each operand are contiguous. `mask.first` may be null. `drop(weights, count)` may change a query's
/// weights.
template <row_count Rows = row_count::any, class T, class Mask>
void attend(const attention_sizes& sizes, T* to, index to_stride, matrix<T> query, matrix<T> key, matrix<T> value,
            matrix<Mask> mask, wide<T> scale, const auto& drop, scratch_space scratch) {
  using score = wide<T>;
  score* const scores = scratch.take<score>(lesser(sizes.queries, sizes.block) * sizes.keys);
  for (index first = 0; first < sizes.queries; first += sizes.block) {
    const index rows = lesser(sizes.block, sizes.queries - first);
    const index width = sizes.is_causal ? lesser(first + rows, sizes.keys) : sizes.keys;
    const auto keep_score = [=](index row, index column, const pack<score>& products, auto count) {
      store_to(scores + row * width + column, products * pack<score>(scale), count);
    };
    multiply_transposed<score, Rows>(sizes.scoring(rows, width),
                                     matrix<T>{query.first + first * query.row_stride, query.row_stride}, key,
                                     keep_score, scratch);
    for (index row = 0; row < rows; ++row) {
      score* const weights = scores + row * width;
      const index seen = sizes.is_causal ? lesser(first + row + 1, width) : width;
      const Mask* const hidden = mask.first != nullptr ? mask.first + (first + row) * mask.row_stride : nullptr;
      weigh_scores(weights, seen, strand<Mask>{hidden, mask.column_stride});
      drop(weights, seen);
      for (index i = seen; i < width; ++i) weights[i] = 0;
    }
    multiply<score, Rows>(sizes.mixing(rows, width), matrix<score>{scores, width}, value,
                          matrix_sink<T, T>{to + first * to_stride, to_stride}, scratch);
  }
}

/// Matrices in the last two axes. The elements of a row are contiguous.
template <class Element>
struct strided_heads {
  Element* first = nullptr;
  per_axis sizes;
  per_axis strides = row_major_strides(sizes);

  [[nodiscard]] Element* start_of(const per_axis& heads, index head) const {
    return first + offset_serving(heads, head, sizes.without_last(2), strides);
  }

  /// One row, or one column, is repeated.
  [[nodiscard]] matrix<std::remove_const_t<Element>> matrix_of(const per_axis& heads, index head) const {
    if (first == nullptr) return {};
    return {start_of(heads, head), sizes[sizes.rank - 2] == 1 ? 0 : strides[sizes.rank - 2],
            sizes[sizes.rank - 1] == 1 ? 0 : 1};
  }
};

/// Attends with each head of the result. A head of a key or a value may serve several. `mask.first` may be null.
template <row_count Rows = row_count::any, class T, class Mask>
void attention(auto given, const strided_heads<T>& to, const strided_heads<const T>& query,
               const strided_heads<const T>& key, const strided_heads<const T>& value,
               const strided_heads<const Mask>& mask, wide<T> scale, const auto& drop, scratch_space scratch) {
  const attention_sizes sizes = given;
  const per_axis heads = to.sizes.without_last(2);
  for (index head = 0, count = heads.product(); head < count; ++head) {
    attend<Rows>(sizes, to.start_of(heads, head), to.strides[heads.rank], query.matrix_of(heads, head),
                 key.matrix_of(heads, head), value.matrix_of(heads, head), mask.matrix_of(heads, head), scale, drop,
                 scratch);
  }
}

}  // namespace foreshape::detail::kernels
