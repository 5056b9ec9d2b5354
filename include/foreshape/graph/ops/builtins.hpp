#pragma once

#include <cstddef>

#include "foreshape/graph/lite/convolution_ops.hpp"
#include "foreshape/graph/lite/creation_ops.hpp"
#include "foreshape/graph/lite/detection_ops.hpp"
#include "foreshape/graph/lite/elementwise_ops.hpp"
#include "foreshape/graph/lite/image_ops.hpp"
#include "foreshape/graph/lite/indexing_ops.hpp"
#include "foreshape/graph/lite/layer_ops.hpp"
#include "foreshape/graph/lite/layout_ops.hpp"
#include "foreshape/graph/lite/list_ops.hpp"
#include "foreshape/graph/lite/recurrent_ops.hpp"
#include "foreshape/graph/lite/reduction_ops.hpp"
#include "foreshape/graph/lite/signal_ops.hpp"
#include "foreshape/graph/lite/slicing_ops.hpp"
#include "foreshape/graph/lite/state_ops.hpp"
#include "foreshape/graph/lite/text_ops.hpp"
#include "foreshape/graph/ops/tensor_ops.hpp"

namespace foreshape::detail {

template <class Row, std::size_t Size>
constexpr array_view<Row> rows_of(const Row (&table)[Size]) {
  return {table, Size};
}

inline constexpr array_view<builtin> builtin_tables[] = {
    rows_of(lite::elementwise_ops), rows_of(lite::layer_ops),     rows_of(lite::layout_ops),
    rows_of(lite::slicing_ops),     rows_of(lite::reduction_ops), rows_of(lite::creation_ops),
    rows_of(lite::list_ops),        rows_of(lite::state_ops),     rows_of(lite::convolution_ops),
    rows_of(lite::image_ops),       rows_of(lite::recurrent_ops), rows_of(lite::indexing_ops),
    rows_of(lite::detection_ops),   rows_of(lite::signal_ops),    rows_of(lite::text_ops),
};

}  // namespace foreshape::detail
