#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>

#include "commands.hpp"
#include "foreshape/onnx/file/replacing_file.hpp"
#include "foreshape/onnx/header.hpp"
#include "reports.hpp"
#include "request.hpp"

namespace cli {
namespace {

void write_file(const std::string& path, const std::string& contents) {
  try {
    foreshape::detail::onnx::replacing_file target(path);
    target.write(contents);
    target.complete();
  } catch (const foreshape::detail::onnx::unusable& problem) {
    throw std::runtime_error("cannot write " + path + ": " + problem.sentence.c_str());
  }
}

}  // namespace

exit_status run_header(const header_request& request) {
  std::error_code no_such_file;
  if (std::filesystem::equivalent(request.model.path, request.output_path, no_such_file)) {
    throw std::runtime_error("cannot write " + request.output_path + ": it is the model itself");
  }
  const foreshape::onnx::report found = infer_requested(request.model);
  print_problems(std::cerr, found, false);
  if (!found.errors.empty()) {
    std::cerr << "foreshape: no header is written, since " << request.model.path << " is inconsistent\n";
    return inconsistent;
  }
  const std::string header = or_throw(foreshape::onnx::try_generate_header(found, request.name));
  if (!request.output_path.empty()) {
    write_file(request.output_path, header);
  } else if (!(std::cout << header).flush()) {
    throw std::runtime_error("cannot write to the standard output");
  }
  return consistent;
}

}  // namespace cli
