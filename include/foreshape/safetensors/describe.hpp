#pragma once

// From a checkpoint's dotted names to nested dicts and tuples. Joining the keys by dots gives the names back.

#include <charconv>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/safetensors/checkpoint.hpp"

namespace foreshape {
namespace detail::safetensors {

/// Past this depth, the rest of a name is one key.
inline constexpr std::size_t max_nesting = 16;
/// Numbered members with more gaps than this are a dict.
inline constexpr std::size_t max_gaps = 256;

using named_tensors = std::map<std::string_view, const tensor_info*>;
using named_members = std::map<std::string_view, abstract>;

inline std::optional<std::size_t> layer_number(std::string_view key) {
  std::size_t number = 0;
  std::from_chars(key.data(), key.data() + key.size(), number);
  if (std::to_string(number) != key) return std::nullopt;
  return number;
}

/// Nothing unless the keys are all numbers. A layer without weights, such as an activation, leaves a `none`.
inline std::optional<abstract> as_tuple(const named_members& members) {
  if (members.empty()) return std::nullopt;
  dynamic_array<abstract> items;
  for (const auto& [key, member] : members) {
    const std::optional<std::size_t> number = layer_number(key);
    if (!number || *number >= members.size() + max_gaps) return std::nullopt;
    while (items.size() <= *number) items.push_back(of_kind(abstract_kind::none));
    items[*number] = member;
  }
  return abstract::tuple_of(moved(items));
}

inline abstract nest(const named_tensors& tensors, std::size_t depth) {
  named_members members;
  std::map<std::string_view, named_tensors> groups;
  for (const auto& [name, info] : tensors) {
    const std::size_t dot = name.find('.');
    // Quantised checkpoints have both "weight" and "weight.absmax", and so the second keeps its dot.
    if (dot == std::string_view::npos || depth == max_nesting || tensors.contains(name.substr(0, dot))) {
      members.emplace(name, abstract(*info));
    } else {
      groups[name.substr(0, dot)].emplace(name.substr(dot + 1), info);
    }
  }
  for (const auto& [key, group] : groups) members.emplace(key, nest(group, depth + 1));

  if (std::optional<abstract> layers = as_tuple(members)) return moved(*layers);
  dynamic_array<abstract> entries;
  for (auto& [key, member] : members) {
    entries.push_back(abstract::string_of(key));
    entries.push_back(moved(member));
  }
  return of_kind(abstract_kind::dict, moved(entries));
}

}  // namespace detail::safetensors

namespace safetensors {

/// What a checkpoint stores, as nested dicts with numbered layers as tuples. `path` is a model's folder, a
/// `.safetensors` file, or the `.json` index of its shards. No tensor's bytes are read.
inline outcome<abstract> try_describe(const std::filesystem::path& path) {
  const outcome<detail::safetensors::checkpoint> opened = detail::safetensors::open_checkpoint(path);
  if (!opened) return opened.error();
  const detail::safetensors::checkpoint& whole = opened.value();
  detail::safetensors::named_tensors named;
  for (const auto& [name, stored] : whole.tensors) named.emplace(name, &stored.info);
  return detail::safetensors::nest(named, 0);
}

/// `try_describe`, but throws `error`.
inline abstract describe(const std::filesystem::path& path) {
  return try_describe(path).value();
}

/// The files that hold a checkpoint's tensors: `path` itself, or the shards if it is an index. For a folder, its index
/// comes first, if it has one.
inline outcome<std::vector<std::filesystem::path>> try_list_files(const std::filesystem::path& path) {
  const outcome<detail::safetensors::checkpoint> opened = detail::safetensors::open_checkpoint(path);
  if (!opened) return opened.error();
  std::vector<std::filesystem::path> paths;
  const std::filesystem::path& found = opened.value().path;
  if (found != path && found.extension() == ".json") paths.push_back(found);
  for (const detail::safetensors::stored_file& file : opened.value().files) paths.push_back(file.path);
  return paths;
}

}  // namespace safetensors
}  // namespace foreshape
