#pragma once

// Convolutions with packed weights, whose result has the channels of each place side by side. That makes a convolution
// a product whose rows are read in place, and lets a depthwise one work on whole packs of channels. Results go to a
// sink, with the place as the row and the channel as the column.

#include <cstddef>

#include "foreshape/kernels/copy.hpp"
#include "foreshape/kernels/panels.hpp"
#include "foreshape/kernels/scratch.hpp"

namespace foreshape::detail::kernels {

struct tap_axis {
  index taps = 1;
  index stride = 1;
  index dilation = 1;
  index padding = 0;

  /// How many inputs so many places reach over, padding included.
  [[nodiscard]] constexpr index reach(index places) const { return (places - 1) * stride + (taps - 1) * dilation + 1; }
};

/// All that is constant of a convolution. One over a single axis has a height of 1.
struct filter_shape {
  index inputs = 0;
  tap_axis height;
  tap_axis width;
  panel_shape panels;
  bool is_depthwise = false;

  /// How many elements of the input are staged at a time. A larger weight is worth passing over less often.
  [[nodiscard]] constexpr index budget() const { return greater(8 * 1024, panels.columns * panels.depth / 4); }

  /// How many rows of places are computed from one staged band.
  [[nodiscard]] constexpr index band(index columns) const {
    return greater((budget() / (width.reach(columns) * inputs) - height.reach(1)) / height.stride + 1, 1);
  }

  [[nodiscard]] constexpr row_runs runs() const {
    if (width.dilation == 1) return {width.taps * inputs, 1, 0, height.taps};
    return {inputs, width.taps, width.dilation * inputs, height.taps};
  }
};

/// For a result of at most so many places.
template <class T>
constexpr index staging_scratch(const filter_shape& filter, index rows, index columns) {
  const index row = filter.width.reach(columns) * filter.inputs;
  return scratch_for<T>(
      lesser(row * filter.height.reach(rows), greater(filter.budget(), row * filter.height.reach(1))));
}

template <class T>
struct image {
  const T* first;
  index height;
  index width;
  index row_stride;
  index column_stride;
  index channel_stride;
};

/// Copies `rows` by `columns` places from `(top, left)` on, with their channels last and zeros for those outside.
template <class T>
[[gnu::noinline]] void stage_band(T* to, const image<T>& x, index channels, index top, index rows, index left,
                                  index columns) {
  const index before = lesser(-left, columns);
  const index inside = lesser(x.width, columns - before);
  const index first = lesser(greater(-top, 0), rows);
  const index last = greater(lesser(x.height - top, rows), first);
  constexpr auto size = index{sizeof(T)};
  for (index y = 0; y < rows; ++y) {
    T* const row = to + y * columns * channels;
    const index kept = y >= first && y < last ? inside : 0;
    clear_bytes(row, before * channels * size);
    clear_bytes(row + (before + kept) * channels, (columns - before - kept) * channels * size);
  }
  if (first == last || inside == 0) return;
  copy_strided<size>({last - first, inside, channels}, to + (first * columns + before) * channels,
                     {columns * channels, channels, 1}, x.first + (top + first) * x.row_stride,
                     {x.row_stride, x.column_stride, x.channel_stride});
}

/// `Count` neighbouring places of one pack of channels.
template <filter_shape Filter, index Count, class T>
[[gnu::always_inline]] inline void filter_places(pack<T>* sums, const T* x, index row_stride, const T* factors,
                                                 auto count) {
#pragma GCC unroll 8
  for (index i = 0; i < Count; ++i) sums[i] = number<pack<T>>(0);
#pragma GCC unroll 3
  for (index y = 0; y < Filter.height.taps; ++y, x += Filter.height.dilation * row_stride) {
#pragma GCC unroll 7
    for (index tap = 0; tap < Filter.width.taps; ++tap, factors += lanes<T>) {
      const pack<T> weight = in_register(load<T>(factors));
#pragma GCC unroll 8
      for (index i = 0; i < Count; ++i) {
        const index at = (i * Filter.width.stride + tap * Filter.width.dilation) * Filter.inputs;
        sums[i] = multiply_add(load<T>(x + at, count), weight, sums[i]);
      }
    }
  }
}

template <filter_shape Filter, class T>
[[gnu::always_inline]] inline void filter_row(const T* x, index row_stride, index columns, const T* panels,
                                              index first_place, const auto& sink) {
  constexpr index together = 6;
  const auto compute = [&]<index Count>(index column, known<Count>) __attribute__((always_inline)) {
    for_each_pack<T>(Filter.inputs, [&](index channel, auto count) __attribute__((always_inline)) {
      pack<T> sums[static_cast<std::size_t>(Count)];
      filter_places<Filter, Count>(sums, x + column * Filter.width.stride * Filter.inputs + channel, row_stride,
                                   panels + channel * Filter.panels.depth, count);
      for (index i = 0; i < Count; ++i) sink(first_place + column + i, channel, sums[i], count);
    });
  };
  const index whole = columns - columns % together;
  for (index column = 0; column < whole; column += together) compute(column, known<together>{});
  for (index column = whole; column < columns; ++column) compute(column, known<index{1}>{});
}

/// One image, whose result has `rows` by `columns` places, numbered from `first_place`. Unless the input `IsInPlace`,
/// with its channels last and no padding to add, it takes `staging_scratch`.
template <filter_shape Filter, bool IsInPlace, class T>
void filter_image(const image<T>& x, index rows, index columns, const T* panels, index first_place, const auto sink,
                  scratch_space scratch) {
  if (columns == 0) return;
  const index band = IsInPlace ? rows : Filter.band(columns);
  const index row_stride = IsInPlace ? x.row_stride : Filter.width.reach(columns) * Filter.inputs;
  T* const staged = scratch.take<T>(0);
  for (index top = 0; top < rows; top += band) {
    const index height = lesser(band, rows - top);
    const T* start = IsInPlace ? x.first : staged;
    if constexpr (!IsInPlace) {
      stage_band(staged, x, Filter.inputs, top * Filter.height.stride - Filter.height.padding,
                 Filter.height.reach(height), -Filter.width.padding, Filter.width.reach(columns));
    }
    const index place = first_place + top * columns;
    if constexpr (Filter.is_depthwise) {
      for (index y = 0; y < height; ++y) {
        filter_row<Filter>(start + y * Filter.height.stride * row_stride, row_stride, columns, panels,
                           place + y * columns, sink);
      }
    } else {
      const auto next_start = [=, above = index{0}, column = index{0}]() mutable {
        if (column == columns) {
          column = 0;
          above += Filter.height.stride * row_stride;
        }
        return start + above + column++ * Filter.width.stride * Filter.inputs;
      };
      multiply_by_panels<Filter.panels, Filter.runs()>(place, place + height * columns, next_start,
                                                       Filter.height.dilation * row_stride, panels, sink);
    }
  }
}

}  // namespace foreshape::detail::kernels
