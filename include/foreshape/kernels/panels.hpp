#pragma once

// Products whose right matrix is a weight of constant sizes, packed once into *panels*: a few packs of columns, with
// all their depth, one after another. The left matrix is read in place, an element at a time, so its rows may be the
// overlapping windows of an image. Results go to a sink, as those of `gemm` do.

#include <cstddef>

#include "foreshape/kernels/gemm.hpp"
#include "foreshape/kernels/shuffle.hpp"

namespace foreshape::detail::kernels {

/// How a weight is cut into panels, and how many rows are multiplied by one together.
struct panel_shape {
  index columns = 0;
  index depth = 0;
  index packs = 1;
  index rows = 1;
};

/// The shape that keeps most sums in registers.
template <class T>
constexpr panel_shape panels_for(index columns, index depth, index most_rows) {
  const index all = divide_up(columns, lanes<T>);
  if (most_rows == 1) return {columns, depth, lesser(all, 8), 1};
  const index usual = vector_registers / 8;
  const index packs = all % usual != 0 && all % 3 == 0 ? 3 : lesser(all, usual);
  return {columns, depth, packs, lesser(lesser(vector_registers * 3 / 4 / packs, 8), most_rows)};
}

/// The last pack of each row is filled up with zeros.
template <class T>
constexpr index panel_bytes(const panel_shape& shape) {
  return round_up(shape.columns, lanes<T>) * shape.depth * index{sizeof(T)};
}

/// Where a weight has its elements. Its depth counts through the taps, and within each through the channels.
struct weight_strides {
  index column = 0;
  index channel = 1;
  index tap = 0;
  index channels = 1;
};

template <class T>
[[gnu::noinline]] void pack_panels(const panel_shape& shape, T* to, const T* weight, const weight_strides& strides) {
  for (index first = 0; first < shape.columns; first += shape.packs * lanes<T>) {
    const index width = lesser(shape.packs * lanes<T>, round_up(shape.columns - first, lanes<T>));
    for (index k = 0; k < shape.depth; ++k) {
      const T* const from = weight + k / strides.channels * strides.tap + k % strides.channels * strides.channel;
      for (index column = first; column < first + width; ++column) {
        *to++ = column < shape.columns ? from[column * strides.column] : T{};
      }
    }
  }
}

/// A row of the left matrix is `down` times `across` runs, each of `length` consecutive elements.
struct row_runs {
  index length = 0;
  index across = 1;
  index across_stride = 0;
  index down = 1;
};

/// `tile`, which is `[Rows, Packs]` packs, becomes the product of the rows at `starts` and one panel.
template <index Rows, index Packs, row_runs Runs, class T>
[[gnu::always_inline]] inline void sum_panel(pack<T>* tile, const T* const* starts, index down_stride, const T* panel) {
  // Few sums would wait for each other, so each is then kept in several parts.
  constexpr index count = Rows * Packs;
  constexpr index parts = lesser(count <= 3 ? 4 : (count <= 6 ? 2 : 1), Runs.length);
  pack<T> sums[static_cast<std::size_t>(parts * count)];
#pragma GCC unroll 24
  for (pack<T>& each : sums) each = number<pack<T>>(0);
  const auto add = [&](index part, index at) __attribute__((always_inline)) {
    add_products<Rows, Packs>(sums + part * count, starts, at, panel);
    panel += Packs * lanes<T>;
  };
#pragma GCC unroll 1
  for (index y = 0; y < Runs.down; ++y) {
#pragma GCC unroll 1
    for (index x = 0; x < Runs.across; ++x) {
      constexpr index whole = Runs.length - Runs.length % parts;
      const index first = y * down_stride + x * Runs.across_stride;
#pragma GCC unroll 2
      for (index k = first; k != first + whole; k += parts) {
#pragma GCC unroll 4
        for (index part = 0; part < parts; ++part) add(part, k + part);
      }
#pragma GCC unroll 4
      for (index k = whole; k < Runs.length; ++k) add(k - whole, first + k);
    }
  }
#pragma GCC unroll 24
  for (index i = 0; i < count; ++i) {
    tile[i] = sums[i];
#pragma GCC unroll 4
    for (index part = 1; part < parts; ++part) tile[i] += sums[part * count + i];
  }
}

/// The product of one row and one column.
template <index Length, class T>
[[gnu::always_inline]] inline T dot(const T* left, const T* right) {
  pack<T> sums = number<pack<T>>(0);
  for_each_pack<T>(Length, [&](index first, auto count) {
    sums = multiply_add(load<T>(left + first, count), load<T>(right + first, count), sums);
  });
  return fold_lanes(sums, [](const auto& a, const auto& b) { return a + b; });
}

/// It does not depend on the sink, so layers of one size share it.
template <index Rows, index Packs, row_runs Runs, class T>
[[gnu::noinline]] void sum_shared_panel(pack<T>* __restrict tile, const T* const* __restrict starts, index down_stride,
                                        const T* panel) {
  sum_panel<Rows, Packs, Runs>(tile, starts, down_stride, panel);
}

/// Calls `visit(column, width, panel)` for each panel. The count of its columns is a constant.
template <panel_shape Shape, class T>
[[gnu::always_inline]] inline void for_each_panel(const T* panels, const auto& visit) {
  constexpr index width = Shape.packs * lanes<T>;
  constexpr index whole = Shape.columns - Shape.columns % width;
  if constexpr (whole != 0) {
#pragma GCC unroll 1
    for (index column = 0; column < whole; column += width)
      visit(column, known<width>{}, panels + column * Shape.depth);
  }
  if constexpr (whole != Shape.columns) visit(whole, known<Shape.columns - whole>{}, panels + whole * Shape.depth);
}

template <index Width, class T>
[[gnu::always_inline]] inline void hand_over_row(const pack<T>* sums, index row, index column, const auto& sink) {
  constexpr index whole = Width / lanes<T>;
#pragma GCC unroll 8
  for (index j = 0; j < whole; ++j) sink(row, column + j * lanes<T>, sums[j], all_lanes<T>{});
  if constexpr (Width % lanes<T> != 0) sink(row, column + whole * lanes<T>, sums[whole], Width % lanes<T>);
}

/// Multiplies the rows from `first_row` up to `last_row`. `next_start()` gives the address of each in turn.
template <panel_shape Shape, row_runs Runs, class T>
[[gnu::always_inline]] inline void multiply_by_panels(index first_row, index last_row, auto next_start,
                                                      index down_stride, const T* panels, const auto& sink) {
  // These rows stay in the cache while they meet every panel.
  constexpr index block = Shape.rows == 1 ? 1 : 8 * Shape.rows;
  for (index row = first_row; row < last_row; row += block) {
    const index count = lesser(block, last_row - row);
    const T* starts[static_cast<std::size_t>(block)];
    for (index i = 0; i < count; ++i) starts[i] = next_start();
    for (index i = count; i % Shape.rows != 0; ++i) starts[i] = starts[count - 1];
    for_each_panel<Shape>(panels,
                          [&]<index Width>(index column, known<Width>, const T* panel) __attribute__((always_inline)) {
                            constexpr index packs = divide_up(Width, lanes<T>);
                            pack<T> tile[static_cast<std::size_t>(Shape.rows * packs)];
                            for (index i = 0, height = 1; i < count; i += height) {
                              height = count - i <= Shape.rows / 3 ? 1 : lesser(Shape.rows, count - i);
                              if constexpr (Shape.rows == 1) {
                                sum_panel<1, packs, Runs>(tile, starts, down_stride, panel);
                              } else if (height == 1) {
                                sum_shared_panel<1, packs, Runs>(tile, starts + i, down_stride, panel);
                              } else {
                                sum_shared_panel<Shape.rows, packs, Runs>(tile, starts + i, down_stride, panel);
                              }
#pragma GCC unroll 1
                              for (index at = 0; at < height; ++at)
                                hand_over_row<Width, T>(tile + at * packs, row + i + at, column, sink);
                            }
                          });
  }
}

}  // namespace foreshape::detail::kernels
