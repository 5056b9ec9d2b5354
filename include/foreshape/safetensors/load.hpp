#pragma once

// A checkpoint's tensors as real data.

#include <sys/mman.h>

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/data/attach.hpp"
#include "foreshape/data/raw_tensor.hpp"
#include "foreshape/safetensors/checkpoint.hpp"

namespace foreshape {

namespace safetensors {
/// Tensors by their dotted names, as `attach_as` takes them for a dict.
using state_dict = std::map<std::string, raw_tensor>;
}  // namespace safetensors

namespace detail::safetensors {

/// The mapping is private, so a write copies its page and never reaches the file.
inline void allow_writing(const mapped_file& file) {
  const std::string_view bytes = file.bytes();
  if (::mprotect(const_cast<char*>(bytes.data()), bytes.size(), PROT_READ | PROT_WRITE) != 0) refuse_with_errno();
}

inline raw_tensor as_raw(const std::string& name, const stored_tensor& stored) {
  const std::string_view bytes = stored.file->bytes().substr(stored.offset, stored.byte_count);
  if (stored.info.type == dtype::boolean && bytes.find_first_not_of(std::string_view("\0\1", 2)) != bytes.npos) {
    give_up("{} has a bool that is neither 0 nor 1", {quoted_name(name)});
  }
  raw_tensor raw{stored.info.type, {}, {stored.file, const_cast<char*>(bytes.data())}};
  for (const dimension& size : stored.info.dims) raw.sizes.push_back(size.number());

  // Early writers did not pad the header.
  if (stored.offset % byte_size(abstract(tensor_info{raw.type, shape()})) != 0) {
    const auto aligned = std::make_shared<std::vector<char>>(bytes.begin(), bytes.end());
    raw.elements = {aligned, aligned->data()};
  }
  return raw;
}

inline outcome<foreshape::safetensors::state_dict> raw_tensors(const checkpoint& whole,
                                                               const std::filesystem::path& path) {
  foreshape::safetensors::state_dict all;
  std::set<const mapped_file*> writable;
  try {
    for (const auto& [name, stored] : whole.tensors) {
      if (writable.insert(stored.file.get()).second) allow_writing(*stored.file);
      all.emplace(name, as_raw(name, stored));
    }
  } catch (const unusable& problem) {
    return unreadable(path, problem);
  }
  for (const auto& [dropped, kept] : whole.tied) all.emplace(dropped, all.at(kept));
  return all;
}

/// A tied weight has several names. If one of them is wanted, the others are not extra.
inline foreshape::safetensors::state_dict read_for(const std::filesystem::path& path,
                                                   const std::vector<std::string>& names) {
  const checkpoint whole = open_checkpoint(path).value();
  foreshape::safetensors::state_dict all = raw_tensors(whole, path).value();
  const std::set<std::string> wanted(names.begin(), names.end());
  for (const auto& [dropped, kept] : whole.tied) {
    if (!wanted.contains(dropped)) {
      all.erase(dropped);
    } else if (!wanted.contains(kept)) {
      all.erase(kept);
    }
  }
  return all;
}

}  // namespace detail::safetensors

namespace safetensors {

/// The tensors of a `.safetensors` file, or of the shards that a `.json` index lists. They share the mapped file, which
/// stays open as long as one of them lives. A damaged file is a ValueError.
inline outcome<state_dict> try_read(const std::filesystem::path& path) {
  const outcome<detail::safetensors::checkpoint> opened = detail::safetensors::open_checkpoint(path);
  if (!opened) return opened.error();
  return detail::safetensors::raw_tensors(opened.value(), path);
}

/// `try_read`, but throws `error`.
inline state_dict read(const std::filesystem::path& path) {
  return try_read(path).value();
}

/// `load<eigen_backend>(weights{}, "model.safetensors")`: the description, attached to the checkpoint. It throws one
/// `error` that names the entries that are missing, extra, misshapen or mistyped.
template <class Backend, detail::typed_abstract Description>
auto load(const Description&, const std::filesystem::path& path) {
  using described = detail::described_t<Description>;
  const text heading = detail::format_message("{} does not fit the description: ", {path.string()});
  return detail::attach_read<Backend, Description>([&](detail::data_reader<Backend>& reader) {
    reader.heading = heading;
    return reader.template read<described>("", detail::safetensors::read_for(path, detail::leaf_paths<described>("")));
  });
}

}  // namespace safetensors
}  // namespace foreshape
