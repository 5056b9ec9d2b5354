#pragma once

// Once a model's inputs are replaced, what it declares of other values is left over from the old ones. These functions
// take that out of a message, and keep every other byte.

#include <cstdint>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>

#include "foreshape/io/unusable.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/proto/field_reader.hpp"

namespace foreshape::detail::onnx {

/// How much of a declaration no longer holds. Each includes those before it.
enum class staleness : std::uint8_t { none, sizes, shapes, types };

/// The fields of `message` but for those with one of these numbers.
template <class... Fields>
std::string without_fields(std::string_view message, Fields... numbers) {
  std::string kept;
  for_each_field(message, [&](const raw_field& next) {
    if (((next.number() != numbers) && ...)) kept += next.whole;
  });
  return kept;
}

/// `message`, with `change(member)` in place of each member that has one of these numbers.
template <class Change, class... Fields>
std::string with_changed(std::string_view message, const Change& change, Fields... numbers) {
  std::string changed;
  for_each_field(message, [&](const raw_field& next) {
    if (((next.tag_and_type == as_bytes(numbers)) || ...)) {
      protozero::pbf_writer(changed).add_message(next.number(), change(next.payload));
    } else {
      changed += next.whole;
    }
  });
  return changed;
}

class declaration_eraser {
 public:
  explicit declaration_eraser(staleness stale) : stale_(stale) {}

  /// A ValueInfoProto.
  [[nodiscard]] std::string declaration(std::string_view message) const {
    if (stale_ == staleness::none) return std::string(message);
    if (stale_ == staleness::types) return without_fields(message, value_info_field::type);
    return with_changed(message, [&](std::string_view old) { return type(old, 0); }, value_info_field::type);
  }

  /// A NodeProto, with its subgraphs.
  [[nodiscard]] std::string node(std::string_view message) const {
    const auto in_attribute = [&](std::string_view setting) {
      return with_changed(setting, [&](std::string_view body) { return graph(body); }, attribute_field::graph);
    };
    return with_changed(message, in_attribute, node_field::attribute);
  }

  /// A FunctionProto.
  [[nodiscard]] std::string function(std::string_view message) const {
    return body(message, function_field::node, function_field::value_info);
  }

 private:
  [[nodiscard]] std::string graph(std::string_view message) const {
    return body(message, graph_field::node, graph_field::input, graph_field::output, graph_field::value_info);
  }

  template <class... Fields>
  [[nodiscard]] std::string body(std::string_view message, field nodes, Fields... declarations) const {
    const std::string inner = with_changed(message, [&](std::string_view old) { return node(old); }, nodes);
    return with_changed(inner, [&](std::string_view old) { return declaration(old); }, declarations...);
  }

  [[nodiscard]] std::string type(std::string_view message, int depth) const {
    if (depth > max_nesting) give_up("a declared type is nested more than {} deep", {max_nesting});
    const auto in_container = [&](std::string_view container) {
      return with_changed(
          container, [&](std::string_view item) { return type(item, depth + 1); }, type_field::element_type);
    };
    const std::string outer = with_changed(message, in_container, type_field::sequence, type_field::optional);
    return with_changed(outer, [&](std::string_view old) { return tensor_type(old); }, type_field::tensor);
  }

  [[nodiscard]] std::string tensor_type(std::string_view message) const {
    if (stale_ == staleness::shapes) return without_fields(message, type_field::shape);
    const auto in_dim = [](std::string_view dim) {
      return without_fields(dim, shape_field::dim_value, shape_field::dim_param);
    };
    const auto in_shape = [&](std::string_view dims) { return with_changed(dims, in_dim, shape_field::dim); };
    return with_changed(message, in_shape, type_field::shape);
  }

  staleness stale_;
};

}  // namespace foreshape::detail::onnx
