#pragma once

// The attributes that convolutions and pools share.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/window.hpp"

namespace foreshape::detail::onnx {

/// The result views the node's attributes.
inline rules::window_geometry read_window(op_call& call) {
  rules::window_geometry geometry{.kernel = call.ints_attribute("kernel_shape"),
                                  .stride = call.ints_attribute("strides"),
                                  .dilation = call.ints_attribute("dilations"),
                                  .output_padding = call.ints_attribute("output_padding"),
                                  .groups = call.int_attribute("group", 1),
                                  .ceil_mode = call.bool_attribute("ceil_mode")};
  const std::string_view auto_pad = call.string_attribute("auto_pad");
  geometry.pads_to_same = auto_pad == "SAME_UPPER" || auto_pad == "SAME_LOWER";
  if (auto_pad.empty() || auto_pad == "NOTSET") {
    const array_view<std::int64_t> pads = call.ints_attribute("pads");
    if (pads.size() % 2 != 0) call.check.fail(error_kind::value, "pads must have two values per spatial dim");
    geometry.pad_before = {pads.begin(), pads.size() / 2};
    geometry.pad_after = pads.from(pads.size() / 2);
  } else if (!geometry.pads_to_same && auto_pad != "VALID") {
    call.check.fail(error_kind::value, "auto_pad must be NOTSET, SAME_UPPER, SAME_LOWER or VALID, not {}", {auto_pad});
  }
  return geometry;
}

/// The dims of the first input, with the rank that `kernel_shape` implies if there is one.
inline shape windowed_dims(op_call& call, const rules::window_geometry& geometry) {
  if (geometry.kernel.empty()) return call.input(0).dims;
  return call.check.dims_of_rank(call.input(0).dims, geometry.kernel.size() + 2, "to match kernel_shape, the input", 0);
}

}  // namespace foreshape::detail::onnx
