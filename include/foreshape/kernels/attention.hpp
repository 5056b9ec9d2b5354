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
void attend(const attention_sizes& sizes, T* to, matrix<T> query, matrix<T> key, matrix<T> value, matrix<Mask> mask,
            wide<T> scale, const auto& drop, scratch_space scratch) {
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
                          matrix_sink<T, T>{to + first * sizes.value_size, sizes.value_size}, scratch);
  }
}

/// Attends with each head of `heads`, the leading sizes of the result. A head of a key or a value may serve several.
/// The mask has rank 2 or more, or is null.
template <row_count Rows = row_count::any, class T, class Mask>
void attention(auto given, const per_axis& heads, T* to, const operand<T>& query, const operand<T>& key,
               const operand<T>& value, const operand<Mask>& mask, wide<T> scale, const auto& drop,
               scratch_space scratch) {
  const attention_sizes sizes = given;
  for (index head = 0, count = heads.product(); head < count; ++head) {
    const auto of_head = [&]<class Element>(const operand<Element>& whole) {
      if (whole.first == nullptr) return matrix<Element>{};
      const index rows = whole.sizes[whole.sizes.rank - 2];
      const index columns = whole.sizes[whole.sizes.rank - 1];
      const index item = item_serving(heads, head, whole.sizes.without_last(2));
      return matrix<Element>{whole.first + item * rows * columns, columns};
    };
    matrix<Mask> hidden = of_head(mask);
    if (hidden.row_stride == 1) hidden.column_stride = 0;
    if (hidden.first != nullptr && mask.sizes[mask.sizes.rank - 2] == 1) hidden.row_stride = 0;
    attend<Rows>(sizes, to + head * sizes.queries * sizes.value_size, of_head(query), of_head(key), of_head(value),
                 hidden, scale, drop, scratch);
  }
}

}  // namespace foreshape::detail::kernels
