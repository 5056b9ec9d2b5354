#pragma once

#include <string>
#include <string_view>

#include "foreshape/io.hpp"

namespace cli {

/// Text from a model, with what a terminal would act on spelled out: control characters, and those that break or
/// reorder a line.
inline std::string printable(std::string_view source) {
  return foreshape::io::with_escapes(source, [](char32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
  });
}

}  // namespace cli
