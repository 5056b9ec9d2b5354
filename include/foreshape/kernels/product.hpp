#pragma once

// Matrix products: the choice between `gemm` and `gemv`, and the ops.

#include "foreshape/kernels/gemv.hpp"
#include "foreshape/kernels/pointwise.hpp"

namespace foreshape::detail::kernels {

/// The most rows that the left matrix may have. A caller that knows it to be 1 is spared the code for more.
enum class row_count { one, any };

/// Up to these many rows, copying the right matrix costs more than it saves.
inline constexpr index few_rows_by_dots = 15;
inline constexpr index few_rows_by_weights = 2;

template <class Sum>
constexpr index product_scratch(const product_sizes& sizes) {
  return sizes.rows > few_rows_by_weights ? gemm_scratch<Sum>(sizes) : 0;
}

/// `left * right`. The rows of both are contiguous.
template <class Sum, row_count Rows = row_count::any, class Left, class Right>
void multiply(auto given, matrix<Left> left, matrix<Right> right, const auto& sink, scratch_space scratch) {
  const product_sizes sizes = given;
  if constexpr (Rows == row_count::any) {
    if (sizes.rows > few_rows_by_weights) {
      const auto fill = [&](const panel_block<Sum>& block) { copy_panels(block, right.first, right.row_stride); };
      return gemm<Sum>(sizes, left, fill, sink, scratch);
    }
  }
  weigh_rows<Sum>(given, left, right, sink);
}

/// `left` times the transpose of `right`. The rows of both are contiguous.
template <class Sum, row_count Rows = row_count::any, class Left, class Right>
void multiply_transposed(auto given, matrix<Left> left, matrix<Right> right, const auto& sink, scratch_space scratch) {
  const product_sizes sizes = given;
  if constexpr (Rows == row_count::any) {
    if (sizes.rows > few_rows_by_dots) {
      const auto fill = [&](const panel_block<Sum>& block) { transpose_panels(block, right.first, right.row_stride); };
      return gemm<Sum>(sizes, left, fill, sink, scratch);
    }
    if (sizes.rows > 1) return dot_rows<3, Sum>(given, left, right, sink);
  }
  if (sizes.depth == 1 && right.row_stride == 1 && sizes.rows == 1) {
    const pack<Sum> factor(convert<Sum>(*left.first));
    return for_each_pack<Sum>(sizes.columns, [&](index column, auto count) {
      sink(0, column, factor * load<Sum>(right.first + column, count), count);
    });
  }
  dot_rows<1, Sum>(given, left, right, sink);
}

/// A sink that adds a bias for each column, unless that is null, and stores a row-major matrix at `to + start`.
template <class To, class Bias, class Epilogue = no_epilogue>
struct matrix_sink {
  To* to;
  index row_stride;
  strand<Bias> bias = {};
  index start = 0;
  [[no_unique_address]] Epilogue epilogue = {};

  template <class Pack>
  [[gnu::always_inline]] void operator()(index row, index column, Pack sums, auto count) const {
    if (bias.first != nullptr) sums += bias.template pack_at<lane<Pack>>(column, count);
    const index at = start + row * row_stride + column;
    store_to(to + at, epilogue(sums, at, count), count);
  }
};

/// `x` is `[rows, depth]` and `weight` is `[columns, depth]`. It takes `product_scratch`.
template <row_count Rows = row_count::any, class T, class Weight, class Epilogue = no_epilogue>
void linear(auto given, T* to, const T* x, const Weight* weight, strand<T> bias, scratch_space scratch,
            Epilogue epilogue = {}) {
  const product_sizes sizes = given;
  if (Rows == row_count::any && sizes.columns == 1) {
    return dot_rows<1, sum_type<T>>(product_sizes{1, sizes.rows, sizes.depth}, matrix<Weight>{weight, 0},
                                    matrix<T>{x, sizes.depth},
                                    matrix_sink<T, T, Epilogue>{to, 0, {bias.first, 0}, 0, epilogue});
  }
  multiply_transposed<sum_type<T>, Rows>(given, matrix<T>{x, sizes.depth}, matrix<Weight>{weight, sizes.depth},
                                         matrix_sink<T, T, Epilogue>{to, sizes.columns, bias, 0, epilogue}, scratch);
}

/// A product for each place in `batch`. The operands' sizes are those of their own batches, which broadcast to that. It
/// takes `product_scratch`.
template <class T, class Epilogue = no_epilogue>
void matmul(auto given, const per_axis& batch, T* to, const operand<T>& left, const operand<T>& right,
            scratch_space scratch, Epilogue epilogue = {}) {
  const product_sizes sizes = given;
  const per_axis left_strides = row_major_strides(left.sizes);
  const per_axis right_strides = row_major_strides(right.sizes);
  for (index item = 0, items = batch.product(); item < items; ++item) {
    const T* const a = left.first + offset_serving(batch, item, left.sizes, left_strides) * sizes.rows * sizes.depth;
    const T* const b =
        right.first + offset_serving(batch, item, right.sizes, right_strides) * sizes.depth * sizes.columns;
    const index start = item * sizes.rows * sizes.columns;
    if (sizes.columns == 1) {
      dot_rows<1, sum_type<T>>(product_sizes{1, sizes.rows, sizes.depth}, matrix<T>{b, 0}, matrix<T>{a, sizes.depth},
                               matrix_sink<T, T, Epilogue>{to, 0, {}, start, epilogue});
    } else {
      multiply<sum_type<T>>(given, matrix<T>{a, sizes.depth}, matrix<T>{b, sizes.columns},
                            matrix_sink<T, T, Epilogue>{to, sizes.columns, {}, start, epilogue}, scratch);
    }
  }
}

}  // namespace foreshape::detail::kernels
