#pragma once

// Reads the data of a description from what a user has: a tensor, a state dict, or ranges and tuples of tensors.

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "foreshape/data/data_matcher.hpp"
#include "foreshape/data/flat_sizes.hpp"
#include "foreshape/data/leaf_paths.hpp"
#include "foreshape/data/raw_tensor.hpp"
#include "foreshape/data/routing.hpp"

namespace foreshape::detail {

template <class T>
concept state_map = requires { typename T::mapped_type; };

/// A range of named tensors that is no standard map, such as a libtorch module's `named_parameters()`.
template <class T>
concept keyed_range = requires(const T& real) { std::pair(std::string(real.begin()->key()), real.begin()->value()); };

template <keyed_range Real>
auto as_state_map(const Real& real) {
  std::map<std::string, std::remove_cvref_t<decltype(real.begin()->value())>> state;
  for (const auto& item : real) state.emplace(item.key(), item.value());
  return state;
}

template <class T>
using is_tensor_leaf = mp11::mp_bool<tensor_leaf<T>>;

/// Whether dtype and shape are all that a description says of a tensor's data.
template <class T>
inline constexpr bool is_checkable = std::is_same_v<T, tensor_of<T>>;

template <fixed_text Key, class Tensor>
inline constexpr bool is_checkable<ref_tensor<Key, Tensor>> = is_checkable<Tensor>;

template <class Tensor>
inline constexpr bool is_checkable<unknown_ref<Tensor>> = is_checkable<Tensor>;

/// A view, such as a span, lets its items be written even where it is const.
template <class Range>
concept views_items = requires(const Range& range) { *range.begin() = std::move(*range.begin()); };

/// A part of `Whole`, which may be moved from if the whole is a temporary that owns it.
template <class Whole, class Part>
constexpr decltype(auto) part_of(Part& part) {
  constexpr bool is_lent = std::is_lvalue_reference_v<Whole> || views_items<std::remove_cvref_t<Whole>>;
  return static_cast<std::conditional_t<is_lent, Part&, Part&&>>(part);
}

template <class Backend>
struct data_reader {
  data_matcher matcher;
  text_view heading;

  template <class T, class Real>
  [[gnu::noinline]] data_t<T, Backend> read([[maybe_unused]] const std::string& path, [[maybe_unused]] Real&& real) {
    using source = std::remove_cvref_t<Real>;
    if constexpr (leaf_count<T> == 0) {
      return {};
    } else if constexpr (holds_data<source>) {
      static_assert(has_frame_of<T, described_t<source>>(), "attach: the two have different keys, lengths or members");
      return read<T>(path, std::forward<Real>(real).data());
    } else if constexpr (tensor_leaf<T>) {
      static_assert(is_checkable<T>, "attach cannot check the elements of a tensor");
      if constexpr (std::is_same_v<source, raw_tensor>) {
        inspect<T>(path, real);
        matcher.conclude(heading);
        return Backend::template hold<tensor_of<T>>(std::forward<Real>(real));
      } else if constexpr (requires { requires Backend::template is_flat<source>; }) {
        const auto sizes = match_count(tensor_of<T>{}, matcher, path, std::size(real));
        return Backend::template hold<tensor_of<T>>(std::forward<Real>(real), sizes);
      } else {
        data_t<T, Backend> data = Backend::template hold<tensor_of<T>>(std::forward<Real>(real));
        if (is_whole(path, data)) matcher.match<tensor_of<T>>(path, Backend::dtype_of(data), Backend::sizes_of(data));
        return data;
      }
    } else if constexpr (is_scalar_leaf<T>) {
      return data_t<T, Backend>{real};
    } else if constexpr (is_sequence_leaf<T>) {
      data_t<T, Backend> items;
      for (auto& item : real)
        items.push_back(read<mp11::mp_front<T>>(path_to(path, step_to(items.size())), part_of<Real>(item)));
      return items;
    } else if constexpr (mp11::mp_similar<source, hana::basic_tuple<>>::value) {
      // A cache is described anew in each step, so the paths of a whole are listed only once.
      static const std::vector<std::string> from_root = leaf_paths<T>("");
      const std::vector<std::string> from_here = path.empty() ? std::vector<std::string>() : leaf_paths<T>(path);
      return read_leaves<T>(leaves_t<T>{}, std::make_index_sequence<leaf_count<T>>{},
                            path.empty() ? from_root : from_here, std::forward<Real>(real));
    } else if constexpr (keyed_range<source>) {
      return read_map<T>(path, as_state_map(real));
    } else if constexpr (state_map<source>) {
      return read_map<T>(path, std::forward<Real>(real));
    } else {
      static_assert(typed_sequence<T>, "attach takes a dict from a map with dotted names");
      return read_sequence<T>(path, std::forward<Real>(real));
    }
  }

 private:
  /// From a map with dotted names, or from the data of another attached container.
  template <class T, class... Leaves, std::size_t... Positions, class Real>
  data_t<T, Backend> read_leaves(mp11::mp_list<Leaves...>, std::index_sequence<Positions...>,
                                 const std::vector<std::string>& paths, Real&& real) {
    if constexpr (state_map<std::remove_cvref_t<Real>>) {
      return data_t<T, Backend>{read_entry<Leaves, Real>(paths[Positions], real)...};
    } else {
      return data_t<T, Backend>{read<Leaves>(paths[Positions], part_of<Real>(hana::at_c<Positions>(real)))...};
    }
  }

