#pragma once

// The ops that reshape, rearrange, join, cut and index tensors. They mean what PyTorch's ops of the same name do. An
// axis always comes first among the attributes, and -1 is the last axis.

#include <cstdint>

#include "foreshape/rules/concat.hpp"
#include "foreshape/rules/indexing.hpp"
#include "foreshape/rules/padding.hpp"
#include "foreshape/rules/rearrange.hpp"
#include "foreshape/rules/reshape.hpp"
#include "foreshape/rules/slice.hpp"
#include "foreshape/typed/op.hpp"

namespace foreshape::ops {

/// `reshape<B, T, 12, -1>(x)`: the same elements in a new shape. One dim may be -1, and takes what the others leave.
template <extent... Dims>
inline constexpr detail::builtin_op<detail::tags::reshape, dim_list<Dims...>{}> reshape{};

/// `flatten<1>(x)`: merges the axes from `Start` to `End`, both included.
template <std::int64_t Start = 0, std::int64_t End = -1>
inline constexpr detail::builtin_op<detail::tags::flatten, Start, End> flatten{};

/// `unflatten<-1, 12, 64>(x)`: reshapes one axis into `Sizes`, one of which may be -1.
template <std::int64_t Axis, extent... Sizes>
inline constexpr detail::builtin_op<detail::tags::unflatten, Axis, dim_list<Sizes...>{}> unflatten{};

/// `squeeze<1>(x)`: removes those of `Axes` whose dim is 1; `squeeze<>` looks at every axis. Refuses a dim that may or
/// may not be 1.
template <std::int64_t... Axes>
inline constexpr detail::builtin_op<detail::tags::squeeze, int_list<Axes...>{}> squeeze{};

/// `unsqueeze<0>(x)`: inserts a dim of 1 at each of `Axes`, which count in the result.
template <std::int64_t... Axes>
inline constexpr detail::builtin_op<detail::tags::unsqueeze, int_list<Axes...>{}> unsqueeze{};

/// `permute<0, 2, 1, 3>(x)`: the axes in a new order.
template <std::int64_t... Axes>
inline constexpr detail::builtin_op<detail::tags::permute, int_list<Axes...>{}> permute{};

/// `transpose<-2, -1>(x)`: swaps two axes.
template <std::int64_t First, std::int64_t Second>
inline constexpr detail::builtin_op<detail::tags::transpose, First, Second> transpose{};

/// `flip<1, 2>(x)`: reverses the elements along `Axes`.
template <std::int64_t... Axes>
inline constexpr detail::builtin_op<detail::tags::flip, int_list<Axes...>{}> flip{};

/// `roll<1, -3>(x)`: rotates the elements along `Axis` by `Shift`.
template <std::int64_t Axis, extent Shift>
inline constexpr detail::builtin_op<detail::tags::roll, Axis, Shift> roll{};

/// `expand<B, -1, 768>(x)`: stretches dims of 1, and may add leading axes. -1 keeps a dim.
template <extent... Dims>
inline constexpr detail::builtin_op<detail::tags::expand, dim_list<Dims...>{}> expand{};

/// `repeat<B, 1, 1>(x)`: tiles each axis by its count, and may add leading axes.
template <extent... Counts>
inline constexpr detail::builtin_op<detail::tags::repeat, dim_list<Counts...>{}> repeat{};

/// `repeat_interleave<1, 4>(x)`: repeats each element along `Axis`, `Count` times.
template <std::int64_t Axis, extent Count>
inline constexpr detail::builtin_op<detail::tags::repeat_interleave, Axis, Count> repeat_interleave{};

/// `meshgrid(rows, columns)`: a tuple with each vector stretched over the lengths of all, as with `indexing="ij"`.
/// Refuses operands of different dtypes, or of rank 2 and more.
inline constexpr detail::builtin_op<detail::tags::meshgrid> meshgrid{};

/// `pad<left, right, top, bottom>(x, value = 0)`: pairs of amounts, from the last axis backwards. A negative amount
/// crops.
template <extent... Amounts>
inline constexpr detail::builtin_op<detail::tags::pad, dim_list<Amounts...>{}> pad{};

/// `pad` by reflection, which needs each dim to exceed its amounts.
template <extent... Amounts>
inline constexpr detail::builtin_op<detail::tags::reflection_pad, dim_list<Amounts...>{}> reflection_pad{};

/// `pad` with copies of the edge.
template <extent... Amounts>
inline constexpr detail::builtin_op<detail::tags::replication_pad, dim_list<Amounts...>{}> replication_pad{};

/// `pad` with the elements of the other end. No amount may exceed its dim.
template <extent... Amounts>
inline constexpr detail::builtin_op<detail::tags::circular_pad, dim_list<Amounts...>{}> circular_pad{};

/// `pixel_shuffle<2>(x)`: from `[..., C*r*r, H, W]` to `[..., C, H*r, W*r]`.
template <std::int64_t Factor>
inline constexpr detail::builtin_op<detail::tags::pixel_shuffle, Factor> pixel_shuffle{};

/// The inverse of `pixel_shuffle`.
template <std::int64_t Factor>
inline constexpr detail::builtin_op<detail::tags::pixel_unshuffle, Factor> pixel_unshuffle{};

/// `concat<1>(xs...)`: joins tensors, or one tuple or list of them, along an axis.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::concat, Axis> concat{};

/// `stack<0>(xs...)`: joins tensors of one shape, or one tuple or list of them, along a new axis.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::stack, Axis> stack{};

/// `split<2, 768>(x)`: a tuple of pieces of that size, the last perhaps smaller; its length is unknown if the dim
/// leaves it open. `split<1, P, T>(x)`: one piece for each size.
template <std::int64_t Axis, extent Size, extent... More>
inline constexpr detail::builtin_op<detail::tags::split, Axis, dim_list<Size, More...>{}> split{};

/// `chunk<-1, 2>(x)`: a tuple of `Count` pieces, the last perhaps smaller. A short numeric dim gives fewer; a named one
/// carries the condition that it gives them all.
template <std::int64_t Axis, std::int64_t Count>
inline constexpr detail::builtin_op<detail::tags::chunk, Axis, Count> chunk{};

/// `unbind<0>(x)`: a tuple of the slices along `Axis`, without that axis. Its length is unknown for a named dim.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::unbind, Axis> unbind{};

/// `slice<1, 0, T>(x)`: Python's `x[:, 0:T]`. Negative bounds count from the end, and bounds past it are clamped.
template <std::int64_t Axis, extent Start, extent End = INT64_MAX, extent Step = 1>
inline constexpr detail::builtin_op<detail::tags::slice, Axis, Start, End, Step> slice{};

/// `narrow<0, P, T>(x)`: `Length` positions from `Start`. Unlike `slice`, it requires that they all exist.
template <std::int64_t Axis, extent Start, extent Length>
inline constexpr detail::builtin_op<detail::tags::narrow, Axis, Start, Length> narrow{};

/// `select<1, -1>(x)`: Python's `x[:, -1]`. Qualify it, as `ops::select`, where POSIX's `select` is declared too.
template <std::int64_t Axis, extent Index>
inline constexpr detail::builtin_op<detail::tags::select, Axis, Index> select{};

/// `gather<1>(x, indices)`: one element for each index, in the shape of `indices`.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::gather, Axis> gather{};

/// `index_select<0>(x, indices)`: the slices along `Axis` at a vector of indices.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::index_select, Axis> index_select{};

/// `scatter<1>(x, indices, source)`: `x`, with elements of `source` written where `gather` would read.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::scatter, Axis> scatter{};

/// `index_add<0>(x, indices, source, alpha = 1)`: `x`, with the slices of `source` added where `index_select` would
/// read. Refuses a source of another shape than that would give.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::index_add, Axis> index_add{};

/// `masked_select(x, mask)`: a vector of `?` elements, those where the bool `mask` holds. The two must broadcast.
inline constexpr detail::builtin_op<detail::tags::masked_select> masked_select{};

/// `embedding(ids, table)`: a row of the `[entries, width]` table for each id.
inline constexpr detail::builtin_op<detail::tags::embedding> embedding{};

/// `arange<End>()`, `arange<Start, End>()` or `arange<Start, End, Step>()`: an `i64` vector.
template <extent... Limits>
inline constexpr detail::builtin_op<detail::tags::arange, dim_list<Limits...>{}> arange{};

/// `one_hot<10>(ids)`: `i64` ids with a new last axis of `Classes`.
template <extent Classes>
inline constexpr detail::builtin_op<detail::tags::one_hot, Classes> one_hot{};

/// `nonzero(x)`: `i64[?, rank]`, the coordinates of the elements that are not zero.
inline constexpr detail::builtin_op<detail::tags::nonzero> nonzero{};

}  // namespace foreshape::ops
