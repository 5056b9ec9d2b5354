#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "commands.hpp"
#include "files.hpp"
#include "foreshape/io.hpp"
#include "foreshape/onnx/port.hpp"
#include "printable.hpp"
#include "request.hpp"

namespace cli {

exit_status run_port(const port_request& request) {
  namespace onnx = foreshape::onnx;
  const onnx::port_options chosen{request.name, read_options(request.model), request.embeds_weights, request.is_forced};
  const onnx::model model = read_model(request.model.path);
  const input_files inputs{request.model.path, data_paths(request.model.path, model.data_files())};
  const std::string stem =
      (std::filesystem::path(request.folder) / request.name.substr(request.name.rfind(':') + 1)).string();
  check_outputs({stem + ".hpp", stem + ".safetensors", request.depfile_path}, inputs);

  const std::vector<onnx::node_error> obstacles = or_throw(onnx::try_port(model, request.folder, chosen));
  for (const onnx::node_error& next : obstacles) {
    const std::string place = next.node.empty() ? "" : "node \"" + next.node + "\": ";
    std::cerr << "error: " << printable(place + next.reason.message.c_str()) << '\n';
  }
  if (!obstacles.empty()) {
    std::cerr << "foreshape: nothing is written, since " << printable(request.model.path) << " cannot be ported\n";
    return inconsistent;
  }
  if (!request.depfile_path.empty()) {
    or_throw(foreshape::io::try_write_files({{request.depfile_path, make_rule(stem + ".hpp", inputs)}}));
  }
  return consistent;
}

}  // namespace cli
