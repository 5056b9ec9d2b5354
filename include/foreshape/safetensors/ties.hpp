#pragma once

// Of tensors that share memory, Python's `save_model` stores one that covers all of it, and notes `"dropped": "kept"`
// in the metadata for each other. Such a note proves little: the dropped tensor may have been a slice, and any other
// metadata may have a tensor's name as its value. But `save_model` takes only contiguous views, so a dropped tensor of
// the kept one's dtype and sizes is that tensor. The file does not have those sizes; only a description can.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>

#include "foreshape/safetensors/checkpoint.hpp"

namespace foreshape::detail::safetensors {

/// The tensors of a description, by their dotted names.
using wanted_tensors = std::map<std::string, tensor_info, std::less<>>;

/// The sizes that the stored tensors give to the dims that they are described with, by the text of the dim.
inline std::map<std::string, dimension> stored_sizes(const checkpoint& whole, const wanted_tensors& wanted) {
  std::map<std::string, dimension> sizes;
  for (const auto& [name, described] : wanted) {
    const auto stored = whole.tensors.find(name);
    if (stored == whole.tensors.end() || !described.has_rank()) continue;
    const shape& real = stored->second.info.dims;
    for (std::size_t axis = 0; axis < std::min(described.dims.rank(), real.rank()); ++axis) {
      if (described.dims[axis].is_symbolic()) sizes.emplace(to_string(described.dims[axis]), real[axis]);
    }
  }
  return sizes;
}

/// Whether a tensor that fits `described` can only have the dtype and sizes of `kept`.
inline bool is_all_of(const tensor_info& described, const tensor_info& kept,
                      const std::map<std::string, dimension>& sizes) {
  if (described.type != kept.type || !described.has_rank() || described.dims.rank() != kept.dims.rank()) return false;
  for (std::size_t axis = 0; axis < kept.dims.rank(); ++axis) {
    const auto known = sizes.find(to_string(described.dims[axis]));
    if ((known == sizes.end() ? described.dims[axis] : known->second) != kept.dims[axis]) return false;
  }
  return true;
}

/// The wanted names that are not stored, but that the metadata ties to a tensor that is.
struct ties {
  /// From each name to the tensor that it stands for.
  std::map<std::string, std::string> proved;
  /// From each name to a sentence that says why its tie is not taken.
  std::map<std::string, text> refused;
};

inline ties find_ties(const checkpoint& whole, const wanted_tensors& wanted) {
  ties found;
  const std::map<std::string, dimension> sizes = stored_sizes(whole, wanted);
  for (const auto& [name, described] : wanted) {
    const auto note = whole.metadata.find(name);
    if (whole.tensors.contains(name) || note == whole.metadata.end() || !whole.tensors.contains(note->second)) continue;
    const tensor_info& kept = whole.tensors.at(note->second).info;
    if (is_all_of(described, kept, sizes)) {
      found.proved[name] = note->second;
    } else {
      found.refused[name] = format_message(
          "the file ties it to {}, but {} may be only a part of that {}; a tie needs the same dtype and sizes, as "
          "numbers or as the dims of stored entries",
          {quoted_name(note->second), to_string(described), to_string(kept)});
    }
  }
  return found;
}

}  // namespace foreshape::detail::safetensors
