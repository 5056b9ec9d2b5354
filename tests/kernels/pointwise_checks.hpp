#pragma once

#include <limits>

#include "checking.hpp"
#include "foreshape/kernels/activations.hpp"
#include "foreshape/kernels/arithmetic.hpp"
#include "foreshape/kernels/pointwise.hpp"

namespace checking {

/// Floats of every magnitude, many of middling size, and the special ones.
inline buffer<float> all_kinds_of_floats() {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float special[] = {0.F,     -0.F,  infinity, -infinity, NAN,    1e-40F,
                               -1e-40F, 88.6F, -100.F,   3e38F,     -3e38F, -1.F};
  buffer<float> x{20011};
  for (index i = 0; i < x.count; ++i) {
    const auto bits = static_cast<std::uint32_t>(draw(0, 0xFFFF) << 16U | draw(0, 0xFFFF));
    const float middling = static_cast<float>(draw(-1000000, 1000000)) * (i % 4 == 1 ? 1e-4F : 4e-6F);
    x.data()[i] = i < std::ssize(special) ? special[i] : (i % 4 == 0 ? std::bit_cast<float>(bits) : middling);
  }
  return x;
}

/// Within `places` units in the last place of the result, or of `least` if that is more.
inline void check_function(const char* name, const auto& function, double (*exact)(double), double places,
                           double least = std::numeric_limits<float>::min()) {
  static const buffer<float> x = all_kinds_of_floats();
  const buffer<float> y{x.count};
  kernels::map_row(function, x.count, y.data(), kernels::strand<float>{x.data()});
  for (index i = 0; i < x.count; ++i) {
    const double wanted = static_cast<float>(exact(x[i]));
    expect(name, y[i], wanted, places * last_place<float> * std::fmax(std::fabs(wanted), least));
  }
}

inline void check_functions() {
  check_function("exp", kernels::exp, [](double x) { return std::exp(x); }, 3);
  check_function(
      "elu", [](auto x) { return kernels::math::elu(x, decltype(x)(1.F)); },
      [](double x) { return x < 0 ? std::expm1(x) : x; }, 3);
  check_function("log", kernels::log, [](double x) { return std::log(x); }, 2);
  check_function("log1p", kernels::log1p, [](double x) { return std::log1p(x); }, 2);
  check_function("sin", kernels::sin, [](double x) { return std::sin(x); }, 3);
  check_function("cos", kernels::cos, [](double x) { return std::cos(x); }, 3);
  check_function("tanh", kernels::tanh, [](double x) { return std::tanh(x); }, 2);
  check_function("erf", kernels::erf, [](double x) { return std::erf(x); }, 3);
  check_function("sqrt", kernels::sqrt, [](double x) { return std::sqrt(x); }, 0);
  check_function("rsqrt", kernels::math::rsqrt, [](double x) { return 1 / std::sqrt(x); }, 1);
  check_function("reciprocal", kernels::math::reciprocal, [](double x) { return 1 / x; }, 0);
  check_function("floor", kernels::math::floor, [](double x) { return std::floor(x); }, 0);
  check_function("round", kernels::math::round, [](double x) { return std::nearbyint(x); }, 0);
  check_function("relu6", kernels::math::relu6, [](double x) { return x < 0 ? 0 : (x > 6 ? 6 : x); }, 0);
  check_function("sigmoid", kernels::math::sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, 3, 1e-31);
  check_function(
      "gelu", kernels::math::gelu, [](double x) { return x / 2 * (1 + std::erf(x / std::sqrt(2.0))); }, 3, 1);
}

/// A NaN on either side wins.
inline void check_extremes() {
  const auto above_one = [](auto x) { return kernels::maximum(x, decltype(x)(1.F)); };
  const auto below_one = [](auto x) { return kernels::minimum(decltype(x)(1.F), x); };
  check_function("maximum", above_one, [](double x) { return x < 1 ? 1 : x; }, 0);
  check_function("minimum", below_one, [](double x) { return x > 1 ? 1 : x; }, 0);
}

/// Every bit pattern goes to `float` and back in packs, as it does one at a time.
template <class Half>
void check_halves() {
  const buffer<Half> x{65535};
  for (index i = 0; i < x.count; ++i) x.data()[i].bits = static_cast<std::uint16_t>(i);
  const buffer<float> widened{x.count};
  const buffer<Half> scaled{x.count};
  constexpr float factor = 0.37F;
  kernels::map_row(kernels::unchanged, x.count, widened.data(), kernels::strand<Half>{x.data()});
  kernels::map_row(kernels::math::mul, x.count, scaled.data(), kernels::strand<Half>{x.data()},
                   kernels::strand<float>{&factor, 0});
  for (index i = 0; i < x.count; ++i) {
    expect("widened", widened[i], x[i]);
    expect("rounded", scaled[i], kernels::convert<double>(Half(x.data()[i] * factor)));
  }
}

template <class T>
void check_broadcasts() {
  for (int round = 0; round < 40; ++round) {
    const kernels::per_axis sizes{draw(0, 3), draw(1, 37)};
    const kernels::per_axis own{draw(0, 1) * (sizes[0] - 1) + 1, draw(0, 1) * (sizes[1] - 1) + 1};
    const auto a = random_buffer<T>(sizes.product());
    const auto b = random_buffer<T>(own.product());
    const buffer<T> y{a.count};
    const auto subtract = [](auto... row) { kernels::map_row(kernels::math::sub, row...); };
    kernels::map_broadcast(subtract, sizes, y.data(), kernels::operand<T>{b.data(), own},
                           kernels::operand<T>{a.data(), sizes});
    for (index i = 0; i < y.count; ++i) {
      expect("sub", y[i], static_cast<T>(b[i / sizes[1] % own[0] * own[1] + i % sizes[1] % own[1]] - a[i]));
    }
  }
}

inline void check_pointwise() {
  check_functions();
  check_extremes();
  check_halves<kernels::float16>();
  check_halves<kernels::bfloat16>();
  check_broadcasts<float>();
  check_broadcasts<std::int32_t>();
}

}  // namespace checking
