#pragma once

// Runs a model in a constant expression, on a backend that computes nothing and notes which calls are made and when
// each result is last used. All arithmetic on formulas is left for later, since clang limits an expression's steps.

#include <cstddef>
#include <type_traits>
#include <utility>

#include <boost/hana/for_each.hpp>
#include <boost/mp11/tuple.hpp>

#include "foreshape/plan/call_cost.hpp"

namespace foreshape::detail {

/// A distinct call, and how often it is made.
struct counted_call {
  const call_cost* cost = nullptr;
  std::int64_t count = 0;
  std::size_t next_alike = 0;
};

struct call_trace {
  static constexpr std::size_t buckets = 127;

  dynamic_array<counted_call> calls;
  /// For each step, its place in `calls`.
  dynamic_array<std::size_t> steps;
  /// For each buffer, in the order in which they were made.
  dynamic_array<std::size_t> last_uses;
  /// The chains of calls with one hash, counted from 1.
  std::size_t first_alike[buckets]{};
  std::size_t now = 0;
  /// Whether the model gave back a description without data, so that ops may have gone unseen.
  bool has_lost_track = false;

  constexpr void end_step(const call_cost& cost) {
    std::size_t& first = first_alike[cost.hash % buckets];
    counted_call* const known = calls.begin();
    std::size_t found = first;
    while (found != 0 && known[found - 1].cost != &cost) found = known[found - 1].next_alike;
    if (found == 0) {
      calls.push_back({&cost, 1, first});
      found = first = calls.size();
    } else {
      ++known[found - 1].count;
    }
    steps.push_back(found - 1);
    ++now;
  }
};

/// What stands for a tensor's data. Inputs and weights have no buffer.
struct traced {
  static constexpr std::size_t no_buffer = ~std::size_t{0};

  call_trace* trace = nullptr;
  std::size_t buffer = no_buffer;
};

struct cost_backend {
  static constexpr text_view name = "cost";
  static constexpr bool is_symbolic = true;

  template <class>
  using data = traced;

  template <class>
  static constexpr traced hold(traced seed) {
    return seed;
  }
};

/// Notes that the tensors in `operand` are in use now. `first` becomes the first of them, if it is none yet.
template <class Operand>
constexpr void note_use([[maybe_unused]] const Operand& operand, [[maybe_unused]] traced& first) {
  if constexpr (std::is_same_v<Operand, traced>) {
    if (operand.buffer != traced::no_buffer) operand.trace->last_uses[operand.buffer] = operand.trace->now;
    if (first.trace == nullptr) first = operand;
  } else if constexpr (mp11::mp_similar<Operand, hana::basic_tuple<>>::value) {
    hana::for_each(operand, [&](const auto& member) { detail::note_use(member, first); });
  }
}

template <class Leaf>
constexpr data_t<Leaf, cost_backend> new_result(call_trace& trace) {
  static_assert(!is_sequence_leaf<Leaf>, "cost_of: the model makes a sequence whose length is no number");
  trace.last_uses.push_back(trace.now);
  if constexpr (tensor_leaf<Leaf>) {
    return {&trace, trace.last_uses.size() - 1};
  } else {
    return {};
  }
}

template <class Result, class... Leaves>
constexpr data_t<Result, cost_backend> new_results([[maybe_unused]] call_trace& trace, mp11::mp_list<Leaves...>) {
  return data_t<Result, cost_backend>{new_result<Leaves>(trace)...};
}

struct tracing_kernel {
  template <class Call, class... Arguments>
  constexpr auto operator()(const Call&, const Arguments&... arguments) const {
    using result = typename Call::result;
    traced first;
    (detail::note_use(arguments, first), ...);
    if constexpr (cost_of_call<Call>::shares_buffer) {
      first.trace->end_step(cost_of_call<Call>::value);
      return first;
    } else {
      auto made = new_results<result>(*first.trace, leaves_t<result>{});
      first.trace->end_step(cost_of_call<Call>::value);
      return made;
    }
  }
};

}  // namespace foreshape::detail

