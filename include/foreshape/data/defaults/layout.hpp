#pragma once

// The defaults of the ops that rearrange elements.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "foreshape/data/defaults/parts.hpp"

namespace foreshape::detail {
namespace defaults {

/// `permute` of the last axes alone.
template <std::int64_t... Order, class Value>
constexpr auto permuted_at_end(const Value& x) {
  constexpr auto leading = static_cast<std::int64_t>(rank_in<Value> - sizeof...(Order));
  return [&]<std::int64_t... Kept>(std::integer_sequence<std::int64_t, Kept...>) {
    return ops::permute<Kept..., (leading + Order)...>(x);
  }(std::make_integer_sequence<std::int64_t, leading>{});
}

/// A vector as a tensor with as many axes as there are `Axes`, all of size 1 but `Own`.
template <std::size_t Own, std::size_t... Axes>
constexpr auto along_axis(const auto& vector, std::index_sequence<Axes...>) {
  return ops::reshape<extent(Axes == Own ? -1 : 1)...>(vector);
}

constexpr auto joint_mask(const auto& first, const auto&... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return ops::cast<bool>(first);
  } else {
    return checked(ops::logical_or)(ops::cast<bool>(first), defaults::joint_mask(rest...));
  }
}

template <std::size_t... Axes>
constexpr auto grids(std::index_sequence<Axes...> axes, const auto&... vectors) {
  // Only the mask's shape counts. `where` stretches any dtype to it, even if a size is `?`.
  const auto mask = defaults::joint_mask(along_axis<Axes>(vectors, axes)...);
  const auto stretch = [&](const auto& line) { return either(mask, line, line).data(); };
  return hana::make_basic_tuple(stretch(along_axis<Axes>(vectors, axes))...);
}

}  // namespace defaults

template <>
inline constexpr auto op_default<tags::pixel_shuffle> = []<class Call>(const Call& call, const auto& x) {
  constexpr std::int64_t factor = Call::template attribute<0>;
  const auto blocks = defaults::permuted_at_end<0, 3, 1, 4, 2>(ops::unflatten<-3, -1, factor, factor>(x));
  return defaults::as_result(call, ops::flatten<-3, -2>(ops::flatten<-2>(blocks)));
};

template <>
inline constexpr auto op_default<tags::pixel_unshuffle> = []<class Call>(const Call& call, const auto& x) {
  constexpr std::int64_t factor = Call::template attribute<0>;
  const auto blocks = ops::unflatten<-3, -1, factor>(ops::unflatten<-1, -1, factor>(x));
  return defaults::as_result(call, ops::flatten<-5, -3>(defaults::permuted_at_end<0, 2, 4, 1, 3>(blocks)));
};

template <>
inline constexpr auto op_default<tags::meshgrid> = [](const auto&, const auto&... vectors) {
  return defaults::grids(std::make_index_sequence<sizeof...(vectors)>{}, vectors...);
};

}  // namespace foreshape::detail
