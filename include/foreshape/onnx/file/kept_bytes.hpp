#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "foreshape/io/mapped_file.hpp"

namespace foreshape::detail::onnx {

/// The bytes of a model, which saving needs again. A large file is mapped, so that its weights take no memory.
class kept_bytes {
 public:
  explicit kept_bytes(std::string bytes) : owned_(std::move(bytes)) {}

  explicit kept_bytes(const std::filesystem::path& path) : file_(std::in_place, path) {
    if (file_->size() > largest_copied) {
      mapping_.emplace(*file_);
    } else {
      owned_ = file_->read(0, file_->size());
      file_.reset();
    }
  }

  [[nodiscard]] std::string_view view() const { return mapping_ ? mapping_->bytes() : owned_; }
  /// Null unless the bytes are mapped.
  [[nodiscard]] const mapped_file* mapping() const { return mapping_ ? &*mapping_ : nullptr; }

  /// Throws `unusable` if the bytes may no longer be those that were first read.
  void check_unchanged() const {
    if (file_ && file_->stamp_now() != file_->stamp()) give_up("the model's file has changed since it was loaded");
  }

 private:
  /// A small file can be written, loaded and written again within one tick of the clock that stamps it.
  static constexpr std::size_t largest_copied = std::size_t{1} << 20;

  std::string owned_;
  std::optional<input_file> file_;
  std::optional<mapped_file> mapping_;
};

}  // namespace foreshape::detail::onnx
