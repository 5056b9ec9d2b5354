#pragma once

// Reads the one-line form in which the ONNX tests write a node:
//
//   y, z = ai.onnx.ml.Op-13<axis=1, alpha=0.5, mode='edge', pads=[1,2], value=i64[1]{3}, body=@0, to=$name>(a, _, c) ->
//   2
//
// Only the op and the parentheses are required. `_` is an omitted input or output, `@0` a subgraph, `$name` a reference
// to an attribute of the calling node, and `-> 2` the number of outputs.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/onnx/attribute.hpp"

namespace support {

/// The parts of a node's line. They view the line.
struct node_text {
  std::vector<std::string_view> outputs;
  std::string_view domain;
  std::string_view op;
  std::int64_t opset = 0;
  std::vector<foreshape::detail::onnx::attribute> attributes;
  std::vector<std::string_view> inputs;
  std::size_t output_count = 1;
};

inline std::string_view trimmed(std::string_view source) {
  while (source.starts_with(' ')) {
    source.remove_prefix(1);
  }
  return source.substr(0, source.find_last_not_of(' ') + 1);
}

/// The position of the first of `wanted` outside brackets and quotes, or the size.
inline std::size_t find_outside_brackets(std::string_view source, std::string_view wanted) {
  int depth = 0;
  for (std::size_t i = 0; i < source.size(); ++i) {
    const char next = source[i];
    if (depth == 0 && wanted.find(next) != std::string_view::npos) return i;
    if (next == '\'') i = source.find('\'', i + 1);
    if (next == '(' || next == '[' || next == '{') ++depth;
    if (next == ')' || next == ']' || next == '}') --depth;
  }
  return source.size();
}

inline std::vector<std::string_view> split_at_commas(std::string_view source) {
  std::vector<std::string_view> items;
  while (!trimmed(source).empty()) {
    const std::size_t end = find_outside_brackets(source, ",");
    items.push_back(trimmed(source.substr(0, end)));
    source.remove_prefix(end < source.size() ? end + 1 : end);
  }
  return items;
}

inline foreshape::detail::onnx::attribute read_attribute_text(std::string_view source) {
  using kind = foreshape::detail::onnx::attribute_kind;
  foreshape::detail::onnx::attribute result;
  result.name = trimmed(source.substr(0, source.find('=')));
  const std::string_view value = trimmed(source.substr(source.find('=') + 1));
  const std::string_view inside = value.substr(1, value.size() - 2);
  const bool is_list = value[0] == '[';
  if (value[0] == '$') {
    result.reference = value.substr(1);
  } else if (value[0] == '@') {
    result.kind = kind::graph;
    result.graph = std::stoul(std::string(value.substr(1)));
  } else if (value[0] == '\'') {
    result.kind = kind::string;
    result.string = inside;
  } else if (!is_list && value.find('[') != std::string_view::npos) {
    result.kind = kind::tensor;
    result.tensor = foreshape::parse(value).info();
  } else if (value.find('\'') != std::string_view::npos) {
    result.kind = kind::strings;
    for (const std::string_view item : split_at_commas(inside)) {
      result.strings.push_back(item.substr(1, item.size() - 2));
    }
  } else if (value.find('.') != std::string_view::npos) {
    result.kind = is_list ? kind::reals : kind::real;
    for (const std::string_view item : split_at_commas(is_list ? inside : value)) {
      result.reals.push_back(result.real = std::stof(std::string(item)));
    }
  } else {
    result.kind = is_list ? kind::integers : kind::integer;
    for (const std::string_view item : split_at_commas(is_list ? inside : value)) {
      result.integers.push_back(result.integer = std::stoll(std::string(item)));
    }
  }
  return result;
}

inline node_text read_node_text(std::string_view line) {
  node_text node;
  if (const std::size_t sign = find_outside_brackets(line, "=<("); line.at(sign) == '=') {
    node.outputs = split_at_commas(line.substr(0, sign));
    line.remove_prefix(sign + 1);
  }
  node.op = trimmed(line.substr(0, line.find_first_of("<(")));
  line.remove_prefix(line.find_first_of("<("));
  if (const std::size_t dash = node.op.find('-'); dash != std::string_view::npos) {
    node.opset = std::stoll(std::string(node.op.substr(dash + 1)));
    node.op = node.op.substr(0, dash);
  }
  if (const std::size_t dot = node.op.rfind('.'); dot != std::string_view::npos) {
    node.domain = node.op.substr(0, dot);
    node.op.remove_prefix(dot + 1);
  }
  if (line[0] == '<') {
    const std::size_t end = find_outside_brackets(line, ">");
    for (const std::string_view item : split_at_commas(line.substr(1, end - 1))) {
      node.attributes.push_back(read_attribute_text(item));
    }
    line = trimmed(line.substr(end + 1));
  }
  const std::size_t end = line.rfind(')');
  node.inputs = split_at_commas(line.substr(1, end - 1));
  if (const std::size_t arrow = line.find("->", end); arrow != std::string_view::npos) {
    node.output_count = std::stoul(std::string(line.substr(arrow + 2)));
  }
  return node;
}

}  // namespace support
