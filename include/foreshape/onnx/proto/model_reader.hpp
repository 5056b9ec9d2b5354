#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/io/mapped_file.hpp"
#include "foreshape/onnx/file/foreign_formats.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/proto/field_reader.hpp"
#include "foreshape/onnx/proto/messages.hpp"
#include "foreshape/onnx/proto/tensor_reader.hpp"
#include "foreshape/onnx/proto/type_reader.hpp"

namespace foreshape::detail::onnx {

/// Decodes a ModelProto. It throws `unusable` for bytes that are none.
class model_reader {
 public:
  /// `file`, if any, is where the bytes are mapped from, and `path` its name, beside which external data is looked for.
  model_reader(model_message& model, const mapped_file* file, std::optional<std::filesystem::path> path)
      : model_(model), file_(file), tensors_(std::move(path)) {}

  void read(std::string_view bytes) {
    if (bytes.empty()) give_up("it is empty");
    try {
      read_model(bytes);
    } catch (const protozero::end_of_buffer_exception&) {
      refuse(bytes, "it is cut short, or is not an ONNX model");
    } catch (const protozero::exception&) {
      refuse(bytes, "it is damaged, or is not an ONNX model");
    } catch (const unusable& problem) {
      refuse(bytes, problem.sentence);
    }
  }

 private:
  [[noreturn]] static void refuse(std::string_view bytes, const text& cause) {
    const std::string_view format = foreign_format_of(bytes);
    if (format.empty()) throw unusable(cause);
    give_up("it is {}", {format});
  }

  void read_model(std::string_view bytes) {
    bool has_graph = false;
    model_.graphs.emplace_back();
    for (field_reader reader(bytes); reader.next();) {
      switch (reader.tag_and_type()) {
        case as_varint(model_field::ir_version): model_.ir_version = reader.get_int64(); break;
        case as_bytes(model_field::opset_import): model_.opsets.push_back(read_opset(take_bytes(reader))); break;
        case as_bytes(model_field::functions): read_function(take_bytes(reader)); break;
        case as_bytes(model_field::graph):
          read_graph(take_bytes(reader), model_.graphs[0], 0);
          has_graph = true;
          break;
        default: reader.skip();
      }
    }
    model_.data_files.assign(tensors_.data_files().begin(), tensors_.data_files().end());
    if (!has_graph) give_up("it has no graph, so it is cut short or is not an ONNX model");
    if (!model_.opsets.empty()) return;
    // The imports follow the graph in a file, and were introduced by IR version 3.
    if (model_.ir_version < 1 || model_.ir_version >= 3) {
      give_up("it imports no opset, so it is cut short or is not an ONNX model");
    }
    model_.opsets.push_back({"", 1});
  }

  opset_import read_opset(std::string_view message) {
    opset_import opset{keep_domain(bytes_in(message, opset_field::domain))};
    for (field_reader reader(message); reader.next(as_varint(opset_field::version));) {
      opset.version = reader.get_int64();
    }
    return opset;
  }

  void read_function(std::string_view message) {
    function_message function;
    function.body = model_.graphs.size();
    graph_message& body = model_.graphs.emplace_back();
    std::string_view unused;
    for (field_reader reader(message); reader.next();) {
      switch (reader.tag_and_type()) {
        case as_bytes(function_field::name): function.name = keep(take_bytes(reader)); break;
        case as_bytes(function_field::domain): function.domain = keep_domain(take_bytes(reader)); break;
        case as_bytes(function_field::overload): function.overload = keep(take_bytes(reader)); break;
        case as_bytes(function_field::input): body.inputs.push_back({keep(take_bytes(reader))}); break;
        case as_bytes(function_field::output): body.outputs.push_back({keep(take_bytes(reader))}); break;
        case as_bytes(function_field::node): body.nodes.push_back(read_node(take_bytes(reader), 0)); break;
        case as_bytes(function_field::opset_import): function.opsets.push_back(read_opset(take_bytes(reader))); break;
        case as_bytes(function_field::attribute_proto):
          read_attribute(take_bytes(reader), 0, function.defaults.emplace_back(), unused);
          break;
        default: reader.skip();
      }
    }
    model_.functions.push_back(std::move(function));
  }

