#pragma once

// The kernels that work along axes.

#include <cstdint>
#include <optional>

#include "foreshape/backends/torch/kernel_forms.hpp"

namespace foreshape::detail {
namespace aten {

using rules::reduction;

/// The axes spelled out, since libtorch's reductions differ on what none mean. A tensor of rank 0 has the axis 0.
inline at::DimVector axes_of(const reduction& how, const at::Tensor& x) {
  if (x.dim() == 0) return {0};
  at::DimVector axes(how.axes.begin(), how.axes.end());
  for (std::int64_t along = 0; how.axes.empty() && along < x.dim(); ++along) axes.push_back(along);
  return axes;
}

inline std::optional<std::int64_t> sole_axis(const reduction& how) {
  if (how.axes.empty()) return std::nullopt;
  return how.axes[0];
}

}  // namespace aten

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::sum> = aten::plain(
    [](const aten::reduction& how, const at::Tensor& x) { return at::sum(x, aten::axes_of(how, x), how.keepdim); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::mean> = aten::plain(
    [](const aten::reduction& how, const at::Tensor& x) { return at::mean(x, aten::axes_of(how, x), how.keepdim); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::logsumexp> =
    aten::plain([](const aten::reduction& how, const at::Tensor& x) {
      return at::logsumexp(x, aten::axes_of(how, x), how.keepdim);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::amax> = aten::plain(
    [](const aten::reduction& how, const at::Tensor& x) { return at::amax(x, aten::axes_of(how, x), how.keepdim); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::amin> = aten::plain(
    [](const aten::reduction& how, const at::Tensor& x) { return at::amin(x, aten::axes_of(how, x), how.keepdim); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::prod> =
    aten::plain([](const aten::reduction& how, const at::Tensor& x) {
      // libtorch multiplies along one axis at a time.
      const at::DimVector axes = aten::axes_of(how, x);
      at::Tensor result = x;
      for (const std::int64_t along : axes) result = result.prod(along, true);
      return how.keepdim ? result : result.squeeze(axes);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::var> =
    aten::plain([](const aten::reduction& how, const at::Tensor& x, const at::Scalar& correction) {
      return at::var(x, aten::axes_of(how, x), correction, how.keepdim);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::stddev> =
    aten::plain([](const aten::reduction& how, const at::Tensor& x, const at::Scalar& correction) {
      return at::std(x, aten::axes_of(how, x), correction, how.keepdim);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::vector_norm> =
    aten::plain([](const aten::reduction& how, const at::Tensor& x, const at::Scalar& order) {
      return at::linalg_vector_norm(x, order, aten::axes_of(how, x), how.keepdim);
    });

// Of `u8`, libtorch would give `u8`.
template <>
inline constexpr auto builtin_kernel<torch_backend, tags::reduce_any> =
    aten::plain([](const aten::reduction& how, const at::Tensor& x) {
      return aten::as_dtype(at::any(x, at::IntArrayRef(aten::axes_of(how, x)), how.keepdim), at::kBool);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::reduce_all> =
    aten::plain([](const aten::reduction& how, const at::Tensor& x) {
      return aten::as_dtype(at::all(x, at::IntArrayRef(aten::axes_of(how, x)), how.keepdim), at::kBool);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::argmax> = aten::plain(
    [](const aten::reduction& how, const at::Tensor& x) { return at::argmax(x, aten::sole_axis(how), how.keepdim); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::argmin> = aten::plain(
    [](const aten::reduction& how, const at::Tensor& x) { return at::argmin(x, aten::sole_axis(how), how.keepdim); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::softmax> =
    aten::plain([](std::int64_t along, const at::Tensor& x) { return at::softmax(x, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::log_softmax> =
    aten::plain([](std::int64_t along, const at::Tensor& x) { return at::log_softmax(x, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::cumsum> =
    aten::plain([](std::int64_t along, const at::Tensor& x) { return at::cumsum(x, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::cumprod> =
    aten::plain([](std::int64_t along, const at::Tensor& x) { return at::cumprod(x, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::glu> =
    aten::plain([](std::int64_t along, const at::Tensor& x) { return at::glu(x, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::cosine_similarity> =
    aten::plain([](std::int64_t along, const at::Tensor& left, const at::Tensor& right, double eps) {
      return at::cosine_similarity(left, right, along, eps);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::sort> = aten::plain(
    [](std::int64_t along, const at::Tensor& x, bool descending) { return at::sort(x, along, descending); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::argsort> = aten::plain(
    [](std::int64_t along, const at::Tensor& x, bool descending) { return at::argsort(x, along, descending); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::topk> =
    aten::plain([](std::int64_t count, std::int64_t along, const at::Tensor& x, bool largest, bool sorted) {
      return at::topk(x, count, along, largest, sorted);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::multinomial> = aten::plain(
    [](std::int64_t count, const at::Tensor& x, bool replacement) { return at::multinomial(x, count, replacement); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::tril> =
    aten::plain([](const at::Tensor& x, std::int64_t diagonal) { return at::tril(x, diagonal); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::triu> =
    aten::plain([](const at::Tensor& x, std::int64_t diagonal) { return at::triu(x, diagonal); });

}  // namespace foreshape::detail
