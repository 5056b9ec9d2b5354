#pragma once

namespace foreshape::safetensors {

/// How `load` and `read` take a checkpoint.
struct options {
  /// Maps the files instead of reading them, so that a page takes memory only while it is in use, and the checkpoint
  /// may be larger than memory. The files must then not be written to while a tensor lives.
  bool mapped = false;
};

}  // namespace foreshape::safetensors
