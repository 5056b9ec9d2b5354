#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "foreshape/abstract/tensor_info.hpp"
#include "foreshape/core/array.hpp"
#include "foreshape/core/dtype.hpp"
#include "foreshape/core/element_codes.hpp"

namespace foreshape::detail::onnx {

/// The values of AttributeProto.AttributeType.
enum class attribute_kind : std::uint8_t {
  undefined = 0,
  real = 1,
  integer = 2,
  string = 3,
  tensor = 4,
  graph = 5,
  reals = 6,
  integers = 7,
  strings = 8,
  sparse_tensor = 11,
  type = 13,
};

/// A node's attribute. Its kind says which member holds the value. Text views the model's bytes.
struct attribute {
  std::string_view name;
  attribute_kind kind = attribute_kind::undefined;
  /// Inside a function: the name of the caller's attribute that stands here.
  std::string_view reference;
  std::int64_t integer = 0;
  double real = 0;
  /// Also the undecoded message of a type or a dense tensor.
  std::string_view string;
  dynamic_array<std::int64_t> integers;
  dynamic_array<double> reals;
  dynamic_array<std::string_view> strings;
  tensor_info tensor;
  /// A subgraph's position among the model's graphs. 0 is the main graph, and so stands for none.
  std::size_t graph = 0;

  friend text_view name_of(const attribute& own) { return own.name; }
  friend attribute_kind kind_of(const attribute& own) { return own.kind; }
};

/// The TensorProto.DataType code of `type`.
constexpr std::int32_t code_of_dtype(dtype type) {
  std::int32_t code = 0;
  while (dtypes_by_onnx_code[code] != type) {
    ++code;
  }
  return code;
}

}  // namespace foreshape::detail::onnx
