#pragma once

// The kernels that resample images and choose boxes.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "foreshape/backends/torch/kernel_forms.hpp"
#include "foreshape/backends/torch/windows.hpp"

namespace foreshape::detail {
namespace aten {

/// To `sizes` or by `factors`, in any mode but "area".
inline at::Tensor resampled(const at::Tensor& x, at::OptionalIntArrayRef sizes,
                            std::optional<at::ArrayRef<double>> factors, std::string_view mode, bool aligns,
                            bool antialias) {
  if (mode == "linear") return at::upsample_linear1d(x, sizes, aligns, factors);
  if (mode == "bilinear" && antialias) return at::_upsample_bilinear2d_aa(x, sizes, aligns, factors);
  if (mode == "bilinear") return at::upsample_bilinear2d(x, sizes, aligns, factors);
  if (mode == "bicubic" && antialias) return at::_upsample_bicubic2d_aa(x, sizes, aligns, factors);
  if (mode == "bicubic") return at::upsample_bicubic2d(x, sizes, aligns, factors);
  if (mode == "trilinear") return at::upsample_trilinear3d(x, sizes, aligns, factors);
  if (mode == "nearest-exact") {
    if (x.dim() == 3) return at::_upsample_nearest_exact1d(x, sizes, factors);
    if (x.dim() == 4) return at::_upsample_nearest_exact2d(x, sizes, factors);
    return at::_upsample_nearest_exact3d(x, sizes, factors);
  }
  if (x.dim() == 3) return at::upsample_nearest1d(x, sizes, factors);
  return x.dim() == 4 ? at::upsample_nearest2d(x, sizes, factors) : at::upsample_nearest3d(x, sizes, factors);
}

inline at::DimVector scaled_sizes(at::IntArrayRef sizes, at::ArrayRef<double> factors) {
  rule_context check("interpolate_by");
  at::DimVector scaled;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    scaled.push_back(rules::scaled_size(check, sizes[i], factors[i], rules::scale_precision::twice).number());
  }
  return scaled;
}

/// Of one box with each of `others`. A box is a row of its least corner and its greatest.
inline at::Tensor intersection_over_union(const at::Tensor& box, const at::Tensor& others) {
  const auto least = [](const at::Tensor& boxes) { return boxes.narrow(1, 0, 2); };
  const auto greatest = [](const at::Tensor& boxes) { return boxes.narrow(1, 2, 2); };
  const auto area = [&](const at::Tensor& boxes) { return (greatest(boxes) - least(boxes)).prod(1); };
  const at::Tensor shared =
      (greatest(box).minimum(greatest(others)) - least(box).maximum(least(others))).clamp_min(0).prod(1);
  return shared / (area(box) + area(others) - shared);
}

}  // namespace aten

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::interpolate> = aten::plain(
    [](at::IntArrayRef sizes, const at::Tensor& x, std::string_view mode, bool align_corners, bool antialias) {
      if (mode == "area") return aten::adaptive_average(x, sizes);
      return aten::resampled(x, sizes, std::nullopt, mode, align_corners, antialias);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::interpolate_by> = aten::plain(
    [](array_view<double> given, const at::Tensor& x, std::string_view mode, bool align_corners, bool antialias) {
      std::vector<double> factors(given.begin(), given.end());
      factors.resize(x.sizes().size() - 2, given[0]);
      if (mode == "area") return aten::adaptive_average(x, aten::scaled_sizes(x.sizes().slice(2), factors));
      return aten::resampled(x, std::nullopt, factors, mode, align_corners, antialias);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::grid_sample> =
    aten::plain([](const at::Tensor& x, const at::Tensor& grid, std::string_view mode, std::string_view padding,
                   bool align_corners) {
      return at::grid_sampler(x, grid, aten::choice(mode, {"bilinear", "nearest", "bicubic"}),
                              aten::choice(padding, {"zeros", "border", "reflection"}), align_corners);
    });

// It is torchvision's, and not in libtorch. Each round keeps the best box that is left, and drops those it overlaps.
template <>
inline constexpr auto builtin_kernel<torch_backend, tags::nms> =
    aten::plain([](const at::Tensor& given_boxes, const at::Tensor& scores, double threshold) {
      const at::Tensor boxes = given_boxes.detach();
      at::Tensor left = at::argsort(scores, true, 0, true);
      std::vector<at::Tensor> kept{left.slice(0, 0, 0)};
      while (left.size(0) != 0) {
        kept.push_back(left.slice(0, 0, 1).clone());
        left = left.slice(0, 1);
        const at::Tensor overlap =
            aten::intersection_over_union(boxes.index_select(0, kept.back()), boxes.index_select(0, left));
        left = left.masked_select(overlap.gt(threshold).logical_not());
      }
      return at::cat(kept);
    });

}  // namespace foreshape::detail