  void read_graph(std::string_view message, graph_message& graph, int depth) {
    if (depth > max_nesting) give_up("its subgraphs are nested more than {} deep", {max_nesting});
    for (field_reader reader(message); reader.next();) {
      switch (reader.tag_and_type()) {
        case as_bytes(graph_field::node): graph.nodes.push_back(read_node(take_bytes(reader), depth)); break;
        case as_bytes(graph_field::input): graph.inputs.push_back(read_declaration(take_bytes(reader))); break;
        case as_bytes(graph_field::output): graph.outputs.push_back(read_declaration(take_bytes(reader))); break;
        case as_bytes(graph_field::value_info): graph.value_info.push_back(read_declaration(take_bytes(reader))); break;
        case as_bytes(graph_field::initializer):
          graph.initializers.push_back(read_tensor(take_bytes(reader), false));
          break;
        case as_bytes(graph_field::sparse_initializer):
          graph.initializers.push_back(read_tensor(take_bytes(reader), true));
          break;
        default: reader.skip();
      }
    }
  }

  declaration read_declaration(std::string_view message) {
    const merged_message type(message, value_info_field::type);
    return {keep(bytes_in(message, value_info_field::name)), keep_type(type.bytes())};
  }

  stored_tensor read_tensor(std::string_view message, bool is_sparse) {
    stored_tensor tensor = is_sparse ? tensors_.read_sparse(message) : tensors_.read(message);
    tensor.name = keep(tensor.name);
    if (!is_sparse) tensor.message = message;
    passed_ += message.size();
    if (file_ != nullptr && passed_ >= mapped_file::release_interval) {
      file_->release_pages();
      passed_ = 0;
    }
    return tensor;
  }

  node_message read_node(std::string_view message, int depth) {
    // One copy of a small node is cheaper than one of each of its names.
    constexpr std::size_t largest_kept_whole = 512;
    if (message.size() <= largest_kept_whole) message = kept_node_ = keep(message);
    node_message node{.attributes = std::pmr::vector<attribute>(&model_.storage)};
    inputs_.clear();
    outputs_.clear();
    // An attribute may hold a graph, whose nodes put their own attributes on top of these.
    const std::size_t first = pending_attributes_.size();
    for (field_reader reader(message); reader.next();) {
      switch (reader.tag_and_type()) {
        case as_bytes(node_field::input): inputs_.push_back(keep(take_bytes(reader))); break;
        case as_bytes(node_field::output): outputs_.push_back(keep(take_bytes(reader))); break;
        case as_bytes(node_field::name): node.name = keep(take_bytes(reader)); break;
        case as_bytes(node_field::op_type): node.op = keep(take_bytes(reader)); break;
        case as_bytes(node_field::domain): node.domain = keep_domain(take_bytes(reader)); break;
        case as_bytes(node_field::overload): node.overload = keep(take_bytes(reader)); break;
        case as_bytes(node_field::attribute):
          if (pending_attributes_.size() - first == max_attributes) {
            give_up("a node has more than {} attributes", {max_attributes});
          }
          pending_attributes_.push_back(take_bytes(reader));
          break;
        default: reader.skip();
      }
    }
    node.inputs = keep_names(inputs_);
    node.outputs = keep_names(outputs_);
    if (is_quantized_op(node.op)) {
      for (const std::string_view input : inputs_) tensors_.note_weight(input);
    }
    node.attributes.reserve(pending_attributes_.size() - first);
    for (std::size_t i = first; i < pending_attributes_.size(); ++i) {
      read_attribute(pending_attributes_[i], depth, node.attributes.emplace_back(), node.missing_contents);
    }
    pending_attributes_.resize(first);
    return node;
  }

  /// Whether it is an op that takes many small tensors of weights, scales and biases, and no size from them.
  static bool is_quantized_op(std::string_view op) {
    return op.starts_with("QLinear") || op.starts_with("Dequantize") || op.starts_with("MatMulInteger") ||
           op == "DynamicQuantizeMatMul" || op == "MatMulNBits" || op == "ConvInteger" || op == "QGemm";
  }

  array_view<std::string_view> keep_names(const std::vector<std::string_view>& names) {
    auto* const kept = std::pmr::polymorphic_allocator<std::string_view>(&model_.storage).allocate(names.size());
    std::uninitialized_copy(names.begin(), names.end(), kept);
    return {kept, names.size()};
  }