template <foreshape::fixed_text Name>
inline constexpr auto foreshape::kernel<foreshape::detail::cost_backend, Name> = foreshape::detail::tracing_kernel{};

namespace foreshape::detail {

/// Whether the type alone tells all about a value, so that another can be made. A function with a signature holds only
/// its function.
template <class T>
constexpr bool is_stateless() {
  if constexpr (requires(const T& wrapper) { T(wrapper.function()); }) {
    return is_stateless<std::remove_cvref_t<decltype(std::declval<const T&>().function())>>();
  } else {
    return std::is_empty_v<T> && std::is_default_constructible_v<T>;
  }
}

template <class T>
constexpr T make_stateless() {
  if constexpr (std::is_default_constructible_v<T>) {
    return T{};
  } else {
    return T(make_stateless<std::remove_cvref_t<decltype(std::declval<const T&>().function())>>());
  }
}

template <class Input>
constexpr auto traced_input([[maybe_unused]] call_trace& trace) {
  if constexpr (typed_abstract<Input> && leaf_count<described_t<Input>> != 0) {
    return attach_as<cost_backend>(Input{}, traced{&trace});
  } else {
    return make_stateless<Input>();
  }
}

/// Keeps what a model gave to the end: a value, or a `std::tuple` or a pair of them.
template <class Output>
constexpr void keep_output([[maybe_unused]] const Output& output, call_trace& trace) {
  if constexpr (holds_data<Output>) {
    traced first;
    detail::note_use(output.data(), first);
  } else if constexpr (typed_abstract<Output>) {
    trace.has_lost_track = trace.has_lost_track || leaf_count<described_t<Output>> != 0;
  } else if constexpr (requires { std::tuple_size<Output>::value; }) {
    mp11::tuple_for_each(output, [&](const auto& member) { detail::keep_output(member, trace); });
  } else {
    static_assert(std::is_arithmetic_v<Output>,
                  "cost_of: the model must give typed tensors, in a container or a std::tuple if there are several");
  }
}

template <class Model, class... Inputs>
constexpr call_trace run_traced() {
  call_trace trace;
  detail::keep_output(make_stateless<Model>()(traced_input<Inputs>(trace)...), trace);
  return trace;
}

struct trace_sizes {
  std::size_t calls;
  std::size_t steps;
  std::size_t buffers;
};

constexpr trace_sizes sizes_of_trace(const call_trace& trace) {
  return {trace.calls.size(), trace.steps.size(), trace.last_uses.size()};
}

/// A trace that outlives the constant expression that made it.
struct trace_view {
  array_view<counted_call> calls;
  array_view<std::size_t> steps;
  array_view<std::size_t> last_uses;
  bool has_lost_track;
};

template <trace_sizes Sizes>
struct stored_trace {
  counted_call calls[Sizes.calls + 1]{};
  std::size_t steps[Sizes.steps + 1]{};
  std::size_t last_uses[Sizes.buffers + 1]{};
  bool has_lost_track = false;

  static constexpr stored_trace of(const call_trace& trace) {
    stored_trace stored;
    copy(trace.calls.begin(), Sizes.calls, stored.calls);
    copy(trace.steps.begin(), Sizes.steps, stored.steps);
    copy(trace.last_uses.begin(), Sizes.buffers, stored.last_uses);
    stored.has_lost_track = trace.has_lost_track;
    return stored;
  }

  [[nodiscard]] constexpr trace_view view() const {
    return {{calls, Sizes.calls}, {steps, Sizes.steps}, {last_uses, Sizes.buffers}, has_lost_track};
  }

 private:
  template <class Item>
  static constexpr void copy(const Item* from, std::size_t count, Item* to) {
    for (std::size_t i = 0; i < count; ++i) to[i] = from[i];
  }
};

template <class Model, class... Inputs>
inline constexpr auto trace_of =
    stored_trace<sizes_of_trace(run_traced<Model, Inputs...>())>::of(run_traced<Model, Inputs...>());

}  // namespace foreshape::detail
