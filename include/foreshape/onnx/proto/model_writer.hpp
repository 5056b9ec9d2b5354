#pragma once

// Writes a model again with the inferred types. Every other field is passed on as the bytes that it was read from.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <protozero/pbf_writer.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "foreshape/onnx/attribute.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/proto/fields.hpp"
#include "foreshape/onnx/report.hpp"
#include "foreshape/onnx/values.hpp"

namespace foreshape::detail::onnx {

/// A field as it stands in a message.
struct raw_field {
  std::uint32_t tag_and_type = 0;
  std::string_view whole;
  /// Of a string or a message.
  std::string_view payload;
};

/// Calls `take(raw_field)` for each field of `message`.
template <class Take>
void for_each_field(std::string_view message, const Take& take) {
  auto reader = reader_of(message);
  for (std::size_t start = 0; reader.next(); start = message.size() - reader.length()) {
    raw_field next{reader.tag_and_type(), {}, {}};
    if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
      next.payload = take_bytes(reader);
    } else {
      reader.skip();
    }
    next.whole = message.substr(start, message.size() - reader.length() - start);
    take(next);
  }
}

/// The fields of `message` but for those with one of these numbers.
inline std::string without_fields(std::string_view message, field first, field second) {
  std::string kept;
  for_each_field(message, [&](const raw_field& next) {
    if (next.tag_and_type >> 3 != first && next.tag_and_type >> 3 != second) kept += next.whole;
  });
  return kept;
}

class model_writer {
 public:
  /// `file`, if any, is where the bytes are mapped from.
  model_writer(const model_graphs& model, const foreshape::onnx::report& found, const mapped_file* file)
      : model_(model), found_(found), file_(file) {
    for (const foreshape::onnx::value& value : found.values) {
      if (value.kind == foreshape::onnx::value_kind::tensor) tensors_[value.name] = &value.info;
    }
    for (const foreshape::onnx::output& output : found.outputs) {
      if (output.kind == foreshape::onnx::value_kind::tensor) tensors_[output.name] = &output.info;
    }
  }

  /// The new file, as pieces of `bytes` and of the writer.
  const std::vector<std::string_view>& rewrite(std::string_view bytes) {
    try {
      for_each_field(bytes, [&](const raw_field& next) {
        if (next.tag_and_type == as_bytes(model_field::graph)) return rewrite_graph(next.payload);
        pieces_.push_back(next.whole);
      });
    } catch (const protozero::exception&) {
      give_up("the model is damaged in a part that inference did not need");
    }
    return pieces_;
  }

 private:
  void rewrite_graph(std::string_view message) {
    const std::size_t header = pieces_.size();
    pieces_.emplace_back();
    for_each_field(message, [&](const raw_field& next) {
      const field number = next.tag_and_type >> 3;
      const bool declares =
          number == graph_field::input || number == graph_field::output || number == graph_field::value_info;
      if (declares && next.tag_and_type == as_bytes(number)) return add_declaration(number, next.payload);
      pieces_.push_back(next.whole);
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
      if (declared_.contains(value.name) || typed_tensor(value.name) == nullptr) continue;
      std::string message;
      protozero::pbf_writer(message).add_string(value_info_field::name, value.name);
      add_declaration(graph_field::value_info, owned_.emplace_back(std::move(message)));
    }
  }

  /// What is known of a tensor, if that includes its dtype, which a declaration cannot go without.
  [[nodiscard]] const tensor_info* typed_tensor(std::string_view name) const {
    const auto found = tensors_.find(name);
    return found == tensors_.end() || found->second->type == dtype::unknown ? nullptr : found->second;
  }

  void add_declaration(field number, std::string_view old) {
    const std::string_view name = bytes_in(old, value_info_field::name);
    declared_.insert(name);
    std::string message(old);
    const std::string_view old_type = bytes_in(old, value_info_field::type);
    const tensor_info* const tensor = typed_tensor(name);
    // An optional that is known to have its element stays an optional.
    if (tensor != nullptr && bytes_in(old_type, type_field::optional).empty()) {
      std::string type = without_fields(old_type, type_field::tensor, type_field::sequence);
      protozero::pbf_writer(type).add_message(type_field::tensor,
                                              tensor_type(bytes_in(old_type, type_field::tensor), *tensor));
      message = without_fields(old, value_info_field::type, value_info_field::type);
      protozero::pbf_writer(message).add_message(value_info_field::type, type);
    }
    std::string& whole = owned_.emplace_back();
    protozero::pbf_writer(whole).add_message(number, message);
    pieces_.emplace_back(whole);
  }

  /// Where nothing is inferred, the old declaration stays.
  [[nodiscard]] std::string tensor_type(std::string_view old, const tensor_info& tensor) const {
    std::string message =
        without_fields(old, type_field::element_type, tensor.has_rank() ? type_field::shape : type_field::element_type);
    protozero::pbf_writer writer(message);
    writer.add_int32(type_field::element_type, code_of_dtype(tensor.type));
    if (!tensor.has_rank()) return message;

    std::vector<std::string_view> old_dims;
    for_each_field(bytes_in(old, type_field::shape), [&](const raw_field& next) {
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
    if (is_open(size) && !bytes_in(old, shape_field::dim_param).empty()) return std::string(old);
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
  const mapped_file* file_;
  std::unordered_map<std::string_view, const tensor_info*> tensors_;
  std::unordered_set<std::string_view> declared_;
  std::deque<std::string> owned_;
  std::vector<std::string_view> pieces_;
  std::size_t passed_ = 0;
};

}  // namespace foreshape::detail::onnx
