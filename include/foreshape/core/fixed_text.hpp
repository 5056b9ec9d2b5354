#pragma once

#include <cstddef>

#include "foreshape/core/text.hpp"

namespace foreshape {

/// A string literal as a template argument. `Size` counts the closing NUL.
template <std::size_t Size>
struct fixed_text {
  char characters[Size];

  constexpr fixed_text(const char (&literal)[Size]) {
#ifdef __clang__
    // One step of the compiler's interpreter, and not several for each character.
    __builtin_memcpy(characters, literal, Size - 1);
#else
    for (std::size_t i = 0; i != Size - 1; ++i) characters[i] = literal[i];
#endif
    characters[Size - 1] = '\0';
  }

  /// From exactly `Size - 1` characters.
  constexpr explicit fixed_text(text_view source) {
    for (std::size_t i = 0; i + 1 < Size; ++i) characters[i] = source.data()[i];
    characters[Size - 1] = '\0';
  }

  [[nodiscard]] constexpr text_view view() const { return {characters, Size - 1}; }
  constexpr operator text_view() const { return {characters, Size - 1}; }
};

}  // namespace foreshape
