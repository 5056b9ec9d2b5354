#pragma once

// The kernels of products, norms, recurrent layers and the Fourier transform.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <ATen/core/grad_mode.h>

#include "foreshape/backends/torch/kernel_forms.hpp"

namespace foreshape::detail {
namespace aten {

inline at::IntArrayRef normalized_sizes(at::IntArrayRef sizes, const maybe_tensor& weight) {
  return sizes.empty() && weight ? weight->sizes() : sizes;
}

/// libtorch wants all the parameters of a norm to have one dtype. Beside a 16-bit input, only some may be `f32`.
template <std::size_t Count>
std::array<maybe_tensor, Count> of_one_dtype(std::array<maybe_tensor, Count> parameters) {
  const auto is_f32 = [](const maybe_tensor& given) { return given && given->scalar_type() == at::kFloat; };
  if (std::none_of(parameters.begin(), parameters.end(), is_f32)) return parameters;
  for (maybe_tensor& given : parameters) {
    if (given) given = as_dtype(*given, at::kFloat);
  }
  return parameters;
}

/// libtorch sums integers as `i64` on the way, and then refuses to multiply them by the others.
inline at::Tensor summed_products(std::string_view equation, at::TensorList operands) {
  if (!at::isIntegralType(operands[0].scalar_type(), false)) return at::einsum(equation, operands);
  std::vector<at::Tensor> widened;
  for (const at::Tensor& operand : operands) widened.push_back(as_dtype(operand, at::kLong));
  return as_dtype(at::einsum(equation, widened), operands[0].scalar_type());
}

/// An LSTM, which has two states, or a GRU, which has one. `operands` are the states and then the weights.
inline std::vector<at::Tensor> recurrent_layer(std::int64_t hidden, const recurrence& options, const at::Tensor& input,
                                               std::size_t state_count, std::initializer_list<maybe_tensor> operands) {
  const bool has_batch = input.dim() == 3;
  const bool batch_first = has_batch && options.batch_first;
  const auto batched = [&](const at::Tensor& part) { return has_batch ? part : part.unsqueeze(1); };
  const at::Tensor x = batched(input);
  const std::int64_t cells = options.layers * (options.bidirectional ? 2 : 1);

  std::vector<at::Tensor> states;
  std::vector<at::Tensor> weights;
  for (const maybe_tensor& operand : operands) {
    if (states.size() == state_count) {
      weights.push_back(operand.value_or(at::Tensor()));
    } else {
      states.push_back(operand ? batched(*operand) : x.new_zeros({cells, x.size(batch_first ? 0 : 1), hidden}));
    }
  }
  const bool has_biases = std::ssize(weights) == 4 * cells;
  // There is no dropout, so this only tells cuDNN to keep what a backward pass needs.
  const bool trains = at::GradMode::is_enabled();
  std::vector<at::Tensor> results(state_count + 1);
  if (state_count == 2) {
    std::tie(results[0], results[1], results[2]) =
        at::lstm(x, states, weights, has_biases, options.layers, 0, trains, options.bidirectional, batch_first);
  } else {
    std::tie(results[0], results[1]) =
        at::gru(x, states[0], weights, has_biases, options.layers, 0, trains, options.bidirectional, batch_first);
  }
  for (at::Tensor& part : results) {
    if (!has_batch) part = part.squeeze(1);
  }
  return results;
}

}  // namespace aten

// clang-format off
template <> inline constexpr auto builtin_kernel<torch_backend, tags::matmul> = aten::binary<at::matmul>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::bmm> = aten::binary<at::bmm>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::outer> = aten::binary<at::outer>{};
// clang-format on

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::linear> =
    aten::plain([](const at::Tensor& x, const at::Tensor& weight, const aten::maybe_tensor& bias) {
      return at::linear(x, weight, bias);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::einsum> =
    [](const auto&, text_view equation, const auto&... inputs) {
      return aten::summed_products({equation.data(), equation.size()}, aten::listed(inputs...));
    };

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::batch_norm> = aten::plain(
    [](const at::Tensor& x, const aten::maybe_tensor& running_mean, const aten::maybe_tensor& variance,
       const aten::maybe_tensor& weight, const aten::maybe_tensor& bias, bool training, double momentum, double eps) {
      const auto [center, spread, scale, shift] = aten::of_one_dtype<4>({running_mean, variance, weight, bias});
      at::Tensor result = at::batch_norm(x, scale, shift, center, spread, training || !running_mean, momentum, eps,
                                         at::globalContext().userEnabledCuDNN());
      // Training updates the statistics in place, and a converted one is a copy.
      if (training && center && !center->is_same(*running_mean)) running_mean->copy_(*center);
      if (training && spread && !spread->is_same(*variance)) variance->copy_(*spread);
      return result;
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::instance_norm> =
    aten::plain([](const at::Tensor& x, const aten::maybe_tensor& weight, const aten::maybe_tensor& bias, double eps) {
      const auto [scale, shift] = aten::of_one_dtype<2>({weight, bias});
      return at::instance_norm(x, scale, shift, {}, {}, true, 0, eps, at::globalContext().userEnabledCuDNN());
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::group_norm> =
    aten::plain([](std::int64_t groups, const at::Tensor& x, const aten::maybe_tensor& weight,
                   const aten::maybe_tensor& bias, double eps) {
      const auto [scale, shift] = aten::of_one_dtype<2>({weight, bias});
      return at::group_norm(x, groups, scale, shift, eps);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::layer_norm> =
    aten::plain([](at::IntArrayRef sizes, const at::Tensor& x, const aten::maybe_tensor& weight,
                   const aten::maybe_tensor& bias, double eps) {
      const auto [scale, shift] = aten::of_one_dtype<2>({weight, bias});
      return at::layer_norm(x, aten::normalized_sizes(sizes, weight), scale, shift, eps);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::rms_norm> = aten::plain(
    [](at::IntArrayRef sizes, const at::Tensor& x, const aten::maybe_tensor& weight, std::optional<double> eps) {
      return aten::as_dtype(at::rms_norm(x, aten::normalized_sizes(sizes, weight), weight, eps), x.scalar_type());
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::lstm> = [](const auto&, std::int64_t, std::int64_t hidden,
                                                                     const recurrence& options, const at::Tensor& x,
                                                                     const auto&... rest) {
  static_assert(sizeof...(rest) > 2, "TypeError: lstm: on real data, the weights must follow the two states");
  return aten::recurrent_layer(hidden, options, x, 2, {aten::lowered(rest)...});
};

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::gru> = [](const auto&, std::int64_t, std::int64_t hidden,
                                                                    const recurrence& options, const at::Tensor& x,
                                                                    const auto&... rest) {
  static_assert(sizeof...(rest) > 1, "TypeError: gru: on real data, the weights must follow the state");
  return aten::recurrent_layer(hidden, options, x, 1, {aten::lowered(rest)...});
};

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::stft> =
    aten::plain([](std::int64_t frame, std::int64_t hop, const framing& options, const at::Tensor& samples,
                   const aten::maybe_tensor& given_taper, bool normalized) {
      const at::Tensor taper = given_taper ? *given_taper : samples.new_ones({frame});
      const at::Tensor spectrum = at::stft(samples, frame, hop, taper.size(0), taper, options.center, "reflect",
                                           normalized, options.onesided, true);
      return options.return_complex ? spectrum : at::view_as_real(spectrum);
    });

}  // namespace foreshape::detail
