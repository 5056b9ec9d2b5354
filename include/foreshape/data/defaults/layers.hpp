#pragma once

// The defaults of activations, of ops along axes, and of rotary embeddings.

#include <cstdint>

#include "foreshape/data/defaults/parts.hpp"

namespace foreshape::detail {
namespace defaults {

/// The same axes, each kept with size 1.
template <class Reduction>
constexpr Reduction keeping_dims(Reduction how) {
  how.keepdim = true;
  return how;
}

template <std::int64_t Axis>
constexpr auto of_unit_length(const auto& x, double order, double eps) {
  return over(x, ops::clamp(ops::vector_norm<Axis, ops::keepdim>(x, order), eps));
}

/// `x`, stretched as it is when it broadcasts with `other`.
template <class Value, class Other>
constexpr auto stretched(const Value& x, [[maybe_unused]] const Other& other) {
  if constexpr (std::is_same_v<tensor_in<Value>, tensor_in<Other>> &&
                rank_if_open(static_cast<const tensor_in<Value>*>(nullptr)) == 0) {
    return x;
  } else {
    return plus(x, ops::zeros_like(other));
  }
}

/// Sines or cosines as `[batch?, 1, length, pairs]`.
constexpr auto angles_of_heads(const auto& angles, [[maybe_unused]] const auto& positions) {
  if constexpr (is_given<decltype(positions)>) {
    return ops::unsqueeze<-3>(ops::embedding(positions, angles));
  } else {
    return ops::unsqueeze<-3>(angles);
  }
}

/// Turns each pair among the first features of `x`. The two of a pair are neighbours, or else one from each half.
template <bool AreNeighbours>
constexpr auto rotated(const auto& call, const auto& x, const auto& cosines, const auto& sines) {
  constexpr extent pairs = dim_in<decltype(cosines), -1>;
  constexpr std::int64_t within = AreNeighbours ? -1 : -2;
  const auto features = ops::with_sizes_of(x, cosines);
  const auto paired = checked(ops::unflatten < -1, AreNeighbours ? pairs : extent(2),
                              AreNeighbours ? extent(2) : pairs >)(ops::narrow<-1, 0, 2 * pairs>(features));
  const auto first = ops::select<within, 0>(paired);
  const auto second = ops::select<within, 1>(paired);
  const auto turned = ops::flatten<-2>(checked(ops::stack<within>)(minus(times(first, cosines), times(second, sines)),
                                                                   plus(times(first, sines), times(second, cosines))));
  if constexpr (2 * pairs == dim_in<decltype(x), -1>) {
    return as_result(call, turned);
  } else {
    return as_result(call, checked(ops::concat<-1>)(turned, ops::slice<-1, 2 * pairs>(features)));
  }
}

}  // namespace defaults

template <>
inline constexpr auto op_default<tags::mish> = defaults::rounded_once([](const auto& call, const auto& x) {
  return defaults::as_result(call, defaults::times(x, ops::tanh(ops::softplus(x))));
});

template <>
inline constexpr auto op_default<tags::prelu> = [](const auto& call, const auto& x, const auto& weight) {
  constexpr std::size_t rank = defaults::rank_in<decltype(x)>;
  const auto by = [&](const auto& slopes) { return defaults::either(ops::gt(x, 0), x, defaults::times(x, slopes)); };
  if constexpr (rank == 0) {
    return defaults::as_result(call, by(checked(ops::reshape<>)(weight)));
  } else {
    return defaults::as_result(call, by(defaults::along_channels<rank>(weight)));
  }
};

template <>
inline constexpr auto op_default<tags::glu> = defaults::rounded_once([]<class Call>(const Call& call, const auto& x) {
  constexpr std::int64_t along = Call::template attribute<0>;
  constexpr std::int64_t half = along < 0 ? along - 1 : along;
  const auto halves = ops::unflatten<along, 2, -1>(x);
  return defaults::as_result(call,
                             defaults::times(ops::select<half, 0>(halves), ops::sigmoid(ops::select<half, 1>(halves))));
});

template <>
inline constexpr auto op_default<tags::stddev> =
    defaults::rounded_once([]<class Call>(const Call& call, const auto& x, double correction) {
      return defaults::as_result(call, ops::sqrt(builtin_op<tags::var, Call::template attribute<0>>{}(x, correction)));
    });

template <>
inline constexpr auto op_default<tags::logsumexp> =
    defaults::rounded_once([]<class Call>(const Call& call, const auto& x) {
      constexpr builtin_op<tags::sum, Call::template attribute<0>> total{};
      constexpr builtin_op<tags::amax, defaults::keeping_dims(Call::template attribute<0>)> largest{};
      // Taking the largest element out keeps the sum from overflowing. An empty tensor has none.
      if constexpr (requires { largest(x); }) {
        if (defaults::has_elements(x)) {
          const auto peak = largest(x);
          const auto shift = defaults::either(ops::isinf(peak), 0, peak);
          return defaults::as_result(
              call, defaults::plus(ops::log(total(ops::exp(defaults::minus(x, shift)))), total(shift)));
        }
      }
      return defaults::as_result(call, ops::log(total(x)));
    });

template <>
inline constexpr auto op_default<tags::normalize> =
    defaults::rounded_once([]<class Call>(const Call& call, const auto& x, double order, double eps) {
      return defaults::as_result(call, defaults::of_unit_length<Call::template attribute<0>>(x, order, eps));
    });

template <>
inline constexpr auto op_default<tags::cosine_similarity> =
    defaults::rounded_once([]<class Call>(const Call& call, const auto& left, const auto& right, double eps) {
      constexpr std::int64_t along = Call::template attribute<0>;
      const auto first = defaults::of_unit_length<along>(defaults::stretched(left, right), 2, eps);
      const auto second = defaults::of_unit_length<along>(defaults::stretched(right, left), 2, eps);
      return defaults::as_result(call, ops::sum<along>(defaults::times(first, second)));
    });

template <>
inline constexpr auto op_default<tags::rotary_embedding> =
    defaults::rounded_once([](const auto& call, const auto& x, const auto& cos_table, const auto& sin_table,
                              const auto& positions, bool interleaved) {
      const auto cosines = defaults::with_named_dims<0, 2>(defaults::angles_of_heads(cos_table, positions));
      const auto sines = defaults::angles_of_heads(sin_table, positions);
      if (interleaved) return defaults::rotated<true>(call, x, cosines, sines);
      return defaults::rotated<false>(call, x, cosines, sines);
    });

}  // namespace foreshape::detail
