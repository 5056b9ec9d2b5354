#pragma once

// GRU and LSTM modules, whose keys number their layers: "weight_ih_l0", "bias_hh_l1_reverse".

#include <cstddef>
#include <cstdint>
#include <utility>

#include "foreshape/nn/layers.hpp"

namespace foreshape {
namespace detail {

/// The parameters of a recurrent module in PyTorch's order: `Each` of them for every layer and direction.
template <recurrence Options, std::size_t Each>
struct recurrent_parameters {
  static constexpr std::size_t directions = Options.bidirectional ? 2 : 1;
  static constexpr std::size_t count = static_cast<std::size_t>(Options.layers) * directions * Each;

  static constexpr text spell(std::size_t position) {
    const char* const kinds[] = {"weight_ih", "weight_hh", "bias_ih", "bias_hh"};
    const std::size_t cell = position / Each;
    return format_message("{}_l{}{}",
                          {kinds[position % Each], cell / directions, cell % directions == 1 ? "_reverse" : ""});
  }

  template <std::size_t Position>
  static constexpr fixed_text<spell(Position).size() + 1> key{spell(Position).view()};

  template <class Dtype, extent Features, extent Hidden, std::int64_t Gates, std::size_t Position>
  static auto tensor_at() {
    if constexpr (Position % Each >= 2) {
      return tensor<Dtype, Gates * Hidden>{};
    } else if constexpr (Position % Each == 1) {
      return tensor<Dtype, Gates * Hidden, Hidden>{};
    } else if constexpr (Position < Each * directions) {
      return tensor<Dtype, Gates * Hidden, Features>{};
    } else {
      return tensor<Dtype, Gates * Hidden, directions * Hidden>{};
    }
  }

  template <class Dtype, extent Features, extent Hidden, std::int64_t Gates, std::size_t... Positions>
  static dict<field<key<Positions>, decltype(tensor_at<Dtype, Features, Hidden, Gates, Positions>())>...> weights(
      std::index_sequence<Positions...>);

  template <std::size_t... Positions>
  static constexpr auto call(auto op, const auto& module, std::index_sequence<Positions...>, const auto&... before) {
    return op(before..., foreshape::get<key<Positions>>(module)...);
  }
};

template <class Dtype, extent Features, extent Hidden, std::int64_t Gates, recurrence Options>
using recurrent_weights = decltype(recurrent_parameters<Options, 4>::template weights<Dtype, Features, Hidden, Gates>(
    std::make_index_sequence<recurrent_parameters<Options, 4>::count>{}));

template <class Module, fixed_text Key>
inline constexpr extent columns_of = size_of<1>(decltype(foreshape::get<Key>(plain_t<known_t<Module>>{})){});

template <recurrence Options, class Module>
constexpr auto call_recurrent(auto op, const Module& module, const auto&... before) {
  using parameters = recurrent_parameters<Options, has_key<Module, "bias_ih_l0"> ? 4 : 2>;
  static_assert(decltype(ops::len(module))::value == std::int64_t{parameters::count},
                "ValueError: the weights are not those of the layers and directions that recurrence{...} gives");
  return parameters::call(op, module, std::make_index_sequence<parameters::count>{}, before...);
}

}  // namespace detail

namespace nn {

/// Of `GRU(Features, Hidden)`, with the layers and the directions of `Options`.
template <class Dtype, extent Features, extent Hidden, recurrence Options = recurrence{}>
struct gru_weights : detail::recurrent_weights<Dtype, Features, Hidden, 3, Options> {};

/// Of `LSTM(Features, Hidden)`, with the layers and the directions of `Options`.
template <class Dtype, extent Features, extent Hidden, recurrence Options = recurrence{}>
struct lstm_weights : detail::recurrent_weights<Dtype, Features, Hidden, 4, Options> {};

/// `nn::gru<recurrence{...}>(x, p, h?)` gives the tuple `(output, h)`.
template <recurrence Options = recurrence{}, class Module, class Hidden = none_type>
[[nodiscard]] constexpr auto gru(const auto& input, const Module& weights, const Hidden& hidden = {}) {
  return detail::call_recurrent<Options>(
      ops::gru<detail::columns_of<Module, "weight_ih_l0">, detail::columns_of<Module, "weight_hh_l0">, Options>,
      weights, input, hidden);
}

/// `nn::lstm<recurrence{...}>(x, p, h?, c?)` gives the tuple `(output, h, c)`.
template <recurrence Options = recurrence{}, class Module, class Hidden = none_type, class Cell = none_type>
[[nodiscard]] constexpr auto lstm(const auto& input, const Module& weights, const Hidden& hidden = {},
                                  const Cell& cell = {}) {
  return detail::call_recurrent<Options>(
      ops::lstm<detail::columns_of<Module, "weight_ih_l0">, detail::columns_of<Module, "weight_hh_l0">, Options>,
      weights, input, hidden, cell);
}

}  // namespace nn
}  // namespace foreshape
