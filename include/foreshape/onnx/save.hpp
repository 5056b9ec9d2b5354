#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "foreshape/onnx/file/replacing_file.hpp"
#include "foreshape/onnx/model.hpp"
#include "foreshape/onnx/proto/model_writer.hpp"
#include "foreshape/onnx/report.hpp"

namespace foreshape::detail::onnx {

inline void refuse_data_file(const loaded_model& model, const std::filesystem::path& path) {
  for (const std::string& location : model.graphs.message.data_files) {
    std::error_code absent;
    if (model.folder && std::filesystem::equivalent(*model.folder / location, path, absent)) {
      give_up("it holds the model's external data");
    }
  }
}

inline void write_model(const loaded_model& model, const foreshape::onnx::report& found, replacing_file& target) {
  // A model is mostly small pieces, and a few that are too large to have in memory at once.
  std::string buffer;
  model_writer writer(model.graphs, found, model.file ? &*model.file : nullptr);
  for (std::string_view piece : writer.rewrite(model.bytes)) {
    while (!piece.empty()) {
      const std::string_view part = piece.substr(0, mapped_file::release_interval - buffer.size());
      piece.remove_prefix(part.size());
      buffer += part;
      if (buffer.size() < mapped_file::release_interval) continue;
      target.write(buffer);
      buffer.clear();
      if (model.file) model.file->release_pages();
    }
  }
  target.write(buffer);
  target.complete();
}

}  // namespace foreshape::detail::onnx

namespace foreshape::onnx {

/// Writes `source` with the shapes that `found`, its report, gives the main graph's values. All else is kept. If that
/// fails, `path` is left as it was; it may be the model's own file.
inline outcome<void> try_save(const model& source, const report& found, const std::filesystem::path& path) {
  try {
    detail::onnx::refuse_data_file(parts_of(source), path);
    detail::onnx::replacing_file target(path);
    detail::onnx::write_model(parts_of(source), found, target);
    return {};
  } catch (const detail::onnx::unusable& problem) {
    return refusal{error_kind::value, detail::format_message("cannot write {}: {}", {path.string(), problem.sentence})};
  }
}

/// `try_save`, but throws `error`.
inline void save(const model& source, const report& found, const std::filesystem::path& path) {
  try_save(source, found, path).value();
}

}  // namespace foreshape::onnx
