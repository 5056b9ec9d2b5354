#pragma once

// Where values that hold real data enter an op. All that acts on them is in data/.

#include <type_traits>

#include "foreshape/abstract/abstract.hpp"

namespace foreshape {
namespace detail {

template <class T>
struct description_of {
  using type = T;
};

template <class T>
struct known_of {
  using type = T;
};

/// All that a rule knows of a value: for one with data, its description with the conditions and the ranges.
template <class T>
using known_t = typename known_of<T>::type;

/// A call of which some operand `holds_data`. It has the result's `type`, which may be `refused<...>`, and `run`.
template <class Op, class... Operands>
struct data_call;

}  // namespace detail

/// The description of a value that `attach` or an op on its result gave. A description is its own.
template <class T>
using description_t = typename detail::description_of<std::remove_cvref_t<T>>::type;

}  // namespace foreshape
