#pragma once

// A name in a model is any bytes, though mostly UTF-8.

#include <cstddef>
#include <string>
#include <string_view>

#include "foreshape/core/dim/name.hpp"

namespace foreshape {
namespace detail {

/// A character of UTF-8, or one byte that belongs to none.
struct utf8_character {
  std::string_view bytes;
  char32_t code = 0;
  bool is_valid = false;
};

/// Takes the first character off `rest`, which must not be empty.
inline utf8_character take_character(std::string_view& rest) {
  const auto first = static_cast<unsigned char>(rest[0]);
  utf8_character taken{rest.substr(0, 1), first, first < 0x80};
  const std::size_t size = first >= 0xf0 ? 4 : (first >= 0xe0 ? 3 : 2);
  if (first >= 0xc0 && first < 0xf8 && rest.size() >= size) {
    char32_t code = first & (0x7fU >> size);
    bool continues = true;
    for (const char byte : rest.substr(1, size - 1)) {
      continues = continues && (byte & 0xc0) == 0x80;
      code = code << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    constexpr char32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code < 0xe000;
    if (continues && code >= least_of_size[size] && code <= 0x10ffff && !is_surrogate) {
      taken = {rest.substr(0, size), code, true};
    }
  }
  rest.remove_prefix(taken.bytes.size());
  return taken;
}

}  // namespace detail

namespace io {

/// `source` with `\xNN` for each byte that is not UTF-8, and for those of each character that `is_escaped`. The names
/// in a model may be any bytes, which neither JSON nor a terminal takes.
inline std::string with_escapes(std::string_view source, bool (*is_escaped)(char32_t)) {
  text shown;
  while (!source.empty()) {
    const detail::utf8_character next = detail::take_character(source);
    for (const char byte : next.bytes) {
      if (!next.is_valid || is_escaped(next.code)) {
        detail::append_escaped_byte(shown, byte);
      } else {
        shown += byte;
      }
    }
  }
  return shown;
}

}  // namespace io
}  // namespace foreshape
