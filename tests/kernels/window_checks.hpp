#pragma once

#include "checking.hpp"
#include "foreshape/kernels/conv_transpose.hpp"
#include "foreshape/kernels/pool.hpp"

namespace checking {

inline kernels::sliding_axis random_axis(index largest, bool is_pointwise) {
  kernels::sliding_axis axis{draw(1, largest), 0, draw(1, 4), draw(1, 3), draw(1, 2), draw(0, 3)};
  if (is_pointwise || largest == 1) axis = {axis.input};
  const index reach = (axis.taps - 1) * axis.dilation;
  axis.input = kernels::greater(axis.input, reach + 1 - 2 * axis.padding);
  axis.places = (axis.input + 2 * axis.padding - reach - 1) / axis.stride + 1;
  return axis;
}

/// Calls `visit(tap, input)` for each tap of a place that is not in the padding.
inline void for_each_tap(const kernels::sliding& window, index place, const auto& visit) {
  for (index tap = 0; tap < window.taps(); ++tap) {
    index input = 0;
    index stride = 1;
    index places = place;
    index taps = tap;
    bool is_inside = true;
    for (const kernels::sliding_axis& axis : {window.width, window.height, window.depth}) {
      const index at = places % axis.places * axis.stride + taps % axis.taps * axis.dilation - axis.padding;
      is_inside = is_inside && at >= 0 && at < axis.input;
      input += at * stride;
      stride *= axis.input;
      places /= axis.places;
      taps /= axis.taps;
    }
    if (is_inside) visit(tap, input);
  }
}

/// The result of a convolution then goes through its transpose.
template <class T>
void check_conv(const kernels::conv_sizes& sizes) {
  const kernels::sliding& window = sizes.window;
  const index channels = sizes.groups * sizes.outputs;
  const auto x = random_buffer<T>(sizes.batch * sizes.groups * sizes.inputs * window.inputs());
  const auto weight = random_buffer<T>(channels * sizes.inputs * window.taps());
  const auto bias = random_buffer<T>(channels);
  const buffer<T> y{sizes.batch * channels * window.places()};
  const buffer<T> back{x.count};
  kernels::conv_sizes swapped = sizes;
  std::swap(swapped.inputs, swapped.outputs);
  const auto negate = [](const auto& results, index, index) { return -results; };
  kernels::conv(sizes, y.data(), x.data(), weight.data(), bias.data(), dirty_scratch(kernels::conv_scratch<T>(sizes)),
                negate);
  kernels::conv_transpose<T>(swapped, back.data(), y.data(), weight.data(), nullptr,
                             dirty_scratch(kernels::conv_transpose_scratch<T>(swapped)));
  const buffer<exact_sum> scattered{x.count};
  for (index at = 0; at < y.count; ++at) {
    const index channel = at / window.places() % channels;
    const index first_input = at / window.places() / sizes.outputs * sizes.inputs;
    exact_sum wanted;
    wanted.add(-bias[channel]);
    for_each_tap(window, at % window.places(), [&](index tap, index input) {
      for (index i = 0; i < sizes.inputs; ++i) {
        const double factor = weight[(channel * sizes.inputs + i) * window.taps() + tap];
        wanted.add(-factor * x[(first_input + i) * window.inputs() + input]);
        scattered.data()[(first_input + i) * window.inputs() + input].add(factor * y[at]);
      }
    });
    wanted.check("conv", y, at);
  }
  for (index at = 0; at < x.count; ++at) scattered.data()[at].check("conv_transpose", back, at);
}

template <class T>
void check_max_pool(const kernels::sliding& window) {
  const auto x = random_buffer<T>(2 * window.inputs());
  const buffer<T> y{2 * window.places()};
  kernels::max_pool(window, 2, y.data(), x.data(), dirty_scratch(kernels::max_pool_scratch<T>(window)));
  for (index at = 0; at < y.count; ++at) {
    double wanted = kernels::lowest<T>;
    for_each_tap(window, at % window.places(), [&](index, index input) {
      wanted = std::fmax(wanted, x[at / window.places() * window.inputs() + input]);
    });
    expect("max_pool", y[at], wanted);
  }
}

inline void check_windows() {
  for (int round = 0; round < 120; ++round) {
    const bool is_pointwise = round % 7 == 0;
    const kernels::sliding window{random_axis(round % 8 == 0 ? 3 : 1, is_pointwise),
                                  random_axis(round % 3 == 0 ? 1 : 7, is_pointwise),
                                  random_axis(round % 5 == 0 ? 2 : 40, is_pointwise)};
    const bool is_depthwise = round % 2 == 1;
    const kernels::conv_sizes sizes{
        draw(1, 2), draw(1, 2), is_depthwise ? 1 : draw(1, 5), draw(1, is_depthwise ? 2 : 9), window, draw(1, 1500)};
    check_conv<float>(sizes);
    if (round % 9 < 2) check_conv<kernels::float16>(sizes);
    check_max_pool<float>(window);
    check_max_pool<std::int8_t>(window);
  }
  check_max_pool<float>({{}, {5, 2, 3, 2}, {31, 3, 11, 11, 1, 2}});
}

}  // namespace checking
