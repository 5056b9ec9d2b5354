#include <algorithm>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>

#include "commands.hpp"
#include "foreshape/onnx/onnx.hpp"
#include "reports.hpp"
#include "request.hpp"

namespace cli {
namespace {

void write_model(const foreshape::onnx::model& model, const foreshape::onnx::report& found,
                 const std::filesystem::path& path) {
  or_throw(foreshape::onnx::try_save(model, found, path));
  const auto is_absent = [&](const std::string& name) {
    std::error_code ignored;
    return !std::filesystem::exists(path.parent_path() / name, ignored);
  };
  if (std::any_of(model.data_files().begin(), model.data_files().end(), is_absent)) {
    std::cerr << "warning: " << path.string() << " refers to external data files, which are not beside it\n";
  }
}

}  // namespace

foreshape::onnx::report infer_requested(const model_request& request) {
  const foreshape::onnx::options chosen = read_options(request);
  return or_throw(foreshape::onnx::try_infer(or_throw(foreshape::onnx::model::try_load(request.path)), chosen));
}

exit_status run_infer(const infer_request& request) {
  namespace onnx = foreshape::onnx;
  const onnx::options chosen = read_options(request.model);
  const onnx::model model = or_throw(onnx::model::try_load(request.model.path));
  const onnx::report found = or_throw(onnx::try_infer(model, chosen));

  const bool is_consistent = found.errors.empty();
  if (!request.output_path.empty() && is_consistent) write_model(model, found, request.output_path);
  if (request.as_json) {
    print_json(std::cout, found);
  } else {
    print_summary(std::cout, found, request.lists_all);
    print_problems(std::cerr, found, request.lists_all);
  }
  if (!request.output_path.empty() && !is_consistent) {
    std::cerr << "foreshape: " << request.output_path << " is not written, since the model is inconsistent\n";
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to the standard output");
  return is_consistent ? consistent : inconsistent;
}

}  // namespace cli
