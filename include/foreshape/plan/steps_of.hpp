#pragma once

// The tape of a model, for a table of its layers.

#include <cstddef>

#include "foreshape/plan/usage.hpp"

namespace foreshape {

/// One call that a model makes.
struct model_step {
  text_view op;
  /// Of the result, or of the first if there are several.
  dtype type = dtype::unknown;
  array_view<dimension> dims;
  /// The multiply-accumulates, which are `?` if they are not known.
  const dimension* macs = nullptr;
};

namespace detail {

template <int Count>
struct stored_steps {
  room_for<model_step, Count> steps{};

  static constexpr stored_steps of(const usage_view& usage) {
    stored_steps stored;
    for (int i = 0; i < Count; ++i) {
      const call_cost& call = *usage.calls.begin()[usage.tape.steps[i].call].cost;
      const result_size& first = *call.results.begin();
      stored.steps[i] = {call.op, first.type, first.dims, &call.macs};
    }
    return stored;
  }
};

template <const usage_view& Usage>
inline constexpr auto steps_in = stored_steps<Usage.tape.sizes.steps>::of(Usage);

}  // namespace detail

/// The calls that `model(inputs...)` makes, in order, but for those that only move a container's members about. It
/// takes what `cost_of` does.
template <class Model, class... Inputs>
  requires(sizeof...(Inputs) != 0 && detail::is_stateless<Model>() && (detail::is_stateless<Inputs>() && ...))
constexpr array_view<model_step> steps_of(const Model&, const Inputs&...) {
  constexpr const detail::usage_view& usage = detail::usage_of<Model, Inputs...>;
  return {detail::steps_in<detail::usage_of<Model, Inputs...>>.steps, static_cast<std::size_t>(usage.tape.sizes.steps)};
}

}  // namespace foreshape
