#pragma once

// Writes safetensors files, and holds what is loaded from them.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <foreshape/backends/raw_tensor.hpp>
#include <foreshape/foreshape.hpp>

namespace support {

/// Keeps the tensors as they are read, and so costs little to compile.
struct raw_backend {
  static constexpr foreshape::text_view name = "raw";

  template <class>
  using data = foreshape::raw_tensor;

  template <class>
  static foreshape::raw_tensor hold(const foreshape::raw_tensor& real) {
    return real;
  }

  static foreshape::raw_tensor to_raw(const foreshape::raw_tensor& real) { return real; }
  static foreshape::dtype dtype_of(const foreshape::raw_tensor& real) { return real.type; }
  static const std::vector<std::int64_t>& sizes_of(const foreshape::raw_tensor& real) { return real.sizes; }
};

inline float* floats_of(const foreshape::raw_tensor& raw) {
  return static_cast<float*>(raw.elements.get());
}

/// A vector of `values`, which are the elements of `type` or their bits.
template <class Element>
foreshape::raw_tensor raw_vector(foreshape::dtype type, const std::vector<Element>& values) {
  const auto kept = std::make_shared<std::vector<Element>>(values);
  return {type, {static_cast<std::int64_t>(values.size())}, {kept, kept->data()}};
}

/// A file whose data is the floats 1, 2, 3 and so on. It starts `skew` bytes after an aligned place.
inline std::string checkpoint_bytes(std::string header, int float_count, std::size_t skew = 0) {
  header.append(8 - (header.size() % 8) + skew, ' ');
  const std::uint64_t size = header.size();
  std::string bytes = std::string(reinterpret_cast<const char*>(&size), sizeof size) + header;
  for (int i = 1; i <= float_count; ++i) {
    const auto value = static_cast<float>(i);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  return bytes;
}

/// One member of a header.
inline std::string checkpoint_entry(const std::string& name, const std::string& type, const std::string& sizes,
                                    std::int64_t start, std::int64_t end) {
  return '"' + name + R"(":{"dtype":")" + type + R"(","shape":[)" + sizes + R"(],"data_offsets":[)" +
         std::to_string(start) + "," + std::to_string(end) + "]}";
}

}  // namespace support
