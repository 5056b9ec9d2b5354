#pragma once

// Products whose left matrix has one row or a few. They read the right one once, in place, and need no scratch space.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "foreshape/kernels/gemm.hpp"

namespace foreshape::detail::kernels {

/// How many products each lane adds up before they join a longer sum, which keeps a deep product from drifting.
inline constexpr index products_in_a_run = 256;

/// Every other element of twice as many as a pack has. The order of a sum is free, and this widens with no shuffle.
template <index Parity, class Lane>
[[gnu::always_inline]] inline pack<Lane> load_alternate(const bfloat16* from) {
  native_vector<std::uint32_t, lanes<Lane>> pairs;
  std::memcpy(&pairs, from, sizeof pairs);
  return std::bit_cast<pack<Lane>>(Parity == 0 ? pairs << 16 : pairs & 0xFFFF0000U);
}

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
    const auto add_products = [&](const auto& read_from) __attribute__((always_inline)) {
      pack<Sum> factors[static_cast<std::size_t>(Rows)];
#pragma GCC unroll 3
      for (index i = 0; i < Rows; ++i) factors[i] = in_register(read_from(left[i]));
#pragma GCC unroll 8
      for (index j = 0; j < together; ++j) {
        pack<Sum> read = read_from(right[group + j]);
        if constexpr (Rows > 1) read = in_register(read);
#pragma GCC unroll 3
        for (index i = 0; i < Rows; ++i) {
          running[i * together + j] = multiply_add(factors[i], read, running[i * together + j]);
        }
      }
    };
    index done = first;
    if constexpr (lanes<Sum> > 1 && std::is_same_v<Left, bfloat16> && std::is_same_v<Right, bfloat16>) {
      for (; done + 2 * lanes<Sum> <= last; done += 2 * lanes<Sum>) {
        add_products([done](const bfloat16* row) { return load_alternate<0, Sum>(row + done); });
        add_products([done](const bfloat16* row) { return load_alternate<1, Sum>(row + done); });
      }
    }
    for_each_pack<Sum>(last - done, [&](index k, auto count) __attribute__((always_inline)) {
      add_products([&](const auto* row) { return load<Sum>(row + done + k, count); });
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

/// A right matrix with rows this long is read along them, since short strips of it would not stream from memory.
template <class Sum>
inline constexpr index streamed_columns = 128 * lanes<Sum>;

/// Up to `streamed_columns` of one row of `left * right`, in full packs. The sums are kept in memory.
template <class Sum, class Left, class Right>
void weigh_streaming(index depth, index columns, const Left* left, matrix<Right> right, const auto& hand_over) {
  constexpr index together = 8;
  Sum sums[static_cast<std::size_t>(streamed_columns<Sum>)] = {};
  for (index k = 0; k < depth; k += together) {
    const index count = lesser(together, depth - k);
    pack<Sum> factors[together];
    for (index i = 0; i < count; ++i) factors[i] = pack<Sum>(convert<Sum>(left[k + i]));
    const auto add_rows = [&](auto rows) {
      const index height = rows;
      for (index at = 0; at < columns; at += lanes<Sum>) {
        const Right* const from = right.first + k * right.row_stride + at;
        pack<Sum> part = number<pack<Sum>>(0);
#pragma GCC unroll 8
        for (index i = 0; i < height; ++i)
          part = multiply_add(factors[i], load<Sum>(from + i * right.row_stride), part);
        store_to(sums + at, load<Sum>(sums + at) + part);
      }
    };
    count == together ? add_rows(known<together>{}) : add_rows(count);
  }
  for (index at = 0; at < columns; at += lanes<Sum>) hand_over(at, load<Sum>(sums + at), all_lanes<Sum>{});
}

/// `left * right`, each row as a weighted sum of the rows of `right`. The rows of both are contiguous.
template <class Sum, class Left, class Right>
void weigh_rows(auto given, matrix<Left> left, matrix<Right> right, const auto sink) {
  const product_sizes sizes = given;
  for (index row = 0; row < sizes.rows; ++row) {
    index column = 0;
    const Left* const factors = left.first + row * left.row_stride;
    const auto rest = [&] { return matrix<Right>{right.first + column, right.row_stride}; };
    const auto hand_over = [&](index at, const pack<Sum>& sums, auto count) { sink(row, column + at, sums, count); };
    if constexpr (lanes<Sum> > 1) {
      while (sizes.columns - column >= streamed_columns<Sum> / 2 && sizes.depth >= 256) {
        const index columns = lesser(streamed_columns<Sum>, (sizes.columns - column) / lanes<Sum> * lanes<Sum>);
        weigh_streaming<Sum>(sizes.depth, columns, factors, rest(), hand_over);
        column += columns;
      }
    }
    const auto compute = [&]<index Packs>(known<Packs>, auto count) {
      weigh_tile<Packs, Sum>(sizes.depth, factors, rest(), count, hand_over);
      column += Packs * lanes<Sum>;
    };
    while (column + 8 * lanes<Sum> <= sizes.columns) compute(known<index{8}>{}, all_lanes<Sum>{});
    while (column + 2 * lanes<Sum> <= sizes.columns) compute(known<index{2}>{}, all_lanes<Sum>{});
    while (column < sizes.columns) compute(known<index{1}>{}, lesser(lanes<Sum>, sizes.columns - column));
  }
}

}  // namespace foreshape::detail::kernels
