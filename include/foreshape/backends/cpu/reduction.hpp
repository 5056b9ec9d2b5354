#pragma once

// The ops that sum, pick or scale along axes.

#include <cstdint>

#include "foreshape/backends/cpu/adapter.hpp"
#include "foreshape/kernels/reduce.hpp"
#include "foreshape/kernels/softmax.hpp"

namespace foreshape::detail {
namespace cpu {

/// A bit for each axis.
constexpr std::uint32_t reduced_bits(const rules::reduction& how, index rank) {
  if (how.axes.empty() || rank == 0) return ~std::uint32_t{0};
  std::uint32_t bits = 0;
  for (const std::int64_t axis : how.axes) bits |= std::uint32_t{1} << (axis < 0 ? axis + rank : axis);
  return bits;
}

template <class Reducer, class To, class T>
[[gnu::noinline]] void reduce_view(const Reducer& start, std::uint32_t axes, To* to, view<const T> x) {
  kernels::reduce(start, x.sizes, axes, to, x.data);
}

/// A setting is the reducer's first member.
template <template <class> class Reducer>
struct reducing {
  template <class T, std::size_t Rank>
  auto operator()(const auto& call, const rules::reduction& how, const cpu_data<T, Rank>& x, auto... settings) const {
    auto result = result_for(call);
    reduce_view(Reducer<T>{settings...}, reduced_bits(how, Rank), out(result).data, in(x));
    return result;
  }
};

template <class Reducer, class To, class T>
[[gnu::noinline]] void scan_view(index axis, To* to, view<const T> x) {
  kernels::scan(Reducer{}, kernels::split_at(x.sizes, axis), to, x.data);
}

template <template <class> class Reducer>
struct scanning {
  template <class T, std::size_t Rank>
  auto operator()(const auto& call, index axis, const cpu_data<T, Rank>& x) const {
    auto result = result_for(call);
    scan_view<Reducer<T>>(axis, out(result).data, in(x));
    return result;
  }
};

template <kernels::softmax_form Form, class T>
[[gnu::noinline]] void softmax_view(index axis, T* to, view<const T> x) {
  kernels::softmax<Form>(kernels::split_at(x.sizes, axis), to, x.data);
}

template <kernels::softmax_form Form>
struct softmax_as {
  auto operator()(const auto& call, index axis, const auto& x) const {
    auto result = result_for(call);
    softmax_view<Form>(axis, out(result).data, in(x));
    return result;
  }
};

}  // namespace cpu

// clang-format off
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::sum> = cpu::reducing<kernels::sum_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::prod> = cpu::reducing<kernels::product_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::mean> = cpu::reducing<kernels::mean_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::var> = cpu::reducing<kernels::variance_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::vector_norm> =
    cpu::reducing<kernels::norm_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::amax> = cpu::reducing<kernels::largest_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::amin> = cpu::reducing<kernels::smallest_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::argmax> = cpu::reducing<kernels::argmax_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::argmin> = cpu::reducing<kernels::argmin_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::reduce_any> = cpu::reducing<kernels::any_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::reduce_all> = cpu::reducing<kernels::all_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::cumsum> = cpu::scanning<kernels::sum_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::cumprod> =
    cpu::scanning<kernels::product_reducer>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::softmax> =
    cpu::softmax_as<kernels::softmax_form::plain>{};
template <> inline constexpr auto builtin_kernel<cpu_backend, tags::log_softmax> =
    cpu::softmax_as<kernels::softmax_form::logarithm>{};
// clang-format on

}  // namespace foreshape::detail
