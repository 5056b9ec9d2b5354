#pragma once

// `interpolate`, one axis at a time. Positions are worked out in the precision that PyTorch uses, since a last bit
// decides which pixel is the nearest.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "foreshape/kernels/copy.hpp"
#include "foreshape/kernels/element.hpp"
#include "foreshape/kernels/scratch.hpp"

namespace foreshape::detail::kernels {

enum class resampling_filter : std::uint8_t { nearest, nearest_exact, linear, cubic };

struct resampled_axis {
  index from = 1;
  index to = 1;
  /// 0 where the size was given.
  double factor = 0;
};

/// Images have three axes, of which the first ones may stand for none.
struct resampling {
  index planes = 0;
  int rank = 0;
  resampled_axis axes[3];
  resampling_filter filter = resampling_filter::nearest;
  bool aligns_corners = false;
  bool antialiases = false;

  /// From one pixel of the result to the next, in pixels of the operand.
  template <class Real>
  [[nodiscard]] constexpr Real step(const resampled_axis& axis) const {
    if (aligns_corners) return axis.to > 1 ? static_cast<Real>(axis.from - 1) / static_cast<Real>(axis.to - 1) : 0;
    if (axis.factor > 0) return static_cast<Real>(1 / axis.factor);
    return static_cast<Real>(axis.from) / static_cast<Real>(axis.to);
  }

  /// How many pixels along an axis a result may read.
  [[nodiscard]] constexpr index taps(const resampled_axis& axis) const {
    const index plain = filter == resampling_filter::cubic ? 4 : 2;
    return antialiases ? plain * (static_cast<index>(step<double>(axis)) + 1) + 1 : plain;
  }

  [[nodiscard]] constexpr bool is_nearest() const { return filter < resampling_filter::linear; }

  /// Enough for the taps of all axes, with any settings and at any smaller sizes.
  [[nodiscard]] constexpr index tap_room() const {
    index count = 0;
    for (const resampled_axis& axis : axes) count += 8 * axis.from + 5 * axis.to;
    return count;
  }

