#pragma once

#include "foreshape/plan/call_cost.hpp"

namespace foreshape::detail {

/// A total, or why there is none.
struct stored_total {
  /// A peak may be the greatest of several formulas, each as long as a dim may be.
  stored_dim<8 * max_formula_size> total;
  stored_text<256> why_unknown;

  static constexpr stored_total unknown_since(text_view pattern, text_view op = {}) {
    return {decltype(total)::of("?"), decltype(why_unknown)::of(format_message(pattern, {op}))};
  }

  static constexpr stored_total of(text_view canonical) {
    stored_total found{decltype(total)::of(canonical), {}};
    if (found.total.canonical.view() != "?") return found;
    return unknown_since("its formula is too long, or overflows 64 bits");
  }
};

inline constexpr text_view lost_track =
    "the model gives a plain description, so some of its ops are not seen; take and keep tensors as auto";

}  // namespace foreshape::detail
