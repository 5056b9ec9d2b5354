#pragma once

// MindSpore's TypeId numbers, which type literals and encoded tensor lists use.

#include <cstdint>

#include "foreshape/core/error.hpp"
#include "foreshape/core/message.hpp"

namespace foreshape::detail {

struct dtype_code {
  dtype type;
  std::int32_t code;
};

/// The last three codes name no width. They are read, and never written.
inline constexpr dtype_code dtype_codes[] = {
    {dtype::unknown, 0}, {dtype::boolean, 30}, {dtype::i8, 32},  {dtype::i16, 33}, {dtype::i32, 34}, {dtype::i64, 35},
    {dtype::u8, 37},     {dtype::u16, 38},     {dtype::u32, 39}, {dtype::u64, 40}, {dtype::f16, 42}, {dtype::f32, 43},
    {dtype::f64, 44},    {dtype::bf16, 45},    {dtype::i32, 31}, {dtype::u32, 36}, {dtype::f32, 41},
};

constexpr outcome<std::int32_t> code_of_dtype(dtype type) {
  for (const dtype_code& row : dtype_codes) {
    if (row.type == type) return row.code;
  }
  return refusal{error_kind::value, format_message("{} has no dtype code", {type})};
}

constexpr outcome<dtype> dtype_of_code(std::int64_t code) {
  for (const dtype_code& row : dtype_codes) {
    if (row.code == code) return row.type;
  }
  return refusal{error_kind::value, format_message("{} is no dtype code", {code})};
}

}  // namespace foreshape::detail
