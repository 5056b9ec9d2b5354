// The small models as loops by hand, with the arguments of with_plan.cpp. Weights are transposed as they load, sums
// stay in registers, and a cell's pointwise ops are one loop.

#include <bit>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <numbers>

#include "../cpu_models/timing.hpp"

#ifndef MODEL
#define MODEL gru<1, 16>
#endif

namespace {

constexpr std::size_t lanes = 8;
using pack [[gnu::vector_size(lanes * sizeof(float))]] = float;

template <std::size_t Count>
using packs = pack[(Count + lanes - 1) / lanes];

/// A power of two, times Taylor's series of the rest. Like the library's, it has a float's precision.
pack exp_of(pack x) {
  using integers [[gnu::vector_size(sizeof(pack))]] = int;
  constexpr float shift = 12582912;  // adding it leaves the nearest integer in the low bits
  x = x > 87 ? 87 : x;
  x = x < -87 ? -87 : x;
  const pack twos = x * std::numbers::log2e_v<float> + shift;
  const pack rest = x - (twos - shift) * std::numbers::ln2_v<float>;
  const pack square = rest * rest;
  const pack upper = (1.F / 24 + rest * (1.F / 120)) + square * (1.F / 720);
  const pack series = (1 + rest) + square * ((0.5F + rest * (1.F / 6)) + square * upper);
  return std::bit_cast<pack>(std::bit_cast<integers>(series) + (std::bit_cast<integers>(twos) << 23));
}

pack sigmoid_of(pack x) {
  return 1 / (1 + exp_of(-x));
}

pack tanh_of(pack x) {
  return 2 * sigmoid_of(2 * x) - 1;
}

const float* elements(const pack* first) {
  return reinterpret_cast<const float*>(first);
}

void read(pack* to, stored_floats& floats, std::size_t count) {
  std::ranges::copy(floats.next(count), reinterpret_cast<float*>(to));
}

template <std::size_t In, std::size_t Out>
struct dense {
  static constexpr std::size_t width = (Out + lanes - 1) / lanes;

  packs<Out> weight[In]{};
  packs<Out> bias{};

  explicit dense(stored_floats& floats) {
    const std::span<const float> given = floats.next(Out * In);
    for (std::size_t i = 0; i < given.size(); ++i) weight[i % In][i / In / lanes][i / In % lanes] = given[i];
    read(bias, floats, Out);
  }

  template <std::size_t First = 0>
  void operator()(pack* y, const float* x) const {
    constexpr std::size_t count = width - First <= 12 ? width - First : 8;
    pack sums[count];
#pragma GCC unroll 12
    for (std::size_t j = 0; j < count; ++j) sums[j] = bias[First + j];
    for (std::size_t k = 0; k < In; ++k) {
#pragma GCC unroll 12
      for (std::size_t j = 0; j < count; ++j) sums[j] += x[k] * weight[k][First + j];
    }
#pragma GCC unroll 12
    for (std::size_t j = 0; j < count; ++j) y[First + j] = sums[j];
    if constexpr (First + count < width) operator()<First + count>(y, x);
  }
};

/// A layer of few outputs, each of which is a sum along the inputs.
template <std::size_t In, std::size_t Out>
struct head {
  packs<In> weight[Out]{};
  float bias[Out]{};

  explicit head(stored_floats& floats) {
    const std::span<const float> given = floats.next(Out * In);
    for (std::size_t i = 0; i < given.size(); ++i) weight[i / In][i % In / lanes][i % In % lanes] = given[i];
    std::ranges::copy(floats.next(Out), bias);
  }

  std::size_t operator()(float* y, const pack* x) const {
    for (std::size_t i = 0; i < Out; ++i) {
      pack sums{};
      for (std::size_t k = 0; k < std::size(weight[i]); ++k) sums += x[k] * weight[i][k];
      y[i] = bias[i] + (((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7])));
    }
    return Out;
  }
};

struct mlp {
  dense<40, 150> first;
  dense<150, 100> second;
  head<100, 6> last;

  explicit mlp(stored_floats& floats) : first(floats), second(floats), last(floats) {}

  std::size_t operator()(float* y, const float* x) const {
    packs<150> wide;
    packs<100> narrow;
    first(wide, x);
    for (pack& each : wide) each = each > 0 ? each : 0;
    second(narrow, elements(wide));
    for (pack& each : narrow) each = each > 0 ? each : 0;
    return last(y, narrow);
  }
};

template <std::size_t Width>
struct carried {
  packs<Width> values{};

  carried(stored_floats& floats, bool is_used) {
    if (is_used) read(values, floats, Width);
  }
};

template <std::size_t Gates, std::size_t Inputs, std::size_t Width>
struct recurrent {
  carried<Width> h;
  carried<Width> cell;
  dense<Inputs, Gates * Width> of_input;
  dense<Width, Gates * Width> of_state;
  head<Width, 1> last;

  explicit recurrent(stored_floats& floats)
      : h(floats, true), cell(floats, Gates == 4), of_input(floats), of_state(floats), last(floats) {}

  std::size_t operator()(float* y, const float* x) {
    constexpr std::size_t count = Width / lanes;
    packs<Gates * Width> given;
    packs<Gates * Width> kept;
    of_input(given, x);
    of_state(kept, elements(h.values));
    for (std::size_t i = 0; i < count; ++i) {
      const auto sum = [&](std::size_t gate) { return given[(gate * count) + i] + kept[(gate * count) + i]; };
      if constexpr (Gates == 3) {
        const pack proposed = tanh_of(given[(2 * count) + i] + sigmoid_of(sum(0)) * kept[(2 * count) + i]);
        h.values[i] = proposed + sigmoid_of(sum(1)) * (h.values[i] - proposed);
      } else {
        cell.values[i] = sigmoid_of(sum(1)) * cell.values[i] + sigmoid_of(sum(0)) * tanh_of(sum(2));
        h.values[i] = sigmoid_of(sum(3)) * tanh_of(cell.values[i]);
      }
    }
    return last(y, h.values);
  }
};

template <std::size_t Inputs, std::size_t Width>
using gru = recurrent<3, Inputs, Width>;

template <std::size_t Inputs, std::size_t Width>
using lstm = recurrent<4, Inputs, Width>;

}  // namespace

int main(int, char** arguments) {
  stored_floats floats(arguments[1]);
  const std::span<const float> input = floats.next(std::strtoul(arguments[3], nullptr, 10));
  const auto model = std::make_unique<MODEL>(floats);
  float output[lanes];
  std::size_t written = 0;
  const std::function<void()> call = [&] { written = (*model)(output, input.data()); };
  call();
  floats.check({output, written});
  std::printf("%g\n", best_time(call, std::strtod(arguments[2], nullptr)));
}
