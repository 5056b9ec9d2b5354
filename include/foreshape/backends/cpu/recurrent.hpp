#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "foreshape/backends/cpu/products.hpp"
#include "foreshape/kernels/recurrent.hpp"

namespace foreshape::detail {
namespace cpu {

constexpr kernels::recurrent_sizes layers_of(index hidden, const recurrence& options, numbers x) {
  const bool batch_first = options.batch_first && x.size() == 3;
  return {.steps = x[batch_first ? 1 : 0],
          .batch = x.size() == 3 ? x[batch_first ? 0 : 1] : 1,
          .features = x.back(),
          .hidden = hidden,
          .layers = options.layers,
          .directions = options.bidirectional ? 2 : 1,
          .batch_first = batch_first};
}

template <kernels::cell_kind Kind>
struct recurrent_need {
  template <class T>
  constexpr index operator()(auto, index, index hidden, const recurrence& options, view<const T> x, auto...) const {
    return kernels::recurrent_scratch<Kind, T>(layers_of(hidden, options, x.sizes));
  }
};

template <>
inline constexpr auto scratch_need<tags::gru> = recurrent_need<kernels::cell_kind::gru>{};

template <>
inline constexpr auto scratch_need<tags::lstm> = recurrent_need<kernels::cell_kind::lstm>{};

/// `weights` are in the order of PyTorch's parameters.
template <kernels::cell_kind Kind, class T>
[[gnu::noinline]] void run_layers(const workspace& lent, const kernels::recurrent_sizes& sizes, T* to, const T* x,
                                  std::span<const T* const> weights, const kernels::recurrent_states<T>& states) {
  const index each = std::ssize(weights) / (sizes.layers * sizes.directions);
  const auto weights_of = [&](index cell) {
    const T* const* const own = weights.data() + cell * each;
    return kernels::cell_weights<T>{own[0], own[1], each == 4 ? own[2] : nullptr, each == 4 ? own[3] : nullptr};
  };
  const working_space space(lent, kernels::recurrent_scratch<Kind, T>(sizes));
  kernels::recurrent<Kind>(sizes, to, x, weights_of, states, space);
}

/// The output and the final states.
template <kernels::cell_kind Kind, class T, std::size_t Rank>
auto recurrent_results(const auto& call, index hidden, const recurrence& options, const cpu_data<T, Rank>& x,
                       const auto& initial_hidden, const auto& initial_cell, const auto&... weights) {
  static_assert(sizeof...(weights) != 0, "TypeError: gru and lstm: on real data, the weights must follow the states");
  const index directions = options.bidirectional ? 2 : 1;
  auto output_sizes = x.sizes();
  output_sizes.back() = directions * hidden;
  auto state_sizes = x.sizes();
  if (options.batch_first) state_sizes[1] = state_sizes[0];
  state_sizes.front() = directions * options.layers;
  state_sizes.back() = hidden;

  auto output = new_result<T>(call, 0, output_sizes);
  auto final_hidden = new_result<T>(call, 1, state_sizes);
  const auto run = [&](T* final_cell) {
    const std::array<const T*, sizeof...(weights)> listed{weights.data()...};
    run_layers<Kind, T>(
        workspace_of(call), layers_of(hidden, options, x.sizes()), out(output).data, x.data(), listed,
        {in_or_null<T>(initial_hidden).data, in_or_null<T>(initial_cell).data, out(final_hidden).data, final_cell});
  };
  if constexpr (Kind == kernels::cell_kind::lstm) {
    auto final_cell = new_result<T>(call, 2, state_sizes);
    run(out(final_cell).data);
    return std::tuple(std::move(output), std::move(final_hidden), std::move(final_cell));
  } else {
    run(nullptr);
    return std::tuple(std::move(output), std::move(final_hidden));
  }
}

}  // namespace cpu

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::gru> = [](const auto& call, std::int64_t, std::int64_t hidden,
                                                                  const recurrence& options, const auto& x,
                                                                  const auto& state, const auto&... weights) {
  return cpu::recurrent_results<kernels::cell_kind::gru>(call, hidden, options, x, state, none_c, weights...);
};

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::lstm> =
    [](const auto& call, std::int64_t, std::int64_t hidden, const recurrence& options, const auto&... operands) {
      return cpu::recurrent_results<kernels::cell_kind::lstm>(call, hidden, options, operands...);
    };

}  // namespace foreshape::detail
