#pragma once

// Makes the bytes of an ONNX model from text, one statement a line:
//
//   ir 8                            the IR version, 8 by default
//   opset my.domain 1               an import; without a domain, of ai.onnx, which is 21 by default
//   input x: f32[batch,3]           also `output` and `declare`; a type may be left out, or be seq<...> or opt<...>
//   weight w: i64[2]{1,-1}          an initializer; a float one without contents gets some
//   weight w: i64[2] in data.bin    one whose data is in another file
//   label: y = Relu(x)              a node as in node_text.hpp; the label is its name, and may be left out
//   graph                           up to `end`, a subgraph; the first is @0
//   function my.F<axis=1>(a, b)     up to `end`, a function with its default attributes
//
// A declared dim that is no number is a dim_param as it stands, and `_` is a dim with neither.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/onnx/proto/fields.hpp"
#include "support/node_text.hpp"

namespace support {
namespace model_text_parts {

using namespace foreshape::detail::onnx;

inline void add_bytes(std::string& message, field number, std::string_view bytes) {
  protozero::pbf_writer(message).add_bytes(number, std::string(bytes));
}

inline void add_integer(std::string& message, field number, std::int64_t integer) {
  protozero::pbf_writer(message).add_int64(number, integer);
}

/// Takes from `source` all up to the first `separator`, and that too.
inline std::string_view take_until(std::string_view& source, std::string_view separator) {
  const std::size_t end = source.find(separator);
  const std::string_view taken = trimmed(source.substr(0, end));
  source = end == std::string_view::npos ? "" : source.substr(end + separator.size());
  return taken;
}

inline std::string type_message(std::string_view source) {
  std::string inner;
  std::string type;
  if (source.ends_with('>')) {
    add_bytes(inner, type_field::element_type, type_message(source.substr(4, source.size() - 5)));
    add_bytes(type, source.starts_with("seq") ? type_field::sequence : type_field::optional, inner);
    return type;
  }
  add_integer(inner, type_field::element_type, code_of_dtype(foreshape::detail::dtype_named(take_until(source, "["))));
  source.remove_suffix(1);
  std::string dims;
  for (const std::string_view size : split_at_commas(source)) {
    std::string dim;
    if (size.find_first_not_of("-0123456789") == std::string_view::npos) {
      add_integer(dim, shape_field::dim_value, std::stoll(std::string(size)));
    } else if (size != "_") {
      add_bytes(dim, shape_field::dim_param, size);
    }
    add_bytes(dims, shape_field::dim, dim);
  }
  if (source != "*") add_bytes(inner, type_field::shape, dims);
  add_bytes(type, type_field::tensor, inner);
  return type;
}

inline std::string declaration_message(std::string_view source) {
  std::string message;
  add_bytes(message, value_info_field::name, take_until(source, ": "));
  if (!source.empty()) add_bytes(message, value_info_field::type, type_message(source));
  return message;
}

/// The raw data of a bool, integer, f32 or f64 tensor.
inline std::string raw_data(const foreshape::tensor_info& tensor) {
  std::string bytes;
  for (std::size_t i = 0; i < static_cast<std::size_t>(tensor.dims.element_count().number()); ++i) {
    const double made_up = static_cast<double>(i * 7 % 13) / 64 - 0.09375;
    const foreshape::element item = tensor.has_contents ? tensor.at(i) : foreshape::element::real(made_up);
    std::uint64_t bits = item.is_real() ? std::bit_cast<std::uint64_t>(item.as_real()) : item.as_unsigned();
    if (tensor.type == foreshape::dtype::f32) bits = std::bit_cast<std::uint32_t>(static_cast<float>(item.as_real()));
    for (int shift = 0; shift < bit_width(tensor.type); shift += 8) {
      bytes += static_cast<char>(bits >> shift);
    }
  }
  return bytes;
}

inline std::string tensor_message(const foreshape::tensor_info& tensor, std::string_view location = {}) {
  std::string message;
  for (const foreshape::dimension& size : tensor.dims) {
    add_integer(message, tensor_field::dims, size.number());
  }
  add_integer(message, tensor_field::data_type, code_of_dtype(tensor.type));
  if (location.empty()) return add_bytes(message, tensor_field::raw_data, raw_data(tensor)), message;
  std::string entry;
  add_bytes(entry, entry_field::key, "location");
  add_bytes(entry, entry_field::value, location);
  add_bytes(message, tensor_field::external_data, entry);
  add_integer(message, tensor_field::data_location, 1);
  return message;
}

inline std::string weight_message(std::string_view source) {
  const std::string_view name = take_until(source, ": ");
  const foreshape::abstract tensor = foreshape::parse(take_until(source, " in "));
  std::string message = tensor_message(tensor.info(), source);
  add_bytes(message, tensor_field::name, name);
  return message;
}

class model_maker {
 public:
  explicit model_maker(std::string_view source) : source_(source) {}

