#pragma once

// The kernels that slide a window: convolutions, pools, `unfold` and `fold`.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

#include "foreshape/backends/torch/kernel_forms.hpp"

namespace foreshape::detail {
namespace aten {

inline at::DimVector per_axis_list(const per_axis& field, std::int64_t axes, std::int64_t fallback) {
  if (field.count > 1) return {field.values, field.values + field.count};
  return at::DimVector(static_cast<std::size_t>(axes), field.count == 1 ? field.values[0] : fallback);
}

/// A window with a number for each of `axes` spatial axes.
struct window_lists {
  at::DimVector sizes;
  at::DimVector stride;
  at::DimVector padding;
  at::DimVector dilation;

  window_lists(const window& options, std::int64_t axes)
      : sizes(per_axis_list(options.kernel, axes, 1)),
        stride(per_axis_list(options.stride, axes, 1)),
        padding(per_axis_list(options.padding, axes, 0)),
        dilation(per_axis_list(options.dilation, axes, 1)) {}
};

/// Calls `pool(image, lists)` with two or three spatial axes, since libtorch's pools over one lack dtypes and settings.
at::Tensor pooled(const window& options, const at::Tensor& x, const auto& pool) {
  const auto stated = static_cast<std::int64_t>(rules::spatial_count(options));
  const std::int64_t axes = stated != 0 ? stated : (x.dim() == 2 ? 1 : x.dim() - 2);
  window_lists lists(options, axes);
  if (options.stride.count == 0) lists.stride = lists.sizes;
  if (axes > 1) return pool(x, lists);
  for (at::DimVector* list : {&lists.sizes, &lists.stride, &lists.dilation}) list->insert(list->begin(), 1);
  lists.padding.insert(lists.padding.begin(), 0);
  return pool(x.unsqueeze(-2), lists).squeeze(-2);
}

inline at::Tensor adaptive_average(const at::Tensor& x, at::IntArrayRef sizes) {
  if (sizes.size() == 1) return at::adaptive_avg_pool1d(x, sizes);
  return sizes.size() == 2 ? at::adaptive_avg_pool2d(x, sizes) : at::adaptive_avg_pool3d(x, sizes);
}

}  // namespace aten

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::conv> = aten::plain(
    [](const window& options, const at::Tensor& x, const at::Tensor& weight, const aten::maybe_tensor& bias) {
      const std::int64_t axes = weight.dim() - 2;
      const aten::window_lists lists(options, axes);
      const auto convolve = [&](const auto& border) {
        if (axes == 1) return at::conv1d(x, weight, bias, lists.stride, border, lists.dilation, options.groups);
        if (axes == 2) return at::conv2d(x, weight, bias, lists.stride, border, lists.dilation, options.groups);
        return at::conv3d(x, weight, bias, lists.stride, border, lists.dilation, options.groups);
      };
      return options.padding.is_same ? convolve(std::string_view("same")) : convolve(at::IntArrayRef(lists.padding));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::conv_transpose> = aten::plain(
    [](const window& options, const at::Tensor& x, const at::Tensor& weight, const aten::maybe_tensor& bias) {
      const std::int64_t axes = weight.dim() - 2;
      const aten::window_lists lists(options, axes);
      const auto convolve =
          axes == 1 ? at::conv_transpose1d : (axes == 2 ? at::conv_transpose2d : at::conv_transpose3d);
      return convolve(x, weight, bias, lists.stride, lists.padding,
                      aten::per_axis_list(options.output_padding, axes, 0), options.groups, lists.dilation);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::max_pool> =
    aten::plain([](const window& options, const at::Tensor& x) {
      return aten::pooled(options, x, [&](const at::Tensor& image, const aten::window_lists& lists) {
        const auto pool = lists.sizes.size() == 2 ? at::max_pool2d : at::max_pool3d;
        return pool(image, lists.sizes, lists.stride, lists.padding, lists.dilation, options.ceil_mode);
      });
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::avg_pool> = aten::plain(
    [](const window& options, const at::Tensor& x, bool counts_padding, std::optional<std::int64_t> divisor) {
      return aten::pooled(options, x, [&](const at::Tensor& image, const aten::window_lists& lists) {
        const auto pool = lists.sizes.size() == 2 ? at::avg_pool2d : at::avg_pool3d;
        return pool(image, lists.sizes, lists.stride, lists.padding, options.ceil_mode, counts_padding, divisor);
      });
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::adaptive_avg_pool> =
    aten::plain([](at::IntArrayRef sizes, const at::Tensor& x) { return aten::adaptive_average(x, sizes); });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::adaptive_max_pool> =
    aten::plain([](at::IntArrayRef sizes, const at::Tensor& x) {
      if (sizes.size() == 1) return std::get<0>(at::adaptive_max_pool1d(x, sizes));
      return std::get<0>(sizes.size() == 2 ? at::adaptive_max_pool2d(x, sizes) : at::adaptive_max_pool3d(x, sizes));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::unfold> =
    aten::plain([](const window& options, const at::Tensor& x) {
      const aten::window_lists lists(options, 2);
      return at::im2col(x, lists.sizes, lists.dilation, lists.padding, lists.stride);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::fold> =
    aten::plain([](const window& options, std::int64_t height, std::int64_t width, const at::Tensor& x) {
      const aten::window_lists lists(options, 2);
      return at::col2im(x, {height, width}, lists.sizes, lists.dilation, lists.padding, lists.stride);
    });

}  // namespace foreshape::detail
