#pragma once

#include <string>
#include <vector>

namespace foreshape::safetensors {

/// A rule of `options::rename`. Each `*` in `to` stands for what the `*` at its place in `from` matched.
struct renaming {
  std::string from;
  std::string to;
};

/// How `load` and `read` take a checkpoint. A pattern matches a whole name, and its `*` any text, dots included.
struct options {
  /// Maps the files instead of reading them, so that a page takes memory only while it is in use, and the checkpoint
  /// may be larger than memory. The files must then not be written to while a tensor lives.
  bool mapped = false;
  /// Taken off each name that starts with it, as "model." is.
  std::string prefix{};
  /// Patterns of the entries to leave out, such as "h.*.attn.bias". A name may match with its prefix or without.
  std::vector<std::string> ignore{};
  /// The first of these that matches a name without its prefix changes it: `{{"*.gamma", "*.weight"}}`.
  std::vector<renaming> rename{};
  /// Where `load` puts the tensors on libtorch, such as "cuda:0". All else has only "cpu".
  std::string device = "cpu";
};

}  // namespace foreshape::safetensors
