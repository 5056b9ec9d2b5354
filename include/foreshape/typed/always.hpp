#pragma once

#include <type_traits>

#include "foreshape/typed/carrier.hpp"
#include "foreshape/typed/lift.hpp"

namespace foreshape {

/// The run-time form of `always` that does not throw.
constexpr outcome<abstract> try_always(const abstract& described) {
  if (proven(described)) return described;
  text listed;
  for (const condition& open : parts_of(described).conditions) {
    listed += detail::format_message("{}{} (from {})", {listed.empty() ? "" : ", ", to_string(open), open.op});
  }
  return refusal{error_kind::value,
                 detail::format_message("always({}): it holds only if {}", {detail::abbreviated(described), listed})};
}

namespace detail {

template <class Typed, bool IsProven = !has_conditions<known_t<Typed>>>
struct always_answer {
  using type = Typed;
};

template <class Typed>
struct open_conditions_source {
  static constexpr outcome<abstract> answer() { return try_always(Typed::describe()); }
};

template <class Typed>
struct always_answer<Typed, false> : lifted<open_conditions_source<known_t<Typed>>> {};

}  // namespace detail

/// `always(y)` gives `y` if it holds at every size, and else stops the build with the list of its conditions. On real
/// data, those that the real sizes have met count too. The run-time form throws `error`.
template <detail::any_abstract Described>
constexpr typename detail::result<typename detail::always_answer<Described>::type>::type always(Described value) {
  if constexpr (std::is_same_v<Described, abstract>) {
    return try_always(value).value();
  } else {
    return value;
  }
}

}  // namespace foreshape
