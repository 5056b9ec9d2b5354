#pragma once

// The kernels that read or write by a tensor of indices.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "foreshape/backends/torch/kernel_forms.hpp"
#include "foreshape/rules/patterns/advanced_index.hpp"

namespace foreshape::detail {
namespace aten {

/// Each of `indices` on its axis, with gaps between. A mask takes as many axes as it has.
inline c10::List<maybe_tensor> placed(at::IntArrayRef axes, at::TensorList indices) {
  c10::List<maybe_tensor> all;
  std::int64_t next = 0;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    for (; next < axes[i]; ++next) all.push_back(std::nullopt);
    all.push_back(indices[i]);
    next += indices[i].scalar_type() == at::kBool ? indices[i].dim() : 1;
  }
  return all;
}

}  // namespace aten

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::gather> =
    aten::plain([](std::int64_t along, const at::Tensor& x, const at::Tensor& indices) {
      return x.gather(along, aten::as_dtype(indices, at::kLong));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::index_select> = aten::plain(
    [](std::int64_t along, const at::Tensor& x, const at::Tensor& indices) { return x.index_select(along, indices); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::scatter> =
    aten::plain([](std::int64_t along, const at::Tensor& x, const at::Tensor& indices, const at::Tensor& source) {
      return x.scatter(along, aten::as_dtype(indices, at::kLong), source);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::index_add> =
    aten::plain([](std::int64_t along, const at::Tensor& x, const at::Tensor& indices, const at::Tensor& source,
                   const at::Scalar& alpha) { return x.index_add(along, indices, source, alpha); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::masked_select> =
    aten::plain([](const at::Tensor& x, const at::Tensor& mask) { return x.masked_select(mask); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::embedding> =
    aten::plain([](const at::Tensor& ids, const at::Tensor& table) { return at::embedding(table, ids); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::one_hot> =
    aten::plain([](std::int64_t classes, const at::Tensor& ids) { return at::one_hot(ids, classes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::nonzero> = aten::unary<at::nonzero>{};

// The steps that subscripts come down to, beside the ops above.

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::advanced_index> =
    [](const auto&, at::IntArrayRef axes, const at::Tensor& x, const auto&... indices) {
      return at::index(x, aten::placed(axes, aten::listed(indices...)));
    };

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::advanced_index_put> =
    [](const auto&, at::IntArrayRef axes, const at::Tensor& x, const aten::tensor_or_number& value,
       const auto&... indices) {
      return at::index_put(x, aten::placed(axes, aten::listed(indices...)), value.as_tensor(x.options()));
    };

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::slice_scatter> =
    aten::plain([](std::int64_t along, std::int64_t start, std::int64_t end, std::int64_t step, const at::Tensor& x,
                   const at::Tensor& source) { return at::slice_scatter(x, source, along, start, end, step); });

}  // namespace foreshape::detail
