#pragma once

// A stack of layers, each with its own items of some lists.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "foreshape/foreshape.hpp"

namespace foreshape {
namespace detail {

/// How many tuples a description starts with. A layer that gives `(state, entry)` wraps its state in one more.
template <class T>
inline constexpr std::size_t leading_tuples = 0;

template <class First, class... Rest>
inline constexpr std::size_t leading_tuples<tuple<First, Rest...>> = 1 + leading_tuples<First>;

constexpr std::size_t leading_tuples_of(const abstract& described) {
  if (described.kind() != abstract_kind::tuple || described.items().empty()) return 0;
  return 1 + leading_tuples_of(described.items()[0]);
}

template <class State, class Result>
inline constexpr bool has_entry = false;

template <class State, class Next, class Entry>
inline constexpr bool has_entry<State, tuple<Next, Entry>> = leading_tuples<Next> == leading_tuples<State>;

struct no_entries {};

template <class Earlier, class Later>
struct entry_halves {
  static_assert(!std::is_same_v<Earlier, no_entries> && !std::is_same_v<Later, no_entries>,
                "scan: either every layer gives an entry beside its result, or none does");
  Earlier earlier;
  Later later;
};

template <std::size_t Position, std::size_t Count>
constexpr const auto& entry_at(const auto& entries) {
  if constexpr (Count == 1) {
    return entries;
  } else if constexpr (Position < Count / 2) {
    return detail::entry_at<Position, Count / 2>(entries.earlier);
  } else {
    return detail::entry_at<Position - Count / 2, Count - Count / 2>(entries.later);
  }
}

template <class State, class Entries>
struct scanned {
  State state;
  Entries entries;
};

template <class State, class Entries>
scanned(State, Entries) -> scanned<State, Entries>;

/// `Position` is right unless the items are equal, and `position` always.
template <std::size_t Position, class Items>
constexpr auto scanned_item(const Items& items, [[maybe_unused]] std::size_t position) {
  if constexpr (equal_items<Items>) {
    return item_at(items, position);
  } else {
    return ops::getitem(items, int_c<std::int64_t{Position}>);
  }
}

template <class Layer, class Number, class... Given>
concept takes_number_too =
    !takes_operands<Layer, const Given&...> && takes_operands<Layer, const Given&..., const Number&>;

template <class Layer, class Number, class... Given>
constexpr auto call_with_items(Layer& layer, [[maybe_unused]] Number number, const Given&... given) {
  if constexpr (takes_number_too<Layer, Number, Given...>) {
    return layer(given..., number);
  } else {
    return layer(given...);
  }
}

/// Applies the layers from `position` on. Halving keeps the instantiations shallow. Where the layers `AreAlike`,
/// `First` stays 0, and so equal halves share theirs.
template <bool AreAlike, std::size_t First, std::size_t Count, class State>
constexpr auto scan_layers(auto& layer, const State& state, std::size_t position, const auto&... lists) {
  if constexpr (Count > 1) {
    constexpr std::size_t half = Count / 2;
    auto earlier = detail::scan_layers<AreAlike, First, half>(layer, state, position, lists...);
    auto later = detail::scan_layers<AreAlike, AreAlike ? 0 : First + half, Count - half>(layer, earlier.state,
                                                                                          position + half, lists...);
    using earlier_entries = decltype(earlier.entries);
    using later_entries = decltype(later.entries);
    if constexpr (std::is_same_v<earlier_entries, no_entries> && std::is_same_v<later_entries, no_entries>) {
      return later;
    } else {
      return scanned{moved(later.state),
                     entry_halves<earlier_entries, later_entries>{moved(earlier.entries), moved(later.entries)}};
    }
  } else {
    auto result = detail::call_with_items(layer, int_c<std::int64_t{First}>, state,
                                          detail::scanned_item<First>(lists, position)...);
    if constexpr (has_entry<plain_t<known_t<State>>, plain_t<known_t<decltype(result)>>>) {
      return scanned{detail::with_earlier_conditions(state, ops::getitem(result, int_c<0>)),
                     ops::getitem(result, int_c<1>)};
    } else {
      return scanned{detail::with_earlier_conditions(state, moved(result)), no_entries{}};
    }
  }
}

/// A layer may ignore its item of a list, and so the list's conditions.
constexpr auto with_conditions_of(auto result) {
  return result;
}

constexpr auto with_conditions_of(auto result, const auto& first, const auto&... rest) {
  return detail::with_conditions_of(detail::with_earlier_conditions(first, moved(result)), rest...);
}

template <std::size_t Count, class FirstResult, class Layer, class State, class... Lists>
constexpr auto scan_typed(Layer& layer, const State& state, const Lists&... lists) {
  constexpr bool are_alike =
      (equal_items<Lists> && ...) &&
      !takes_number_too<Layer, constant<i64, 0>, State, decltype(detail::scanned_item<0>(lists, 0))...>;
  auto all = detail::scan_layers<are_alike, 0, Count>(layer, state, 0, lists...);
  if constexpr (std::is_same_v<decltype(all.entries), no_entries>) {
    return moved(all.state);
  } else {
    return [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
      return ops::make_tuple(all.state, ops::make_list(detail::entry_at<Positions, Count>(all.entries)...));
    }(std::make_index_sequence<Count>{});
  }
}

constexpr std::size_t scanned_length(array_view<abstract> lists) {
  rule_context check("scan");
  for (const abstract& items : lists) {
    if (!is_fixed_sequence(items.kind())) rules::wrong_kind(check, "each list", "of fixed length", items);
    if (items.items().size() == lists[0].items().size()) continue;
    check.fail(error_kind::value, "the lists must have one length, but {} != {}",
               {lists[0].items().size(), items.items().size()});
  }
  if (check.failed()) throw_error(explain(check.reason(), "scan", "", lists));
  return lists[0].items().size();
}

/// `Abstract` is a parameter so that no op is instantiated before this is.
template <class Abstract>
constexpr abstract scan_abstracts(auto& layer, Abstract state, const auto&... lists) {
  const auto count = static_cast<std::int64_t>(scanned_length({lists...}));
  Abstract entries(list<>{});
  for (std::int64_t i = 0; i < count; ++i) {
    Abstract next(detail::call_with_items(layer, i, state, ops::getitem(lists, i)...));
    if (next.items().size() == 2 && leading_tuples_of(next) == leading_tuples_of(state) + 1) {
      entries = ops::append(entries, ops::getitem(next, 1));
      next = ops::getitem(next, 0);
    }
    state = with_earlier_conditions(state, moved(next));
  }
  if (entries.items().empty()) return state;
  return ops::make_tuple(state, entries);
}

}  // namespace detail

/// `scan(layer, x, lists...)` calls `layer(x, items...)` for each position of the lists, each time on its last result.
/// A layer that gives `make_tuple(next, entry)` has its entries collected, and `scan` then gives `(last, entries)`.
/// A layer with one more parameter gets its number there, from `int_c<0>` on. The conditions of every call are kept.
template <class Layer, class State, class First, class... Rest>
[[nodiscard]] constexpr auto scan([[maybe_unused]] Layer&& layer, const State& state, const First& first,
                                  const Rest&... rest) {
  if constexpr (std::is_same_v<State, abstract> || std::is_same_v<First, abstract> ||
                (std::is_same_v<Rest, abstract> || ...)) {
    return detail::with_conditions_of(
        detail::scan_abstracts(layer, abstract(state), abstract(first), abstract(rest)...), abstract(first),
        abstract(rest)...);
  } else {
    static_assert((detail::typed_sequence<description_t<First>> && ... && detail::typed_sequence<description_t<Rest>>),
                  "TypeError: scan: each operand after the state must be a tuple or a list of fixed length");
    constexpr std::size_t count = std::tuple_size<First>::value;
    static_assert(((std::tuple_size<Rest>::value == count) && ...), "ValueError: scan: the lists must have one length");
    if constexpr (count == 0) {
      return detail::with_conditions_of(state, first, rest...);
    } else {
      // The first call is named here, so that a mistake in the layer is reported once, and not from deep in the
      // halving.
      return detail::with_conditions_of(
          detail::scan_typed<count, decltype(detail::call_with_items(
                                        layer, int_c<0>, state, detail::scanned_item<0>(first, 0),
                                        detail::scanned_item<0>(rest, 0)...))>(layer, state, first, rest...),
          first, rest...);
    }
  }
}

}  // namespace foreshape
