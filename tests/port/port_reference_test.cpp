// Porting
//
// Writing an ONNX model as C++, from `<foreshape/onnx/port.hpp>`.

#include <unistd.h>

#include <filesystem>
#include <foreshape/onnx/port.hpp>
#include <string>

#include "support/catch.hpp"

namespace {

namespace onnx = foreshape::onnx;

TEST_CASE("Porting a model: onnx::try_port, onnx::port_options") {
  const onnx::model model = onnx::model::load("examples/models/demo.onnx");
  const auto folder = std::filesystem::temp_directory_path() / ("ported-" + std::to_string(::getpid()));
  const onnx::port_options chosen{.name = "demo", .assumed = {.dims = {{"batch", 1, 1}}}};
  CHECK(onnx::try_port(model, folder, chosen).value().empty());  // no node stands in the way
  CHECK(std::filesystem::exists(folder / "demo.hpp"));
  CHECK_FALSE(onnx::try_port(model, folder, {.name = "class"}));
  std::filesystem::remove_all(folder);
}

}  // namespace
