#pragma once

// The kernels that only move elements. They see an element as `Size` bytes, so dtypes of one size share their code.

#include <cstddef>
#include <cstring>

#include "foreshape/kernels/shuffle.hpp"
#include "foreshape/kernels/sizes.hpp"
#include "foreshape/kernels/walk.hpp"

namespace foreshape::detail::kernels {

/// The address `count` elements after `first`.
template <index Size>
void* after(void* first, index count) {
  return static_cast<std::byte*>(first) + count * Size;
}

template <index Size>
const void* after(const void* first, index count) {
  return static_cast<const std::byte*>(first) + count * Size;
}

/// An empty tensor may have a null address, which `memcpy` does not take.
inline void copy_bytes(void* to, const void* from, index count) {
  if (count > 0) std::memcpy(to, from, static_cast<std::size_t>(count));
}

inline void clear_bytes(void* to, index count) {
  if (count > 0) std::memset(to, 0, static_cast<std::size_t>(count));
}

template <index Size>
void fill(void* to, index count, const void* value) {
  std::byte pattern[Size];
  std::memcpy(pattern, value, Size);
  for (index i = 0; i < count; ++i) std::memcpy(after<Size>(to, i), pattern, Size);
}

/// Copies `count` elements, with a step between them on each side.
template <index Size>
void copy_row(void* to, index to_step, const void* from, index from_step, index count) {
  if (to_step == 1 && from_step == 1) return copy_bytes(to, from, count * Size);
  if (to_step == 1 && from_step == 0 && count > 0) return fill<Size>(to, count, from);
  for (index i = 0; i < count; ++i) std::memcpy(after<Size>(to, i * to_step), after<Size>(from, i * from_step), Size);
}

/// Copies `count` runs of `length`. That and the strides are in bytes.
[[gnu::noinline]] inline void copy_runs(void* to, index to_stride, const void* from, index from_stride, index length,
                                        index count) {
  if (length == 0) return;
  const auto copy_each = [&](auto bytes) {
    for (index i = 0; i < count; ++i) copy_bytes(after<1>(to, i * to_stride), after<1>(from, i * from_stride), bytes);
  };
  // One float in each run is too little for a call.
  if (length == 4) return copy_each(known<index{4}>{});
  copy_each(length);
}

/// Transposes a square of as many rows as a pack of `Lane` has lanes, in registers. It keeps every bit.
template <class Lane>
void transpose_square(void* to, index to_stride, const void* from, index from_stride) {
  pack<Lane> rows[static_cast<std::size_t>(lanes<Lane>)];
#pragma GCC unroll 16
  for (index i = 0; i < lanes<Lane>; ++i) {
    std::memcpy(static_cast<void*>(rows + i), after<sizeof(Lane)>(from, i * from_stride), sizeof(rows[i]));
  }
  transpose_lanes(rows);
#pragma GCC unroll 16
  for (index i = 0; i < lanes<Lane>; ++i)
    std::memcpy(after<sizeof(Lane)>(to, i * to_stride), rows + i, sizeof(rows[i]));
}

/// `to[i * to_stride + j] = from[j * from_stride + i]`, in tiles whose cache lines are used whole on both sides.
template <index Size>
void transpose_matrix(void* to, index to_stride, const void* from, index from_stride, index rows, index columns) {
  constexpr index tile = 32;
  constexpr index side = Size == sizeof(float) ? lanes<float> : 1;
  const bool has_squares = side > 1 && rows >= side && columns >= side;
  const index step = has_squares ? side : 1;
  for (index top = 0; top < rows; top += tile) {
    for (index left = 0; left < columns; left += tile) {
      for (index row = top; row < lesser(top + tile, rows); row += step) {
        for (index column = left; column < lesser(left + tile, columns); column += step) {
          // The last square overlaps the one before it.
          const index i = lesser(row, rows - step);
          const index j = lesser(column, columns - step);
          void* const target = after<Size>(to, i * to_stride + j);
          const void* const source = after<Size>(from, j * from_stride + i);
          if constexpr (side > 1) {
            if (has_squares) transpose_square<float>(target, to_stride, source, from_stride);
          }
          if (!has_squares) std::memcpy(target, source, Size);
        }
      }
    }
  }
}

/// Copies a tensor of `sizes` between any two layouts. A stride of the source may be 0 or negative.
template <index Size>
[[gnu::noinline]] void copy_strided(const per_axis& sizes, void* to, const per_axis& to_strides, const void* from,
                                    const per_axis& from_strides) {
  // Where the source lies in rows across those of the destination, those axes are walked by the transpose.
  per_axis walked = sizes;
  index across = 1;
  index across_stride = 0;
  for (int axis = sizes.rank; axis-- > 0;) {
    if (sizes[axis] <= 1 || to_strides[axis] == 1 || from_strides[axis] != across) continue;
    if (across == 1) across_stride = to_strides[axis];
    if (to_strides[axis] != across * across_stride) break;
    across *= sizes[axis];
    walked[axis] = 1;
  }
  // So few, such as an image's colours, share a cache line anyway.
  constexpr index few = 4;
  for (row_walk<2> row(walked, {to_strides, from_strides}); row; ++row) {
    void* const target = after<Size>(to, row.offset[0]);
    const void* const source = after<Size>(from, row.offset[1]);
    if (across > few && row.step[0] == 1 && row.step[1] != 0) {
      transpose_matrix<Size>(target, across_stride, source, row.step[1], across, row.length);
      continue;
    }
    for (index i = 0; i < across; ++i) {
      copy_row<Size>(after<Size>(target, i * across_stride), row.step[0], after<Size>(source, i), row.step[1],
                     row.length);
    }
  }
}

/// Copies a tensor of any layout into row-major order.
template <index Size>
void copy_packed(const per_axis& sizes, void* to, const void* from, const per_axis& from_strides) {
  copy_strided<Size>(sizes, to, row_major_strides(sizes), from, from_strides);
}

}  // namespace foreshape::detail::kernels
