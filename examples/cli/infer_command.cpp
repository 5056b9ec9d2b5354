#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "commands.hpp"
#include "files.hpp"
#include "foreshape/onnx/onnx.hpp"
#include "reports.hpp"
#include "request.hpp"

namespace cli {
namespace {

void write_model(const foreshape::onnx::model& model, const foreshape::onnx::report& found,
                 const std::filesystem::path& path) {
  if (path == "-") return or_throw(foreshape::onnx::try_save(model, found, std::cout));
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

foreshape::onnx::model read_model(const std::string& path) {
  if (path != "-") return or_throw(foreshape::onnx::model::try_load(path));
  if (::isatty(STDIN_FILENO) != 0) throw std::runtime_error("cannot read a model from a terminal; pipe one in");
  std::string piped;
  std::array<char, 1 << 16> part{};
  while (std::cin.read(part.data(), part.size()).gcount() > 0) {
    piped.append(part.data(), static_cast<std::size_t>(std::cin.gcount()));
    if (piped.size() > INT32_MAX) throw std::runtime_error("the standard input is larger than the 2 GiB of a model");
  }
  return or_throw(foreshape::onnx::model::try_from_bytes(std::move(piped)));
}

inferred_model infer_requested(const model_request& request) {
  const foreshape::onnx::options chosen = read_options(request);
  const foreshape::onnx::model model = read_model(request.path);
  return {or_throw(foreshape::onnx::try_infer(model, chosen)), data_paths(request.path, model.data_files())};
}

exit_status run_infer(const infer_request& request) {
  namespace onnx = foreshape::onnx;
  onnx::options chosen = read_options(request.model);
  chosen.cost = request.shows_cost;
  const bool pipes_model = request.output_path == "-";
  if (pipes_model && request.as_json) throw std::runtime_error("--json and -o - cannot share the standard output");
  if (pipes_model && ::isatty(STDOUT_FILENO) != 0) throw std::runtime_error("a model is not written to a terminal");
  const onnx::model model = read_model(request.model.path);
  check_outputs({pipes_model ? "" : request.output_path, "-"},
                {request.model.path, data_paths(request.model.path, model.data_files())});
  const onnx::report found = or_throw(onnx::try_infer(model, chosen));

  const bool is_consistent = found.errors.empty();
  if (!request.output_path.empty() && is_consistent) write_model(model, found, request.output_path);
  if (request.as_json) {
    print_json(std::cout, found);
  } else {
    print_summary(pipes_model ? std::cerr : std::cout, found, request.lists_all);
    print_problems(std::cerr, found, request.lists_all);
  }
  if (!request.output_path.empty() && !is_consistent) {
    std::cerr << "foreshape: " << request.output_path << " is not written, since the model is inconsistent\n";
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to the standard output");
  return is_consistent ? consistent : inconsistent;
}

}  // namespace cli
