#pragma once

// Convolutions over one to three axes, of images that are `[batch, channels, spatial...]`.

#include "foreshape/kernels/product.hpp"
#include "foreshape/kernels/sliding.hpp"

namespace foreshape::detail::kernels {

struct conv_sizes {
  index batch = 1;
  index groups = 1;
  /// The channels of one group.
  index inputs = 1;
  index outputs = 1;
  /// For `conv_transpose`, that of the convolution which it transposes: the places are the input.
  sliding window;
  index budget = product_sizes{}.budget;

  /// A product would leave most of a tile unused.
  [[nodiscard]] constexpr bool is_depthwise() const { return inputs == 1 && outputs < 4 && window.inputs() != 0; }

  /// Each place reads just the input at the same position.
  [[nodiscard]] constexpr bool is_pointwise() const {
    const auto is_plain = [](const sliding_axis& axis) {
      return axis.taps == 1 && axis.padding == 0 && axis.stride == 1;
    };
    return is_plain(window.depth) && is_plain(window.height) && is_plain(window.width);
  }

  [[nodiscard]] constexpr product_sizes product() const {
    return {outputs, window.places(), inputs * window.taps(), budget};
  }
};

/// Counts through the taps or the places of a window, in row-major order and round again.
struct window_cursor {
  index z;
  index y;
  index x;

  static constexpr window_cursor at(index number, index height, index width) {
    return {number / width / height, number / width % height, number % width};
  }

  /// Moves on within a row, or to the start of the next.
  constexpr void advance(index count, index depth, index height, index width) {
    x += count;
    if (x < width) return;
    x = 0;
    if (++y < height) return;
    y = 0;
    if (++z == depth) z = 0;
  }
};

/// The lanes of a pack that one tap fills from one row of the input.
template <class Sum>
struct gathered_lanes {
  index first;
  index last;
  /// In the input, from one lane to the next.
  index step;
  /// Whether the other lanes become 0, and do not keep what they hold.
  bool clears;
  decltype(lanes_between<Sum>(0, 0)) is_wanted = lanes_between<Sum>(first, last);

  /// Fills `count` packs that are `pitch` apart, each from the next channel. Lane 0 of the first would read `x[at]`.
  template <class T>
  [[gnu::always_inline]] void fill(Sum* to, index pitch, index count, const T* x, index at, index plane,
                                   index size) const {
    const auto others = [&](index i) { return clears ? number<pack<Sum>>(0) : load<Sum>(to + i * pitch); };
    index i = 0;
    if constexpr (lanes<Sum> > 1) {
      // Full packs are read, so they must lie within the input.
      const index last_start = size - step * lanes<Sum>;
      for (; i < count && at < 0; ++i, at += plane) fill_by_lane(to + i * pitch, others(i), x, at);
      if (step == 1) {
        for (; i < count && at <= last_start; ++i, at += plane) {
          store_to(to + i * pitch, choose(is_wanted, load<Sum>(x + at), others(i)));
        }
      } else if (step == 2) {
        for (; i < count && at <= last_start; ++i, at += plane) {
          const pack<Sum> seen = even_lanes(load<Sum>(x + at), load<Sum>(x + at + lanes<Sum>));
          store_to(to + i * pitch, choose(is_wanted, seen, others(i)));
        }
      }
    }
    for (; i < count; ++i, at += plane) fill_by_lane(to + i * pitch, others(i), x, at);
  }

