#pragma once

// Dtypes as types. They are classes of their own, not aliases, so that compilers print them by these names.

#include "foreshape/core/dtype.hpp"

namespace foreshape {

// clang-format off
/// A dtype that is not known, written `?`.
struct unknown_dtype { static constexpr dtype id = dtype::unknown; };
/// A signed 8-bit integer.
struct i8 { static constexpr dtype id = dtype::i8; };
/// A signed 16-bit integer.
struct i16 { static constexpr dtype id = dtype::i16; };
/// A signed 32-bit integer.
struct i32 { static constexpr dtype id = dtype::i32; };
/// A signed 64-bit integer.
struct i64 { static constexpr dtype id = dtype::i64; };
/// An unsigned 8-bit integer.
struct u8 { static constexpr dtype id = dtype::u8; };
/// An unsigned 16-bit integer.
struct u16 { static constexpr dtype id = dtype::u16; };
/// An unsigned 32-bit integer.
struct u32 { static constexpr dtype id = dtype::u32; };
/// An unsigned 64-bit integer.
struct u64 { static constexpr dtype id = dtype::u64; };
/// IEEE half precision.
struct f16 { static constexpr dtype id = dtype::f16; };
/// bfloat16.
struct bf16 { static constexpr dtype id = dtype::bf16; };
/// IEEE single precision.
struct f32 { static constexpr dtype id = dtype::f32; };
/// IEEE double precision.
struct f64 { static constexpr dtype id = dtype::f64; };
/// A string.
struct str { static constexpr dtype id = dtype::str; };
/// A complex number of two `f32`.
struct c64 { static constexpr dtype id = dtype::c64; };
/// A complex number of two `f64`.
struct c128 { static constexpr dtype id = dtype::c128; };
/// A signed 4-bit integer.
struct i4 { static constexpr dtype id = dtype::i4; };
/// An unsigned 4-bit integer.
struct u4 { static constexpr dtype id = dtype::u4; };
/// A signed 2-bit integer.
struct i2 { static constexpr dtype id = dtype::i2; };
/// An unsigned 2-bit integer.
struct u2 { static constexpr dtype id = dtype::u2; };
/// ONNX's FLOAT8E4M3FN.
struct f8e4m3fn { static constexpr dtype id = dtype::f8e4m3fn; };
/// ONNX's FLOAT8E4M3FNUZ.
struct f8e4m3fnuz { static constexpr dtype id = dtype::f8e4m3fnuz; };
/// ONNX's FLOAT8E5M2.
struct f8e5m2 { static constexpr dtype id = dtype::f8e5m2; };
/// ONNX's FLOAT8E5M2FNUZ.
struct f8e5m2fnuz { static constexpr dtype id = dtype::f8e5m2fnuz; };
/// ONNX's FLOAT8E8M0.
struct f8e8m0 { static constexpr dtype id = dtype::f8e8m0; };
/// ONNX's FLOAT4E2M1.
struct f4e2m1 { static constexpr dtype id = dtype::f4e2m1; };
// clang-format on

/// The `dtype` that a type such as `f32` or `bool` stands for.
template <class Dtype>
inline constexpr dtype dtype_of = Dtype::id;

template <>
inline constexpr dtype dtype_of<bool> = dtype::boolean;

namespace detail {

template <class T>
inline constexpr bool is_dtype = requires { dtype{T::id}; };

template <>
inline constexpr bool is_dtype<bool> = true;

template <dtype Id, class Dtype>
struct dtype_entry {};

template <class... Dtypes>
struct dtype_index : dtype_entry<dtype_of<Dtypes>, Dtypes>... {};

template <dtype Id, class Dtype>
Dtype find_dtype(const dtype_entry<Id, Dtype>*);

template <dtype Id>
struct dtype_lookup {
  using index = dtype_index<unknown_dtype, bool, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, str, c64,
                            c128, i4, u4, i2, u2, f8e4m3fn, f8e4m3fnuz, f8e5m2, f8e5m2fnuz, f8e8m0, f4e2m1>;
  using type = decltype(find_dtype<Id>(static_cast<const index*>(nullptr)));
};

/// The inverse of `dtype_of`.
template <dtype Id>
using dtype_type = typename dtype_lookup<Id>::type;

}  // namespace detail
}  // namespace foreshape
