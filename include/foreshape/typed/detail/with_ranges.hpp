#pragma once

// Element ranges on typed abstracts.

#include <cstddef>
#include <initializer_list>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/typed/detail/wrapper.hpp"
#include "foreshape/typed/extent.hpp"

namespace foreshape::detail {

/// The next value in the element range of the abstract that is `node`th in depth-first order.
struct placed_range {
  std::size_t node;
  const extent* value;
  range_kind kind;
};

/// The same as a type.
template <std::size_t Node, extent Value, range_kind Kind>
struct range_value {
  static constexpr placed_range placed{Node, &Value, Kind};
};

/// Gives `whole`, which is the `node`th, and all in it the values from `next` on that are theirs.
constexpr void add_ranges(abstract& whole, std::size_t& node, const placed_range*& next, const placed_range* end) {
  abstract_parts& parts = parts_of(whole);
  for (; next != end && next->node == node; ++next) {
    parts.info.range.values.push_back(element::integer(borrow(*next->value)));
    parts.info.range.kind = next->kind;
  }
  ++node;
  for (std::size_t i = 0; i < parts.items.size() && next != end; ++i) add_ranges(parts.items[i], node, next, end);
}

constexpr abstract with_added_ranges(abstract whole, const placed_range* ranges, std::size_t count) {
  std::size_t node = 0;
  add_ranges(whole, node, ranges, ranges + count);
  return whole;
}

template <auto... Values>
inline constexpr placed_range listed_ranges[] = {Values.placed...};

/// Whether ranges say no more than where elements came from. See `element_range::is_binding`.
constexpr bool are_only_notes(std::initializer_list<range_kind> kinds) {
  for (const range_kind kind : kinds) {
    if (kind < range_kind::filler) return false;
  }
  return true;
}

/// `Plain`, a tensor or a container, with elements that follow from sizes and constants, as those of an `arange` do. It
/// equals `Plain`, but does not convert to it. Only ops make this type.
template <class Plain, auto... Values>
struct with_ranges : wrapper<Plain, keeps_conditions<Plain>> {
  static constexpr const auto& ranges = listed_ranges<Values...>;

  static constexpr abstract describe() { return with_added_ranges(Plain::describe(), ranges, sizeof...(Values)); }

  template <same_but_bare<Plain> Other>
    requires(!__is_same(Other, with_ranges))
  void operator=(const Other&) = delete;  // the variable's type holds its old elements: use a new one, or fs::iterate
};

/// A loop's state often starts as `zeros_like(x)`, so a type with mere notes gives and takes the plain one.
template <class Plain, auto... Values>
  requires(are_only_notes({Values.placed.kind...}))
struct with_ranges<Plain, Values...> : Plain {
  static constexpr const auto& ranges = listed_ranges<Values...>;

  static constexpr abstract describe() { return with_added_ranges(Plain::describe(), ranges, sizeof...(Values)); }

  constexpr with_ranges& operator=(const Plain&) { return *this; }
};

}  // namespace foreshape::detail
