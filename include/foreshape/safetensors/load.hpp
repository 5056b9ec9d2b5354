#pragma once

// A checkpoint's tensors as real data.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "foreshape/data/attach.hpp"
#include "foreshape/safetensors/elements.hpp"
#include "foreshape/safetensors/ties.hpp"

namespace foreshape {
namespace detail::safetensors {

/// An array of functions, so that equal tensors are compiled once.
template <class... Leaves>
wanted_tensors tensors_wanted(mp11::mp_list<Leaves...>, const std::vector<std::string>& names) {
  // It has a spare item, since it may not be empty.
  static constexpr abstract (*describers[])() = {&Leaves::describe..., nullptr};
  wanted_tensors wanted;
  for (std::size_t i = 0; i < names.size(); ++i) wanted.emplace(names[i], describers[i]().info());
  return wanted;
}

/// Gives a tied tensor the names that are wanted. If its own is not among them, it is not extra.
inline state_dict with_ties(state_dict all, const ties& tied, const wanted_tensors& wanted) {
  for (const auto& [dropped, kept] : tied.proved) all.emplace(dropped, all.at(kept));
  for (const auto& [dropped, kept] : tied.proved) {
    if (!wanted.contains(kept)) all.erase(kept);
  }
  return all;
}

inline bool has_just_the_names(const state_dict& all, const wanted_tensors& wanted) {
  std::size_t found = 0;
  for (const auto& [name, described] : wanted) found += all.count(name);
  return found == wanted.size() && found == all.size();
}

/// The entries to attach. Those whose names do not fit are sure to be refused, so their elements are not waited for.
inline state_dict read_for(const wanted_tensors& wanted, const std::filesystem::path& path, const options& chosen,
                           data_matcher& matcher) {
  const checkpoint whole = open_checkpoint(path).value();
  const ties tied = find_ties(whole, wanted);
  for (const auto& [name, sentence] : tied.refused) matcher.report(name, error_kind::key, sentence);
  state_dict outline = with_ties(without_elements(whole), tied, wanted);
  if (!has_just_the_names(outline, wanted)) return outline;
  return with_ties(with_elements(whole, chosen).value(), tied, wanted);
}

}  // namespace detail::safetensors

namespace safetensors {

/// The tensors stored in a `.safetensors` file, or in the shards that a `.json` index lists. They own their elements,
/// unless the options map the file. A damaged file is a ValueError.
inline outcome<state_dict> try_read(const std::filesystem::path& path, const options& chosen = {}) {
  const outcome<detail::safetensors::checkpoint> opened = detail::safetensors::open_checkpoint(path);
  if (!opened) return opened.error();
  return detail::safetensors::with_elements(opened.value(), chosen);
}

/// `try_read`, but throws `error`.
inline state_dict read(const std::filesystem::path& path, const options& chosen = {}) {
  return try_read(path, chosen).value();
}

/// `load<eigen_backend>(weights{}, "model.safetensors")`: the description, attached to the checkpoint. It throws one
/// `error` that names the entries that are missing, extra, misshapen or mistyped. A name that the file only ties to
/// another tensor is taken if the description gives it the sizes of all of that tensor.
template <class Backend, detail::typed_abstract Description>
auto load(const Description&, const std::filesystem::path& path, const options& chosen = {}) {
  using described = detail::described_t<Description>;
  const detail::safetensors::wanted_tensors wanted =
      detail::safetensors::tensors_wanted(detail::leaves_t<described>{}, detail::leaf_paths<described>(""));
  const text heading = detail::format_message("{} does not fit the description: ", {path.string()});
  return detail::attach_read<Backend, Description>([&](detail::data_reader<Backend>& reader) {
    reader.heading = heading;
    return reader.template read<described>("", detail::safetensors::read_for(wanted, path, chosen, reader.matcher));
  });
}

}  // namespace safetensors
}  // namespace foreshape
