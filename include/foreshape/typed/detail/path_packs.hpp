#pragma once

// A dotted path applied to packs.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "foreshape/rules/dotted_path.hpp"
#include "foreshape/typed/detail/dict_packs.hpp"

namespace foreshape::detail {

struct path_tag;

template <fixed_text Path, std::size_t First, std::size_t End>
inline constexpr fixed_text<End - First + 1> part_of_path{Path.view().part(First, End)};

template <class Container, fixed_text Step,
          class ByName = pack_rule<dict_getitem_tag, Container, string_constant<Step>>>
struct member_called : ByName {};

template <class Container, fixed_text Step, class ByName>
  requires(std::is_void_v<typename ByName::type> && rules::number_in_path(Step.view()) >= 0)
struct member_called<Container, Step, ByName>
    : pack_rule<std::conditional_t<typed_sequence<Container>, getitem_tag, dict_getitem_tag>, Container,
                constant<i64, rules::number_in_path(Step.view())>> {};

/// A pointer to what `Path` leads to, or to void. It first tries the characters before `End` as one key.
template <class Container, fixed_text Path, std::size_t End = Path.view().size()>
auto follow_path() {
  using member = typename member_called<Container, part_of_path<Path, 0, End>>::type;
  if constexpr (!std::is_void_v<member> && End != Path.view().size()) {
    return follow_path<member, part_of_path<Path, End + 1, Path.view().size()>>();
  } else if constexpr (std::is_void_v<member> && rules::dot_before(Path.view(), End) != 0) {
    return follow_path<Container, Path, rules::dot_before(Path.view(), End)>();
  } else {
    return static_cast<member*>(nullptr);
  }
}

template <class Container, fixed_text Path>
struct pack_rule<path_tag, Container, string_constant<Path>>
    : std::remove_pointer<decltype(follow_path<Container, Path>())> {};

}  // namespace foreshape::detail