  std::string make() {
    std::string graph = read_graph();
    add_bytes(graph, graph_field::name, "main");
    std::string model;
    add_integer(model, model_field::ir_version, ir_version_);
    add_bytes(model, model_field::producer_name, "foreshape");
    add_bytes(model, model_field::graph, graph);
    if (!imports_standard_) add_opset("21");
    return model + rest_;
  }

 private:
  std::string read_graph(bool is_function = false) {
    std::string graph;
    while (!source_.empty()) {
      const std::string_view line = take_until(source_, "\n");
      std::string_view rest = line;
      const std::string_view word = take_until(rest, " ");
      if (word == "end") break;
      if (word == "input") {
        add_bytes(graph, graph_field::input, declaration_message(rest));
      } else if (word == "output" && is_function) {
        add_bytes(graph, function_field::output, rest);
      } else if (word == "output" || word == "declare") {
        add_bytes(graph, word == "output" ? graph_field::output : graph_field::value_info, declaration_message(rest));
      } else if (word == "weight") {
        add_bytes(graph, graph_field::initializer, weight_message(rest));
      } else if (!line.empty() && word != "#" && !read_model_statement(word, rest)) {
        add_bytes(graph, is_function ? function_field::node : graph_field::node, node_message(line));
      }
    }
    return graph;
  }

  bool read_model_statement(std::string_view word, std::string_view rest) {
    if (word == "ir") ir_version_ = std::stoll(std::string(rest));
    if (word == "opset") add_opset(rest);
    if (word == "graph") subgraphs_.push_back(read_graph());
    if (word == "function") add_function(read_node_text(rest));
    return word == "ir" || word == "opset" || word == "graph" || word == "function";
  }

  void add_opset(std::string_view source) {
    const std::string_view domain = source.find(' ') == std::string_view::npos ? "" : take_until(source, " ");
    imports_standard_ = imports_standard_ || domain.empty();
    std::string opset;
    add_bytes(opset, opset_field::domain, domain);
    add_integer(opset, opset_field::version, std::stoll(std::string(source)));
    add_bytes(rest_, model_field::opset_import, opset);
  }

  void add_function(const node_text& head) {
    std::string function = read_graph(true);
    add_bytes(function, function_field::name, head.op);
    add_bytes(function, function_field::domain, head.domain);
    for (const std::string_view input : head.inputs) {
      add_bytes(function, function_field::input, input);
    }
    for (const attribute& setting : head.attributes) {
      add_bytes(function, function_field::attribute_proto, attribute_message(setting));
    }
    add_bytes(rest_, model_field::functions, function);
  }

  [[nodiscard]] std::string node_message(std::string_view line) const {
    std::string message;
    if (line.find(": ") != std::string_view::npos) add_bytes(message, node_field::name, take_until(line, ": "));
    const node_text node = read_node_text(line);
    for (const std::string_view input : node.inputs) {
      add_bytes(message, node_field::input, input == "_" ? "" : input);
    }
    for (const std::string_view output : node.outputs) {
      add_bytes(message, node_field::output, output == "_" ? "" : output);
    }
    add_bytes(message, node_field::op_type, node.op);
    add_bytes(message, node_field::domain, node.domain);
    for (const attribute& setting : node.attributes) {
      add_bytes(message, node_field::attribute, attribute_message(setting));
    }
    return message;
  }

  [[nodiscard]] std::string attribute_message(const attribute& setting) const {
    std::string message;
    add_bytes(message, attribute_field::name, setting.name);
    add_integer(message, attribute_field::kind, static_cast<std::int64_t>(setting.kind));
    const bool is_list = setting.kind >= attribute_kind::reals;
    for (const std::int64_t item : setting.integers) {
      add_integer(message, is_list ? attribute_field::integers : attribute_field::integer, item);
    }
    for (const double item : setting.reals) {
      const field number = is_list ? attribute_field::reals : attribute_field::real;
      protozero::pbf_writer(message).add_float(number, static_cast<float>(item));
    }
    for (const std::string_view item : setting.strings) {
      add_bytes(message, attribute_field::strings, item);
    }
    switch (setting.kind) {
      case attribute_kind::undefined: add_bytes(message, attribute_field::reference, setting.reference); break;
      case attribute_kind::string: add_bytes(message, attribute_field::string, setting.string); break;
      case attribute_kind::tensor: add_bytes(message, attribute_field::tensor, tensor_message(setting.tensor)); break;
      case attribute_kind::graph: add_bytes(message, attribute_field::graph, subgraphs_.at(setting.graph)); break;
      default: break;
    }
    return message;
  }

  std::string_view source_;
  std::int64_t ir_version_ = 8;
  bool imports_standard_ = false;
  std::vector<std::string> subgraphs_;
  /// The fields that follow the main graph.
  std::string rest_;
};

}  // namespace model_text_parts

inline std::string model_bytes(std::string_view source) {
  return model_text_parts::model_maker(source).make();
}

}  // namespace support
