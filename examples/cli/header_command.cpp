#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>

#include "commands.hpp"
#include "foreshape/io/replacing_file.hpp"
#include "foreshape/onnx/header.hpp"
#include "foreshape/safetensors/header.hpp"
#include "reports.hpp"
#include "request.hpp"

namespace cli {
namespace {

void write_file(const std::string& path, const std::string& contents) {
  try {
    foreshape::detail::replacing_file target(path);
    target.write(contents);
    target.complete();
  } catch (const foreshape::detail::unusable& problem) {
    throw std::runtime_error("cannot write " + path + ": " + problem.sentence.c_str());
  }
}

void deliver(const header_request& request, const std::string& header) {
  if (!request.output_path.empty()) {
    write_file(request.output_path, header);
  } else if (!(std::cout << header).flush()) {
    throw std::runtime_error("cannot write to the standard output");
  }
}

exit_status write_checkpoint_type(const header_request& request) {
  const model_request& model = request.model;
  if (!model.dims.empty() || !model.inputs.empty() || !model.ops.empty() || model.constant_defaults) {
    throw std::runtime_error("a checkpoint takes no option but --name, -o and --depfile");
  }
  deliver(request, or_throw(foreshape::safetensors::try_generate_header(model.path, request.name)));
  return consistent;
}

exit_status write_contract(const header_request& request) {
  const foreshape::onnx::report found = infer_requested(request.model);
  print_problems(std::cerr, found, false);
  if (!found.errors.empty()) {
    std::cerr << "foreshape: no header is written, since " << request.model.path << " is inconsistent\n";
    return inconsistent;
  }
  deliver(request, or_throw(foreshape::onnx::try_generate_header(found, request.name)));
  return consistent;
}

}  // namespace

exit_status run_header(const header_request& request) {
  std::error_code no_such_file;
  if (std::filesystem::equivalent(request.model.path, request.output_path, no_such_file)) {
    throw std::runtime_error("cannot write " + request.output_path + ": it is the model itself");
  }
  return request.is_checkpoint() ? write_checkpoint_type(request) : write_contract(request);
}

}  // namespace cli
