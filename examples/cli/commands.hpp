#pragma once

// The subcommands, as the command line gives them. This header is light, so that main.cpp compiles CLI11 alone.

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace cli {

enum exit_status { consistent = 0, inconsistent = 1, unusable = 2 };

/// A model, and what to assume of it.
struct model_request {
  /// `-` for the standard input.
  std::string path;
  /// Each NAME=SIZE, NAME=LOWER..UPPER or NAME=FORMULA.
  std::vector<std::string> dims;
  /// Each NAME=f32[1,3].
  std::vector<std::string> inputs;
  /// Each DOMAIN::NAME=SIGNATURE.
  std::vector<std::string> ops;
  bool constant_defaults = false;
};

struct infer_request {
  model_request model;
  /// Where to write the model, if anywhere; `-` for the standard output.
  std::string output_path;
  bool lists_all = false;
  bool as_json = false;
  bool shows_cost = false;
};

struct header_request {
  model_request model;
  /// What C++ calls the model.
  std::string name;
  /// `-` for the standard output.
  std::string output_path = "-";
  /// Where to list the files that the header depends on, if anywhere.
  std::string depfile_path;

  /// Whether the model is a safetensors file, or the index of its shards.
  [[nodiscard]] bool is_checkpoint() const {
    // For those that are not safetensors, the checkpoint's reader says how to convert them.
    for (const char* ending : {".safetensors", ".json", ".pt", ".pth", ".gguf", "pytorch_model.bin"}) {
      if (model.path.ends_with(ending)) return true;
    }
    std::error_code unused;
    return std::filesystem::is_directory(model.path, unused);
  }
};

struct port_request {
  model_request model;
  /// The namespace, whose last part names the files.
  std::string name;
  std::string folder;
  /// Where to list the files that the port depends on, if anywhere.
  std::string depfile_path;
  bool embeds_weights = false;
  bool is_forced = false;
};

/// Throws a std::exception, whose `what` is for the user, where the status would be `unusable`.
exit_status run_infer(const infer_request& request);

/// Throws as `run_infer` does.
exit_status run_header(const header_request& request);

/// Throws as `run_infer` does. A model that cannot be ported counts as `inconsistent`.
exit_status run_port(const port_request& request);

}  // namespace cli
