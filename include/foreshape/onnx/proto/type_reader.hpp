#pragma once

// Reads a TypeProto. What a dim_param means depends on where it stands, so the caller says.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "foreshape/onnx/attribute.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/proto/fields.hpp"
#include "foreshape/onnx/unusable.hpp"
#include "foreshape/onnx/values.hpp"

namespace foreshape::detail::onnx {

/// Gives the dim for a dim_param.
using dim_param_reader = std::function<dimension(std::string_view)>;

/// A dim without a value, or with a negative one, is `?`.
inline dimension read_dim(std::string_view message, const dim_param_reader& read_param) {
  dimension size = dimension::unknown();
  for (auto reader = reader_of(message); reader.next();) {
    switch (reader.tag_and_type()) {
      case as_varint(shape_field::dim_value): size = reader.get_int64(); break;
      case as_bytes(shape_field::dim_param): size = read_param(take_bytes(reader)); break;
      default: reader.skip();
    }
  }
  if (size.is_number() && size.number() < 0) return dimension::unknown();
  return size;
}

inline shape read_shape(std::string_view message, const dim_param_reader& read_param) {
  shape dims;
  for (auto reader = reader_of(message); reader.next(shape_field::dim, protozero::pbf_wire_type::length_delimited);) {
    if (dims.rank() == max_rank) give_up("a declared shape has a rank above the limit of {}", {max_rank});
    dims.push_back(read_dim(take_bytes(reader), read_param));
  }
  return dims;
}

inline tensor_info read_tensor_type(std::string_view message, const dim_param_reader& read_param) {
  tensor_info info;
  for (auto reader = reader_of(message); reader.next();) {
    switch (reader.tag_and_type()) {
      case as_varint(type_field::element_type): info.type = dtype_of_code(reader.get_int64()); break;
      case as_bytes(type_field::shape): info.dims = read_shape(take_bytes(reader), read_param); break;
      default: reader.skip();
    }
  }
  return info;
}

inline abstract read_type(std::string_view message, const dim_param_reader& read_param, int depth = 0) {
  if (depth > max_nesting) give_up("a declared type is nested more than {} deep", {max_nesting});
  const auto read_element = [&](std::string_view container) {
    return read_type(bytes_in(container, type_field::element_type), read_param, depth + 1);
  };
  // Of several kinds the last counts, as in protobuf and in the writer.
  abstract type;
  for (auto reader = reader_of(message); reader.next();) {
    switch (reader.tag_and_type()) {
      case as_bytes(type_field::tensor): type = abstract(read_tensor_type(take_bytes(reader), read_param)); break;
      case as_bytes(type_field::optional): type = undecided_optional(read_element(take_bytes(reader))); break;
      case as_bytes(type_field::sequence):
        type = uniform_sequence(read_element(take_bytes(reader)), dimension::unknown());
        break;
      default: reader.skip();
    }
  }
  return type;
}

/// The type with `?` for each dim_param.
inline abstract read_type(std::string_view message) {
  return read_type(message, [](std::string_view) { return dimension::unknown(); });
}

}  // namespace foreshape::detail::onnx
