#pragma once

// The kernels that reshape, rearrange, join and cut. As in PyTorch, most give a view of their operand.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include <ATen/WrapDimUtils.h>
#include <c10/util/accumulate.h>

#include "foreshape/backends/torch/kernel_forms.hpp"

namespace foreshape::detail {
namespace aten {

/// Where each element of a padded axis of `size` comes from.
inline at::Tensor padding_sources(const at::Tensor& x, std::int64_t size, std::int64_t before, std::int64_t after,
                                  std::string_view mode) {
  const at::Tensor positions = at::arange(-before, size + after, index_options(x));
  if (mode == "reflect") return (size - 1) - ((size - 1) - positions.abs()).abs();
  if (mode == "replicate") return positions.clamp(0, size - 1);
  // Only what is left after cropping wraps around.
  const std::int64_t first = std::max<std::int64_t>(-before, 0);
  return (positions - first).remainder(size + std::min<std::int64_t>(after, 0) - first) + first;
}

/// libtorch pads only floats, on up to three axes after one or two others. The rest is looked up axis by axis.
inline at::Tensor pad_from_within(at::Tensor x, at::IntArrayRef amounts, std::string_view mode) {
  const std::int64_t axes = std::ssize(amounts) / 2;
  const bool is_layer = axes >= 1 && axes <= 3 && (x.dim() == axes + 1 || x.dim() == axes + 2);
  const bool crops = std::any_of(amounts.begin(), amounts.end(), [](std::int64_t amount) { return amount < 0; });
  if (is_layer && !crops && x.is_floating_point() && x.numel() != 0) return at::pad(x, amounts, mode);
  std::int64_t along = -1;
  for (std::size_t pair = 0; pair < amounts.size(); pair += 2, --along) {
    x = x.index_select(along, padding_sources(x, x.size(along), amounts[pair], amounts[pair + 1], mode));
  }
  return x;
}

}  // namespace aten

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::reshape> =
    aten::plain([](at::IntArrayRef sizes, const at::Tensor& x) { return x.reshape(sizes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::flatten> =
    aten::plain([](std::int64_t start, std::int64_t end, const at::Tensor& x) { return x.flatten(start, end); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::unflatten> = aten::plain(
    [](std::int64_t along, at::IntArrayRef sizes, const at::Tensor& x) { return x.unflatten(along, sizes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::squeeze> =
    aten::plain([](at::IntArrayRef axes, const at::Tensor& x) { return axes.empty() ? x.squeeze() : x.squeeze(axes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::unsqueeze> =
    aten::plain([](at::IntArrayRef axes, const at::Tensor& x) {
      at::DimVector ascending(axes);
      at::maybe_wrap_dims(ascending, x.dim() + std::ssize(axes));
      std::sort(ascending.begin(), ascending.end());
      at::Tensor result = x;
      for (const std::int64_t position : ascending) result = result.unsqueeze(position);
      return result;
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::permute> =
    aten::plain([](at::IntArrayRef axes, const at::Tensor& x) { return x.permute(axes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::transpose> = aten::plain(
    [](std::int64_t first, std::int64_t second, const at::Tensor& x) { return x.transpose(first, second); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::flip> =
    aten::plain([](at::IntArrayRef axes, const at::Tensor& x) { return x.flip(axes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::roll> =
    aten::plain([](std::int64_t along, std::int64_t shift, const at::Tensor& x) { return x.roll(shift, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::expand> =
    aten::plain([](at::IntArrayRef sizes, const at::Tensor& x) { return x.expand(sizes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::repeat> =
    aten::plain([](at::IntArrayRef counts, const at::Tensor& x) { return x.repeat(counts); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::repeat_interleave> = aten::plain(
    [](std::int64_t along, std::int64_t count, const at::Tensor& x) { return x.repeat_interleave(count, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::meshgrid> =
    [](const auto&, const auto&... inputs) { return at::meshgrid(at::TensorList(aten::listed(inputs...)), "ij"); };

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::pad> =
    aten::plain([](at::IntArrayRef amounts, const at::Tensor& x, const at::Scalar& value) {
      return at::constant_pad_nd(x, amounts, value);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::reflection_pad> = aten::plain(
    [](at::IntArrayRef amounts, const at::Tensor& x) { return aten::pad_from_within(x, amounts, "reflect"); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::replication_pad> = aten::plain(
    [](at::IntArrayRef amounts, const at::Tensor& x) { return aten::pad_from_within(x, amounts, "replicate"); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::circular_pad> = aten::plain(
    [](at::IntArrayRef amounts, const at::Tensor& x) { return aten::pad_from_within(x, amounts, "circular"); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::pixel_shuffle> =
    aten::plain([](std::int64_t factor, const at::Tensor& x) { return at::pixel_shuffle(x, factor); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::pixel_unshuffle> =
    aten::plain([](std::int64_t factor, const at::Tensor& x) {
      if (x.numel() != 0) return at::pixel_unshuffle(x, factor);
      // libtorch would give an empty tensor back in its old shape.
      at::DimVector sizes(x.sizes().begin(), x.sizes().end() - 3);
      sizes.append({x.size(-3) * factor * factor, x.size(-2) / factor, x.size(-1) / factor});
      return x.reshape(sizes);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::concat> =
    [](const auto&, std::int64_t along, const auto&... inputs) {
      return at::cat(at::TensorList(aten::listed(inputs...)), along);
    };

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::stack> =
    [](const auto&, std::int64_t along, const auto&... inputs) { return at::stack(aten::listed(inputs...), along); };

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::split> =
    aten::plain([](std::int64_t along, at::IntArrayRef sizes, const at::Tensor& x) {
      if (sizes.size() == 1) return x.split(sizes[0], along);
      // A `?` comes as -1, and takes what the others leave.
      at::DimVector pieces(sizes);
      std::replace(pieces.begin(), pieces.end(), std::int64_t{-1}, x.size(along) - c10::sum_integers(sizes) - 1);
      return x.split_with_sizes(pieces, along);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::chunk> =
    aten::plain([](std::int64_t along, std::int64_t count, const at::Tensor& x) { return x.chunk(count, along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::unbind> =
    aten::plain([](std::int64_t along, const at::Tensor& x) { return x.unbind(along); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::slice> =
    aten::plain([](std::int64_t along, std::int64_t start, std::int64_t end, std::int64_t step, const at::Tensor& x) {
      if (step > 0) return x.slice(along, start, end, step);
      // libtorch slices only forwards.
      return x.flip(along).slice(along, -1 - start, -1 - end, -std::max(step, -int64_max));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::narrow> =
    aten::plain([](std::int64_t along, std::int64_t start, std::int64_t length, const at::Tensor& x) {
      return x.narrow(along, start, length);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::select> = aten::plain(
    [](std::int64_t along, std::int64_t position, const at::Tensor& x) { return x.select(along, position); });

}  // namespace foreshape::detail
