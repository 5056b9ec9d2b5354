#pragma once

// The defaults of the losses.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "foreshape/data/defaults/parts.hpp"

namespace foreshape::detail {
namespace defaults {

/// The result, from the loss of `each` sample. A mean divides by `weight`, which is a number or a tensor.
template <class Call>
constexpr auto reduced(const Call& call, const auto& each, [[maybe_unused]] text_view reduction,
                       [[maybe_unused]] const auto& weight) {
  if constexpr (rank_in<typename Call::result> != 0) {
    return as_result(call, each);
  } else {
    const auto total = ops::sum<>(each);
    if (reduction == "sum" || reduction == "none") return as_result(call, total);
    return as_result(call, over(total, weight));
  }
}

constexpr auto reduced(const auto& call, const auto& each, text_view reduction) {
  return reduced(call, each, reduction, count_in(each));
}

constexpr auto weighted(const auto& values, [[maybe_unused]] const auto& weight) {
  if constexpr (is_given<decltype(weight)>) {
    return times(values, weight);
  } else {
    return values;
  }
}

template <class Call>
constexpr void require_setting(const Call&, bool holds, const char* need) {
  if (!holds) throw_error({error_kind::value, format_message("{}: {}", {Call::op::name(), need})});
}

template <class Scores>
inline constexpr std::int64_t class_axis = rank_in<Scores> == 1 ? 0 : 1;

/// The sum over the classes of `scores`, each times its weight.
template <class Scores>
constexpr auto over_classes(const Scores& scores, [[maybe_unused]] const auto& weight) {
  if constexpr (is_given<decltype(weight)>) {
    return ops::sum<class_axis<Scores>>(times(scores, along_channels<rank_in<Scores>>(weight)));
  } else {
    return ops::sum<class_axis<Scores>>(scores);
  }
}

/// An equal share of `values` for each class.
template <class Scores>
constexpr auto per_class(const auto& values, const Scores& scores) {
  return over(values, count_in<class_axis<Scores>, class_axis<Scores> + 1>(scores));
}

/// The label of a lone sample may be a vector of one.
template <class Scores>
constexpr auto labels_for(const auto& labels) {
  if constexpr (rank_in<Scores> == 1) {
    return checked(ops::reshape<>)(labels);
  } else {
    return labels;
  }
}

constexpr auto weights_of(const auto& classes, [[maybe_unused]] const auto& weight, [[maybe_unused]] const auto& like) {
  if constexpr (is_given<decltype(weight)>) {
    return ops::select<-1, 0>(ops::embedding(classes, ops::unsqueeze<1>(weight)));
  } else {
    return ops::ones_like(like);
  }
}

/// The loss of `logarithms` of probabilities against `labels`. `smoothing` of each label is spread over all classes.
template <class Scores>
constexpr auto label_loss(const auto& call, const Scores& logarithms, const auto& given_labels, const auto& weight,
                          text_view reduction, std::int64_t ignored, double smoothing) {
  constexpr std::int64_t along = class_axis<Scores>;
  const auto labels = labels_for<Scores>(given_labels);
  const auto counts = ops::ne(labels, ignored);
  const auto classes = either(counts, labels, 0);
  const auto picked = ops::select<along, 0>(checked(ops::gather<along>)(logarithms, ops::unsqueeze<along>(classes)));
  const auto weights = either(counts, weights_of(classes, weight, picked), 0);
  const auto finish = [&](const auto& gains) {
    return reduced(call, either(counts, ops::neg(gains), 0), reduction, ops::sum<>(weights));
  };
  const auto own = times(picked, weights);
  if (smoothing <= 0) return finish(own);
  const auto spread = per_class(times(over_classes(logarithms, weight), smoothing), logarithms);
  return finish(plus(times(own, 1 - smoothing), spread));
}

/// Quadratic up to `knee`, and then linear. `scale` is the factor of the square.
constexpr auto rounded_distance(const auto& x, const auto& target, double knee, double scale, double slope) {
  const auto distance = ops::abs(minus(x, target));
  return either(ops::lt(distance, knee), times(ops::square(distance), scale), times(minus(distance, knee / 2), slope));
}

}  // namespace defaults

template <>
inline constexpr auto op_default<tags::cross_entropy> =
    defaults::rounded_once([](const auto& call, const auto& scores, const auto& target, const auto& weight,
                              text_view reduction, [[maybe_unused]] std::int64_t ignored, double smoothing) {
      defaults::require_setting(call, smoothing <= 1, "label_smoothing must be at most 1");
      const auto logarithms = ops::log_softmax<defaults::class_axis<decltype(scores)>>(scores);
      if constexpr (leaf_dtype<defaults::tensor_in<decltype(target)>> == dtype::i64) {
        return defaults::label_loss(call, logarithms, target, weight, reduction, ignored, smoothing);
      } else {
        const double spread = smoothing > 0 ? smoothing : 0;
        const auto wanted = defaults::plus(defaults::times(target, 1 - spread),
                                           defaults::per_class(ops::new_full<>(scores, spread), scores));
        return defaults::reduced(call, ops::neg(defaults::over_classes(defaults::times(logarithms, wanted), weight)),
                                 reduction);
      }
    });

template <>
inline constexpr auto op_default<tags::nll_loss> = defaults::rounded_once(
    [](const auto& call, const auto& logarithms, const auto& labels, const auto& weight, text_view reduction,
       std::int64_t ignored) { return defaults::label_loss(call, logarithms, labels, weight, reduction, ignored, 0); });

template <>
inline constexpr auto op_default<tags::mse_loss> =
    defaults::rounded_once([](const auto& call, const auto& x, const auto& target, text_view reduction) {
      return defaults::reduced(call, ops::square(defaults::minus(x, target)), reduction);
    });

template <>
inline constexpr auto op_default<tags::l1_loss> =
    defaults::rounded_once([](const auto& call, const auto& x, const auto& target, text_view reduction) {
      return defaults::reduced(call, ops::abs(defaults::minus(x, target)), reduction);
    });

template <>
inline constexpr auto op_default<tags::smooth_l1_loss> =
    defaults::rounded_once([](const auto& call, const auto& x, const auto& target, text_view reduction, double beta) {
      defaults::require_setting(call, beta >= 0, "beta must not be negative");
      return defaults::reduced(call, defaults::rounded_distance(x, target, beta, beta > 0 ? 0.5 / beta : 0, 1),
                               reduction);
    });

template <>
inline constexpr auto op_default<tags::huber_loss> =
    defaults::rounded_once([](const auto& call, const auto& x, const auto& target, text_view reduction, double delta) {
      defaults::require_setting(call, delta > 0, "delta must be positive");
      return defaults::reduced(call, defaults::rounded_distance(x, target, delta, 0.5, delta), reduction);
    });

template <>
inline constexpr auto op_default<tags::kl_div> = defaults::rounded_once(
    [](const auto& call, const auto& x, const auto& target, text_view reduction, bool is_logarithm) {
      const auto finish = [&](const auto& each) {
        if (reduction != "batchmean") return defaults::reduced(call, each, reduction);
        return defaults::reduced(call, each, reduction, defaults::count_in<0, 1>(x));
      };
      if (is_logarithm) return finish(defaults::times(ops::exp(target), defaults::minus(target, x)));
      const auto entropy = defaults::either(ops::eq(target, 0), 0, defaults::times(target, ops::log(target)));
      return finish(defaults::minus(entropy, defaults::times(target, x)));
    });

template <>
inline constexpr auto op_default<tags::binary_cross_entropy> = defaults::rounded_once(
    [](const auto& call, const auto& x, const auto& target, const auto& weight, text_view reduction) {
      // PyTorch's floor for a logarithm, which keeps the loss of a probability of 0 finite.
      constexpr double least = -100;
      const auto against = defaults::times(defaults::minus(target, 1), ops::clamp(ops::log1p(ops::neg(x)), least));
      const auto each = defaults::minus(against, defaults::times(target, ops::clamp(ops::log(x), least)));
      return defaults::reduced(call, defaults::weighted(each, weight), reduction);
    });

template <>
inline constexpr auto op_default<tags::binary_cross_entropy_with_logits> =
    defaults::rounded_once([](const auto& call, const auto& x, const auto& target, const auto& weight,
                              [[maybe_unused]] const auto& positive_weight, text_view reduction) {
      const auto finish = [&](const auto& gains) {
        const auto each = defaults::minus(defaults::times(defaults::minus(1, target), x), gains);
        return defaults::reduced(call, defaults::weighted(each, weight), reduction);
      };
      const auto log_sigmoid = defaults::minus(ops::minimum(x, 0), ops::log1p(ops::exp(ops::neg(ops::abs(x)))));
      if constexpr (defaults::is_given<decltype(positive_weight)>) {
        const auto factor = defaults::plus(defaults::times(defaults::minus(positive_weight, 1), target), 1);
        return finish(defaults::times(log_sigmoid, factor));
      } else {
        return finish(log_sigmoid);
      }
    });

}  // namespace foreshape::detail
