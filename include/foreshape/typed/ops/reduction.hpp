#pragma once

// Ops that work along axes. An axis may be negative, and then counts from the end.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "foreshape/rules/reduction.hpp"
#include "foreshape/typed/op.hpp"

namespace foreshape {
namespace detail {

struct keepdim_tag {};

/// A template argument of a reduction: an axis, or `keepdim`.
struct reduction_argument {
  std::int64_t axis = 0;
  bool is_keepdim = false;

  constexpr reduction_argument(std::int64_t given) : axis(given) {}
  constexpr reduction_argument(keepdim_tag) : is_keepdim(true) {}
};

/// The template arguments of a reduction, sorted into what its rule takes.
template <std::size_t Capacity>
struct reduction_attribute {
  std::int64_t axes[Capacity + 1]{};
  std::size_t count = 0;
  bool keepdim = false;

  constexpr explicit reduction_attribute(std::initializer_list<reduction_argument> arguments) {
    for (const reduction_argument& argument : arguments) {
      keepdim = keepdim || argument.is_keepdim;
      if (!argument.is_keepdim) axes[count++] = argument.axis;
    }
  }

  constexpr operator rules::reduction() const { return {{axes, count}, keepdim}; }

  friend constexpr text to_string(const reduction_attribute& given) {
    text list;
    for (std::size_t i = 0; i < given.count; ++i) {
      append_listed(list, text().append_number(given.axes[i]));
    }
    if (given.keepdim) append_listed(list, "keepdim");
    return list;
  }
};

template <reduction_argument... Arguments>
inline constexpr reduction_attribute<sizeof...(Arguments)> reduction_of{
    std::initializer_list<reduction_argument>{Arguments...}};

}  // namespace detail

namespace ops {

/// Among the axes of a reduction, keeps each reduced axis with size 1: `mean<-1, keepdim>(x)`.
inline constexpr detail::keepdim_tag keepdim{};

// Reductions. Without axes, as in `sum<>(x)`, they reduce all.

/// The sum. That of bools or integers is `i64`.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::sum, detail::reduction_of<Axes...>> sum{};

/// The product. That of bools or integers is `i64`.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::prod, detail::reduction_of<Axes...>> prod{};

/// The mean of floats.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::mean, detail::reduction_of<Axes...>> mean{};

/// The variance of floats: `var<-1>(x, correction = 1)`.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::var, detail::reduction_of<Axes...>> var{};

/// The standard deviation of floats: `stddev<-1>(x, correction = 1)`.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::stddev, detail::reduction_of<Axes...>> stddev{};

/// `log(sum(exp(x)))`.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::logsumexp, detail::reduction_of<Axes...>> logsumexp{};

/// A norm of floats, of any order: `vector_norm<-1>(x, ord = 2)`.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::vector_norm, detail::reduction_of<Axes...>> vector_norm{};

/// The largest element. No reduced axis may be empty.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::amax, detail::reduction_of<Axes...>> amax{};

/// The smallest element. No reduced axis may be empty.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::amin, detail::reduction_of<Axes...>> amin{};

/// Whether any element is nonzero.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::reduce_any, detail::reduction_of<Axes...>> reduce_any{};

/// Whether every element is nonzero.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::reduce_all, detail::reduction_of<Axes...>> reduce_all{};

/// The `i64` index of the largest element, along one axis or among all.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::argmax, detail::reduction_of<Axes...>> argmax{};

/// The `i64` index of the smallest element, along one axis or among all.
template <detail::reduction_argument... Axes>
inline constexpr detail::builtin_op<detail::tags::argmin, detail::reduction_of<Axes...>> argmin{};

// Along one axis.

/// `exp(x) / sum(exp(x))`.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::softmax, Axis> softmax{};

/// The logarithm of `softmax`.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::log_softmax, Axis> log_softmax{};

/// `normalize<Axis>(x, p = 2, eps = 1e-12)`: `x` divided by its norm along the axis.
template <std::int64_t Axis = 1>
inline constexpr detail::builtin_op<detail::tags::normalize, Axis> normalize{};

/// `cosine_similarity<Axis>(a, b, eps = 1e-8)`. The operands broadcast, and the axis is reduced.
template <std::int64_t Axis = 1>
inline constexpr detail::builtin_op<detail::tags::cosine_similarity, Axis> cosine_similarity{};

/// Running sums. Those of bools or integers are `i64`.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::cumsum, Axis> cumsum{};

/// Running products. Those of bools or integers are `i64`.
template <std::int64_t Axis>
inline constexpr detail::builtin_op<detail::tags::cumprod, Axis> cumprod{};

/// The first half of an axis, gated by the second.
template <std::int64_t Axis = -1>
inline constexpr detail::builtin_op<detail::tags::glu, Axis> glu{};

/// `sort<>(x, descending = false)`: a tuple of the sorted values and their `i64` indices.
template <std::int64_t Axis = -1>
inline constexpr detail::builtin_op<detail::tags::sort, Axis> sort{};

/// `argsort<>(x, descending = false)`: the `i64` indices that sort an axis.
template <std::int64_t Axis = -1>
inline constexpr detail::builtin_op<detail::tags::argsort, Axis> argsort{};

/// `topk<K>(x, largest = true, sorted = true)`: a tuple of the `K` largest values along an axis and their `i64`
/// indices.
template <extent K, std::int64_t Axis = -1>
inline constexpr detail::builtin_op<detail::tags::topk, K, Axis> topk{};

/// `multinomial<Count>(weights, replacement = false)`: `i64` positions, drawn at random from a vector, or from each row
/// of a matrix, in proportion to the weights.
template <extent Count>
inline constexpr detail::builtin_op<detail::tags::multinomial, Count> multinomial{};

/// `tril(x, diagonal = 0)`: the lower triangle of each matrix in the last two dims.
inline constexpr detail::builtin_op<detail::tags::tril> tril{};
/// `triu(x, diagonal = 0)`: the upper triangle of each matrix in the last two dims.
inline constexpr detail::builtin_op<detail::tags::triu> triu{};

}  // namespace ops
}  // namespace foreshape
