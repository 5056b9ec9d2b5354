#pragma once

#include <cstddef>

#include "foreshape/typed/op.hpp"

namespace foreshape {
namespace detail::rules {

/// Refuses unless the two describe the same, where dims that the conditions make equal count as the same.
constexpr void require_same(rule_context& check, const abstract& actual, const abstract& expected) {
  if (actual == expected) return;
  const abstract_parts& got = parts_of(actual);
  const abstract_parts& wanted = parts_of(expected);
  const bool same_sort = got.kind == wanted.kind && got.info.type == wanted.info.type;
  const bool same_frame = same_sort && got.has_name == wanted.has_name && got.name == wanted.name &&
                          got.items.size() == wanted.items.size() && got.info.elements == wanted.info.elements &&
                          got.info.has_rank() == wanted.info.has_rank() && got.info.rank() == wanted.info.rank();
  if (!same_frame) {
    check.fail(same_sort ? error_kind::value : error_kind::type, "expected {}, but got {}",
               {abbreviated(expected), abbreviated(actual)});
    return;
  }
  for (std::size_t axis = 0; axis < got.info.rank(); ++axis) {
    const dimension& size = got.info.dims[axis];
    const dimension& wanted_size = wanted.info.dims[axis];
    if (size == wanted_size || check.proves(relation::equal, size, wanted_size)) continue;
    check.fail(error_kind::value, "expected {} on axis {}, but got {}", {wanted_size, axis, size});
  }
  for (std::size_t i = 0; i < got.items.size() && !check.failed(); ++i) {
    require_same(check, got.items[i], wanted.items[i]);
  }
}

constexpr abstract expect(rule_context& check, const abstract& actual, const abstract& expected) {
  require_same(check, actual, expected);
  return actual;
}

}  // namespace detail::rules

namespace ops {

/// `expect(y, tensor<f32, B, 10>{})` gives `y`, or refuses with a sentence that shows both, as `static_assert` cannot.
inline constexpr op<"expect", detail::rules::expect> expect{};

}  // namespace ops
}  // namespace foreshape
