#pragma once

// Ops on images and boxes whose result has a size that depends on contents.

#include <cstdint>
#include <string_view>

#include "foreshape/onnx/op_call.hpp"

namespace foreshape::detail::onnx {

inline void infer_image_decoder(op_call& call) {
  const std::string_view format = call.string_attribute("pixel_format", "RGB");
  if (format != "RGB" && format != "BGR" && format != "Grayscale") {
    call.check.fail(error_kind::value, "the attribute pixel_format must be RGB, BGR or Grayscale, not {}", {format});
  }
  const dimension height = call.check.data_dependent();
  const dimension width = call.check.data_dependent();
  call.set_output({dtype::u8, {height, width, format == "Grayscale" ? 1 : 3}});
}

inline void infer_non_max_suppression(op_call& call) {
  const shape boxes = call.check.dims_of_rank(call.input(0).dims, 3, "the boxes", 0);
  const shape scores = call.check.dims_of_rank(call.input(1).dims, 3, "the scores", 1);
  call.check.equal(boxes[2], 4, "a box must have 4 coordinates", {0, 2});
  const dimension batch = call.check.merge(boxes[0], scores[0], "the boxes and the scores must have one batch size");
  dimension per_class = call.check.merge(boxes[1], scores[2], "there must be one score for each box and class");
  if (!call.has_input(2)) {
    per_class = 0;
  } else if (call.input(2).has_contents) {
    const dimension allowed = call.scalar(2).as_dimension();
    if (allowed.is_number() && allowed.number() < bounds(per_class).upper) per_class = max(allowed, 0);
  }
  const std::int64_t most = bounds(batch * scores[1] * per_class).upper;
  call.set_output({dtype::i64, {call.check.data_dependent(0, most), 3}});
}

inline constexpr adapter vision_adapters[] = {
    {"ImageDecoder", infer_image_decoder},
    {"NonMaxSuppression", infer_non_max_suppression},
};

}  // namespace foreshape::detail::onnx
