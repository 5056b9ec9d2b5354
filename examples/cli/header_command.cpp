#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "commands.hpp"
#include "files.hpp"
#include "foreshape/io.hpp"
#include "foreshape/onnx/header.hpp"
#include "foreshape/safetensors/header.hpp"
#include "reports.hpp"
#include "request.hpp"

namespace cli {
namespace {

bool prints_header(const header_request& request) {
  return request.output_path == "-" || request.output_path.empty();
}

void deliver(const header_request& request, const std::string& header, const input_files& inputs) {
  if (prints_header(request)) {
    check_outputs({"-"}, inputs);
    if (!(std::cout << header).flush()) throw std::runtime_error("cannot write to the standard output");
    return;
  }
  check_outputs({request.output_path, request.depfile_path}, inputs);
  std::vector<foreshape::io::output_file> files{{request.output_path, header}};
  if (!request.depfile_path.empty()) files.push_back({request.depfile_path, make_rule(request.output_path, inputs)});
  or_throw(foreshape::io::try_write_files(files));
}

exit_status write_checkpoint_type(const header_request& request) {
  const model_request& model = request.model;
  if (!model.dims.empty() || !model.inputs.empty() || !model.ops.empty() || model.constant_defaults) {
    throw std::runtime_error("a checkpoint takes no option but --name, -o and --depfile");
  }
  const input_files inputs{model.path, or_throw(foreshape::safetensors::try_list_files(model.path))};
  deliver(request, or_throw(foreshape::safetensors::try_generate_header(model.path, request.name)), inputs);
  return consistent;
}

exit_status write_contract(const header_request& request) {
  const auto [found, data_files] = infer_requested(request.model);
  print_problems(std::cerr, found, false);
  if (!found.errors.empty()) {
    std::cerr << "foreshape: no header is written, since " << request.model.path << " is inconsistent\n";
    return inconsistent;
  }
  const std::string header = or_throw(foreshape::onnx::try_generate_header(found, request.name));
  deliver(request, header, {request.model.path, data_files});
  return consistent;
}

}  // namespace

exit_status run_header(const header_request& request) {
  if (!request.depfile_path.empty() && (prints_header(request) || request.model.path == "-")) {
    throw std::runtime_error("--depfile needs the model and the header to be files");
  }
  return request.is_checkpoint() ? write_checkpoint_type(request) : write_contract(request);
}

}  // namespace cli
