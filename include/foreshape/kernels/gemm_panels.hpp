#pragma once

// The form into which `gemm` copies its right matrix: panels of as many columns as a tile of results has.

#include <cstddef>

#include "foreshape/kernels/shuffle.hpp"

namespace foreshape::detail::kernels {

/// The results that are kept in registers are `tile_rows` by `tile_packs` packs.
inline constexpr index tile_rows = vector_registers / 4;
#if defined(__SSE2__) && !defined(__FMA__)
inline constexpr index tile_packs = 2;
#else
inline constexpr index tile_packs = 3;
#endif

template <class Sum>
inline constexpr index panel_width = tile_packs * lanes<Sum>;

/// A part of the right matrix, to be copied. Each panel is `[depth, panel_width]`, and its last pack is filled up.
template <class Sum>
struct panel_block {
  Sum* panels;
  index first_row;
  index depth;
  index first_column;
  index columns;

  /// Where the top of a column goes, counted within the block.
  [[nodiscard]] Sum* column(index at) const {
    return panels + at / panel_width<Sum> * panel_width<Sum> * depth + at % panel_width<Sum>;
  }
};

/// Copies from a matrix whose rows are contiguous.
template <class Sum, class T>
void copy_panels(const panel_block<Sum> block, const T* right, index stride) {
  constexpr index width = panel_width<Sum>;
  const index whole = block.columns - block.columns % width;
  for (index k = 0; k < block.depth; ++k) {
    const T* const from = right + (block.first_row + k) * stride + block.first_column;
    Sum* to = block.panels + k * width;
    for (index at = 0; at < whole; at += width, to += width * block.depth) {
#pragma GCC unroll 3
      for (index i = 0; i < width; i += lanes<Sum>) store_to(to + i, load<Sum>(from + at + i));
    }
    for_each_pack<Sum>(block.columns - whole,
                       [&](index i, auto count) { store_to(to + i, load<Sum>(from + whole + i, count)); });
  }
}

/// Copies from a matrix whose columns are contiguous.
template <class Sum, class T>
void transpose_panels(const panel_block<Sum> block, const T* right, index stride) {
  constexpr index side = lanes<Sum>;
  const index whole = block.depth - block.depth % side;
  for (index at = 0; at < block.columns; at += side) {
    const T* from[static_cast<std::size_t>(side)];
    for (index i = 0; i < side; ++i) {
      from[i] = right + (block.first_column + lesser(at + i, block.columns - 1)) * stride + block.first_row;
    }
    Sum* const to = block.column(at);
    // The rows are too short for the processor to guess which come next.
    const index ahead = at + 3 * side <= block.columns ? 2 * side * stride : 0;
    for (index k = 0; k < whole; k += side) {
      pack<Sum> packs[static_cast<std::size_t>(side)];
#pragma GCC unroll 16
      for (index i = 0; i < side; ++i) {
        packs[i] = load<Sum>(from[i] + k);
        __builtin_prefetch(from[i] + k + ahead);
      }
      transpose_lanes(packs);
#pragma GCC unroll 16
      for (index i = 0; i < side; ++i) store_to(to + (k + i) * panel_width<Sum>, packs[i]);
    }
    for (index k = whole; k < block.depth; ++k) {
      for (index i = 0; i < side; ++i) to[k * panel_width<Sum> + i] = convert<Sum>(from[i][k]);
    }
  }
}

}  // namespace foreshape::detail::kernels