  template <class T>
  [[gnu::always_inline]] void fill_by_lane(Sum* to, const pack<Sum>& others, const T* x, index at) const {
    store_to(to, others);
#pragma GCC unroll 1
    for (index i = first; i < last; ++i) to[i] = convert<Sum>(x[at + i * step]);
  }
};

/// Copies a block of the matrix `[channels * taps, places]` of what each tap sees, without ever making all of it.
template <class Sum, class T>
void gather_panels(const panel_block<Sum> block, const sliding window, const T* x, index channels) {
  const auto [depth, height, width] = window;
  const index taps = window.taps();
  const index plane = window.inputs();
  const index first_channel = block.first_row / taps;
  const index first_tap = block.first_row % taps;
  const index rounds = block.depth / taps;
  const index longer = block.depth % taps;
  const index pitch = taps * panel_width<Sum>;
  window_cursor place = window_cursor::at(block.first_column, height.places, width.places);
  // A piece is the places of one pack that lie in one row.
  for (index column = 0, count = 0; column < block.columns; column += count) {
    const index start = column % lanes<Sum>;
    count = lesser(lesser(lanes<Sum> - start, width.places - place.x), block.columns - column);
    Sum* const top = block.column(column - start);
    for (index tap_x = 0; tap_x < width.taps; ++tap_x) {
      const index left = width.position(place.x, tap_x);
      const gathered_lanes<Sum> piece{start + width.count_before(left, count),
                                      start + width.count_until_end(left, count), width.stride, start == 0};
      index tap = tap_x;
      for (index tap_z = 0; tap_z < depth.taps; ++tap_z) {
        const index z = depth.position(place.z, tap_z);
        for (index tap_y = 0; tap_y < height.taps; ++tap_y, tap += width.taps) {
          const index y = height.position(place.y, tap_y);
          // A block may start in the middle of a channel's taps.
          const index channel = first_channel + (tap < first_tap ? 1 : 0);
          const index k = channel * taps + tap - block.first_row;
          const index rows = rounds + (k < longer ? 1 : 0);
          if (rows == 0) continue;
          Sum* const to = top + k * panel_width<Sum>;
          if (depth.has(z) && height.has(y)) {
            const index at = channel * plane + (z * height.input + y) * width.input + left - start * width.stride;
            piece.fill(to, pitch, rows, x, at, plane, channels * plane);
          } else if (piece.clears) {
            for (index i = 0; i < rows; ++i) store_to(to + i * pitch, number<pack<Sum>>(0));
          }
        }
      }
    }
    place.advance(count, depth.places, height.places, width.places);
  }
}

template <class T, class Weight>
void depthwise_conv(auto given, T* to, const T* x, const Weight* weight, const T* bias, scratch_space scratch,
                    const auto& epilogue) {
  using summed = sum_type<T>;
  const conv_sizes sizes = given;
  const index places = sizes.window.places();
  const index channels = sizes.groups * sizes.outputs;
  slider<summed> slide(sizes.window, 0, scratch);
  for (index image = 0, at = 0; image < sizes.batch; ++image) {
    for (index channel = 0; channel < channels; x += sizes.window.inputs()) {
      slide.stage(x);
      for (index copy = 0; copy < sizes.outputs; ++copy, ++channel, at += places) {
        const Weight* const filter = weight + channel * sizes.window.taps();
        slide.fold(bias != nullptr ? convert<summed>(bias[channel]) : summed{},
                   [filter](const pack<summed>& so_far, const pack<summed>& seen, index tap) {
                     return multiply_add(seen, pack<summed>(convert<summed>(filter[tap])), so_far);
                   });
        slide.unstage(to, at, sizes.batch * channels * places, epilogue);
      }
    }
  }
}

template <class T>
constexpr index conv_scratch(const conv_sizes& sizes) {
  if (sizes.window.places() == 0) return 0;
  return sizes.is_depthwise() ? slider_scratch<sum_type<T>>(sizes.window) : gemm_scratch<sum_type<T>>(sizes.product());
}

/// `weight` is `[groups * outputs, inputs, taps...]`. `bias` may be null. The epilogue must not read `to`.
template <class T, class Weight, class Epilogue = no_epilogue>
void conv(auto given, T* to, const T* x, const Weight* weight, const T* bias, scratch_space scratch,
          Epilogue epilogue = {}) {
  using summed = sum_type<T>;
  const conv_sizes sizes = given;
  const product_sizes product = sizes.product();
  if (product.columns == 0) return;
  if (sizes.is_depthwise()) return depthwise_conv(given, to, x, weight, bias, scratch, epilogue);
  for (index item = 0; item < sizes.batch * sizes.groups; ++item, x += sizes.inputs * sizes.window.inputs()) {
    const index first_channel = item % sizes.groups * sizes.outputs;
    const matrix<Weight> filters{weight + first_channel * product.depth, product.depth};
    const T* const biases = bias != nullptr ? bias + first_channel : nullptr;
    const index start = item * product.rows * product.columns;
    if (sizes.is_pointwise() && product.columns == 1) {
      dot_rows<1, summed>(product_sizes{1, product.rows, product.depth}, matrix<T>{x, 0}, filters,
                          matrix_sink<T, T, Epilogue>{to, 0, {biases}, start, epilogue});
      continue;
    }
    const auto fill = [&](const panel_block<summed>& block) {
      if (sizes.is_pointwise()) return copy_panels(block, x, product.columns);
      gather_panels(block, sizes.window, x, sizes.inputs);
    };
    const auto sink = [=, places = product.columns](index channel, index place, pack<summed> sums, auto count) {
      if (biases != nullptr) sums += pack<summed>(convert<summed>(biases[channel]));
      const index at = start + channel * places + place;
      store_to(to + at, epilogue(sums, at, count), count);
    };
    gemm<summed>(product, filters, fill, sink, scratch);
  }
}

}  // namespace foreshape::detail::kernels
