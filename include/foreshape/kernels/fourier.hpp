#pragma once

// The short-time Fourier transform, for frames of any length. It computes in `double`.

#include <cmath>
#include <numbers>
#include <utility>

#include "foreshape/kernels/element.hpp"
#include "foreshape/kernels/layout.hpp"
#include "foreshape/kernels/scratch.hpp"

namespace foreshape::detail::kernels {

/// `std::complex` multiplies through a library call that looks for infinities.
struct phasor {
  double real;
  double imaginary;

  friend constexpr phasor operator+(phasor a, phasor b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
  friend constexpr phasor operator-(phasor a, phasor b) { return {a.real - b.real, a.imaginary - b.imaginary}; }
  friend constexpr phasor operator*(phasor a, phasor b) {
    return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
  }
};

/// One stage of Stockham's transform. `from` holds `stride` interleaved sequences, and each is split into `radix`.
inline void fourier_stage(phasor* to, const phasor* from, index length, index stride, index radix,
                          const phasor* roots) {
  const index part = length / radix;
  for (index start = 0; start < part; start += stride) {
    const phasor* const source = from + start;
    phasor* const target = to + start * radix;
    if (radix == 2) {
      for (index i = 0; i < stride; ++i) {
        target[i] = source[i] + source[i + part];
        target[i + stride] = (source[i] - source[i + part]) * roots[start];
      }
      continue;
    }
    for (index output = 0; output < radix; ++output) {
      for (index i = 0; i < stride; ++i) {
        phasor total = source[i];
        for (index input = 1, turn = 0; input < radix; ++input) {
          turn += output * part;
          if (turn >= length) turn -= length;
          total = total + source[i + input * part] * roots[turn];
        }
        target[i + output * stride] = total * roots[start * output];
      }
    }
  }
}

/// Transforms `items`, with a stage for each prime factor of `length`. Gives `items` or `spare`, whichever has the end.
inline const phasor* fourier_transform(phasor* items, phasor* spare, index length, const phasor* roots) {
  for (index stride = 1, radix = 2; stride < length; stride *= radix) {
    while (length / stride % radix != 0) ++radix;
    fourier_stage(spare, items, length, stride, radix, roots);
    std::swap(items, spare);
  }
  return items;
}

struct framed_signal {
  index batch = 1;
  index length = 0;
  index frame = 0;
  index hop = 0;
  /// What is reflected onto each end first.
  index margin = 0;
  /// A shorter window than the frame lies in its middle.
  index window_length = 0;
  index frequencies = 0;
  index frames = 0;
  bool is_normalized = false;
};

constexpr index stft_scratch(index frame) {
  return scratch_for<phasor>(3 * frame);
}

/// Gives `[batch, frequencies, frames, 2]`. `taper` may be null, and `space` has room for three frames.
template <class Real, class Sample>
void stft(Real* to, const Sample* signal, const Sample* taper, const framed_signal& how, phasor* space) {
  const auto widened = [](Sample sample) { return phasor{std::real(sample), std::imag(sample)}; };
  phasor* const roots = space + 2 * how.frame;
  for (index i = 0; i < how.frame; ++i) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(how.frame);
    roots[i] = {std::cos(angle), std::sin(angle)};
  }
  const double scale = how.is_normalized ? 1 / std::sqrt(static_cast<double>(how.frame)) : 1;
  const index lead = (how.frame - how.window_length) / 2;
  const padded_axis padded{how.length, how.margin, how.margin};
  for (index row = 0; row < how.batch; ++row, signal += how.length) {
    for (index frame = 0; frame < how.frames; ++frame) {
      for (index i = 0; i < how.frame; ++i) {
        space[i] = widened(signal[padded.source(frame * how.hop + i - how.margin, padding_kind::reflect)]);
        if (taper == nullptr) continue;
        space[i] = space[i] * (i >= lead && i < lead + how.window_length ? widened(taper[i - lead]) : phasor{});
      }
      const phasor* const spectrum = fourier_transform(space, space + how.frame, how.frame, roots);
      for (index i = 0; i < how.frequencies; ++i) {
        Real* const pair = to + 2 * ((row * how.frequencies + i) * how.frames + frame);
        pair[0] = static_cast<Real>(spectrum[i].real * scale);
        pair[1] = static_cast<Real>(spectrum[i].imaginary * scale);
      }
    }
  }
}

}  // namespace foreshape::detail::kernels
