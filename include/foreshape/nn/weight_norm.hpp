#pragma once

// A weight that is stored as a magnitude and a direction.

#include <cstddef>
#include <cstdint>
#include <utility>

#include <boost/mp11/algorithm.hpp>

#include "foreshape/nn/layers.hpp"

namespace foreshape {
namespace detail {

template <std::int64_t Axis, class Dtype, extent... Dims, std::size_t... Axes>
tensor<Dtype, (Axes == position_of(Axis, sizeof...(Dims)) ? Dims : extent(1))...> magnitude_along(
    tensor<Dtype, Dims...>, std::index_sequence<Axes...>);

template <class Entry>
using is_weight_entry = std::is_same<boost::mp11::mp_first<Entry>, string_constant<"weight">>;

/// `Module` with the magnitude and the direction of its weight under these keys.
template <class Module, std::int64_t Axis, fixed_text Magnitude, fixed_text Direction>
struct split_weight {
  using weight = decltype(foreshape::get<"weight">(Module{}));
  using magnitude = decltype(magnitude_along<Axis>(weight{}, std::make_index_sequence<rank_of(weight{})>{}));
  using type = boost::mp11::mp_push_back<boost::mp11::mp_remove_if<unnamed_t<Module>, is_weight_entry>,
                                         field<Magnitude, magnitude>, field<Direction, weight>>;
};

/// The norm of `direction` over the axes on which a `Magnitude` has one value. `Axes` are those before `Next`.
template <class Magnitude, std::int64_t Next, std::int64_t... Axes>
constexpr auto norm_to_match(const auto& direction) {
  if constexpr (Next == typed_dims<Magnitude>::rank) {
    static_assert(Next == 0 || sizeof...(Axes) != 0, "ValueError: weight_norm: the magnitude must have a dim of 1");
    return ops::vector_norm<Axes..., keepdim>(direction);
  } else if constexpr (typed_dims<Magnitude>::at(Next) == 1) {
    return detail::norm_to_match<Magnitude, Next + 1, Axes..., Next>(direction);
  } else {
    return detail::norm_to_match<Magnitude, Next + 1, Axes...>(direction);
  }
}

template <class Magnitude, class Module>
constexpr auto with_normed_weight(const Magnitude& magnitude, const auto& direction, const Module& weights) {
  const auto weight = ops::kw<"weight">(direction * (magnitude / detail::norm_to_match<Magnitude, 0>(direction)));
  if constexpr (has_key<Module, "bias">) {
    return ops::dict_of(weight, ops::kw<"bias">(foreshape::get<"bias">(weights)));
  } else {
    return ops::dict_of(weight);
  }
}

}  // namespace detail

namespace nn {

/// The weights of a module after `torch.nn.utils.parametrizations.weight_norm(module, dim=Axis)`.
template <class Module, std::int64_t Axis = 0>
struct weight_normed : detail::split_weight<Module, Axis, "parametrizations.weight.original0",
                                            "parametrizations.weight.original1">::type {};

/// The same after the older `torch.nn.utils.weight_norm`, whose keys are "weight_g" and "weight_v".
template <class Module, std::int64_t Axis = 0>
struct weight_normed_gv : detail::split_weight<Module, Axis, "weight_g", "weight_v">::type {};

/// `nn::conv<>(x, nn::weight_norm(p))`: the plain "weight" and "bias" of a module that has either kind of weight norm.
template <class Module>
[[nodiscard]] constexpr auto weight_norm(const Module& weights) {
  if constexpr (detail::has_key<Module, "weight_g">) {
    return detail::with_normed_weight(get<"weight_g">(weights), get<"weight_v">(weights), weights);
  } else {
    return detail::with_normed_weight(get<"parametrizations.weight.original0">(weights),
                                      get<"parametrizations.weight.original1">(weights), weights);
  }
}

}  // namespace nn
}  // namespace foreshape
