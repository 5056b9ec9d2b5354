#include <iostream>
#include <stdexcept>

#include "commands.hpp"
#include "foreshape/onnx/onnx.hpp"
#include "reports.hpp"
#include "request.hpp"

namespace cli {

exit_status run_infer(const infer_request& request) {
  namespace onnx = foreshape::onnx;
  const onnx::options chosen = read_options(request.model);
  const onnx::model model = or_throw(onnx::model::try_load(request.model.path));
  const onnx::report found = or_throw(onnx::try_infer(model, chosen));

  const bool is_consistent = found.errors.empty();
  if (!request.output_path.empty() && is_consistent) or_throw(onnx::try_save(model, found, request.output_path));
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
