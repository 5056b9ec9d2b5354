#pragma once

#include <cstddef>
#include <utility>

#include "foreshape/typed/lift.hpp"

namespace foreshape {

/// A tuple of typed abstracts.
template <class... Items>
struct tuple {
  using is_typed_abstract = void;

  /// The same description as a value.
  static constexpr abstract describe() { return abstract::tuple_of({Items::describe()...}); }
};

namespace detail {

template <template <class...> class Container, const auto& Flat, std::size_t Node,
          class Positions = std::make_index_sequence<Flat.nodes[Node].items.count>>
struct lift_items;

template <template <class...> class Container, const auto& Flat, std::size_t Node, std::size_t... Positions>
struct lift_items<Container, Flat, Node, std::index_sequence<Positions...>> {
  using type = Container<typename lift_node<Flat, Flat.nodes[Node].items.first + Positions>::type...>;
};

template <const auto& Flat, std::size_t Node>
struct lift_node<Flat, Node, abstract_kind::tuple, false> : lift_items<tuple, Flat, Node> {};

}  // namespace detail
}  // namespace foreshape
