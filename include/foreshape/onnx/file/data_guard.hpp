#pragma once

// A saved model names its external data relative to its own folder, and the data is not copied.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "foreshape/io/input_file.hpp"
#include "foreshape/io/same_file.hpp"

namespace foreshape::detail::onnx {

/// False unless both are files.
inline bool have_different_bytes(const std::filesystem::path& first_path, const std::filesystem::path& second_path) {
  std::error_code absent;
  if (!is_regular_file(first_path, absent) || !is_regular_file(second_path, absent)) return false;
  if (io::is_same_file(first_path, second_path)) return false;
  const input_file first(first_path);
  const input_file second(second_path);
  if (first.size() != second.size()) return true;
  constexpr std::size_t part_size = std::size_t{1} << 16;
  for (std::size_t offset = 0; offset < first.size(); offset += part_size) {
    const std::size_t count = std::min(part_size, first.size() - offset);
    if (first.read(offset, count) != second.read(offset, count)) return true;
  }
  return false;
}

/// Throws `unusable` if saving the model from `source` as `target` would destroy its data at `location`, or pair it
/// with other data.
inline void guard_data_file(const std::string& location, const std::optional<std::filesystem::path>& source,
                            const std::filesystem::path& target) {
  const auto beside = [&](const std::filesystem::path& model) { return model.parent_path() / location; };
  const auto is_target = [&](const std::filesystem::path& model) { return io::is_same_file(target, beside(model)); };
  if (is_target(target) || (source && (is_target(*source) || is_target(place_of(*source))))) {
    give_up("it holds the model's external data");
  }
  if (source && have_different_bytes(beside(*source), beside(target))) {
    give_up("the model would take its weights from {}, which differs from its own data file {}",
            {beside(target).string(), beside(*source).string()});
  }
}

}  // namespace foreshape::detail::onnx
