#pragma once

// Ops that make a tensor beside an operand. It lends its dtype and, on real data, its device and the sizes of its
// names.

#include <cstdint>

#include "foreshape/rules/creation.hpp"
#include "foreshape/typed/op.hpp"

namespace foreshape::ops {

/// `new_zeros<B, 3>(x)`: zeros of that shape.
template <extent... Dims>
inline constexpr detail::builtin_op<detail::tags::new_zeros, dim_list<Dims...>{}> new_zeros{};

/// `new_ones<T, T>(x)`: ones of that shape.
template <extent... Dims>
inline constexpr detail::builtin_op<detail::tags::new_ones, dim_list<Dims...>{}> new_ones{};

/// `new_full<B, 1>(x, value)`: one value throughout that shape.
template <extent... Dims>
inline constexpr detail::builtin_op<detail::tags::new_full, dim_list<Dims...>{}> new_full{};

/// `new_arange<T>(x)`: `arange`, with the same limits. It is `i64` whatever `x` is.
template <extent... Limits>
inline constexpr detail::builtin_op<detail::tags::new_arange, dim_list<Limits...>{}> new_arange{};

/// Zeros in the operand's shape.
inline constexpr detail::builtin_op<detail::tags::zeros_like> zeros_like{};
/// Ones in the operand's shape.
inline constexpr detail::builtin_op<detail::tags::ones_like> ones_like{};
/// `full_like(x, value)`: one value throughout the operand's shape.
inline constexpr detail::builtin_op<detail::tags::full_like> full_like{};
/// Floats drawn uniformly from [0, 1), in the operand's shape.
inline constexpr detail::builtin_op<detail::tags::rand_like> rand_like{};
/// Floats drawn from the standard normal distribution, in the operand's shape.
inline constexpr detail::builtin_op<detail::tags::randn_like> randn_like{};

/// `name_dim<0, K>(nonzero(mask))`: the same tensor, with its `?` on `Axis` called `Name`, so that later ops can check
/// it. Give each size that depends on data a name of its own.
template <std::int64_t Axis, extent Name>
inline constexpr detail::builtin_op<detail::tags::name_dim, Axis, Name> name_dim{};

}  // namespace foreshape::ops
