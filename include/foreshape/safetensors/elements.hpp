#pragma once

// Brings the elements of a checkpoint's tensors into memory.

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "foreshape/data/raw_tensor.hpp"
#include "foreshape/io/mapped_file.hpp"
#include "foreshape/safetensors/checkpoint.hpp"
#include "foreshape/safetensors/options.hpp"

namespace foreshape {

namespace safetensors {
/// Tensors by their dotted names, as `attach_as` takes them for a dict.
using state_dict = std::map<std::string, raw_tensor>;
}  // namespace safetensors

namespace detail::safetensors {

using foreshape::safetensors::options;
using foreshape::safetensors::state_dict;

inline constexpr text_view advice_to_map = "the option {.mapped = true} reads them only as they are used";

/// The system would grant each tensor its memory, and end the program when they are filled.
inline void refuse_more_than_memory(const checkpoint& whole) {
  std::size_t needed = 0;
  for (const auto& [name, stored] : whole.tensors) needed += stored.byte_count;
  const auto memory = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  if (needed > memory) {
    give_up("its tensors take {} bytes, but the machine's memory has {}; {}", {needed, memory, advice_to_map});
  }
}

/// Each tensor has memory of its own, so keeping one does not keep the rest.
inline std::shared_ptr<void> copied_elements(const input_file& file, const stored_tensor& stored) {
  constexpr std::align_val_t widest_vector{64};
  void* const room = ::operator new(stored.byte_count, widest_vector, std::nothrow);
  if (room == nullptr) give_up("there is not enough memory for its tensors; {}", {advice_to_map});
  std::shared_ptr<void> elements(room, [](void* unused) { ::operator delete(unused, widest_vector); });
  file.read_into(static_cast<char*>(room), stored.offset, stored.byte_count);
  return elements;
}

/// Early writers did not pad the header.
inline bool is_aligned(const stored_tensor& stored) {
  return stored.offset % byte_size(abstract(tensor_info{stored.info.type, shape()})) == 0;
}

inline void check_bools(const std::string& name, const void* elements, std::size_t count) {
  const std::string_view bytes(static_cast<const char*>(elements), count);
  if (bytes.find_first_not_of(std::string_view("\0\1", 2)) != std::string_view::npos) {
    give_up("{} has a bool that is neither 0 nor 1", {quoted_name(name)});
  }
}

inline void read_elements(const stored_file& source, const checkpoint& whole, const options& chosen, state_dict& all) {
  const input_file file(source.path);
  if (file.stamp() != source.stamp) give_up("it changed while it was read");
  std::shared_ptr<mapped_file> mapping;
  if (chosen.mapped) mapping = std::make_shared<mapped_file>(file, PROT_READ | PROT_WRITE);

  for (const std::string& name : source.names) {
    const stored_tensor& stored = whole.tensors.at(name);
    std::shared_ptr<void>& elements = all.at(name).elements;
    if (mapping != nullptr && is_aligned(stored)) {
      elements = {mapping, mapping->data() + stored.offset};
    } else {
      elements = copied_elements(file, stored);
    }
    if (stored.info.type == dtype::boolean) check_bools(name, elements.get(), stored.byte_count);
  }
  if (file.stamp_now() != source.stamp) give_up("it changed while it was read");
}

/// The tensors' dtypes and sizes.
inline state_dict without_elements(const checkpoint& whole) {
  state_dict all;
  for (const auto& [name, stored] : whole.tensors) {
    raw_tensor& raw = all[name];
    raw.type = stored.info.type;
    for (const dimension& size : stored.info.dims) raw.sizes.push_back(size.number());
  }
  return all;
}

inline outcome<state_dict> with_elements(const checkpoint& whole, const options& chosen) {
  state_dict all = without_elements(whole);
  const stored_file* current = nullptr;
  try {
    if (!chosen.mapped) refuse_more_than_memory(whole);
    for (const stored_file& source : whole.files) {
      current = &source;
      read_elements(source, whole, chosen, all);
    }
  } catch (const unusable& problem) {
    return unreadable(current == nullptr ? whole.path : current->path, problem);
  }
  return all;
}

}  // namespace detail::safetensors
}  // namespace foreshape
