#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/core/error.hpp"
#include "foreshape/onnx/file/kept_bytes.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/proto/model_reader.hpp"

namespace foreshape::detail::onnx {

struct loaded_model {
  kept_bytes bytes;
  /// Absolute, since the program may change its folder. A model that was read from bytes has none.
  std::optional<std::filesystem::path> path;
  model_graphs graphs;

  explicit loaded_model(std::string given) : bytes(std::move(given)) { read(); }

  explicit loaded_model(const std::filesystem::path& file) : bytes(file), path(std::filesystem::absolute(file)) {
    read();
  }

 private:
  void read() {
    model_reader(graphs.message, bytes.mapping(), path).read(bytes.view());
    bytes.check_unchanged();
    graph_builder(graphs).build();
  }
};

}  // namespace foreshape::detail::onnx

namespace foreshape::onnx {

/// An ONNX model. The weights in a large file take no memory. It never changes, so copies share it and threads may too.
class model {
 public:
  /// No model yet. Using it throws `error`.
  model() = default;

  /// Reads a file. One that is missing, empty, cut short or no model is a ValueError that says so.
  static outcome<model> try_load(const std::filesystem::path& path) {
    try {
      return model(std::make_shared<detail::onnx::loaded_model>(path));
    } catch (const detail::unusable& problem) {
      return refusal{error_kind::value,
                     detail::format_message("cannot read {}: {}", {path.string(), problem.sentence})};
    }
  }

  /// Reads a model in memory, without external data. It keeps a copy of the bytes.
  static outcome<model> try_from_bytes(std::string_view bytes) { return try_from_bytes(std::string(bytes)); }

  /// The same, but takes over a string that is a temporary.
  template <std::same_as<std::string> String>
  static outcome<model> try_from_bytes(String&& bytes) {
    try {
      return model(std::make_shared<detail::onnx::loaded_model>(std::forward<String>(bytes)));
    } catch (const detail::unusable& problem) {
      return refusal{error_kind::value, "cannot read the model: " + problem.sentence};
    }
  }

  /// `try_load`, but throws `error`.
  static model load(const std::filesystem::path& path) { return try_load(path).value(); }
  /// `try_from_bytes`, but throws `error`.
  static model from_bytes(std::string_view bytes) { return try_from_bytes(bytes).value(); }

  /// The files that hold its external data, relative to its folder. They need not exist.
  [[nodiscard]] const std::vector<std::string>& data_files() const { return parts_of(*this).graphs.message.data_files; }

  /// The representation, for the library's own use.
  friend const detail::onnx::loaded_model& parts_of(const model& whole) {
    if (whole.loaded_ == nullptr) detail::throw_error({error_kind::value, "no model has been read"});
    return *whole.loaded_;
  }

 private:
  explicit model(std::shared_ptr<const detail::onnx::loaded_model> loaded) : loaded_(std::move(loaded)) {}

  std::shared_ptr<const detail::onnx::loaded_model> loaded_;
};

}  // namespace foreshape::onnx
