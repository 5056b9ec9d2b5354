#pragma once

// The files that a command reads, and those that it writes.

#include <filesystem>
#include <string>
#include <vector>

namespace cli {

struct input_files {
  /// `-` for the standard input.
  std::string model;
  /// Its shards or its external data. They need not exist.
  std::vector<std::filesystem::path> data;
};

/// Where the external data of `model` may be, given the `locations` that it names.
std::vector<std::filesystem::path> data_paths(const std::string& model, const std::vector<std::string>& locations);

/// Throws std::runtime_error if an output is one of the inputs, or another output. `-` is the standard output, which
/// the shell may have connected to any file, and an empty path is no output.
void check_outputs(const std::vector<std::string>& outputs, const input_files& inputs);

/// A rule for Make that has `output` depend on the inputs.
std::string make_rule(const std::string& output, const input_files& inputs);

}  // namespace cli