  void read_attribute(std::string_view message, int depth, attribute& result, std::string_view& missing_contents) {
    std::int64_t stated_kind = 0;
    field nested = 0;
    std::string_view piece;
    std::size_t pieces = 0;
    for (field_reader reader(message); reader.next();) {
      switch (reader.tag_and_type()) {
        case as_bytes(attribute_field::name): result.name = keep(take_bytes(reader)); break;
        case as_bytes(attribute_field::reference): result.reference = keep(take_bytes(reader)); break;
        case as_varint(attribute_field::kind): stated_kind = reader.get_int64(); break;
        case as_bytes(attribute_field::tensor):
        case as_bytes(attribute_field::sparse_tensor):
        case as_bytes(attribute_field::graph):
        case as_bytes(attribute_field::type_proto):
          nested = reader.tag();
          piece = take_bytes(reader);
          ++pieces;
          break;
        default: read_plain_value(reader, result);
      }
    }
    if (pieces == 1) read_nested_value(nested, piece, depth, result, missing_contents);
    if (pieces > 1) {
      read_nested_value(nested, copy_of(merged_message(message, nested).bytes()), depth, result, missing_contents);
    }
    // Old files state no kind, and an empty list or a zero may have no field but that.
    if (stated_kind > 0 && stated_kind < 16) result.kind = static_cast<attribute_kind>(stated_kind);
  }

  /// Reads the value of an attribute that is a message, with this field number.
  void read_nested_value(field number, std::string_view message, int depth, attribute& result,
                         std::string_view& missing_contents) {
    if (number == attribute_field::graph) {
      result.kind = attribute_kind::graph;
      result.graph = model_.graphs.size();
      read_graph(message, model_.graphs.emplace_back(), depth + 1);
    } else if (number == attribute_field::type_proto) {
      result.kind = attribute_kind::type;
      result.string = keep_type(message);
    } else {
      const bool is_sparse = number == attribute_field::sparse_tensor;
      stored_tensor tensor = read_tensor(message, is_sparse);
      result.kind = is_sparse ? attribute_kind::sparse_tensor : attribute_kind::tensor;
      result.tensor = std::move(tensor.info);
      result.string = tensor.message;
      missing_contents = keep({tensor.missing_contents.data(), tensor.missing_contents.size()});
    }
  }

  void read_plain_value(field_reader& reader, attribute& result) {
    switch (reader.tag_and_type()) {
      case as_fixed32(attribute_field::real):
        result.kind = attribute_kind::real;
        result.real = reader.get_float();
        break;
      case as_varint(attribute_field::integer):
        result.kind = attribute_kind::integer;
        result.integer = reader.get_int64();
        break;
      case as_bytes(attribute_field::string):
        result.kind = attribute_kind::string;
        result.string = keep(take_bytes(reader));
        break;
      case as_fixed32(attribute_field::reals):
        result.kind = attribute_kind::reals;
        result.reals.push_back(reader.get_float());
        break;
      case as_bytes(attribute_field::reals):
        result.kind = attribute_kind::reals;
        for (const float item : reader.get_packed_float()) {
          result.reals.push_back(item);
        }
        break;
      case as_varint(attribute_field::integers):
      case as_bytes(attribute_field::integers):
        result.kind = attribute_kind::integers;
        take_integers(reader, result.integers);
        break;
      case as_bytes(attribute_field::strings):
        result.kind = attribute_kind::strings;
        result.strings.push_back(keep(take_bytes(reader)));
        break;
      default: reader.skip();
    }
  }

  /// `bytes`, in memory that lasts as long as the model.
  [[gnu::always_inline]] std::string_view keep(std::string_view bytes) {
    const std::less<const char*> is_before;
    const bool is_kept =
        !is_before(bytes.data(), kept_node_.data()) && is_before(bytes.data(), kept_node_.data() + kept_node_.size());
    return is_kept ? bytes : copy_of(bytes);
  }

  std::string_view copy_of(std::string_view bytes) {
    if (bytes.empty()) return "";
    auto* const kept = static_cast<char*>(model_.storage.allocate(bytes.size(), 1));
    std::copy(bytes.begin(), bytes.end(), kept);
    return {kept, bytes.size()};
  }

  std::string_view keep_domain(std::string_view domain) { return keep(domain == "ai.onnx" ? "" : domain); }

  /// A type is decoded once here, so that a damaged one is found while reading.
  std::string_view keep_type(std::string_view type) {
    read_type(type);
    return keep(type);
  }

  model_message& model_;
  const mapped_file* file_;
  tensor_reader tensors_;
  std::string_view kept_node_;
  std::vector<std::string_view> inputs_;
  std::vector<std::string_view> outputs_;
  std::vector<std::string_view> pending_attributes_;
  std::size_t passed_ = 0;
};

}  // namespace foreshape::detail::onnx
