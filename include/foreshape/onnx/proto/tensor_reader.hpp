#pragma once

// Reads a TensorProto. Its data is looked at only if it is small enough to take part in a shape.

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/graph/detail/storage.hpp"
#include "foreshape/onnx/attribute.hpp"
#include "foreshape/onnx/file/external_data.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/proto/field_reader.hpp"
#include "foreshape/rules/element_range.hpp"

namespace foreshape::detail::onnx {

struct stored_tensor {
  std::string_view name;
  tensor_info info;
  /// Why a small tensor has no contents, as a clause.
  text missing_contents;
  /// The whole TensorProto, which lasts as long as the model. Empty for a sparse tensor.
  std::string_view message{};
};

inline double half_to_double(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

/// The element whose representation is the low bits of `bits`.
inline element element_of_bits(dtype type, std::uint64_t bits) {
  const int unused = 64 - bit_width(type);
  switch (type) {
    case dtype::boolean: return element::integer(bits != 0 ? 1 : 0);
    case dtype::f16: return element::real(half_to_double(bits));
    case dtype::bf16: return element::real(std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16)));
    case dtype::f32: return element::real(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case dtype::f64: return element::real(std::bit_cast<double>(bits));
    default:
      if (!dtypes::signed_integers.contains(type)) return element::unsigned_integer(bits << unused >> unused);
      return element::integer(static_cast<std::int64_t>(bits << unused) >> unused);
  }
}

/// Gives indices that are too many to list a formula if they are evenly spaced, as positions are, or else their
/// extremes.
inline void state_stored_range(tensor_info& indices, const std::vector<std::uint64_t>& words) {
  const auto number = [&](std::size_t i) { return element_of_bits(indices.type, words[i]).as_dimension().number(); };
  const dimension step = dimension(number(1)) - number(0);
  interval extremes{number(0), number(0)};
  bool is_even = true;
  for (std::size_t i = 1; i < words.size(); ++i) {
    extremes = {std::min(extremes.lower, number(i)), std::max(extremes.upper, number(i))};
    is_even = is_even && dimension(number(i)) - number(i - 1) == step;
  }
  for (std::size_t axis = 0; is_even && step.is_number() && axis < indices.rank(); ++axis) {
    if (step != 0 && indices.dims[axis] != indices.dims.element_count()) continue;
    return rules::state_formula(indices, element::integer(number(0) + step * rules::position_on(indices.dims, axis)));
  }
  rules::state_extremes(indices, {extremes.lower, extremes.upper});
}

/// The last entry of a TensorProto's external data with this key, or else `value`.
inline std::string_view external_entry(std::string_view message, std::string_view key, std::string_view value) {
  for (field_reader reader(message); reader.next(as_bytes(tensor_field::external_data));) {
    const std::string_view entry = take_bytes(reader);
    if (bytes_in(entry, entry_field::key) == key) value = bytes_in(entry, entry_field::value);
  }
  return value;
}

class tensor_reader {
 public:
  explicit tensor_reader(std::optional<std::filesystem::path> model_path) : files_(std::move(model_path)) {}

  /// The name in the result views `message`.
  stored_tensor read(std::string_view message) {
    stored_tensor result{{}, {dtype::unknown, shape()}, {}};
    bool is_external = false;
    std::string_view raw;
    for (field_reader reader(message); reader.next();) {
      switch (reader.tag_and_type()) {
        case as_varint(tensor_field::dims):
        case as_bytes(tensor_field::dims): take_integers(reader, result.info.dims); break;
        case as_varint(tensor_field::data_type): result.info.type = dtype_of_onnx_code(reader.get_int64()); break;
        case as_bytes(tensor_field::name): result.name = take_bytes(reader); break;
        case as_bytes(tensor_field::raw_data): raw = take_bytes(reader); break;
        case as_varint(tensor_field::data_location): is_external = reader.get_int64() == 1; break;
        default: reader.skip();
      }
    }
    const std::size_t count = checked_element_count(result);
    if (is_external) note_data_file(external_entry(message, "location", ""));
    if (count > max_stored_weights && weights_.find(result.name) != text_numbering::missing) return result;
    const bool is_listed = is_worth_listing(result.info.type, count);
    const bool has_indices = dtypes::indices.contains(result.info.type);
    // Constant indices are no data, even if they cannot be read.
    if (has_indices) result.info.range.lose();
    if (!is_listed && !(has_indices && count <= max_scanned_indices && scan_budget_.take(count))) return result;

    words_.clear();
    if (is_external) {
      read_external_words(message, count, result);
    } else {
      if (raw.empty()) read_listed_words(message, count);
      append_little_endian(raw, width_of(result.info.type), count);
      if (words_.size() != count) result.missing_contents = "its data does not fit its shape";
    }
    if (words_.size() != count) return result;
    result.info.range = {};
    if (!is_listed) return state_stored_range(result.info, words_), result;
    result.info.has_contents = true;
    result.info.elements.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      result.info.elements[i] = element_of_bits(result.info.type, words_[i]);
    }
    return result;
  }

