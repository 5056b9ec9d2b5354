#pragma once

// Questions about a value's description that ignore what else it carries.

#include <type_traits>

#include "foreshape/typed/as_typed.hpp"
#include "foreshape/typed/with_conditions.hpp"

namespace foreshape {
namespace detail {

template <class Plain, class Description>
inline constexpr bool is_instance = verify_instance(Plain::describe(), Description::describe()).has_value();

}  // namespace detail

/// Whether two values have equal descriptions, as `==` says of those. It serves real data and reference parameters too:
/// `if constexpr (same_description<decltype(x), decltype(y)>)`.
template <class Left, class Right>
concept same_description =
    detail::typed_abstract<std::remove_cvref_t<Left>> &&
    detail::is_one_description<detail::plain_t<std::remove_cvref_t<Left>>, detail::plain_t<std::remove_cvref_t<Right>>>;

/// `auto layer(described_by<tensor<f32, unknown, 8>> auto x)` takes what fits that description, and keeps its
/// conditions, elements and data. An `unknown` fits any dim, which `dims_of(x)` then gives.
template <class T, class Description>
concept described_by =
    same_description<T, Description> ||
    (detail::typed_abstract<std::remove_cvref_t<T>> &&
     detail::is_instance<detail::plain_t<std::remove_cvref_t<T>>, detail::plain_t<std::remove_cvref_t<Description>>>);

}  // namespace foreshape
