#pragma once

// A transposed convolution: one product gives what each input adds at each tap, and that is added into the image.

#include <type_traits>

#include "foreshape/kernels/conv.hpp"

namespace foreshape::detail::kernels {

/// The product for as many places as are taken at a time.
constexpr product_sizes transposed_product(const conv_sizes& sizes) {
  const index rows = sizes.outputs * sizes.window.taps();
  const index most = greater(2 * sizes.budget / greater(rows, 1) / panel_width<float>, 1) * panel_width<float>;
  return {rows, lesser(sizes.window.places(), most), sizes.inputs, sizes.budget};
}

template <class T>
constexpr index conv_transpose_scratch(const conv_sizes& sizes) {
  const product_sizes product = transposed_product(sizes);
  const index image = std::is_same_v<T, sum_type<T>> ? 0 : sizes.outputs * sizes.window.inputs();
  return scratch_for<sum_type<T>>(image) + scratch_for<sum_type<T>>(product.rows * product.columns) +
         gemm_scratch<sum_type<T>>(product);
}

/// Adds `count` values to one channel of an image, where a tap sees it from the places that start with `first`.
template <class Sum>
void scatter_tap(Sum* channel, const sliding& window, index tap_number, index first, const Sum* values, index count) {
  const auto& [depth, height, width] = window;
  const window_cursor tap = window_cursor::at(tap_number, height.taps, width.taps);
  window_cursor place = window_cursor::at(first, height.places, width.places);
  for (index done = 0, piece = 0; done < count; done += piece) {
    piece = lesser(count - done, width.places - place.x);
    const index z = depth.position(place.z, tap.z);
    const index y = height.position(place.y, tap.y);
    const index left = width.position(place.x, tap.x);
    const index inside = depth.has(z) && height.has(y) ? width.count_until_end(left, piece) : 0;
    const index at = (z * height.input + y) * width.input + left;
    for (index i = width.count_before(left, piece); i < inside; ++i) channel[at + i * width.stride] += values[done + i];
    place.advance(piece, depth.places, height.places, width.places);
  }
}

/// `weight` is `[groups * inputs, outputs, taps...]`. `bias` may be null.
template <class T>
void conv_transpose(auto given, T* to, const T* x, const T* weight, const T* bias, scratch_space scratch) {
  using summed = sum_type<T>;
  const conv_sizes sizes = given;
  const product_sizes product = transposed_product(sizes);
  const index plane = sizes.window.inputs();
  const index taps = sizes.window.taps();
  const index places = sizes.window.places();
  auto* const shares = scratch.take<summed>(product.rows * product.columns);
  summed* image = nullptr;
  if constexpr (!std::is_same_v<T, summed>) image = scratch.take<summed>(sizes.outputs * plane);
  for (index item = 0; item < sizes.batch * sizes.groups; ++item) {
    const index group = item % sizes.groups;
    if constexpr (std::is_same_v<T, summed>) image = to;
    for (index channel = 0; channel < sizes.outputs; ++channel) {
      const summed start = bias != nullptr ? convert<summed>(bias[group * sizes.outputs + channel]) : summed{};
      for (index i = 0; i < plane; ++i) image[channel * plane + i] = start;
    }
    const matrix<T> filters{weight + group * product.depth * product.rows, 1, product.rows};
    for (index first = 0; first < places; first += product.columns) {
      product_sizes part = product;
      part.columns = lesser(product.columns, places - first);
      const auto fill = [&](const panel_block<summed>& block) { copy_panels(block, x + first, places); };
      gemm<summed>(part, filters, fill, matrix_sink<summed, summed>{shares, part.columns}, scratch);
      for (index row = 0; row < part.rows; ++row) {
        scatter_tap(image + row / taps * plane, sizes.window, row % taps, first, shares + row * part.columns,
                    part.columns);
      }
    }
    if constexpr (!std::is_same_v<T, summed>) map_row(unchanged, sizes.outputs * plane, to, strand<summed>{image});
    to += sizes.outputs * plane;
    x += sizes.inputs * places;
  }
}

}  // namespace foreshape::detail::kernels
