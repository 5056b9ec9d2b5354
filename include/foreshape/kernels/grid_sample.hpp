#pragma once

// Reads an image at the positions that a grid gives, from -1 to 1 along each axis.

#include <cmath>
#include <cstdint>

#include "foreshape/kernels/resample.hpp"

namespace foreshape::detail::kernels {

/// What lies outside an image.
enum class outside_image : std::uint8_t { nothing, border, reflection };

struct grid_sampling {
  resampling_filter filter = resampling_filter::linear;
  outside_image outside = outside_image::nothing;
  bool aligns_corners = false;

  /// Brings a position in pixels into an axis of `size`, unless nothing lies outside. NaN becomes 0.
  template <class Real>
  [[nodiscard]] Real brought_in(Real position, Real size) const {
    if (outside == outside_image::nothing) return position;
    if (outside == outside_image::reflection) {
      const Real margin = aligns_corners ? 0 : Real{0.5};
      const Real period = 2 * (aligns_corners ? size - 1 : size);
      const Real folded = std::fmod(std::abs(position + margin), period);
      position = std::min(folded, period - folded) - margin;
    }
    return position > 0 ? std::min(position, size - 1) : 0;
  }

  /// Lists the pixels that a coordinate reads along one axis, with -1 for one outside, and gives their count.
  template <class Real>
  int list_taps(tap<Real>* taps, Real coordinate, index length) const {
    const auto size = static_cast<Real>(length);
    const auto pixel = [&](Real position) {
      return position >= 0 && position < size ? static_cast<index>(position) : -1;
    };
    Real position = aligns_corners ? (coordinate + 1) * ((size - 1) / 2) : (coordinate + 1) * (size / 2) - Real{0.5};
    if (filter != resampling_filter::cubic) position = brought_in(position, size);
    const Real below = std::floor(position);
    if (filter == resampling_filter::nearest) {
      taps[0] = {pixel(std::nearbyint(position)), 1};
      return 1;
    }
    if (filter == resampling_filter::linear) {
      taps[0] = {pixel(below), 1 - (position - below)};
      taps[1] = {pixel(below + 1), position - below};
      return 2;
    }
    for (int i = 0; i < 4; ++i) {
      const auto offset = static_cast<Real>(i - 1);
      taps[i] = {pixel(brought_in(below + offset, size)), cubic_weight<Real>(offset - (position - below), -0.75)};
    }
    return 4;
  }
};

/// Lists the pixels of a plane that one point of the grid reads, and gives their count. Its first coordinate is that of
/// the last axis.
template <class T>
int list_point_taps(tap<wide<T>> (&taps)[16], const T* point, const per_axis& sizes, const grid_sampling& how) {
  taps[0] = {0, 1};
  int count = 1;
  index stride = 1;
  for (int axis = sizes.rank; axis-- > 2; stride *= sizes[axis]) {
    tap<wide<T>> along[4];
    const int along_count = how.list_taps<wide<T>>(along, *point++, sizes[axis]);
    // Backwards, so that the taps so far are the last to be overwritten.
    for (int i = along_count * count; i-- > 0;) {
      const auto [old_position, old_weight] = taps[i % count];
      const auto [position, weight] = along[i / count];
      taps[i] = {old_position < 0 || position < 0 ? -1 : old_position + position * stride, old_weight * weight};
    }
    count *= along_count;
  }
  return count;
}

/// `sizes` are `[batch, channels, depth?, height, width]`, and the grid has `points` for each image.
template <class T>
void grid_sample(T* to, const T* from, const per_axis& sizes, const T* grid, index points, const grid_sampling& how) {
  const index plane = sizes.product(2, sizes.rank);
  for (index image = 0; image < sizes[0]; ++image) {
    for (index point = 0; point < points; ++point, grid += sizes.rank - 2) {
      tap<wide<T>> taps[16];
      const int count = list_point_taps(taps, grid, sizes, how);
      for (index channel = image * sizes[1]; channel < (image + 1) * sizes[1]; ++channel) {
        wide<T> total = 0;
        for (int i = 0; i < count; ++i) {
          if (taps[i].position >= 0) total += taps[i].weight * from[channel * plane + taps[i].position];
        }
        to[channel * points + point] = convert<T>(total);
      }
    }
  }
}

}  // namespace foreshape::detail::kernels
