#pragma once

// Names the files that people take for safetensors, with the step that gets one.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "foreshape/io/input_file.hpp"

namespace foreshape::detail::safetensors {

inline constexpr std::string_view from_pytorch =
    "a PyTorch checkpoint (.pt or .bin), not safetensors; in Python, load it into its model and call "
    "safetensors.torch.save_model(model, \"model.safetensors\"), or save_pretrained in transformers";

inline constexpr std::string_view from_gguf =
    "a GGUF model, not safetensors; download the model's .safetensors files, or in transformers call "
    "from_pretrained(folder, gguf_file=name) and then save_pretrained";

inline constexpr std::string_view from_git_lfs =
    "a Git LFS pointer, not the file itself; run `git lfs install` and `git lfs pull` in its repository";

/// What a file that starts so is, as the rest of a sentence that starts with "it is". Empty if that is not known.
inline std::string_view other_format_of(std::string_view start) {
  if (start.starts_with("version https://git-lfs")) return from_git_lfs;
  if (start.starts_with("GGUF")) return from_gguf;
  // torch.save writes a zip archive that starts with a pickle. Before PyTorch 1.6 it pickled this number first.
  if (start.starts_with("PK\x03\x04")) {
    return start.find(".pkl") == std::string_view::npos ? "a zip archive; unpack it first" : from_pytorch;
  }
  if (start.starts_with('\x80') && start.find("\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19") != std::string_view::npos) {
    return from_pytorch;
  }
  return {};
}

/// Gives `read()`. Only if that throws `unusable` is the file looked at, since a safetensors file may start with
/// anything.
auto naming_other_formats(const input_file& file, const auto& read) {
  try {
    return read();
  } catch (const unusable&) {
    const std::string_view format = other_format_of(file.read(0, std::min<std::size_t>(file.size(), 512)));
    if (!format.empty()) give_up("it is {}", {format});
    throw;
  }
}

}  // namespace foreshape::detail::safetensors
