#pragma once

// A stack of layers, each of which takes the result of the one before.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "foreshape/typed/detail/structure_op.hpp"
#include "foreshape/typed/detail/takes_operands.hpp"

namespace foreshape {
namespace detail {

namespace rules {

constexpr abstract latest(rule_context&, const abstract& next, const abstract& /*before*/) {
  return next;
}

}  // namespace rules

using iterate_op = basic_op<false, definition<"iterate", rules::latest, tags::hands_on>>;

/// `next`, with the conditions of the state before it too. The layer may not have got them, or not used it.
template <class State, class Next>
constexpr auto with_earlier_conditions([[maybe_unused]] const State& before, Next next) {
  if constexpr ((std::is_same_v<State, abstract> && any_abstract<Next>) || std::is_same_v<Next, abstract>) {
    return iterate_op{}(next, before);
  } else if constexpr (has_conditions<State> && typed_abstract<Next> && !holds_data<Next> &&
                       !std::is_same_v<State, Next>) {
    using pooled = adapted_answer<iterate_op, without_conditions_t<Next>, Next, State>;
    return typename result<typename pooled::type>::type{};
  } else {
    return next;
  }
}

/// A layer whose first parameter is `auto` takes even a `no_overload`, and need not be tried.
template <class Layer, class State, class... Number>
concept takes_state = takes_operands<Layer, no_overload, Number...> ||
                      requires(Layer& layer, State state) { layer(moved(state), Number{}...); };

/// A layer with a `tensor<...>` parameter cannot take conditions, so they go around it.
template <class Layer, class State, bool IsNumbered, std::size_t Number>
concept needs_plain_state =
    has_conditions<State> && ((IsNumbered && !takes_state<Layer, State, constant<i64, std::int64_t{Number}>>) ||
                              (!IsNumbered && !takes_state<Layer, State>));

template <class Layer, class State>
concept takes_layer_number =
    !takes_operands<Layer, State> &&
    (takes_operands<Layer, State, constant<i64, 0>> ||
     (has_conditions<State> && takes_operands<Layer, without_conditions_t<State>, constant<i64, 0>>));

template <bool IsNumbered, std::size_t Number, class Layer, class State>
constexpr auto call_layer(Layer& layer, State state) {
  if constexpr (needs_plain_state<Layer, State, IsNumbered, Number>) {
    return call_layer<IsNumbered, Number>(layer, without_conditions_t<State>{});
  } else if constexpr (IsNumbered) {
    return layer(moved(state), int_c<std::int64_t{Number}>);
  } else {
    return layer(moved(state));
  }
}

template <class FirstResult>
inline constexpr std::size_t first_position = 0;

/// Applies the layers from `First` on. Halving keeps the instantiations shallow, and lets equal halves share theirs.
template <bool IsNumbered, std::size_t First, std::size_t Count, class Layer, class State>
constexpr auto apply_layers(Layer& layer, State state) {
  if constexpr (Count > 1) {
    constexpr std::size_t half = Count / 2;
    return apply_layers<IsNumbered, IsNumbered ? First + half : 0, Count - half>(
        layer, apply_layers<IsNumbered, First, half>(layer, moved(state)));
  } else if constexpr (any_abstract<State> && !holds_data<State>) {
    return with_earlier_conditions(state, call_layer<IsNumbered, First>(layer, state));
  } else {
    return call_layer<IsNumbered, First>(layer, moved(state));
  }
}

}  // namespace detail

/// `iterate<12>(layer, x)` calls `layer` that often, each time on its last result, and keeps the conditions of every
/// call. A layer with a second parameter gets its number there, from `int_c<0>` on, and any layer may change the shape.
/// The state is any value: a description, a tuple of them, or real data.
template <std::size_t Count, class Layer, class State>
[[nodiscard]] constexpr auto iterate([[maybe_unused]] Layer&& layer, State state) {
  if constexpr (Count == 0) {
    return state;
  } else {
    constexpr bool is_numbered = detail::takes_layer_number<Layer, State>;
    // The first call is named here, so that a mistake in the layer is reported once, and not from deep in the halving.
    return detail::apply_layers<
        is_numbered, detail::first_position<decltype(detail::call_layer<is_numbered, 0>(layer, detail::moved(state)))>,
        Count>(layer, detail::moved(state));
  }
}

}  // namespace foreshape
