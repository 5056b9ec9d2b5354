#pragma once

// The kernels that draw random numbers. They follow PyTorch's distributions, but not its sequence.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "foreshape/kernels/ordering.hpp"

namespace foreshape::detail::kernels {

/// The SplitMix64 generator. <random> would add a tenth to the time of every build.
struct random_bits {
  std::uint64_t state = 0;

  constexpr std::uint64_t operator()() {
    std::uint64_t bits = state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }

  /// From [0, 1), with so many binary digits.
  constexpr double uniform(int digits = 53) {
    return static_cast<double>((*this)() >> (64 - digits)) / static_cast<double>(std::uint64_t{1} << digits);
  }
};

/// It draws no more digits than `T` has, so nothing is rounded up to 1.
template <class T>
void fill_uniform(T* to, index count, random_bits& source) {
  constexpr int digits = std::is_same_v<T, float16>    ? 11
                         : std::is_same_v<T, bfloat16> ? 8
                                                       : std::numeric_limits<wide<T>>::digits;
  for (index i = 0; i < count; ++i) to[i] = convert<T>(source.uniform(digits));
}

/// By the Box-Muller transform.
template <class T>
void fill_normal(T* to, index count, random_bits& source) {
  for (index i = 0; i < count; i += 2) {
    const double radius = std::sqrt(-2 * std::log(1 - source.uniform()));
    const double angle = 2 * std::numbers::pi * source.uniform();
    to[i] = convert<T>(radius * std::cos(angle));
    if (i + 1 < count) to[i + 1] = convert<T>(radius * std::sin(angle));
  }
}

/// Multiplies each element by 0 with the chance `rate`, and scales up the others. `to` may be `from`.
template <class T>
void dropout(T* to, const T* from, index count, double rate, random_bits& source) {
  const auto scale = static_cast<wide<T>>(rate < 1 ? 1 / (1 - rate) : 0);
  for (index i = 0; i < count; ++i) to[i] = convert<T>(from[i] * (source.uniform() < rate ? 0 : scale));
}

enum class weight_fault : std::uint8_t { none, not_a_weight, too_few };

/// A weight is finite and not negative, and `needed` of them are positive.
template <class T>
weight_fault check_weights(const T* weights, index length, index needed) {
  for (index i = 0; i < length; ++i) {
    if (!(weights[i] >= 0 && weights[i] <= std::numeric_limits<wide<T>>::max())) return weight_fault::not_a_weight;
    if (weights[i] > 0) --needed;
  }
  return needed > 0 ? weight_fault::too_few : weight_fault::none;
}

/// Searches the running sums, whose keys go into `space`.
template <class T>
void draw_with_replacement(std::int64_t* to, index count, const T* weights, index length, random_bits& source,
                           ranked* space) {
  const auto largest = convert<double>(*std::max_element(weights, weights + length));
  double total = 0;
  for (index i = 0; i < length; ++i) space[i] = {key_of(total += convert<double>(weights[i]) / largest), i};
  for (index i = 0; i < count; ++i) {
    // It is above 0, so the first sum that reaches it ends in a positive weight.
    const ranked wanted{key_of((1 - source.uniform()) * total), 0};
    to[i] = std::lower_bound(space, space + length, wanted)->position;
  }
}

/// Each position waits for an exponential time whose rate is its weight, and they are taken as they finish.
template <class T>
void draw_without_replacement(std::int64_t* to, index count, const T* weights, index length, random_bits& source,
                              ranked* space) {
  for (index i = 0; i < length; ++i) {
    const double log_time = std::log(-std::log(1 - source.uniform())) - std::log(convert<double>(weights[i]));
    space[i] = {key_of(log_time), i};
  }
  sort_least(space, count, length);
  for (index i = 0; i < count; ++i) to[i] = space[i].position;
}

/// Draws `count` positions from each row, in proportion to the weights. `space` has room for a row.
template <class T>
[[nodiscard]] weight_fault multinomial(std::int64_t* to, index count, const T* weights, index rows, index length,
                                       bool replaces, random_bits& source, ranked* space) {
  for (index row = 0; row < rows; ++row) {
    const weight_fault fault = check_weights(weights + row * length, length, replaces ? 1 : count);
    if (fault != weight_fault::none) return fault;
  }
  const auto draw = replaces || count == 1 ? draw_with_replacement<T> : draw_without_replacement<T>;
  for (index row = 0; row < rows; ++row) draw(to + row * count, count, weights + row * length, length, source, space);
  return weight_fault::none;
}

}  // namespace foreshape::detail::kernels
