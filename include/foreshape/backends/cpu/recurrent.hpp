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

/// `weights` are in the order of PyTorch's parameters.
template <kernels::cell_kind Kind, class T>
[[gnu::noinline]] void run_layers(index hidden, const recurrence& options, T* to, view<const T> x,
                                  std::span<const T* const> weights, const kernels::recurrent_states<T>& states) {
  const bool batch_first = options.batch_first && x.rank() == 3;
  const kernels::recurrent_sizes sizes{x.size(batch_first ? 1 : 0),
                                       x.rank() == 3 ? x.size(batch_first ? 0 : 1) : 1,
                                       x.size(-1),
                                       hidden,
                                       options.layers,
                                       options.bidirectional ? 2 : 1,
                                       batch_first};
  const index each = std::ssize(weights) / (sizes.layers * sizes.directions);
  const auto weights_of = [&](index cell) {
    const T* const* const own = weights.data() + cell * each;
    return kernels::cell_weights<T>{own[0], own[1], each == 4 ? own[2] : nullptr, each == 4 ? own[3] : nullptr};
  };
  const working_space space({}, kernels::recurrent_scratch<Kind, T>(sizes));
  kernels::recurrent<Kind>(sizes, to, x.data, weights_of, states, space);
}

/// The output and the final states.
template <kernels::cell_kind Kind, class T, std::size_t Rank>
auto recurrent_results(index hidden, const recurrence& options, const cpu_data<T, Rank>& x, const auto& initial_hidden,
                       const auto& initial_cell, const auto&... weights) {
  static_assert(sizeof...(weights) != 0, "TypeError: gru and lstm: on real data, the weights must follow the states");
  const index directions = options.bidirectional ? 2 : 1;
  auto output_sizes = x.sizes();
  output_sizes.back() = directions * hidden;
  auto state_sizes = x.sizes();
  if (options.batch_first) state_sizes[1] = state_sizes[0];
  state_sizes.front() = directions * options.layers;
  state_sizes.back() = hidden;

  cpu_data<T, Rank> output(output_sizes);
  cpu_data<T, Rank> final_hidden(state_sizes);
  const auto run = [&](T* final_cell) {
    const std::array<const T*, sizeof...(weights)> listed{weights.data()...};
    run_layers<Kind, T>(
        hidden, options, out(output).data, in(x), listed,
        {in_or_null<T>(initial_hidden).data, in_or_null<T>(initial_cell).data, out(final_hidden).data, final_cell});
  };
  if constexpr (Kind == kernels::cell_kind::lstm) {
    cpu_data<T, Rank> final_cell(state_sizes, run);
    return std::tuple(std::move(output), std::move(final_hidden), std::move(final_cell));
  } else {
    run(nullptr);
    return std::tuple(std::move(output), std::move(final_hidden));
  }
}

}  // namespace cpu

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::gru> = [](const auto&, std::int64_t, std::int64_t hidden,
                                                                  const recurrence& options, const auto& x,
                                                                  const auto& state, const auto&... weights) {
  return cpu::recurrent_results<kernels::cell_kind::gru>(hidden, options, x, state, none_c, weights...);
};

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::lstm> =
    [](const auto&, std::int64_t, std::int64_t hidden, const recurrence& options, const auto&... operands) {
      return cpu::recurrent_results<kernels::cell_kind::lstm>(hidden, options, operands...);
    };

}  // namespace foreshape::detail
