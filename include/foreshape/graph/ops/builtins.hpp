#pragma once

#include <cstddef>

#include "foreshape/graph/ops/converter_ops.hpp"
#include "foreshape/graph/ops/list_ops.hpp"
#include "foreshape/graph/ops/tensor_ops.hpp"

namespace foreshape::detail {

template <std::size_t Size>
constexpr array_view<builtin> rows_of(const builtin (&table)[Size]) {
  return {table, Size};
}

/// Every built-in rule.
inline constexpr array_view<builtin> builtin_tables[] = {
    rows_of(converter_ops::table), rows_of(list_ops::table),        rows_of(tensor_ops::elementwise),
    rows_of(tensor_ops::layout),   rows_of(tensor_ops::reductions), rows_of(tensor_ops::layers),
};

}  // namespace foreshape::detail
