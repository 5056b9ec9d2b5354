#pragma once

// A wrapper is a description together with more: conditions, elements or data. It never converts to the description,
// which would lose that, and the compiler's refusal says what to write instead.

#include <type_traits>

#include "foreshape/abstract/abstract.hpp"

namespace foreshape {

template <class Plain, class... Requirements>
struct with_conditions;

namespace detail {

template <class Plain, auto... Values>
struct with_ranges;

template <class T>
struct without_conditions {
  using type = T;
};

template <class Plain, class... Requirements>
struct without_conditions<with_conditions<Plain, Requirements...>> {
  using type = Plain;
};

template <class T>
using without_conditions_t = typename without_conditions<T>::type;

template <class T>
struct without_ranges {
  using type = T;
};

template <class Plain, auto... Values>
struct without_ranges<with_ranges<Plain, Values...>> {
  using type = Plain;
};

/// The description alone, as `==` compares it.
template <class T>
using plain_t = typename without_ranges<without_conditions_t<T>>::type;

template <class T>
inline constexpr bool has_ranges = !__is_same(plain_t<T>, without_conditions_t<T>);

template <class T>
inline constexpr bool has_conditions = false;

template <class Plain, class... Requirements>
inline constexpr bool has_conditions<with_conditions<Plain, Requirements...>> = true;

/// The dtype and shape alone of a parameter, or of any other tensor of which more is known.
template <class Tensor>
using tensor_of = typename Tensor::bare_tensor;

/// `To` has no data, and but for conditions and ranges it describes what `Plain` does.
template <class To, class Plain>
concept same_but_bare = typed_abstract<To> && !holds_data<std::remove_cv_t<To>> &&
                        __is_base_of(plain_t<std::remove_cv_t<To>>, plain_t<Plain>);

// A refused conversion makes the compiler quote one line, so the advice is a comment there. g++ quotes a deleted
// conversion. clang often does not, but it always quotes a private base, even where a template deduces from that.
#ifdef __clang__
template <class Plain>
using quoted_base = Plain;
#else
struct no_base {};
template <class>
using quoted_base = no_base;
#endif

// clang-format off
template <class Plain>
struct keeps_conditions
    : private quoted_base<Plain> {  // would lose conditions or an element range: use auto or fs::described_by<...> auto (fs::iterate for x = layer(x)), or drop them with fs::assume
  template <same_but_bare<Plain> To>
  operator To&() const = delete;  // would lose conditions or an element range: use auto or fs::described_by<...> auto (fs::iterate for x = layer(x)), or drop them with fs::assume
};

template <class Plain>
struct keeps_contents
    : private quoted_base<Plain> {  // would lose the known contents: use auto or fs::described_by<...> auto, or forget them with fs::broaden
  template <same_but_bare<Plain> To>
  operator To&() const = delete;  // would lose the known contents: use auto or fs::described_by<...> auto, or forget them with fs::broaden
};
// clang-format on

/// The base of a wrapper. It has the members of `Plain` that tell its kind, and refuses conversions as `Keeper` does.
template <class Plain, class Keeper>
struct wrapper : Keeper {
  using is_typed_abstract = void;
};

template <class Plain, class Keeper>
  requires requires { typename tensor_of<Plain>; }
struct wrapper<Plain, Keeper> : Keeper {
  using is_typed_abstract = void;
  using bare_tensor = tensor_of<Plain>;
};

/// A constant's number can be read, as a tensor's dims can.
template <class Plain, class Keeper>
  requires requires { Plain::value; }
struct wrapper<Plain, Keeper> : Keeper {
  using is_typed_abstract = void;
  using value_type = typename Plain::value_type;
  static constexpr value_type value = Plain::value;

  constexpr operator value_type() const { return value; }
};

}  // namespace detail
}  // namespace foreshape
