#pragma once

// Reads a TypeProto. What a dim_param means depends on where it stands, so the caller says.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "foreshape/io/unusable.hpp"
#include "foreshape/onnx/attribute.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/proto/field_reader.hpp"
#include "foreshape/onnx/values.hpp"

namespace foreshape::detail::onnx {

/// Gives the dim for a dim_param.
using dim_param_reader = std::function<dimension(std::string_view)>;

/// A dim without a value, or with a negative one, is `?`.
inline dimension read_dim(std::string_view message, const dim_param_reader& read_param) {
  dimension size = dimension::unknown();
  for (field_reader reader(message); reader.next();) {
    switch (reader.tag_and_type()) {
      case as_varint(shape_field::dim_value): size = reader.get_int64(); break;
      case as_bytes(shape_field::dim_param): size = read_param(take_bytes(reader)); break;
      default: reader.skip();
    }
  }
  if (size.is_number() && size.number() < 0) return dimension::unknown();
  return size;
}

inline void append_dims(std::string_view message, const dim_param_reader& read_param, shape& dims) {
  for (field_reader reader(message); reader.next(as_bytes(shape_field::dim));) {
    if (dims.rank() == max_rank) give_up("a declared shape has a rank above the limit of {}", {max_rank});
    dims.push_back(read_dim(take_bytes(reader), read_param));
  }
}

inline tensor_info read_tensor_type(std::string_view message, const dim_param_reader& read_param) {
  tensor_info info;
  for (field_reader reader(message); reader.next();) {
    switch (reader.tag_and_type()) {
      case as_varint(type_field::element_type): info.type = dtype_of_onnx_code(reader.get_int64()); break;
      case as_bytes(type_field::shape):
        if (!info.has_rank()) info.dims = shape();
        append_dims(take_bytes(reader), read_param, info.dims);
        break;
      default: reader.skip();
    }
  }
  return info;
}

/// The one kind that a TypeProto has.
struct type_kind {
  /// Its number among `type_field`, or 0.
  field number = 0;
  merged_message content{};
};

/// Of several kinds the last counts, as in protobuf.
inline type_kind kind_of_type(std::string_view message) {
  type_kind kind;
  for (field_reader reader(message); reader.next();) {
    switch (reader.tag_and_type()) {
      case as_bytes(type_field::tensor):
      case as_bytes(type_field::sequence):
      case as_bytes(type_field::map):
      case as_bytes(type_field::opaque):
      case as_bytes(type_field::sparse_tensor):
      case as_bytes(type_field::optional):
        if (kind.number != reader.tag()) kind = {reader.tag()};
        kind.content.add(take_bytes(reader));
        break;
      default: reader.skip();
    }
  }
  return kind;
}

inline abstract read_type(std::string_view message, const dim_param_reader& read_param, int depth = 0) {
  if (depth > max_nesting) give_up("a declared type is nested more than {} deep", {max_nesting});
  const type_kind kind = kind_of_type(message);
  const auto read_element = [&] {
    return read_type(merged_message(kind.content.bytes(), type_field::element_type).bytes(), read_param, depth + 1);
  };
  switch (kind.number) {
    case type_field::tensor: return abstract(read_tensor_type(kind.content.bytes(), read_param));
    case type_field::optional: return undecided_optional(read_element());
    case type_field::sequence: return uniform_sequence(read_element(), dimension::unknown());
    default: return {};
  }
}

/// The type with `?` for each dim_param.
inline abstract read_type(std::string_view message) {
  return read_type(message, [](std::string_view) { return dimension::unknown(); });
}

}  // namespace foreshape::detail::onnx
