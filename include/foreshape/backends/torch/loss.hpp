#pragma once

// The kernels of losses.

#include <cstdint>
#include <string_view>

#include <ATen/ExpandUtils.h>

#include "foreshape/backends/torch/kernel_forms.hpp"

namespace foreshape::detail {
namespace aten {

/// "batchmean" is a sum, which its kernel divides.
inline std::int64_t reduction_code(std::string_view reduction) {
  if (reduction == "none") return at::Reduction::None;
  return reduction == "mean" ? at::Reduction::Mean : at::Reduction::Sum;
}

/// The label of a lone sample may be a vector of one.
inline at::Tensor labels_for(const at::Tensor& scores, const at::Tensor& target) {
  return scores.dim() == 1 && !target.is_floating_point() ? target.squeeze() : target;
}

}  // namespace aten

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::cross_entropy> =
    aten::plain([](const at::Tensor& scores, const at::Tensor& target, const aten::maybe_tensor& weight,
                   std::string_view reduction, std::int64_t ignored, double smoothing) {
      return at::cross_entropy_loss(scores, aten::labels_for(scores, target), weight, aten::reduction_code(reduction),
                                    ignored, smoothing);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::nll_loss> =
    aten::plain([](const at::Tensor& scores, const at::Tensor& target, const aten::maybe_tensor& weight,
                   std::string_view reduction, std::int64_t ignored) {
      return at::nll_loss_nd(scores, aten::labels_for(scores, target), weight, aten::reduction_code(reduction),
                             ignored);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::mse_loss> =
    aten::plain([](const at::Tensor& x, const at::Tensor& target, std::string_view reduction) {
      const auto [left, right] = at::expand_outplace(x, target);
      return at::mse_loss(*left, *right, aten::reduction_code(reduction));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::l1_loss> =
    aten::plain([](const at::Tensor& x, const at::Tensor& target, std::string_view reduction) {
      const auto [left, right] = at::expand_outplace(x, target);
      return at::l1_loss(*left, *right, aten::reduction_code(reduction));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::smooth_l1_loss> =
    aten::plain([](const at::Tensor& x, const at::Tensor& target, std::string_view reduction, double beta) {
      const auto [left, right] = at::expand_outplace(x, target);
      return at::smooth_l1_loss(*left, *right, aten::reduction_code(reduction), beta);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::huber_loss> =
    aten::plain([](const at::Tensor& x, const at::Tensor& target, std::string_view reduction, double delta) {
      const auto [left, right] = at::expand_outplace(x, target);
      return at::huber_loss(*left, *right, aten::reduction_code(reduction), delta);
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::kl_div> =
    aten::plain([](const at::Tensor& x, const at::Tensor& target, std::string_view reduction, bool is_log) {
      const at::Tensor loss = at::kl_div(x, target, aten::reduction_code(reduction), is_log);
      return reduction == "batchmean" && x.dim() != 0 ? loss / x.size(0) : loss;
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::binary_cross_entropy> = aten::plain(
    [](const at::Tensor& x, const at::Tensor& target, const aten::maybe_tensor& weight, std::string_view reduction) {
      return at::binary_cross_entropy(x, target, weight, aten::reduction_code(reduction));
    });

template <>
inline constexpr auto builtin_kernel<torch_backend, tags::binary_cross_entropy_with_logits> =
    aten::plain([](const at::Tensor& x, const at::Tensor& target, const aten::maybe_tensor& weight,
                   const aten::maybe_tensor& positive_weight, std::string_view reduction) {
      return at::binary_cross_entropy_with_logits(x, target, weight, positive_weight, aten::reduction_code(reduction));
    });

}  // namespace foreshape::detail
