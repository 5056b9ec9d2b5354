#pragma once

// Writes a model again with the inferred types. Every other field is passed on as the bytes that it was read from.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <protozero/pbf_writer.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "foreshape/io/mapped_file.hpp"
#include "foreshape/onnx/attribute.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/proto/stale_declarations.hpp"
#include "foreshape/onnx/proto/type_reader.hpp"
#include "foreshape/onnx/report.hpp"
#include "foreshape/onnx/values.hpp"

namespace foreshape::detail::onnx {

class model_writer {
 public:
  /// `stale` is how much of the old declarations no longer holds. `file`, if any, is where the bytes are mapped from.
  model_writer(const model_graphs& model, const foreshape::onnx::report& found, staleness stale,
               const mapped_file* file)
      : model_(model), found_(found), stale_(stale), file_(file) {
    for (const foreshape::onnx::value& value : found.values) {
      if (value.kind == foreshape::onnx::value_kind::tensor) tensors_[value.name] = &value.info;
    }
    for (const foreshape::onnx::output& output : found.outputs) {
      if (output.kind == foreshape::onnx::value_kind::tensor) tensors_[output.name] = &output.info;
    }
    const graph_message& main = model.message.graphs[0];
    for (const auto* declarations : {&main.outputs, &main.value_info}) {
      for (const declaration& old : *declarations) {
        declared_.insert(old.name);
      }
    }
  }

  /// The new file, as pieces of `bytes` and of the writer.
  const std::vector<std::string_view>& rewrite(std::string_view bytes) {
    try {
      for_each_field(bytes, [&](const raw_field& next) {
        if (next.tag_and_type == as_bytes(model_field::graph)) return rewrite_graph(next.payload);
        if (next.tag_and_type == as_bytes(model_field::functions) && stale_ != staleness::none) {
          return add_message(model_field::functions, declaration_eraser(stale_).function(next.payload));
        }
        pieces_.push_back(next.whole);
      });
    } catch (const protozero::exception&) {
      give_up("the model is damaged in a part that inference did not need");
    }
    return pieces_;
  }

 private:
  void add_message(field number, const std::string& message) {
    std::string& whole = owned_.emplace_back();
    protozero::pbf_writer(whole).add_message(number, message);
    pieces_.emplace_back(whole);
  }

  void rewrite_member(const raw_field& member) {
    switch (member.tag_and_type) {
      case as_bytes(graph_field::input): return add_declaration(graph_field::input, member.payload, staleness::none);
      case as_bytes(graph_field::output):
        // The checker asks an output for a dtype and a rank.
        return add_declaration(graph_field::output, member.payload, std::min(stale_, staleness::sizes));
      case as_bytes(graph_field::value_info): return add_declaration(graph_field::value_info, member.payload, stale_);
      default: break;
    }
    const bool has_stale_body = member.tag_and_type == as_bytes(graph_field::node) && stale_ != staleness::none &&
                                model_.message.graphs.size() > 1;
    if (has_stale_body) return add_message(graph_field::node, declaration_eraser(stale_).node(member.payload));
    pieces_.push_back(member.whole);
  }

  void rewrite_graph(std::string_view message) {
    const std::size_t header = pieces_.size();
    pieces_.emplace_back();
    for_each_field(message, [&](const raw_field& next) {
      rewrite_member(next);
      passed_ += next.whole.size();
      if (file_ != nullptr && passed_ >= mapped_file::release_interval) {
        file_->release_pages();
        passed_ = 0;
      }
    });
    declare_the_rest();

    std::size_t size = 0;
    for (std::size_t i = header; i < pieces_.size(); ++i) {
      size += pieces_[i].size();
    }
    if (size > INT32_MAX) give_up("the model would be larger than the 2 GiB that the format allows");
    std::string& start = owned_.emplace_back();
    protozero::add_varint_to_buffer(&start, as_bytes(model_field::graph));
    protozero::add_varint_to_buffer(&start, size);
    pieces_[header] = start;
  }

