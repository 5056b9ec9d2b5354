#pragma once

// Element ranges on typed abstracts.

#include <cstddef>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/typed/detail/wrapper.hpp"
#include "foreshape/typed/extent.hpp"

namespace foreshape::detail {

/// The next value in the element range of the abstract that is `Node`th in depth-first order.
template <std::size_t Node, extent Value>
struct range_value {
  static constexpr void add_to(abstract& whole, std::size_t& seen) {
    abstract_parts& parts = parts_of(whole);
    if (seen++ == Node) parts.info.range.values.push_back(element::integer(borrow(Value)));
    for (std::size_t i = 0; i < parts.items.size() && seen <= Node; ++i) add_to(parts.items[i], seen);
  }
};

/// `Plain`, a tensor or a container, where the elements of some indices are known, as those of an `arange` are. It
/// equals `Plain`, but does not convert to it. Only ops make this type.
template <class Plain, auto... Values>
struct with_ranges : wrapper<Plain, keeps_conditions<Plain>> {
  static constexpr abstract describe() {
    abstract result = Plain::describe();
    std::size_t seen = 0;
    (Values.add_to(result, seen = 0), ...);
    return result;
  }

  template <same_but_bare<Plain> Other>
    requires(!__is_same(Other, with_ranges))
  void operator=(const Other&) = delete;  // the variable's type holds its old elements: use a new one, or fs::iterate
};

}  // namespace foreshape::detail
