#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "foreshape/onnx/options.hpp"
#include "foreshape/onnx/report.hpp"

namespace foreshape::onnx {
class model;
}  // namespace foreshape::onnx

namespace cli {

/// The result, or a std::runtime_error with the refusal's sentence.
template <class T>
T or_throw(foreshape::outcome<T> result) {
  if (!result) throw std::runtime_error(result.error().message.c_str());
  return std::move(result).value();
}

/// Reads --dim, --input and --op. Throws std::runtime_error for one that is malformed.
foreshape::onnx::options read_options(const model_request& request);

/// `-` is the standard input.
foreshape::onnx::model read_model(const std::string& path);

struct inferred_model {
  foreshape::onnx::report found;
  std::vector<std::filesystem::path> data_files;
};

/// Reads and infers the model. It is defined beside `run_infer`, so that the op adapters are compiled once.
inferred_model infer_requested(const model_request& request);

}  // namespace cli
