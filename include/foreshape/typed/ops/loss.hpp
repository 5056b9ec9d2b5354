#pragma once

// Losses, with PyTorch's meaning. The `reduction` is `str_c<"mean">` by default, `str_c<"sum">`, or `str_c<"none">` for
// a value for each sample.

#include "foreshape/rules/loss.hpp"
#include "foreshape/typed/op.hpp"

namespace foreshape::ops {

/// `cross_entropy(scores, target, weight?, reduction, ignore_index = -100, label_smoothing = 0)`, for scores of
/// `[N, classes, ...]`. The target is `i64` labels without the classes, or probabilities with them.
inline constexpr detail::builtin_op<detail::tags::cross_entropy> cross_entropy{};

/// `nll_loss(log_probabilities, labels, weight?, reduction, ignore_index = -100)`.
inline constexpr detail::builtin_op<detail::tags::nll_loss> nll_loss{};

/// `mse_loss(x, target, reduction)`: the squared difference.
inline constexpr detail::builtin_op<detail::tags::mse_loss> mse_loss{};

/// `l1_loss(x, target, reduction)`: the absolute difference.
inline constexpr detail::builtin_op<detail::tags::l1_loss> l1_loss{};

/// `smooth_l1_loss(x, target, reduction, beta = 1)`: quadratic up to `beta`, and then of slope 1.
inline constexpr detail::builtin_op<detail::tags::smooth_l1_loss> smooth_l1_loss{};

/// `huber_loss(x, target, reduction, delta = 1)`: quadratic up to `delta`, and then of slope `delta`.
inline constexpr detail::builtin_op<detail::tags::huber_loss> huber_loss{};

/// `kl_div(log_probabilities, target, reduction, log_target = false)`. The reduction may also be "batchmean".
inline constexpr detail::builtin_op<detail::tags::kl_div> kl_div{};

/// `binary_cross_entropy(probabilities, target, weight?, reduction)`.
inline constexpr detail::builtin_op<detail::tags::binary_cross_entropy> binary_cross_entropy{};

/// `binary_cross_entropy_with_logits(x, target, weight?, pos_weight?, reduction)`.
inline constexpr detail::builtin_op<detail::tags::binary_cross_entropy_with_logits> binary_cross_entropy_with_logits{};

}  // namespace foreshape::ops
