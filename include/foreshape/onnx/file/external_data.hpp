#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "foreshape/io/input_file.hpp"

namespace foreshape::detail::onnx {

/// Reads small tensors from the data files beside a model.
class external_data {
 public:
  /// A model that was read from bytes has no path.
  explicit external_data(std::optional<std::filesystem::path> model_path) : model_path_(std::move(model_path)) {}

  /// `size` bytes of the file at `location`, or why they cannot be had.
  outcome<std::string> read(std::string_view location, std::uint64_t offset, std::size_t size) {
    if (location_ != location) open(location);
    if (file_ == nullptr) return refusal{error_kind::value, problem_};
    try {
      if (offset > file_->size() || size > file_->size() - offset) give_up("it is too short");
      return file_->read(offset, size);
    } catch (const unusable& failure) {
      return refusal{error_kind::value, failure.sentence};
    }
  }

 private:
  /// The file that `location` leads to. Links are resolved first, so that they cannot lead outside either.
  [[nodiscard]] std::filesystem::path resolve(const std::filesystem::path& location) const {
    const std::filesystem::path root =
        std::filesystem::canonical(std::filesystem::absolute(*model_path_).parent_path());
    std::filesystem::path target = std::filesystem::weakly_canonical(root / location);
    if (std::mismatch(root.begin(), root.end(), target.begin(), target.end()).first == root.end()) return target;

    // In a download cache the model and its data file are both links into one folder of blobs.
    const bool climbs = location.is_absolute() || std::find(location.begin(), location.end(), "..") != location.end();
    if (climbs || target.parent_path() != std::filesystem::canonical(*model_path_).parent_path()) {
      give_up("it is outside the model's folder");
    }
    return target;
  }

  void open(std::string_view location) {
    location_ = location;
    file_.reset();
    problem_ = "the model was not read from a folder";
    if (!model_path_) return;
    try {
      file_ = std::make_unique<input_file>(resolve(location));
    } catch (const unusable& failure) {
      problem_ = text(failure.sentence);
    } catch (const std::filesystem::filesystem_error& failure) {
      problem_ = text(failure.code().message());
    }
  }

  std::optional<std::filesystem::path> model_path_;
  // Tensors that share a file follow each other, so one open file is enough.
  std::optional<std::string> location_;
  std::unique_ptr<input_file> file_;
  text problem_;
};

}  // namespace foreshape::detail::onnx
