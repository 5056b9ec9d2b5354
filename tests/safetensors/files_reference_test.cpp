// Writing files
//
// For a program that turns models into files and reports, as the `foreshape` program does.

#include <filesystem>
#include <foreshape/io.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace {

namespace io = foreshape::io;

TEST_CASE("io::is_same_file") {
  const support::scratch_folder folder;
  std::filesystem::create_hard_link(folder.write("model.onnx", "bytes"), folder / "hard");
  std::filesystem::create_symlink("not_yet.hpp", folder / "soft");
  CHECK(io::is_same_file(folder / "hard", folder / "./model.onnx"));
  CHECK(io::is_same_file(folder / "soft", folder / "not_yet.hpp"));
  CHECK_FALSE(io::is_same_file(folder / "model.onnx", folder.write("copy.onnx", "bytes")));
}

// Refuses a file that is read-only or not a regular one, and two that are one file.
TEST_CASE("Writing: io::try_write_files, io::output_file") {
  const support::scratch_folder folder;
  const io::output_file header{folder / "model.hpp", "old"};
  CHECK(io::try_write_files({header}));
  CHECK_FALSE(io::try_write_files({{header.path, "new"}, {folder / "absent/model.d", "rule"}}));
  CHECK_FALSE(io::try_write_files({{header.path, "new"}, {header.path, "rule"}}));
  CHECK(folder.read("model.hpp") == "old");
}

TEST_CASE("io::with_escapes") {
  CHECK(io::with_escapes("a\n\xe9", [](char32_t code) { return code < ' '; }) == R"(a\x0a\xe9)");
}

}  // namespace
