#pragma once

// What the cost of a model is added up from: how often its tape has each call, and how long each result is needed.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "foreshape/plan/call_cost.hpp"
#include "foreshape/plan/recorder.hpp"

namespace foreshape::detail {

/// Records every op as one step, whether or not any backend has a kernel for it.
struct cost_recorder : recorder<cost_recorder> {
  static constexpr text_view name = "cost";

  template <class Tag>
  static constexpr kernel_source source = kernel_source::recorded;

  template <class Conditions>
  static constexpr void rely_on(const auto&...) {}
};

struct counted_call {
  const call_cost* cost = nullptr;
  std::int64_t count = 0;
};

struct usage_view {
  tape_view tape;
  array_view<counted_call> calls;
  /// For each value that has a buffer, the last step that reads it or a value that shares it.
  const int* last_uses;
};

template <tape_sizes Sizes>
struct stored_usage {
  room_for<counted_call, Sizes.calls> calls{};
  room_for<int, Sizes.values> last_uses{};

  static constexpr stored_usage of(const tape_view& tape, array_view<const call_cost*> costs) {
    stored_usage usage;
    for (int call = 0; call < Sizes.calls; ++call) usage.calls[call].cost = costs.begin()[call];
    for (int i = 0; i < Sizes.outputs; ++i) usage.last_uses[tape.outputs[i]] = Sizes.steps;
    // Backwards, so that a value that shares a buffer has its last use before it hands that on.
    for (int now = Sizes.steps; now-- > 0;) {
      const tape_step* const step = tape.steps + now;
      counted_call& call = usage.calls[step->call];
      ++call.count;
      const int shared_until = call.cost->shares_buffer ? usage.last_uses[step->first_result] : 0;
      const int until = shared_until > now ? shared_until : now;
      for (int i = step->first_operand; i < step[1].first_operand; ++i) {
        const int value = tape.operands[i].value;
        if (value != no_value && usage.last_uses[value] < until) usage.last_uses[value] = until;
      }
    }
    return usage;
  }
};

template <const auto& Tape, class Calls = std::make_index_sequence<static_cast<std::size_t>(Tape.sizes.calls)>>
struct usage_on;

template <const auto& Tape, std::size_t... Calls>
struct usage_on<Tape, std::index_sequence<Calls...>> {
  static constexpr auto stored =
      stored_usage<Tape.sizes>::of(Tape.view(), {&cost_of_call<type_at<Tape.calls[Calls]>>::value...});
  static constexpr usage_view view{Tape.view(), {stored.calls, sizeof...(Calls)}, stored.last_uses};
};

template <class Model, class... Inputs>
inline constexpr usage_view usage_of = usage_on<tape_of<cost_recorder, Model, Inputs...>>::view;

}  // namespace foreshape::detail