  [[gnu::cold, gnu::noinline]] static auto& entry_at(auto& entries, const std::string& path) {
    return entries.at(path);
  }

  /// Raw tensors have all been inspected by now.
  template <class Leaf, class Whole>
  [[gnu::cold, gnu::noinline]] data_t<Leaf, Backend> read_entry(const std::string& path, auto& entries) {
    if constexpr (std::is_same_v<typename std::remove_cvref_t<Whole>::mapped_type, raw_tensor>) {
      static_assert(is_checkable<Leaf>, "attach cannot check the elements of a tensor");
      return Backend::template hold<tensor_of<Leaf>>(part_of<Whole>(entry_at(entries, path)));
    } else {
      return read<Leaf>(path, part_of<Whole>(entry_at(entries, path)));
    }
  }

  /// Reports data that has no dtype and sizes to ask for, as a null handle has none.
  bool is_whole([[maybe_unused]] const std::string& path, [[maybe_unused]] const auto& data) {
    const char* fault = nullptr;
    if constexpr (requires { Backend::fault_of(data); }) fault = Backend::fault_of(data);
    if (fault != nullptr) matcher.report(path, error_kind::type, fault);
    return fault == nullptr;
  }

  template <class T, class Other>
  static constexpr bool has_frame_of() {
    if constexpr (leaf<T> || leaf<Other>) {
      return tensor_leaf<T> == tensor_leaf<Other> && is_sequence_leaf<T> == is_sequence_leaf<Other> &&
             leaf<T> == leaf<Other>;
    } else {
      return std::is_same_v<typename labelled<T, 0, 0>::type, typename labelled<Other, 0, 0>::type>;
    }
  }

  /// Reports what is wrong with a tensor. A raw one is not held first, since a backend's type may fix dtype and rank.
  template <class Tensor, class Real>
  [[gnu::cold]] void inspect(const std::string& path, const Real& real) {
    if constexpr (std::is_same_v<Real, raw_tensor> && has_formula<tensor_of<Tensor>>) {
      matcher.match<tensor_of<Tensor>>(path, real.type, real.sizes);
    } else if constexpr (std::is_same_v<Real, raw_tensor>) {
      matcher.match_pattern(path, plain_pattern_of<tensor_of<Tensor>>, real.type, real.sizes);
    } else {
      (void)read<Tensor>(path, real);
    }
  }

  template <class T, class Real>
  [[gnu::cold]] data_t<T, Backend> read_map(const std::string& path, Real&& real) {
    static_assert(every_leaf<leaves_t<T>, is_tensor_leaf>, "a map with dotted names holds only tensors");
    const std::vector<std::string> paths = leaf_paths<T>(path);
    if (std::is_same_v<typename std::remove_cvref_t<Real>::mapped_type, raw_tensor> || !has_just(paths, real)) {
      inspect_entries(leaves_t<T>{}, paths, real);
    }
    return read_leaves<T>(leaves_t<T>{}, std::make_index_sequence<leaf_count<T>>{}, paths, std::forward<Real>(real));
  }

  static bool has_just(const std::vector<std::string>& paths, const auto& entries) {
    std::size_t found = 0;
    for (const std::string& path : paths) found += entries.count(path);
    return found == paths.size() && found == entries.size();
  }

  /// Looks at every entry before any is taken, so that one error says everything.
  template <class... Leaves, class Map>
  [[gnu::cold]] void inspect_entries(mp11::mp_list<Leaves...>, const std::vector<std::string>& paths,
                                     const Map& entries) {
    using inspector = void (data_reader::*)(const std::string&, const typename Map::mapped_type&);
    static constexpr inspector inspectors[] = {&data_reader::inspect<Leaves, typename Map::mapped_type>...};
    for (const auto& entry : entries) {
      if (std::find(paths.begin(), paths.end(), entry.first) != paths.end()) continue;
      matcher.report(entry.first, error_kind::key, "the description has no such entry");
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (entries.contains(paths[i])) {
        (this->*inspectors[i])(paths[i], entry_at(entries, paths[i]));
      } else {
        matcher.report(paths[i], error_kind::key, "the entry is missing");
      }
    }
    matcher.conclude(heading);
  }

  template <class T, class Real>
  data_t<T, Backend> read_sequence(const std::string& path, Real&& real) {
    using source = std::remove_cvref_t<Real>;
    constexpr bool is_tuple = requires { std::tuple_size<source>::value; };
    if constexpr (is_tuple) {
      static_assert(std::tuple_size_v<source> == member_count<T>, "attach: the two have different lengths");
    } else if (std::size(real) != member_count<T>) {
      matcher.report(path, error_kind::value,
                     format_message("the length must be {}, not {}", {member_count<T>, std::size(real)}));
      matcher.conclude(heading);
    }
    return container_data<T, Backend>([&](auto position) {
      if constexpr (is_tuple) {
        return read<member_t<T, position>>(path_to(path, step_to(position)),
                                           std::get<position>(std::forward<Real>(real)));
      } else {
        return read<member_t<T, position>>(path_to(path, step_to(position)), part_of<Real>(real[position]));
      }
    });
  }
};

}  // namespace foreshape::detail
