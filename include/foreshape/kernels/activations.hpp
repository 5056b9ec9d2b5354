#pragma once

// The activations, for `map_row`. Each passes a NaN on. Settings are further operands.

#include <numbers>

#include "foreshape/kernels/elementary.hpp"

namespace foreshape::detail::kernels::math {

inline constexpr auto relu = []<class Pack>(const Pack& x) {
  const Pack zero = number<Pack>(0);
  return choose(x < zero, zero, x);
};

inline constexpr auto relu6 = []<class Pack>(const Pack& x) {
  const Pack six = number<Pack>(6);
  return choose(x > six, six, relu(x));
};

/// With a tensor of slopes, it is `prelu`.
inline constexpr auto leaky_relu = []<class Pack>(const Pack& x, const Pack& slope) {
  return choose(x > number<Pack>(0), x, x * slope);
};

inline constexpr auto elu = []<class Pack>(const Pack& x, const Pack& alpha) {
  return choose(x < number<Pack>(0), expm1(x) * alpha, x);
};

inline constexpr auto hardsigmoid = []<class Pack>(const Pack& x) {
  return divide(relu6(x + number<Pack>(3)), number<Pack>(6));
};

inline constexpr auto hardswish = []<class Pack>(const Pack& x) {
  return divide(x * relu6(x + number<Pack>(3)), number<Pack>(6));
};

/// `x * sigmoid(gate)`.
inline constexpr auto gated = []<class Pack>(const Pack& x, const Pack& gate) {
  return divide(x, number<Pack>(1) + exp(-gate));
};

inline constexpr auto sigmoid = []<class Pack>(const Pack& x) { return gated(number<Pack>(1), x); };
inline constexpr auto silu = [](const auto& x) { return gated(x, x); };

inline constexpr auto softplus = []<class Pack>(const Pack& x, const Pack& beta, const Pack& threshold) {
  const Pack scaled = x * beta;
  return choose(scaled > threshold, x, divide(log1p(exp(scaled)), beta));
};

inline constexpr auto gelu = []<class Pack>(const Pack& x) {
  return x * number<Pack>(0.5) * (number<Pack>(1) + erf(x * number<Pack>(std::numbers::sqrt2 / 2)));
};

/// `(1 + tanh(u)) / 2` is `sigmoid(2 * u)`, which costs less and does not cancel.
inline constexpr auto gelu_tanh = []<class Pack>(const Pack& x) {
  constexpr double slope = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return gated(x, x * multiply_add(x * x, number<Pack>(slope * 0.044715), number<Pack>(slope)));
};

}  // namespace foreshape::detail::kernels::math
