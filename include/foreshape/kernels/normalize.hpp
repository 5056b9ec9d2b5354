#pragma once

// The norms. A weight or a bias may be null, and may be `float` beside 16-bit elements. `to` may be `x`.

#include <cmath>
#include <cstddef>

#include "foreshape/kernels/sum.hpp"

namespace foreshape::detail::kernels {

struct moments {
  double centre = 0;
  double variance = 0;

  [[nodiscard]] double scale(double epsilon) const { return 1 / std::sqrt(variance + epsilon); }
};

/// Of `runs` runs of `length` elements, which start `stride` apart.
template <class T>
moments moments_of(const T* x, index length, index runs = 1, index stride = 0) {
  const auto count = static_cast<double>(length * runs);
  running_sum<T> total;
  for (index run = 0; run < runs; ++run) total.add(sum_of(x + run * stride, length));
  const squared_distance term{total.value() / count};
  running_sum<T> squares;
  for (index run = 0; run < runs; ++run) squares.add(sum_of(x + run * stride, length, term));
  return {term.centre, squares.value() / count};
}

template <class Weight, class Bias>
struct affine {
  const Weight* weight = nullptr;
  const Bias* bias = nullptr;
};

enum class norm_form { centred, root_mean_square };

/// `layer_norm` or `rms_norm` of each of `rows` rows. The parameters have a value for each place in a row.
template <norm_form Form, class T, class Weight, class Bias>
void normalize_rows(auto rows, auto length, T* to, const T* x, affine<Weight, Bias> with, double epsilon) {
  using computed = wide<T>;
  using values = pack<computed>;
  for (index row = 0; row < rows; ++row, to += length, x += length) {
    const moments found = Form == norm_form::centred
                              ? moments_of(x, length)
                              : moments{0, sum_of(x, length, squared_distance{}) / static_cast<double>(length)};
    const auto centre = number<values>(found.centre);
    const auto scale = number<values>(found.scale(epsilon));
    for_each_pack<computed>(length, [&](index i, auto count) {
      values result = (load<computed>(x + i, count) - centre) * scale;
      if (with.weight != nullptr) result *= load<computed>(with.weight + i, count);
      if (with.bias != nullptr) result += load<computed>(with.bias + i, count);
      store_to(to + i, result, count);
    });
  }
}

/// `(x - centre) * factor + bias`, for one channel or a pack of them.
template <class Value>
struct rescaling {
  Value centre;
  Value factor;
  Value bias;

  Value operator()(const Value& x) const { return multiply_add(x - centre, factor, bias); }
};

template <class Real, class Weight, class Bias>
rescaling<Real> rescaling_of(double centre, double scale, affine<Weight, Bias> with, index channel) {
  return {static_cast<Real>(centre),
          static_cast<Real>(with.weight != nullptr ? scale * convert<double>(with.weight[channel]) : scale),
          with.bias != nullptr ? convert<Real>(with.bias[channel]) : 0};
}

template <class T>
void rescale_row(index length, T* to, const T* x, const rescaling<wide<T>>& by) {
  using values = pack<wide<T>>;
  const rescaling<values> rescaled{values(by.centre), values(by.factor), values(by.bias)};
  for_each_pack<wide<T>>(length,
                         [&](index i, auto count) { store_to(to + i, rescaled(load<wide<T>>(x + i, count)), count); });
}

/// `sizes` is the `around_axis` of the channels. With a group for each channel, it is `instance_norm`.
template <class T, class Weight, class Bias>
void normalize_groups(auto sizes, index groups, T* to, const T* x, affine<Weight, Bias> with, double epsilon) {
  const around_axis along = sizes;
  if (along.length == 0) return;
  const index members = along.length / groups;
  for (index group = 0; group < along.outer * groups; ++group) {
    const moments found = moments_of(x, members * along.inner);
    const double scale = found.scale(epsilon);
    for (index member = 0; member < members; ++member, to += along.inner, x += along.inner) {
      rescale_row(along.inner, to, x,
                  rescaling_of<wide<T>>(found.centre, scale, with, group % groups * members + member));
    }
  }
}

/// `sizes` is the `around_axis` of the channels. Without `means` and `variances`, those of the batch are used.
template <class T, class Mean, class Variance, class Weight, class Bias>
void batch_norm(auto sizes, T* to, const T* x, const Mean* means, const Variance* variances, affine<Weight, Bias> with,
                double epsilon) {
  const around_axis along = sizes;
  using computed = wide<T>;
  const index image = along.length * along.inner;
  if (along.outer * image == 0) return;
  const auto of_channel = [&](index channel) {
    const moments found = means != nullptr
                              ? moments{convert<double>(means[channel]), convert<double>(variances[channel])}
                              : moments_of(x + channel * along.inner, along.inner, along.outer, image);
    return rescaling_of<computed>(found.centre, found.scale(epsilon), with, channel);
  };
  if (along.inner > 1) {
    for (index channel = 0; channel < along.length; ++channel) {
      const rescaling<computed> by = of_channel(channel);
      for (index at = channel * along.inner; at < along.outer * image; at += image) {
        rescale_row(along.inner, to + at, x + at, by);
      }
    }
    return;
  }
  // The channels lie side by side, so several packs of them go down the rows together.
  constexpr index together = 8 * lanes<computed>;
  for (index first = 0; first < along.length; first += together) {
    const index width = lesser(together, along.length - first);
    computed parts[3][static_cast<std::size_t>(together)] = {};
    for (index i = 0; i < width; ++i) {
      const rescaling<computed> by = of_channel(first + i);
      parts[0][i] = by.centre;
      parts[1][i] = by.factor;
      parts[2][i] = by.bias;
    }
    for (index at = first; at < along.outer * image; at += image) {
      for_each_pack<computed>(width, [&](index i, auto count) {
        const rescaling<pack<computed>> rescaled{load<computed>(parts[0] + i), load<computed>(parts[1] + i),
                                                 load<computed>(parts[2] + i)};
        store_to(to + at + i, rescaled(load<computed>(x + at + i, count)), count);
      });
    }
  }
}

}  // namespace foreshape::detail::kernels
