#pragma once

// Products whose left matrix has one row or a few. They read the right one once, in place, and need no scratch space.

#include <cstddef>

#include "foreshape/kernels/gemm.hpp"

namespace foreshape::detail::kernels {

/// How many products each lane adds up before they join a longer sum, which keeps a deep product from drifting.
inline constexpr index products_in_a_run = 256;

/// `sums[i]` gets, in lane `j`, the dot product of `left[i]` and `right[j]`, from `first` up to `last`.
template <index Rows, class Sum, class Left, class Right>
[[gnu::always_inline]] inline void dot_tile(pack<Sum>* sums, const Left* const* left, const Right* const* right,
                                            index first, index last) {
  constexpr index together = lesser(lanes<Sum>, Rows == 1 ? 8 : 4);
  pack<Sum> partial[static_cast<std::size_t>(Rows)][static_cast<std::size_t>(lanes<Sum>)];
  for (index group = 0; group < lanes<Sum>; group += together) {
    pack<Sum> running[static_cast<std::size_t>(Rows * together)];
#pragma GCC unroll 12
    for (pack<Sum>& each : running) each = number<pack<Sum>>(0);
    for_each_pack<Sum>(last - first, [&](index k, auto count) __attribute__((always_inline)) {
      pack<Sum> factors[static_cast<std::size_t>(Rows)];
#pragma GCC unroll 3
      for (index i = 0; i < Rows; ++i) factors[i] = in_register(load<Sum>(left[i] + first + k, count));
#pragma GCC unroll 8
      for (index j = 0; j < together; ++j) {
        pack<Sum> read = load<Sum>(right[group + j] + first + k, count);
        if constexpr (Rows > 1) read = in_register(read);
#pragma GCC unroll 3
        for (index i = 0; i < Rows; ++i) {
          running[i * together + j] = multiply_add(factors[i], read, running[i * together + j]);
        }
      }
    });
#pragma GCC unroll 12
    for (index i = 0; i < Rows * together; ++i) partial[i / together][group + i % together] = running[i];
  }
#pragma GCC unroll 3
  for (index i = 0; i < Rows; ++i) sums[i] += lane_sums(partial[i]);
}

/// `left` times the transpose of `right`, `Rows` rows at a time. The rows of both are contiguous.
template <index Rows, class Sum, class Left, class Right>
void dot_rows(auto given, matrix<Left> left, matrix<Right> right, const auto sink) {
  const product_sizes sizes = given;
  constexpr index run = products_in_a_run * lanes<Sum>;
  for (index column = 0; column < sizes.columns; column += lanes<Sum>) {
    // Past the end, the last row of each is read again.
    const index count = lesser(lanes<Sum>, sizes.columns - column);
    const Right* columns[static_cast<std::size_t>(lanes<Sum>)];
#pragma GCC unroll 16
    for (index j = 0; j < lanes<Sum>; ++j)
      columns[j] = right.first + (column + lesser(j, count - 1)) * right.row_stride;
    for (index row = 0; row < sizes.rows; row += Rows) {
      const Left* factors[static_cast<std::size_t>(Rows)];
      pack<Sum> sums[static_cast<std::size_t>(Rows)];
#pragma GCC unroll 3
      for (index i = 0; i < Rows; ++i) {
        factors[i] = left.first + lesser(row + i, sizes.rows - 1) * left.row_stride;
        sums[i] = number<pack<Sum>>(0);
      }
      for (index k = 0; k < sizes.depth; k += run) {
        dot_tile<Rows, Sum>(sums, factors, columns, k, lesser(k + run, sizes.depth));
      }
      for (index i = 0; i < Rows && row + i < sizes.rows; ++i) sink(row + i, column, sums[i], count);
    }
  }
}

/// `Packs` packs of one row of `left * right`, each of `count` lanes.
template <index Packs, class Sum, class Left, class Right>
[[gnu::always_inline]] inline void weigh_tile(index depth, const Left* left, matrix<Right> right, auto count,
                                              const auto& hand_over) {
  pack<Sum> sums[static_cast<std::size_t>(Packs)];
  for (pack<Sum>& each : sums) each = number<pack<Sum>>(0);
  for (index first = 0; first < depth; first += products_in_a_run) {
    pack<Sum> running[static_cast<std::size_t>(Packs)];
#pragma GCC unroll 8
    for (pack<Sum>& each : running) each = number<pack<Sum>>(0);
    for (index k = first; k < lesser(first + products_in_a_run, depth); ++k) {
      const pack<Sum> factor(convert<Sum>(left[k]));
      const Right* const from = right.first + k * right.row_stride;
#pragma GCC unroll 8
      for (index j = 0; j < Packs; ++j) {
        running[j] = multiply_add(factor, load<Sum>(from + j * lanes<Sum>, count), running[j]);
      }
    }
#pragma GCC unroll 8
    for (index j = 0; j < Packs; ++j) sums[j] += running[j];
  }
  for (index j = 0; j < Packs; ++j) hand_over(j * lanes<Sum>, sums[j], count);
}

/// `left * right`, each row as a weighted sum of the rows of `right`. The rows of both are contiguous.
template <class Sum, class Left, class Right>
void weigh_rows(auto given, matrix<Left> left, matrix<Right> right, const auto sink) {
  const product_sizes sizes = given;
  for (index row = 0; row < sizes.rows; ++row) {
    index column = 0;
    const auto compute = [&]<index Packs>(known<Packs>, auto count) {
      weigh_tile<Packs, Sum>(sizes.depth, left.first + row * left.row_stride,
                             matrix<Right>{right.first + column, right.row_stride}, count,
                             [&](index at, const pack<Sum>& sums, auto some) { sink(row, column + at, sums, some); });
      column += Packs * lanes<Sum>;
    };
    while (column + 8 * lanes<Sum> <= sizes.columns) compute(known<index{8}>{}, all_lanes<Sum>{});
    while (column + 2 * lanes<Sum> <= sizes.columns) compute(known<index{2}>{}, all_lanes<Sum>{});
    while (column < sizes.columns) compute(known<index{1}>{}, lesser(lanes<Sum>, sizes.columns - column));
  }
}

}  // namespace foreshape::detail::kernels
