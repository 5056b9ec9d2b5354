#pragma once

#include <cstddef>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/core/fixed_text.hpp"

namespace foreshape::detail {

/// A pattern as an op's attribute. Messages show it in quotes, as it was written.
template <std::size_t Size>
struct quoted_text {
  fixed_text<Size> source;

  constexpr operator text_view() const { return source.view(); }

  friend constexpr text to_string(const quoted_text& given) {
    text shown;
    append_quoted(shown, given.source.view());
    return shown;
  }
};

template <fixed_text Source>
inline constexpr quoted_text<sizeof(Source.characters)> in_quotes{Source};

}  // namespace foreshape::detail