  void declare_the_rest() {
    for (const foreshape::onnx::value& value : found_.values) {
      const value_id id = model_.main.find(value.name);
      if (id == value_id::absent || model_.main.origin(id) != value_origin::node) continue;
      if (typed_tensor(value.name) == nullptr || !declared_.insert(value.name).second) continue;
      std::string message;
      protozero::pbf_writer(message).add_string(value_info_field::name, value.name);
      add_declaration(graph_field::value_info, message, staleness::none);
    }
  }

  /// What is known of a tensor, if that includes its dtype, which a declaration cannot go without.
  [[nodiscard]] const tensor_info* typed_tensor(std::string_view name) const {
    const auto found = tensors_.find(name);
    return found == tensors_.end() || found->second->type == dtype::unknown ? nullptr : found->second;
  }

  void add_declaration(field number, std::string_view original, staleness stale) {
    const std::string old = declaration_eraser(stale).declaration(original);
    const merged_message old_type(old, value_info_field::type);
    const type_kind kind = kind_of_type(old_type.bytes());
    const tensor_info* const tensor = typed_tensor(bytes_in(old, value_info_field::name));
    // Inference takes a sparse tensor, or an optional that has its element, for a plain tensor.
    if (tensor == nullptr || (kind.number != 0 && kind.number != type_field::tensor)) return add_message(number, old);

    std::string type = without_fields(old_type.bytes(), type_field::tensor);
    protozero::pbf_writer(type).add_message(type_field::tensor, tensor_type(kind.content.bytes(), *tensor));
    std::string message = without_fields(old, value_info_field::type);
    protozero::pbf_writer(message).add_message(value_info_field::type, type);
    add_message(number, message);
  }

  /// Where nothing is inferred, the old declaration stays.
  [[nodiscard]] std::string tensor_type(std::string_view old, const tensor_info& tensor) const {
    std::string message = without_fields(old, type_field::element_type);
    if (tensor.has_rank()) message = without_fields(message, type_field::shape);
    protozero::pbf_writer writer(message);
    writer.add_int32(type_field::element_type, code_of_dtype(tensor.type));
    if (!tensor.has_rank()) return message;

    std::vector<std::string_view> old_dims;
    const merged_message old_shape(old, type_field::shape);
    for_each_field(old_shape.bytes(), [&](const raw_field& next) {
      if (next.tag_and_type == as_bytes(shape_field::dim)) old_dims.push_back(next.payload);
    });
    if (old_dims.size() != tensor.rank()) old_dims.assign(tensor.rank(), "");
    std::string dims;
    for (std::size_t axis = 0; axis < tensor.rank(); ++axis) {
      protozero::pbf_writer(dims).add_message(shape_field::dim, dim(old_dims[axis], tensor.dims[axis]));
    }
    writer.add_message(type_field::shape, dims);
    return message;
  }

  [[nodiscard]] std::string dim(std::string_view old, const dimension& size) const {
    const std::string_view old_name = bytes_in(old, shape_field::dim_param);
    if (is_open(size) && !old_name.empty() && !is_made_up(old_name)) return std::string(old);
    std::string message = without_fields(old, shape_field::dim_value, shape_field::dim_param);
    protozero::pbf_writer writer(message);
    if (size.is_number()) {
      writer.add_int64(shape_field::dim_value, size.number());
    } else if (is_name(size)) {
      writer.add_string(shape_field::dim_param, std::string(name_of(token_of(size))));
    } else if (size.is_symbolic()) {
      writer.add_string(shape_field::dim_param, found_.to_python(size));
    }
    return message;
  }

  const model_graphs& model_;
  const foreshape::onnx::report& found_;
  staleness stale_;
  const mapped_file* file_;
  std::unordered_map<std::string_view, const tensor_info*> tensors_;
  std::unordered_set<std::string_view> declared_;
  std::deque<std::string> owned_;
  std::vector<std::string_view> pieces_;
  std::size_t passed_ = 0;
};

}  // namespace foreshape::detail::onnx
