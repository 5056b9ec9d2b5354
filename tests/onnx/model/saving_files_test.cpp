#include <filesystem>
#include <sstream>
#include <string>

#include "support/catch.hpp"
#include "support/infer_text.hpp"
#include "support/scratch_folder.hpp"

namespace {

using foreshape::onnx::model;
using support::model_bytes;

std::string saved_bytes(const model& source) {
  std::ostringstream bytes;
  save(source, infer(source), bytes);
  return bytes.str();
}

std::string refusal_to_save(const model& source, const std::filesystem::path& path) {
  return try_save(source, infer(source), path).error().message;
}

TEST_CASE("A model outlives the bytes and the small file that it was read from") {
  const support::scratch_folder folder;
  std::string bytes = model_bytes("input x: f32[2]\n y = Relu(x)\n output y");
  const model of_bytes = model::from_bytes(bytes);
  const model of_file = model::load(folder.write("m.onnx", bytes));
  const std::string expected = saved_bytes(of_file);
  bytes.assign(bytes.size(), 'x');
  folder.write("m.onnx", bytes);
  CHECK(saved_bytes(of_bytes) == expected);
  CHECK(saved_bytes(of_file) == expected);
}

TEST_CASE("A large model whose file is written to is still inferred, but not saved") {
  const support::scratch_folder folder;
  const std::string unknown_field = "\xfa\x06\x80\x80\x80\x01" + std::string(1U << 21U, 'w');
  const std::string bytes = model_bytes("input x: f32[2]\n y = Relu(x)\n output y") + unknown_field;
  const model replaced = model::load(folder.write("m.onnx", bytes));
  save(replaced, infer(replaced), folder / "m.onnx");
  const model overwritten = model::load(folder / "m.onnx");
  folder.write("m.onnx", "short");
  CHECK(saved_bytes(replaced).ends_with(unknown_field));
  CHECK(support::summary(infer(overwritten)) == "f32[2]");
  CHECK(refusal_to_save(overwritten, folder / "out.onnx").ends_with("has changed since it was loaded"));
  CHECK_FALSE(std::filesystem::exists(folder / "out.onnx"));
}

TEST_CASE("Saving neither destroys external data nor pairs a model with other data") {
  const support::scratch_folder folder;
  const std::string bytes = model_bytes("weight w: f32[999] in data.bin\n output w");
  std::filesystem::create_hard_link(folder.write("own/data.bin", "weights"), folder / "hard");
  std::filesystem::create_symlink(folder.write("own/m.onnx", bytes), folder / "link.onnx");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder / "own");
  const model source = model::load("m.onnx");
  std::filesystem::current_path(before);

  for (const model& same : {source, model::load(folder / "link.onnx"), model::from_bytes(bytes)}) {
    CHECK(refusal_to_save(same, folder / "own/data.bin").ends_with("it holds the model's external data"));
  }
  CHECK(refusal_to_save(source, folder / "hard").ends_with("it holds the model's external data"));
  CHECK(folder.read("own/data.bin") == "weights");

  folder.write("other/data.bin", "WEIGHTS");
  CHECK(refusal_to_save(source, folder / "other/m.onnx").find("differs from its own data") != std::string::npos);
  folder.write("other/data.bin", "weights");
  CHECK(try_save(source, infer(source), folder / "other/m.onnx"));
}

}  // namespace
