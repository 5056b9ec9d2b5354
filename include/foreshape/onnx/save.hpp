#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "foreshape/io/replacing_file.hpp"
#include "foreshape/onnx/file/data_guard.hpp"
#include "foreshape/onnx/inference/model_inference.hpp"
#include "foreshape/onnx/model.hpp"
#include "foreshape/onnx/proto/model_writer.hpp"
#include "foreshape/onnx/report.hpp"

namespace foreshape::detail::onnx {

/// Passes the model with its shapes to `write`, part by part.
inline void write_model(const loaded_model& model, const foreshape::onnx::options& chosen,
                        const std::function<void(std::string_view)>& write) {
  work_budget budget(model.graphs.node_count);
  model_inputs inputs(model.graphs, chosen, purpose::saving);
  const foreshape::onnx::report storable = infer_model(model.graphs, inputs);
  model.bytes.check_unchanged();
  const mapped_file* const mapping = model.bytes.mapping();
  // A model is mostly small pieces, and a few that are too large to have in memory at once.
  std::string buffer;
  model_writer writer(model.graphs, storable, inputs.old_declarations(), mapping);
  for (std::string_view piece : writer.rewrite(model.bytes.view())) {
    while (!piece.empty()) {
      const std::string_view part = piece.substr(0, mapped_file::release_interval - buffer.size());
      piece.remove_prefix(part.size());
      buffer += part;
      if (buffer.size() < mapped_file::release_interval) continue;
      write(buffer);
      buffer.clear();
      if (mapping != nullptr) mapping->release_pages();
    }
  }
  model.bytes.check_unchanged();
  write(buffer);
}

}  // namespace foreshape::detail::onnx

namespace foreshape::onnx {

/// Writes `source` with the shapes of its main graph's values, under the options of `found`, its report. A runtime acts
/// on such shapes, so they do not assume that a dim is at least 1. If writing fails, `path` is left as it was; it may
/// be the model's own file. It is a ValueError if `path` holds the model's external data, if other data of that name is
/// beside it, or if a file of over 1 MiB was written to since the model was loaded from it.
inline outcome<void> try_save(const model& source, const report& found, const std::filesystem::path& path) {
  try {
    for (const std::string& location : source.data_files()) {
      detail::onnx::guard_data_file(location, parts_of(source).path, path);
    }
    detail::replacing_file target(path);
    detail::onnx::write_model(parts_of(source), found.chosen, [&](std::string_view part) { target.write(part); });
    target.complete();
    return {};
  } catch (const detail::unusable& problem) {
    return refusal{error_kind::value, detail::format_message("cannot write {}: {}", {path.string(), problem.sentence})};
  }
}

/// The same to a stream, which is flushed.
inline outcome<void> try_save(const model& source, const report& found, std::ostream& out) {
  try {
    detail::onnx::write_model(parts_of(source), found.chosen, [&](std::string_view part) {
      if (!(out << part).flush()) detail::give_up("the output does not take it");
    });
    return {};
  } catch (const detail::unusable& problem) {
    return refusal{error_kind::value, "cannot write the model: " + problem.sentence};
  }
}

/// `try_save`, but throws `error`.
inline void save(const model& source, const report& found, std::ostream& out) {
  try_save(source, found, out).value();
}

/// `try_save`, but throws `error`.
inline void save(const model& source, const report& found, const std::filesystem::path& path) {
  try_save(source, found, path).value();
}

}  // namespace foreshape::onnx
