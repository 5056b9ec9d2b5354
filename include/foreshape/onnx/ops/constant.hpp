#pragma once

#include <cstddef>
#include <cstdint>

#include "foreshape/onnx/op_call.hpp"

namespace foreshape::detail::onnx {

/// The tensor that one of Constant's attributes stands for.
inline tensor_info tensor_of_attribute(const attribute& value) {
  const auto list_of = [](dtype type, std::size_t count) {
    return tensor_info{type, {static_cast<std::int64_t>(count)}, type != dtype::str && count <= max_known_elements};
  };
  tensor_info list;
  switch (value.kind) {
    case attribute_kind::integer: return {dtype::i64, {}, true, {element::integer(value.integer)}};
    case attribute_kind::real: return {dtype::f32, {}, true, {element::real(value.real)}};
    case attribute_kind::string: return {dtype::str, {}};
    case attribute_kind::strings: return list_of(dtype::str, value.strings.size());
    case attribute_kind::integers:
      list = list_of(dtype::i64, value.integers.size());
      for (std::size_t i = 0; list.has_contents && i < value.integers.size(); ++i) {
        list.elements.push_back(element::integer(value.integers[i]));
      }
      if (!list.has_contents) list.range.lose();
      return list;
    case attribute_kind::reals:
      list = list_of(dtype::f32, value.reals.size());
      for (std::size_t i = 0; list.has_contents && i < value.reals.size(); ++i) {
        list.elements.push_back(element::real(value.reals[i]));
      }
      return list;
    default: return value.tensor;
  }
}

inline void infer_constant(op_call& call) {
  for (const std::string_view name : {"value", "value_int", "value_ints", "value_float", "value_floats", "value_string",
                                      "value_strings", "sparse_value"}) {
    if (const attribute* value = call.find_attribute(name)) return call.set_output(tensor_of_attribute(*value));
  }
  call.require_attribute("value");
}

inline constexpr adapter constant_adapters[] = {
    {"Constant", infer_constant},
};

}  // namespace foreshape::detail::onnx
