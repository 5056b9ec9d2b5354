#pragma once

// Uses of real data that would compile and then not do what they say. The compiler quotes the refusing line, and so its
// advice, as typed/detail/wrapper.hpp explains.

#include "foreshape/typed/detail/wrapper.hpp"

namespace foreshape {
namespace detail {

// clang-format off
template <class Description>
struct keeps_data
    : private quoted_base<Description> {  // would lose the real data: use auto, fs::described_by<...> auto or fs::attached<..., Backend>
  template <same_but_bare<Description> To>
  operator To&() const = delete;  // would lose the real data: use auto, fs::described_by<...> auto or fs::attached<..., Backend>
};

struct updates_only_variables {
  void operator+=(const auto&) const&& = delete;  // would change only a copy: write x = index_put<...>(x, value), or use tuple_setitem or dict_setitem
  void operator-=(const auto&) const&& = delete;  // would change only a copy: write x = index_put<...>(x, value), or use tuple_setitem or dict_setitem
  void operator*=(const auto&) const&& = delete;  // would change only a copy: write x = index_put<...>(x, value), or use tuple_setitem or dict_setitem
  void operator/=(const auto&) const&& = delete;  // would change only a copy: write x = index_put<...>(x, value), or use tuple_setitem or dict_setitem
  void operator&=(const auto&) const&& = delete;  // would change only a copy: write x = index_put<...>(x, value), or use tuple_setitem or dict_setitem
  void operator|=(const auto&) const&& = delete;  // would change only a copy: write x = index_put<...>(x, value), or use tuple_setitem or dict_setitem
};

}  // namespace detail

/// `==` and `!=` on real data are always refused.
template <detail::any_abstract Left, detail::any_abstract Right>
  requires(detail::holds_data<Left> || detail::holds_data<Right>)
bool operator==(const Left&, const Right&) = delete;  // == and != would ignore the data: eq and ne compare elements, and fs::same_description<decltype(x), decltype(y)> shapes
// clang-format on

}  // namespace foreshape
