#pragma once

// The kernels that work element by element.

#include <optional>

#include "foreshape/backends/torch/kernel_forms.hpp"

namespace foreshape::detail {
namespace aten {

inline at::Tensor added(const at::Tensor& left, const at::Tensor& right) {
  return at::add(left, right);
}

inline at::Tensor subtracted(const at::Tensor& left, const at::Tensor& right) {
  return at::sub(left, right);
}

/// Only two numbers need the dtype of the result.
inline at::Tensor where(dtype type, const at::Tensor& choice, const tensor_or_number& when_true,
                        const tensor_or_number& when_false) {
  const at::Tensor* const model = when_true.tensor != nullptr ? when_true.tensor : when_false.tensor;
  const at::TensorOptions options = model != nullptr ? model->options() : choice.options().dtype(scalar_type_of(type));
  return at::where(choice, when_true.as_tensor(options), when_false.as_tensor(options));
}

inline maybe_tensor limit_tensor(const std::optional<tensor_or_number>& limit, const at::Tensor& beside) {
  if (!limit) return std::nullopt;
  return limit->as_tensor(beside.options());
}

inline std::optional<at::Scalar> limit_number(const std::optional<tensor_or_number>& limit) {
  if (!limit) return std::nullopt;
  return limit->number;
}

}  // namespace aten

// clang-format off
template <> inline constexpr auto builtin_kernel<torch_backend, tags::silu> = aten::unary<at::silu>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::mish> = aten::unary<at::mish>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::hardswish> = aten::unary<at::hardswish>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::hardsigmoid> = aten::unary<at::hardsigmoid>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::sigmoid> = aten::unary<at::sigmoid>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::tanh> = aten::unary<at::tanh>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::exp> = aten::unary<at::exp>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::log> = aten::unary<at::log>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::log1p> = aten::unary<at::log1p>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::sqrt> = aten::unary<at::sqrt>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::rsqrt> = aten::unary<at::rsqrt>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::reciprocal> = aten::unary<at::reciprocal>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::erf> = aten::unary<at::erf>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::sin> = aten::unary<at::sin>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::cos> = aten::unary<at::cos>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::relu> = aten::unary<at::relu>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::relu6> = aten::unary<at::relu6>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::neg> = aten::unary<at::neg>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::abs> = aten::unary<at::abs>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::sign> = aten::unary<at::sign>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::square> = aten::unary<at::square>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::floor> = aten::unary<at::floor>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::ceil> = aten::unary<at::ceil>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::round> = aten::unary<at::round>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::logical_not> = aten::unary<at::logical_not>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::isnan> = aten::unary<at::isnan>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::isinf> = aten::unary<at::isinf>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::isfinite> = aten::unary<at::isfinite>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::bitwise_not> = aten::unary<at::bitwise_not>{};
// clang-format on

// clang-format off
template <> inline constexpr auto builtin_kernel<torch_backend, tags::mul> = aten::binary<at::mul, at::mul>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::div> = aten::binary<at::div, at::div>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::remainder> = aten::binary<at::remainder, at::remainder>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::pow> = aten::binary<at::pow, at::pow>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::eq> = aten::binary<at::eq, at::eq>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::ne> = aten::binary<at::ne, at::ne>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::lt> = aten::binary<at::lt, at::lt>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::le> = aten::binary<at::le, at::le>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::gt> = aten::binary<at::gt, at::gt>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::ge> = aten::binary<at::ge, at::ge>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::floor_divide> = aten::binary<at::floor_divide>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::prelu> = aten::binary<at::prelu>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::minimum> = aten::binary<at::minimum>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::maximum> = aten::binary<at::maximum>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::logical_and> = aten::binary<at::logical_and>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::logical_or> = aten::binary<at::logical_or>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::logical_xor> = aten::binary<at::logical_xor>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::bitwise_and> = aten::binary<at::bitwise_and>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::bitwise_or> = aten::binary<at::bitwise_or>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::bitwise_xor> = aten::binary<at::bitwise_xor>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::bitwise_left_shift> =
    aten::binary<at::bitwise_left_shift>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::bitwise_right_shift> =
    aten::binary<at::bitwise_right_shift>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::add> = aten::binary<aten::added>{};
template <> inline constexpr auto builtin_kernel<torch_backend, tags::sub> = aten::binary<aten::subtracted>{};
// clang-format on

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::gelu> =
    aten::plain([](const at::Tensor& x) { return at::gelu(x); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::gelu_tanh> =
    aten::plain([](const at::Tensor& x) { return at::gelu(x, "tanh"); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::elu> =
    aten::plain([](const at::Tensor& x, const at::Scalar& alpha) { return at::elu(x, alpha); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::leaky_relu> =
    aten::plain([](const at::Tensor& x, const at::Scalar& slope) { return at::leaky_relu(x, slope); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::softplus> =
    aten::plain([](const at::Tensor& x, const at::Scalar& beta, const at::Scalar& threshold) {
      return at::softplus(x, beta, threshold);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::dropout> =
    aten::plain([](const at::Tensor& x, double rate, bool training) { return at::dropout(x, rate, training); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::where> = [](const auto& call, const at::Tensor& choice,
                                                                      const aten::tensor_or_number& when_true,
                                                                      const aten::tensor_or_number& when_false) {
  return aten::where(call.result_dtype, choice, when_true, when_false);
};

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::masked_fill> =
    aten::plain([](const at::Tensor& x, const at::Tensor& mask, const aten::tensor_or_number& value) {
      if (value.tensor != nullptr) return at::masked_fill(x, mask, *value.tensor);
      return at::masked_fill(x, mask, value.number);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::clamp> =
    aten::plain([](const at::Tensor& x, const std::optional<aten::tensor_or_number>& lower,
                   const std::optional<aten::tensor_or_number>& upper) {
      if (!lower && !upper) return x;
      if ((lower && lower->tensor != nullptr) || (upper && upper->tensor != nullptr)) {
        return at::clamp(x, aten::limit_tensor(lower, x), aten::limit_tensor(upper, x));
      }
      return at::clamp(x, aten::limit_number(lower), aten::limit_number(upper));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::cast> =
    aten::plain([](dtype target, const at::Tensor& x) { return aten::as_dtype(x, aten::scalar_type_of(target)); });

}  // namespace foreshape::detail
