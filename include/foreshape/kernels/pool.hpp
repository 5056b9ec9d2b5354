#pragma once

// Pools, of `channels` channels that lie one after another.

#include "foreshape/kernels/sliding.hpp"
#include "foreshape/kernels/sum.hpp"

namespace foreshape::detail::kernels {

/// The input that one place covers along an axis, and what it counts for in an average.
struct pooled_range {
  index first;
  index last;
  index counted;
};

/// `cover(axis, place)` gives a `pooled_range`. A box starts as `start`, takes in each row by `add(so_far, first,
/// length)`, and gives `finish(so_far, counted)`.
template <class T>
void pool_boxes(const sliding& window, index channels, T* to, const T* x, const auto& cover, auto start,
                const auto& add, const auto& finish) {
  const auto [depth, height, width] = window;
  for (index channel = 0; channel < channels; ++channel, x += window.inputs()) {
    for (index slice = 0; slice < depth.places; ++slice) {
      const pooled_range slices = cover(depth, slice);
      for (index row = 0; row < height.places; ++row) {
        const pooled_range rows = cover(height, row);
        for (index column = 0; column < width.places; ++column) {
          const pooled_range columns = cover(width, column);
          // Whole rows are one run.
          const index together = columns.last - columns.first == width.input ? greater(rows.last - rows.first, 1) : 1;
          auto so_far = start;
          for (index z = slices.first; z < slices.last; ++z) {
            for (index y = rows.first; y < rows.last; y += together) {
              so_far = add(so_far, x + (z * height.input + y) * width.input + columns.first,
                           (columns.last - columns.first) * together);
            }
          }
          *to++ = convert<T>(finish(so_far, slices.counted * rows.counted * columns.counted));
        }
      }
    }
  }
}

/// A `divisor` of 0 stands for the count of each box.
template <class T>
void average_boxes(const sliding& window, index channels, T* to, const T* x, const auto& cover, index divisor) {
  const auto add = [](double so_far, const T* first, index length) {
    if (length >= 4 * lanes<double>) return so_far + sum_of(first, length);
    for (index i = 0; i < length; ++i) so_far += convert<double>(first[i]);
    return so_far;
  };
  pool_boxes(window, channels, to, x, cover, 0.0, add, [divisor](double total, index counted) {
    return total / static_cast<double>(divisor != 0 ? divisor : counted);
  });
}

/// Of a window without dilation. What sticks out beyond the padding never counts.
struct window_cover {
  bool counts_padding = false;

  pooled_range operator()(const sliding_axis& axis, index place) const {
    const index start = axis.position(place, 0);
    const index end = lesser(start + axis.taps, axis.input + axis.padding);
    const index first = greater(start, 0);
    const index last = lesser(end, axis.input);
    return {first, last, counts_padding ? end - start : last - first};
  }
};

/// A `divisor` of 0 stands for the count.
template <class T>
void avg_pool(auto given, index channels, T* to, const T* x, bool counts_padding, index divisor) {
  average_boxes(given, channels, to, x, window_cover{counts_padding}, divisor);
}

inline constexpr auto adaptive_cover = [](const sliding_axis& axis, index place) {
  if (axis.places == 1) return pooled_range{0, axis.input, axis.input};
  const index first = place * axis.input / axis.places;
  const index last = divide_up((place + 1) * axis.input, axis.places);
  return pooled_range{first, last, last - first};
};

/// Only the window's inputs and places matter.
template <class T>
void adaptive_avg_pool(auto given, index channels, T* to, const T* x) {
  average_boxes(given, channels, to, x, adaptive_cover, 0);
}

template <class T>
void largest_of_boxes(const sliding& window, index channels, T* to, const T* x, const auto& cover) {
  const auto take_in = [](wide<T> so_far, const T* first, index length) {
    return length > 0 ? maximum(so_far, extreme_of(first, length, maximum)) : so_far;
  };
  pool_boxes(window, channels, to, x, cover, lowest<wide<T>>, take_in, [](wide<T> best, index) { return best; });
}

/// Only the window's inputs and places matter.
template <class T>
void adaptive_max_pool(auto given, index channels, T* to, const T* x) {
  largest_of_boxes(given, channels, to, x, adaptive_cover);
}

/// Staging pays only where a row has many places for its length.
constexpr bool pools_by_boxes(const sliding& window) {
  return window.width.stride >= 7 && window.depth.dilation == 1 && window.height.dilation == 1 &&
         window.width.dilation == 1;
}

template <class T>
constexpr index max_pool_scratch(const sliding& window) {
  return window.places() == 0 || pools_by_boxes(window) ? 0 : slider_scratch<wide<T>>(window);
}

template <class T>
void max_pool(auto given, index channels, T* to, const T* x, scratch_space scratch) {
  using computed = wide<T>;
  const sliding window = given;
  if (window.places() == 0) return;
  if (pools_by_boxes(window)) return largest_of_boxes(window, channels, to, x, window_cover{});
  slider<computed> slide(window, lowest<computed>, scratch);
  for (index channel = 0; channel < channels; ++channel) {
    slide.stage(x + channel * window.inputs());
    slide.fold(lowest<computed>, [](const auto& so_far, const auto& seen, index) { return maximum(seen, so_far); });
    slide.unstage(to, channel * window.places(), channels * window.places(), no_epilogue{});
  }
}

}  // namespace foreshape::detail::kernels
