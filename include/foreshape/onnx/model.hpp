#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/core/error.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/proto/model_reader.hpp"

namespace foreshape::detail::onnx {

struct loaded_model {
  // A model that was read from bytes has neither.
  std::optional<mapped_file> file;
  std::optional<std::filesystem::path> path;
  std::string_view bytes;
  model_graphs graphs;

  void read() {
    model_reader(graphs.message, file ? &*file : nullptr, path).read(bytes);
    graph_builder(graphs).build();
  }
};

}  // namespace foreshape::detail::onnx

namespace foreshape::onnx {

/// An ONNX model, without a copy of its weights. It never changes, so copies share it and threads may too.
class model {
 public:
  /// No model yet. Using it throws `error`.
  model() = default;

  /// Reads a file. One that is missing, empty, cut short or no model is a ValueError that says so.
  static outcome<model> try_load(const std::filesystem::path& path) {
    try {
      auto loaded = std::make_shared<detail::onnx::loaded_model>();
      loaded->bytes = loaded->file.emplace(path).bytes();
      loaded->path = path;
      loaded->read();
      return model(std::move(loaded));
    } catch (const detail::unusable& problem) {
      return refusal{error_kind::value,
                     detail::format_message("cannot read {}: {}", {path.string(), problem.sentence})};
    }
  }

  /// Reads a model in memory, without external data. `save` needs the bytes again; nothing else does.
  static outcome<model> try_from_bytes(std::string_view bytes) {
    try {
      auto loaded = std::make_shared<detail::onnx::loaded_model>();
      loaded->bytes = bytes;
      loaded->read();
      return model(std::move(loaded));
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
