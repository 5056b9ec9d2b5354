#pragma once

// The short-time Fourier transform, for frames of any length. It computes in `double`, a frame in each lane.

#include <cmath>
#include <cstring>
#include <numbers>
#include <utility>

#include "foreshape/kernels/element.hpp"
#include "foreshape/kernels/layout.hpp"
#include "foreshape/kernels/scratch.hpp"

namespace foreshape::detail::kernels {

/// A complex number in each lane of a pack.
template <class Pack>
struct phasor {
  Pack real;
  Pack imaginary;

  friend phasor operator+(const phasor& a, const phasor& b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
  friend phasor operator-(const phasor& a, const phasor& b) { return {a.real - b.real, a.imaginary - b.imaginary}; }
  friend phasor operator*(const phasor& a, const phasor& b) {
    return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
  }
};

/// One stage of Stockham's transform. `from` holds `stride` interleaved sequences, and each is split into `radix`.
template <class Phasor>
void fourier_stage(Phasor* to, const Phasor* from, index length, index stride, index radix, const Phasor* roots) {
  const index part = length / radix;
  for (index start = 0; start < part; start += stride) {
    const Phasor* const source = from + start;
    Phasor* const target = to + start * radix;
    if (radix == 2) {
      for (index i = 0; i < stride; ++i) {
        target[i] = source[i] + source[i + part];
        target[i + stride] = (source[i] - source[i + part]) * roots[start];
      }
      continue;
    }
    for (index output = 0; output < radix; ++output) {
      for (index i = 0; i < stride; ++i) {
        Phasor total = source[i];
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
template <class Phasor>
const Phasor* fourier_transform(Phasor* items, Phasor* spare, index length, const Phasor* roots) {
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
  return scratch_for<double>(3 * frame * 2 * lanes<double>);
}

/// Sample `position` of each of `count` frames from `first` on, tapered. `taper` may be null.
template <class Pack, class Sample>
phasor<Pack> framed_samples(const Sample* signal, const Sample* taper, const framed_signal& how, index first,
                            index count, index position) {
  const padded_axis padded{how.length, how.margin, how.margin};
  double parts[2][sizeof(Pack) / sizeof(double)] = {};
  for (index i = 0; i < count; ++i) {
    const Sample sample = signal[padded.source((first + i) * how.hop + position - how.margin, padding_kind::reflect)];
    parts[0][i] = std::real(sample);
    parts[1][i] = std::imag(sample);
  }
  phasor<Pack> samples;
  std::memcpy(static_cast<void*>(&samples), parts, sizeof parts);
  if (taper == nullptr) return samples;
  const index place = position - (how.frame - how.window_length) / 2;
  const Sample weight = place >= 0 && place < how.window_length ? taper[place] : Sample{};
  return samples * phasor<Pack>{number<Pack>(std::real(weight)), number<Pack>(std::imag(weight))};
}

/// Gives `[batch, frequencies, frames, 2]`.
template <class Real, class Sample, class Pack = pack<double>>
void stft(Real* to, const Sample* signal, const Sample* taper, const framed_signal& how, scratch_space space) {
  auto* const items = space.take<phasor<Pack>>(3 * how.frame);
  phasor<Pack>* const roots = items + 2 * how.frame;
  for (index i = 0; i < how.frame; ++i) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(how.frame);
    roots[i] = {Pack(std::cos(angle)), Pack(std::sin(angle))};
  }
  const double scale = how.is_normalized ? 1 / std::sqrt(static_cast<double>(how.frame)) : 1;
  for (index row = 0; row < how.batch; ++row, signal += how.length) {
    for (index first = 0; first < how.frames; first += lanes<double>) {
      const index count = lesser(lanes<double>, how.frames - first);
      for (index i = 0; i < how.frame; ++i) items[i] = framed_samples<Pack>(signal, taper, how, first, count, i);
      const phasor<Pack>* const spectrum = fourier_transform(items, items + how.frame, how.frame, roots);
      for (index frequency = 0; frequency < how.frequencies; ++frequency) {
        double parts[2][sizeof(Pack) / sizeof(double)];
        std::memcpy(parts, spectrum + frequency, sizeof parts);
        Real* const pairs = to + 2 * ((row * how.frequencies + frequency) * how.frames + first);
        for (index i = 0; i < 2 * count; ++i) pairs[i] = static_cast<Real>(parts[i % 2][i / 2] * scale);
      }
    }
  }
}

}  // namespace foreshape::detail::kernels
