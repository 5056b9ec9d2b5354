#pragma once

// A file's value_info and output types are claims, often left over from other sizes. They fill in what cannot be
// inferred, and are checked against the rest.

#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>

#include "foreshape/core/rule_context.hpp"
#include "foreshape/onnx/inference/dim_names.hpp"
#include "foreshape/onnx/proto/type_reader.hpp"

namespace foreshape::detail::onnx {

/// Which declared sizes may fill in.
struct declaration_trust {
  /// If false, only dtypes are taken.
  bool in_shapes = true;
  /// Numbers that were found stale in some declaration, and so are suspect in all.
  std::set<std::int64_t> stale_sizes;
};

/// What a declaration may put in place, besides what is `?`.
struct fill_rules {
  bool replaces_made_up = false;
  /// Names that no input has.
  bool adopts_names = false;
};

/// Whether a declaration could add to `inferred`.
inline bool has_gaps(const abstract& inferred, bool replaces_made_up) {
  if (!inferred.is_tensor()) return inferred.kind() == abstract_kind::any;
  for (const dimension& size : inferred.info().dims) {
    if (size.is_unknown() || (replaces_made_up && is_open(size))) return true;
  }
  return inferred.info().type == dtype::unknown || !inferred.info().has_rank();
}

inline bool contradicts(const tensor_info& declared, const tensor_info& inferred) {
  const bool has_dtypes = declared.type != dtype::unknown && inferred.type != dtype::unknown;
  return (has_dtypes && declared.type != inferred.type) ||
         (declared.has_rank() && inferred.has_rank() && declared.rank() != inferred.rank());
}

/// Fills the gaps of `inferred` from the declared `type`, and says whether that changed it.
inline bool fill_from_declaration(abstract& inferred, std::string_view type, dim_names& names,
                                  const declaration_trust& trust, const fill_rules& allowed) {
  const abstract unnamed = read_type(type);
  if (!unnamed.is_tensor()) {
    if (inferred.is_tensor() || unnamed.kind() == abstract_kind::any || !trust.in_shapes) return false;
    inferred = unnamed;
    return true;
  }
  const auto read_param = [&](std::string_view param) {
    if (allowed.adopts_names) return names.adopt_declared(param);
    return names.read_declared(param);
  };
  const tensor_info declared = read_type(type, read_param).info();
  tensor_info filled = inferred.info();
  if (contradicts(declared, filled)) return false;
  if (filled.type == dtype::unknown) filled.type = declared.type;
  if (trust.in_shapes && declared.has_rank() && why_impossible(declared.dims).empty()) {
    if (!filled.has_rank()) filled.dims = shape::filled(declared.rank());
    for (std::size_t axis = 0; axis < declared.rank(); ++axis) {
      const dimension& size = declared.dims[axis];
      const bool is_stale = size.is_number() && trust.stale_sizes.contains(size.number());
      const bool is_gap = allowed.replaces_made_up ? is_open(filled.dims[axis]) : filled.dims[axis].is_unknown();
      if (is_gap && !size.is_unknown() && !is_stale) filled.dims[axis] = size;
    }
  }
  const bool has_changed = abstract(filled) != inferred;
  inferred = abstract(moved(filled));
  return has_changed;
}

/// Whether a declared dim fails to describe the inferred one. Two formulas that merely look different may be equal.
inline bool is_stale(const dimension& declared, const dimension& inferred, const rule_context& known) {
  if (declared == inferred || declared.is_unknown() || inferred.is_unknown()) return false;
  if (known.proves(relation::equal, declared, inferred)) return false;
  if (uses_made_up_name(inferred)) return declared.is_number();
  return declared.is_number() || inferred.is_number() || is_name(declared) ||
         known.proves(relation::not_equal, declared, inferred);
}

/// Whether `declared` disagrees with `inferred`. The numbers that do are added to `stale_sizes`.
inline bool is_stale(const tensor_info& declared, const tensor_info& inferred, const rule_context& known,
                     std::set<std::int64_t>& stale_sizes) {
  if (contradicts(declared, inferred)) return true;
  bool found = false;
  for (std::size_t axis = 0; axis < declared.rank() && axis < inferred.rank(); ++axis) {
    if (!is_stale(declared.dims[axis], inferred.dims[axis], known)) continue;
    if (declared.dims[axis].is_number()) stale_sizes.insert(declared.dims[axis].number());
    found = true;
  }
  return found;
}

}  // namespace foreshape::detail::onnx
