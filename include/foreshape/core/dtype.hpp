#pragma once

#include <cstddef>
#include <cstdint>

#include "foreshape/core/text.hpp"

namespace foreshape {

/// The element type of a tensor or a scalar. Those after `f64` come from ONNX and exist on tensors only.
enum class dtype : std::uint8_t {
  unknown,
  boolean,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f16,
  bf16,
  f32,
  f64,
  str,
  c64,
  c128,
  i4,
  u4,
  i2,
  u2,
  f8e4m3fn,
  f8e4m3fnuz,
  f8e5m2,
  f8e5m2fnuz,
  f8e8m0,
  f4e2m1,
};

namespace detail {

struct dtype_row {
  const char* name;
  int bits;
};

/// In the order of `dtype`.
inline constexpr dtype_row dtype_table[] = {
    {"?", 0},        {"bool", 8},       {"i8", 8},     {"i16", 16},       {"i32", 32},   {"i64", 64},   {"u8", 8},
    {"u16", 16},     {"u32", 32},       {"u64", 64},   {"f16", 16},       {"bf16", 16},  {"f32", 32},   {"f64", 64},
    {"str", 0},      {"c64", 64},       {"c128", 128}, {"i4", 4},         {"u4", 4},     {"i2", 2},     {"u2", 2},
    {"f8e4m3fn", 8}, {"f8e4m3fnuz", 8}, {"f8e5m2", 8}, {"f8e5m2fnuz", 8}, {"f8e8m0", 8}, {"f4e2m1", 4},
};

inline constexpr std::size_t dtype_count = sizeof(dtype_table) / sizeof(dtype_row);

/// The dtype written `name`, or `dtype::unknown`.
constexpr dtype dtype_named(text_view name) {
  for (std::size_t i = 1; i < dtype_count; ++i) {
    if (dtype_table[i].name == name) return static_cast<dtype>(i);
  }
  return dtype::unknown;
}

}  // namespace detail

/// The name in the text notation, such as "f32"; "?" for `dtype::unknown`.
constexpr text to_string(dtype type) {
  return detail::dtype_table[static_cast<std::size_t>(type)].name;
}

/// Bits per element; 0 for strings and for `dtype::unknown`.
constexpr int bit_width(dtype type) {
  return detail::dtype_table[static_cast<std::size_t>(type)].bits;
}

/// A set of dtypes, as a rule allows them.
class dtype_set {
 public:
  constexpr dtype_set() = default;
  constexpr dtype_set(dtype member) : members_(std::uint64_t{1} << static_cast<unsigned>(member)) {}

  /// Every dtype from `first` to `last`, in the order of `dtype`.
  constexpr dtype_set(dtype first, dtype last)
      : members_((std::uint64_t{2} << static_cast<unsigned>(last)) - dtype_set(first).members_) {}

  [[nodiscard]] constexpr bool contains(dtype type) const {
    return (members_ >> static_cast<unsigned>(type) & 1U) != 0;
  }

  friend constexpr dtype_set operator|(dtype_set left, dtype_set right) {
    left.members_ |= right.members_;
    return left;
  }

  friend constexpr bool operator==(dtype_set left, dtype_set right) = default;

 private:
  std::uint64_t members_ = 0;
};

/// The sets that most rules ask for.
namespace dtypes {

/// `i8` to `i64`.
inline constexpr dtype_set signed_integers{dtype::i8, dtype::i64};
/// `i8` to `u64`.
inline constexpr dtype_set integers{dtype::i8, dtype::u64};
/// `f16`, `bf16`, `f32` and `f64`.
inline constexpr dtype_set floats{dtype::f16, dtype::f64};
/// The integers and the floats.
inline constexpr dtype_set numbers{dtype::i8, dtype::f64};
/// `i32` and `i64`.
inline constexpr dtype_set indices{dtype::i32, dtype::i64};
/// Every dtype.
inline constexpr dtype_set all{dtype::boolean, static_cast<dtype>(detail::dtype_count - 1)};

}  // namespace dtypes

/// The members as a phrase, such as "dtype i32 or i64".
constexpr text to_string(dtype_set allowed) {
  if (allowed == dtypes::numbers) return "a number dtype";
  if (allowed == dtypes::integers) return "an integer dtype";
  if (allowed == dtypes::floats) return "a floating-point dtype";
  text phrase;
  const char* pending = "";
  for (std::size_t i = 1; i < detail::dtype_count; ++i) {
    if (!allowed.contains(static_cast<dtype>(i))) continue;
    if (!phrase.empty()) phrase += ", ";
    phrase += pending;
    pending = detail::dtype_table[i].name;
  }
  if (!phrase.empty()) phrase += " or ";
  phrase += pending;
  return "dtype " + phrase;
}

}  // namespace foreshape
