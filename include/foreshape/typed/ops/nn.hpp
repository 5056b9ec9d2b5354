#pragma once

// The layers of neural networks, with PyTorch's meaning. Images are `[batch, channels, spatial...]`.

#include <cstdint>

#include "foreshape/rules/attention.hpp"
#include "foreshape/rules/convolution.hpp"
#include "foreshape/rules/einsum.hpp"
#include "foreshape/rules/interpolation.hpp"
#include "foreshape/rules/matmul.hpp"
#include "foreshape/rules/normalization.hpp"
#include "foreshape/rules/pooling.hpp"
#include "foreshape/rules/recurrent.hpp"
#include "foreshape/typed/op.hpp"
#include "foreshape/typed/window_text.hpp"

namespace foreshape {

namespace detail {

/// An attribute that reaches the rule as an `array_view<double>`.
template <auto... Factors>
struct factor_list {
  constexpr operator array_view<double>() const { return {factors, sizeof...(Factors)}; }

 private:
  static constexpr double factors[] = {static_cast<double>(Factors)..., 0};
};

}  // namespace detail

namespace ops {

/// `matmul(a, b)`: the matrix product. A vector counts as a row or a column, and leading dims broadcast.
inline constexpr op<"matmul", detail::rules::matmul> matmul{};

/// `linear(x, weight, bias?)`, with a weight of `[out, in]`.
inline constexpr op<"linear", detail::rules::linear> linear{};

/// `einsum<"bij,bjk->bik">(xs...)`. Without `->`, the output has the labels that occur once, in alphabetical order.
template <fixed_text Equation>
inline constexpr op<"einsum", detail::rules::einsum, Equation> einsum{};

/// `conv<window{...}>(x, weight, bias?)`, with a weight of `[out, in / groups, kernel...]`.
template <window Options = window{}>
inline constexpr op<"conv", detail::rules::conv, detail::window_attribute<Options>> conv{};

/// `conv_transpose<window{...}>(x, weight, bias?)`, with a weight of `[in, out / groups, kernel...]`.
template <window Options = window{}>
inline constexpr op<"conv_transpose", detail::rules::conv_transpose, detail::window_attribute<Options>>
    conv_transpose{};

/// `max_pool<window{.kernel = 2}>(x)`. The stride defaults to the kernel.
template <window Options>
inline constexpr op<"max_pool", detail::rules::max_pool, detail::window_attribute<Options>> max_pool{};

/// `avg_pool<window{.kernel = 2}>(x)`. The stride defaults to the kernel, and there is no dilation.
template <window Options>
inline constexpr op<"avg_pool", detail::rules::avg_pool, detail::window_attribute<Options>> avg_pool{};

/// `adaptive_avg_pool<1, 1>(x)`, with one size per spatial dim.
template <extent... Sizes>
inline constexpr op<"adaptive_avg_pool", detail::rules::adaptive_pool, dim_list<Sizes...>{}> adaptive_avg_pool{};

/// `adaptive_max_pool<1, 1>(x)`, with one size per spatial dim.
template <extent... Sizes>
inline constexpr op<"adaptive_max_pool", detail::rules::adaptive_pool, dim_list<Sizes...>{}> adaptive_max_pool{};

/// `interpolate<H, W>(x)`, with one size per spatial dim.
template <extent... Sizes>
inline constexpr op<"interpolate", detail::rules::interpolate, dim_list<Sizes...>{}> interpolate{};

/// `interpolate_by<2>(x)` or `interpolate_by<0.5, 1.5>(x)`: scales the spatial dims, and rounds down.
template <auto... Factors>
inline constexpr op<"interpolate_by", detail::rules::interpolate_by, detail::factor_list<Factors...>{}>
    interpolate_by{};

/// `batch_norm(x, mean?, variance?, weight?, bias?)`, each with one value per channel.
inline constexpr op<"batch_norm", detail::rules::batch_norm> batch_norm{};

/// `instance_norm(x, weight?, bias?)`, each with one value per channel.
inline constexpr op<"instance_norm", detail::rules::instance_norm> instance_norm{};

/// `group_norm<32>(x, weight?, bias?)`. The groups must divide the channels.
template <std::int64_t Groups>
inline constexpr op<"group_norm", detail::rules::group_norm, Groups> group_norm{};

/// `layer_norm<768>(x, weight?, bias?)` over the last dims. With `<>`, they are the weight's.
template <extent... Dims>
inline constexpr op<"layer_norm", detail::rules::layer_norm, dim_list<Dims...>{}> layer_norm{};

/// `rms_norm<768>(x, weight?)` over the last dims. With `<>`, they are the weight's.
template <extent... Dims>
inline constexpr op<"rms_norm", detail::rules::rms_norm, dim_list<Dims...>{}> rms_norm{};

/// `scaled_dot_product_attention(query, key, value, mask?)` on `[..., heads, length, size]`. From rank 4 on, the query
/// may have a multiple of the others' heads.
inline constexpr op<"scaled_dot_product_attention", detail::rules::scaled_dot_product_attention>
    scaled_dot_product_attention{};

/// `lstm<Features, Hidden, recurrence{...}>(x, h?, c?)` gives the tuple `(output, h, c)`.
template <extent Features, extent Hidden, recurrence Options = recurrence{}>
inline constexpr op<"lstm", detail::rules::lstm, Features, Hidden, Options> lstm{};

/// `gru<Features, Hidden, recurrence{...}>(x, h?)` gives the tuple `(output, h)`.
template <extent Features, extent Hidden, recurrence Options = recurrence{}>
inline constexpr op<"gru", detail::rules::gru, Features, Hidden, Options> gru{};

}  // namespace ops
}  // namespace foreshape
