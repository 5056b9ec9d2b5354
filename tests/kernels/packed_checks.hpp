#pragma once

#include "foreshape/kernels/channels_last.hpp"
#include "window_checks.hpp"

namespace checking {

template <kernels::tap_axis Along>
kernels::sliding_axis axis_over(index input) {
  const index places = (input + 2 * Along.padding - Along.reach(1)) / Along.stride + 1;
  return {input, places, Along.taps, Along.stride, Along.dilation, Along.padding};
}

/// A convolution with packed weights, of an image whose channels are last.
template <index Inputs, index Outputs, kernels::tap_axis Along, bool IsDepthwise>
void check_packed() {
  constexpr index taps = Along.taps * Along.taps;
  constexpr index reads = IsDepthwise ? 1 : Inputs;
  constexpr kernels::panel_shape panels =
      IsDepthwise ? kernels::panel_shape{Outputs, taps, 1, 4} : kernels::panels_for<float>(Outputs, reads * taps, 100);
  constexpr kernels::filter_shape filter{Inputs, Along, Along, panels, IsDepthwise};
  const auto weight = random_buffer<float>(Outputs * panels.depth);
  const buffer<float> packed{kernels::panel_bytes<float>(panels) / index{sizeof(float)}};
  kernels::pack_panels(panels, packed.data(), weight.data(), {panels.depth, taps, 1, reads});

  for (int round = 0; round < 6; ++round) {
    kernels::sliding window;
    window.height = axis_over<Along>(draw(3, 6));
    window.width = axis_over<Along>(draw(3, 15));
    const index width = window.width.input;
    const auto x = random_buffer<float>(window.inputs() * Inputs);
    const buffer<float> y{window.places() * Outputs};
    const auto sink = [&](index place, index channel, const auto& sums, auto count) {
      kernels::store_to(y.data() + place * Outputs + channel, sums, count);
    };
    kernels::filter_image<filter, IsDepthwise>(
        kernels::image<float>{x.data(), window.height.input, width, width * Inputs, Inputs, 1}, window.height.places,
        window.width.places, packed.data(), 0, sink,
        dirty_scratch(kernels::staging_scratch<float>(filter, window.height.places, window.width.places)));
    for (index at = 0; at < y.count; ++at) {
      const index output = at % Outputs;
      exact_sum wanted;
      for_each_tap(window, at / Outputs, [&](index tap, index input) {
        for (index read = 0; read < reads; ++read) {
          wanted.add(x[input * Inputs + (IsDepthwise ? output : read)] * weight[(output * reads + read) * taps + tap]);
        }
      });
      wanted.check("packed convolution", y, at);
    }
  }
}

inline void check_packed_weights() {
  check_packed<3, 70, kernels::tap_axis{3, 2, 1, 1}, false>();
  check_packed<19, 19, kernels::tap_axis{3, 1, 2, 2}, true>();
}

}  // namespace checking
