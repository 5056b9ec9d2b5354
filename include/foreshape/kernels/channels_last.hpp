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

  /// How many taps of a window that starts at `start` lie before `position`.
  [[nodiscard]] constexpr index taps_before(index position, index start) const {
    return lesser(divide_up(greater(position - start, 0), dilation), taps);
  }

  /// How many places have windows that start before the input, and how many have windows that end within `size`.
  [[nodiscard]] constexpr index places_before() const { return divide_up(padding, stride); }
  [[nodiscard]] constexpr index places_within(index size) const {
    return greater(size + padding - reach(1) + stride, 0) / stride;
  }
};

/// How many neighbouring places a depthwise filter computes at once: it cuts those that need no padding evenly.
constexpr index places_together(const tap_axis& along, index size) {
  const index inner = greater(along.places_within(size) - along.places_before(), 1);
  return divide_up(inner, divide_up(inner, 7));
}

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

  [[nodiscard]] constexpr filter_shape without_padding() const {
    return {inputs,
            {height.taps, height.stride, height.dilation, 0},
            {width.taps, width.stride, width.dilation, 0},
            panels,
            is_depthwise};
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
  if (channels < lanes<T> && x.column_stride != channels) {
    // So few channels are not worth a transpose.
    for (index y = first; y < last; ++y) {
      for (index channel = 0; channel < channels; ++channel) {
        copy_row<size>(to + (y * columns + before) * channels + channel, channels,
                       x.first + (top + y) * x.row_stride + channel * x.channel_stride, x.column_stride, inside);
      }
    }
    return;
  }
  copy_strided<size>({last - first, inside, channels}, to + (first * columns + before) * channels,
                     {columns * channels, channels, 1}, x.first + (top + first) * x.row_stride,
                     {x.row_stride, x.column_stride, x.channel_stride});
}

/// The taps along one axis that meet the image.
struct tap_range {
  index first = 0;
  index last = 0;
};

/// `Count` neighbouring places of one pack of channels. The first one's window starts at `x[start]`, perhaps outside.
template <filter_shape Filter, index Count, class T>
[[gnu::always_inline]] inline void filter_places(pack<T>* sums, const T* x, index start, index row_stride,
                                                 tap_range down, tap_range across, const T* factors, auto count) {
#pragma GCC unroll 8
  for (index i = 0; i < Count; ++i) sums[i] = number<pack<T>>(0);
#pragma GCC unroll 1
  for (index y = down.first; y < down.last; ++y) {
    const index row = start + y * Filter.height.dilation * row_stride;
#pragma GCC unroll 7
    for (index tap = 0; tap < Filter.width.taps; ++tap) {
      if (tap < across.first || tap >= across.last) continue;
      const pack<T> weight = in_register(load<T>(factors + (y * Filter.width.taps + tap) * lanes<T>));
#pragma GCC unroll 8
      for (index i = 0; i < Count; ++i) {
        const index at = (i * Filter.width.stride + tap * Filter.width.dilation) * Filter.inputs;
        sums[i] = multiply_add(load<T>(x + (row + at), count), weight, sums[i]);
      }
    }
  }
}

/// A depthwise filter over an image whose channels are last. It leaves out the taps that fall on padding.
template <filter_shape Filter, class T>
[[gnu::always_inline]] inline void filter_channels(const image<T>& x, index rows, index columns, const T* panels,
                                                   index first_place, const auto& sink) {
  constexpr index together = Filter.panels.rows;
  const index inner_end = lesser(Filter.width.places_within(x.width), columns);
  const bool has_groups = inner_end - Filter.width.places_before() >= together;
  for (index y = 0; y < rows; ++y) {
    const index top = y * Filter.height.stride - Filter.height.padding;
    const tap_range down{Filter.height.taps_before(0, top), Filter.height.taps_before(x.height, top)};
    const auto compute = [&]<index Count>(index column, known<Count>) __attribute__((always_inline)) {
      const index left = column * Filter.width.stride - Filter.width.padding;
      const tap_range across =
          Count > 1 ? tap_range{0, Filter.width.taps}
                    : tap_range{Filter.width.taps_before(0, left), Filter.width.taps_before(x.width, left)};
      for_each_pack<T>(Filter.inputs, [&](index channel, auto count) __attribute__((always_inline)) {
        pack<T> sums[static_cast<std::size_t>(Count)];
        filter_places<Filter, Count>(sums, x.first + channel, top * x.row_stride + left * Filter.inputs, x.row_stride,
                                     down, across, panels + channel * Filter.panels.depth, count);
        for (index i = 0; i < Count; ++i) sink(first_place + y * columns + column + i, channel, sums[i], count);
      });
    };
    for (index column = 0; column < columns;) {
      if (has_groups && column >= Filter.width.places_before() && column < inner_end) {
        // The last group overlaps the one before it.
        column = lesser(column, inner_end - together);
        compute(column, known<together>{});
        column += together;
      } else {
        compute(column++, known<index{1}>{});
      }
    }
  }
}

/// One image, whose result has `rows` by `columns` places, numbered from `first_place`. Unless the input `IsInPlace`,
/// with its channels last and, unless it is depthwise, no padding to add, it takes `staging_scratch`.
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
      const image<T> whole{start, Filter.height.reach(height), Filter.width.reach(columns), row_stride, Filter.inputs,
                           1};
      filter_channels<IsInPlace ? Filter : Filter.without_padding()>(IsInPlace ? x : whole, height, columns, panels,
                                                                     place, sink);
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
