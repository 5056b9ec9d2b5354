#pragma once

// The error for a missing key stays short. Where a call finds no function, g++ prints every entry of the dict, and the
// calls around it again for each `get` that it tried. So here it finds one. clang needs no help.

#include "foreshape/typed/ops/structures.hpp"

#ifndef __clang__

namespace foreshape {
namespace detail {

template <class Dict>
inline constexpr bool is_long_dict = false;

template <class... Entries>
inline constexpr bool is_long_dict<dict<Entries...>> = sizeof...(Entries) > 16;

/// No expression may have this type, and the compiler says so without a word about the call that gave it.
template <class Refusal>
class no_result {
  ~no_result() = default;
};

template <class Dict, class Key>
concept long_dict_lacks =
    is_long_dict<Dict> && simple_lookup<Dict, Key> && std::is_void_v<typename pack_rule<path_tag, Dict, Key>::type>;

}  // namespace detail

/// `get` of a key that a long dict lacks. It refuses with the sentence of `dict_getitem`, which names the nearest key.
template <fixed_text Key, class Dict>
  requires detail::long_dict_lacks<detail::unnamed_t<detail::plain_t<Dict>>, string_constant<Key>>
detail::no_result<
    typename detail::getter<Key>::template answer_type<detail::unnamed_t<detail::plain_t<Dict>>, string_constant<Key>>>
get(const Dict&);

/// Any other `get` that is refused.
template <fixed_text Key, detail::any_abstract Dict,
          class Refusal = typename detail::getter<Key>::template answer_type<Dict, string_constant<Key>>>
  requires(detail::is_refusal<Refusal> &&
           !detail::long_dict_lacks<detail::unnamed_t<detail::plain_t<Dict>>, string_constant<Key>>)
void get(const Dict&) = delete;

}  // namespace foreshape

#endif
