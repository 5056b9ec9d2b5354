#pragma once

// A checkpoint as people save it: one file or an index of shards, with each tied weight stored once.

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "foreshape/safetensors/reader.hpp"

namespace foreshape::detail::safetensors {

struct checkpoint {
  stored_tensors tensors;
  /// From a name that was left out to the tensor that stands for it.
  std::map<std::string, std::string, std::less<>> tied;
  /// The files that an index lists, which are in its folder.
  std::set<std::string> shards;
};

inline void add_file(checkpoint& whole, const std::filesystem::path& path) {
  file_contents found = read_file(path);
  // Python's `save_model` notes each name that it drops in the metadata.
  for (const auto& [dropped, kept] : found.metadata) {
    if (found.tensors.contains(kept) && !found.tensors.contains(dropped)) whole.tied[dropped] = kept;
  }
  whole.tensors.merge(found.tensors);
  if (!found.tensors.empty()) give_up("{} is in another shard too", {quoted_name(found.tensors.begin()->first)});
}

inline void add_shards(checkpoint& whole, const std::filesystem::path& index_path) {
  const nlohmann::json index = parse_object(mapped_file(index_path).bytes(), "the index");
  const auto places = index.find("weight_map");
  if (places == index.end() || !places->is_object()) give_up("the index has no \"weight_map\"");
  for (const auto& [name, place] : places->get_ref<const nlohmann::json::object_t&>()) {
    if (!place.is_string()) give_up("the index names no file for {}", {quoted_name(name)});
    const auto& shard = place.get_ref<const std::string&>();
    try {
      if (std::filesystem::path(shard).has_parent_path()) give_up("it must be in the folder of the index");
      if (whole.shards.insert(shard).second) add_file(whole, index_path.parent_path() / shard);
      if (!whole.tensors.contains(name)) give_up("it lacks {}", {quoted_name(name)});
    } catch (const unusable& problem) {
      give_up("shard {}: {}", {quoted_name(shard), problem.sentence});
    }
  }
}

inline refusal unreadable(const std::filesystem::path& path, const unusable& problem) {
  return {error_kind::value, format_message("cannot read {}: {}", {path.string(), problem.sentence})};
}

inline outcome<checkpoint> open_checkpoint(const std::filesystem::path& path) {
  checkpoint whole;
  try {
    if (path.extension() == ".json") {
      add_shards(whole, path);
    } else {
      add_file(whole, path);
    }
  } catch (const unusable& problem) {
    return unreadable(path, problem);
  }
  return whole;
}

}  // namespace foreshape::detail::safetensors
