#pragma once

// Errors about a dict of many weights stay short. Where a call finds no function, g++ prints every entry of such a
// dict, so here it finds one. clang prints the dict's alias, and needs no help.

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
  requires detail::long_dict_lacks<typename detail::plain_t<Dict>::unnamed_dict, string_constant<Key>>
detail::no_result<typename detail::getter<Key>::template answer_type<typename detail::plain_t<Dict>::unnamed_dict,
                                                                     string_constant<Key>>>
get(const Dict&);

}  // namespace foreshape

#endif
