#pragma once

#include <string>
#include <string_view>

#include "foreshape/core/dim/name.hpp"
#include "foreshape/io/utf8.hpp"

namespace cli {

/// `source` with `\xNN` for each byte that is not UTF-8, and for those of each character that `is_escaped`.
inline std::string with_escapes(std::string_view source, bool (*is_escaped)(char32_t)) {
  foreshape::text shown;
  while (!source.empty()) {
    const auto next = foreshape::detail::take_character(source);
    for (const char byte : next.bytes) {
      if (!next.is_valid || is_escaped(next.code)) {
        foreshape::detail::append_escaped_byte(shown, byte);
      } else {
        shown += byte;
      }
    }
  }
  return shown;
}

/// Text from a model, with what a terminal would act on spelled out: control characters, and those that break or
/// reorder a line.
inline std::string printable(std::string_view source) {
  return with_escapes(source, [](char32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
  });
}

}  // namespace cli
