#pragma once

// The text notation: any text is read or refused with a reason, and what is read prints as text that reads back the
// same.

#include <cstdint>
#include <string>
#include <string_view>

#include "abstract/random_abstract.hpp"
#include "core/random_formula.hpp"
#include "foreshape/abstract/notation.hpp"
#include "fuzz/harness.hpp"

namespace fuzz::notation {

inline std::string seed(std::uint32_t number) {
  const std::string formula = support::formula_source(number).next(3).written;
  switch (number % 8) {
    case 0: return "f32[" + formula + ",'a b'{0..9}]";
    case 1: return "i64[2]{" + formula + ",9223372036854775807}";
    case 2: return "(f16[2]{ratio(" + formula + ",3),6.5e4}, f64(-4.9e-324), u64(18446744073709551615))";
    default: return to_string(support::random_abstract(number, number / 8).make());
  }
}

/// Whether `bytes` was read.
inline bool check(std::string_view bytes) {
  const foreshape::outcome<foreshape::abstract> read = foreshape::try_parse(bytes);
  if (!read) {
    expect(!read.error().message.empty(), "a refusal gives no reason");
    return false;
  }
  const std::string printed = to_string(read.value());
  const foreshape::outcome<foreshape::abstract> again = foreshape::try_parse(printed);
  if (!again) throw finding(printed + " is not read back: " + again.error().message.c_str());
  expect(again.value() == read.value(), printed + " reads back as " + to_string(again.value()).c_str());
  return true;
}

}  // namespace fuzz::notation