  /// Reads a SparseTensorProto as the dense tensor that it stands for, without contents. The name lasts until the next
  /// call.
  stored_tensor read_sparse(std::string_view message) {
    sparse_values_ = {message, sparse_field::values};
    stored_tensor result = read(sparse_values_.bytes());
    result.info = {result.info.type, shape()};
    for (field_reader reader(message); reader.next();) {
      switch (reader.tag_and_type()) {
        case as_varint(sparse_field::dims):
        case as_bytes(sparse_field::dims): take_integers(reader, result.info.dims); break;
        default: reader.skip();
      }
    }
    checked_element_count(result);
    result.missing_contents = "it is sparse";
    return result;
  }

  /// Says that the tensor of this name is a weight, so that it is read only if it is as short as a shape. Protobuf
  /// writes the nodes of a graph before its initializers.
  void note_weight(std::string_view name) { weights_.intern(name); }

  /// The files that the tensors so far keep their data in, relative to the model's folder.
  [[nodiscard]] const std::set<std::string, std::less<>>& data_files() const { return data_files_; }

 private:
  static std::size_t checked_element_count(const stored_tensor& tensor) {
    const text problem = why_impossible(tensor.info.dims);
    if (!problem.empty()) give_up("in the tensor \"{}\", {}", {tensor.name, problem});
    // Unsigned, since the product may overflow before it meets a 0.
    std::size_t count = 1;
    for (const dimension& size : tensor.info.dims) {
      count *= static_cast<std::size_t>(size.number());
    }
    return count;
  }

  void note_data_file(std::string_view location) {
    if (!data_files_.contains(location)) data_files_.emplace(location);
  }

  bool is_worth_listing(dtype type, std::size_t count) {
    if (dtypes::floats.contains(type)) return count <= max_stored_floats && budget_.take(count);
    return (type == dtype::boolean || dtypes::integers.contains(type)) && count <= max_known_elements &&
           budget_.take(count);
  }

  void append_little_endian(std::string_view bytes, std::size_t width, std::size_t count) {
    for (; bytes.size() >= width && words_.size() <= count; bytes.remove_prefix(width)) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data(), width);
      if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
      words_.push_back(word);
    }
  }

  void read_listed_words(std::string_view message, std::size_t count) {
    for (field_reader reader(message); words_.size() <= count && reader.next();) {
      switch (reader.tag_and_type()) {
        case as_bytes(tensor_field::float_data): append_little_endian(take_bytes(reader), 4, count); break;
        case as_bytes(tensor_field::double_data): append_little_endian(take_bytes(reader), 8, count); break;
        case as_fixed32(tensor_field::float_data): words_.push_back(reader.get_fixed32()); break;
        case as_fixed64(tensor_field::double_data): words_.push_back(reader.get_fixed64()); break;
        case as_varint(tensor_field::int32_data):
        case as_varint(tensor_field::int64_data):
        case as_varint(tensor_field::uint64_data): words_.push_back(reader.get_uint64()); break;
        case as_bytes(tensor_field::int32_data):
        case as_bytes(tensor_field::int64_data):
        case as_bytes(tensor_field::uint64_data):
          for (const std::uint64_t word : reader.get_packed_uint64()) {
            if (words_.size() > count) break;
            words_.push_back(word);
          }
          break;
        default: reader.skip();
      }
    }
  }

  void read_external_words(std::string_view message, std::size_t count, stored_tensor& result) {
    const std::string_view location = external_entry(message, "location", "");
    const std::string_view offset_text = external_entry(message, "offset", "0");
    std::uint64_t offset = 0;
    if (std::from_chars(offset_text.data(), offset_text.data() + offset_text.size(), offset).ec != std::errc()) {
      result.missing_contents = "its offset in the data file is no number";
      return;
    }
    const std::size_t width = width_of(result.info.type);
    const outcome<std::string> bytes = files_.read(location, offset, count * width);
    if (bytes) return append_little_endian(bytes.value(), width, count);
    result.missing_contents =
        format_message("its data file \"{}\" cannot be read ({})", {location, bytes.error().message});
  }

  static std::size_t width_of(dtype type) { return static_cast<std::size_t>(bit_width(type)) / 8; }

  external_data files_;
  std::set<std::string, std::less<>> data_files_;
  text_numbering weights_;
  element_budget budget_;
  element_budget scan_budget_;
  std::vector<std::uint64_t> words_;
  merged_message sparse_values_;
};

}  // namespace foreshape::detail::onnx