  /// Enough for a plane at any stage.
  [[nodiscard]] constexpr index plane_room() const {
    index size = axes[0].from * axes[1].from * axes[2].from;
    index most = size;
    for (int axis = 3; axis-- > 0;) most = greater(most, size = size / axes[axis].from * axes[axis].to);
    return most;
  }
};

/// `Real` is `double` for an image of doubles, and otherwise `float`.
template <class Real>
index nearest_pixel(const resampling& how, const resampled_axis& axis, index pixel) {
  const bool is_exact = how.filter == resampling_filter::nearest_exact;
  const auto place = static_cast<Real>(pixel);
  const Real step = how.step<Real>(axis);
  constexpr Real half = 0.5;
  auto position = static_cast<float>(is_exact ? std::fma(step, place + half, -half) + half : step * place);
  // PyTorch has another kernel for small images. It works in float, and ignores a factor that rounds to a whole ratio.
  if (how.rank == 2 && how.axes[1].to + how.axes[2].to <= 128) {
    if (!is_exact && (axis.to == axis.from || axis.to == 2 * axis.from)) return pixel / (axis.to / axis.from);
    position = how.step<float>(axis) * (static_cast<float>(pixel) + (is_exact ? 0.5F : 0.0F));
  }
  return lesser(static_cast<index>(position), axis.from - 1);
}

/// `columns` has room for a row of the result.
template <index Size, class Real>
void resample_nearest(void* to, const void* from, const resampling& how, index* columns) {
  const auto& [depth, height, width] = how.axes;
  for (index x = 0; x < width.to; ++x) columns[x] = nearest_pixel<Real>(how, width, x);
  index last_row = -1;
  for (index slab = 0; slab < how.planes * depth.to; ++slab) {
    const index layer = slab / depth.to * depth.from + nearest_pixel<Real>(how, depth, slab % depth.to);
    for (index y = 0; y < height.to; ++y, to = after<Size>(to, width.to)) {
      const index row = layer * height.from + nearest_pixel<Real>(how, height, y);
      if (row == last_row) {
        copy_bytes(to, after<Size>(to, -width.to), width.to * Size);
        continue;
      }
      const void* const source = after<Size>(from, row * width.from);
      for (index x = 0; x < width.to; ++x) std::memcpy(after<Size>(to, x), after<Size>(source, columns[x]), Size);
      last_row = row;
    }
  }
}

/// Keys' cubic, whose slope at a distance of 1 is `slope`.
template <class Real>
Real cubic_weight(Real offset, Real slope) {
  const Real distance = std::abs(offset);
  if (distance <= 1) return ((slope + 2) * distance - (slope + 3)) * distance * distance + 1;
  return distance < 2 ? (((distance - 5) * distance + 8) * distance - 4) * slope : 0;
}

/// A pixel that a result reads. One at -1 ends the list.
template <class Real>
struct tap {
  index position;
  Real weight;
};

/// Without antialiasing, a filter reads a fixed count of neighbours, and repeats the edge.
template <class Real>
void list_plain_taps(tap<Real>* taps, const resampling& how, const resampled_axis& axis, index pixel) {
  const bool is_cubic = how.filter == resampling_filter::cubic;
  const Real half = how.aligns_corners ? 0 : Real{0.5};
  Real position = how.step<Real>(axis) * (static_cast<Real>(pixel) + half) - half;
  if (!is_cubic) position = std::max<Real>(position, 0);
  const index below = lesser(static_cast<index>(std::floor(position)), axis.from - 1);
  const Real fraction = std::clamp<Real>(position - static_cast<Real>(below), 0, 1);
  for (index offset = is_cubic ? -1 : 0; offset <= (is_cubic ? 2 : 1); ++offset) {
    const Real weight = is_cubic ? cubic_weight<Real>(static_cast<Real>(offset) - fraction, -0.75)
                                 : (offset == 0 ? 1 - fraction : fraction);
    *taps++ = {std::clamp<index>(below + offset, 0, axis.from - 1), weight};
  }
}

/// With it, the filter is stretched over all that a result covers, and what is left of it at an edge sums to 1.
template <class Real>
void list_antialiased_taps(tap<Real>* taps, const resampling& how, const resampled_axis& axis, index pixel) {
  const bool is_cubic = how.filter == resampling_filter::cubic;
  const Real stretch = std::max<Real>(how.step<Real>(axis), 1);
  const Real reach = is_cubic ? 2 * stretch : stretch;
  const Real centre = how.step<Real>(axis) * (static_cast<Real>(pixel) + Real{0.5});
  const index first = greater(static_cast<index>(centre - reach + Real{0.5}), 0);
  const index count = lesser(lesser(static_cast<index>(centre + reach + Real{0.5}), axis.from) - first, how.taps(axis));
  Real total = 0;
  for (index i = 0; i < count; ++i) {
    const Real offset = (static_cast<Real>(first + i) - centre + Real{0.5}) / stretch;
    taps[i] = {first + i, is_cubic ? cubic_weight<Real>(offset, -0.5) : std::max<Real>(1 - std::abs(offset), 0)};
    total += taps[i].weight;
  }
  for (index i = 0; i < count && total != 0; ++i) taps[i].weight /= total;
}

/// For bytes PyTorch, as Pillow, has one weight for each pixel, in the finest fixed point that fits 16 bits.
template <class Real>
void round_to_fixed_point(tap<Real>* taps, index pixels, index each) {
  Real largest = 0;
  for (index i = pixels * each; i-- > 0;) {
    if (i % each != 0 && taps[i].position == taps[i - 1].position) {
      taps[i - 1].weight += taps[i].weight;
      taps[i].weight = 0;
    }
    largest = std::max(largest, taps[i].weight);
  }
  Real unit = 1;
  while (unit < 0x1p22 && std::round(largest * unit * 2) < 0x1p15) unit *= 2;
  for (index i = 0; i < pixels * each; ++i) taps[i].weight = std::round(taps[i].weight * unit) / unit;
}

/// Filters the middle axis of `sizes` to `pixels` results, of `each` taps.
template <class Real>
void filter_axis(Real* to, const Real* from, const around_axis& sizes, const tap<Real>* taps, index pixels,
                 index each) {
  for (index outer = 0; outer < sizes.outer; ++outer, from += sizes.length * sizes.inner) {
    for (const tap<Real>* own = taps; own != taps + pixels * each; own += each, to += sizes.inner) {
      if (sizes.inner == 1) {
        Real total = 0;
        for (index i = 0; i < each && own[i].position >= 0; ++i) total += own[i].weight * from[own[i].position];
        *to = total;
        continue;
      }
      std::fill_n(to, sizes.inner, Real{0});
      for (index i = 0; i < each && own[i].position >= 0; ++i) {
        const Real weight = own[i].weight;
        const Real* const row = from + own[i].position * sizes.inner;
        for (index j = 0; j < sizes.inner; ++j) to[j] += weight * row[j];
      }
    }
  }
}

/// Bytes are resampled in doubles, which hold their fixed-point sums exactly.
template <class T>
using resampled_as = std::conditional_t<std::is_integral_v<T>, double, wide<T>>;

/// With a linear or a cubic filter. `space` has room for `tap_room()` taps and two planes.
template <class T, class Real = resampled_as<T>>
void resample(T* to, const T* from, const resampling& how, scratch_space space) {
  constexpr bool is_bytes = std::is_integral_v<T>;
  // Only the plain cubic filter on floats touches an axis that keeps its size.
  const bool filters_all = how.filter == resampling_filter::cubic && !how.antialiases && !is_bytes;
  tap<Real>* tables[3] = {};
  tap<Real>* taps = space.take<tap<Real>>(how.tap_room());
  for (int axis = 3 - how.rank; axis < 3; ++axis) {
    const resampled_axis& along = how.axes[axis];
    if (along.from == along.to && !filters_all) continue;
    tables[axis] = taps;
    std::fill_n(taps, along.to * how.taps(along), tap<Real>{-1, 0});
    for (index pixel = 0; pixel < along.to; ++pixel, taps += how.taps(along)) {
      (how.antialiases ? list_antialiased_taps<Real> : list_plain_taps<Real>)(taps, how, along, pixel);
    }
    if constexpr (is_bytes) round_to_fixed_point(tables[axis], along.to, how.taps(along));
  }

  Real* latest = space.take<Real>(2 * how.plane_room());
  Real* next = latest + how.plane_room();
  for (index plane = 0; plane < how.planes; ++plane) {
    per_axis sizes{how.axes[0].from, how.axes[1].from, how.axes[2].from};
    for (index i = 0, count = sizes.product(); i < count; ++i) latest[i] = convert<Real>(*from++);
    for (int axis = 3; axis-- > 0;) {
      if (tables[axis] == nullptr) continue;
      filter_axis(next, latest, split_at(sizes, axis), tables[axis], how.axes[axis].to, how.taps(how.axes[axis]));
      sizes[axis] = how.axes[axis].to;
      std::swap(latest, next);
      for (index i = 0, count = is_bytes ? sizes.product() : 0; i < count; ++i) {
        latest[i] = std::clamp<Real>(std::floor(latest[i] + Real{0.5}), 0, 255);
      }
    }
    for (index i = 0, count = sizes.product(); i < count; ++i) *to++ = convert<T>(latest[i]);
  }
}

}  // namespace foreshape::detail::kernels
