#pragma once

// The ops that sort.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "foreshape/backends/cpu/moving.hpp"
#include "foreshape/kernels/ordering.hpp"

namespace foreshape::detail {
namespace cpu {

template <class Element>
constexpr index sorting_bytes(view<const Element> x, index axis) {
  return kernels::scratch_for<kernels::ranked>(x.rank() == 0 ? 1 : x.size(axis));
}

/// `values` may be null. The results have as many along the axis as `positions` says.
template <class Element>
[[gnu::noinline]] void sort_along(const workspace& lent, Element* values, view<std::int64_t> positions,
                                  view<const Element> x, index axis, bool descending) {
  const working_space space(lent, sorting_bytes(x, axis));
  kernels::sort(values, positions.data, x.data, around(x.sizes, axis), around(positions.sizes, axis).length, descending,
                all_of<kernels::ranked>(space));
}

/// The first `count` values along an axis in sorted order, and their positions.
template <class Element, std::size_t Rank>
auto sorted(const auto& call, const cpu_data<Element, Rank>& x, index axis, [[maybe_unused]] index count,
            bool descending) {
  std::array<std::int64_t, Rank> sizes = x.sizes();
  if constexpr (Rank != 0) sizes[static_cast<std::size_t>(kernels::from_front(axis, Rank))] = count;
  std::tuple results(new_result<Element>(call, 0, sizes), new_result<std::int64_t>(call, 1, sizes));
  sort_along(workspace_of(call), out(std::get<0>(results)).data, out(std::get<1>(results)), in(x), axis, descending);
  return results;
}

constexpr index suppression_bytes(index boxes) {
  return kernels::scratch_for<std::int64_t>(boxes) + kernels::scratch_for<kernels::ranked>(boxes);
}

template <>
inline constexpr auto scratch_need<tags::sort> = [](auto, index axis, auto x, bool) { return sorting_bytes(x, axis); };

template <>
inline constexpr auto scratch_need<tags::argsort> = scratch_need<tags::sort>;

template <>
inline constexpr auto scratch_need<tags::topk> =
    [](auto, index, index axis, auto x, bool, bool) { return sorting_bytes(x, axis); };

template <>
inline constexpr auto scratch_need<tags::nms> =
    [](auto, auto, auto scores, double) { return suppression_bytes(scores.count()); };

}  // namespace cpu

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::sort> =
    [](const auto& call, std::int64_t axis, const auto& x, bool descending) {
      return cpu::sorted(call, x, axis, cpu::around(x.sizes(), axis).length, descending);
    };

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::argsort> =
    []<class Data>(const auto& call, std::int64_t axis, const Data& x, bool descending) {
      auto result = cpu::result_for(call);
      cpu::sort_along<cpu::element_of<Data>>(cpu::workspace_of(call), nullptr, cpu::out(result), cpu::in(x), axis,
                                             descending);
      return result;
    };

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::topk> =
    [](const auto& call, std::int64_t count, std::int64_t axis, const auto& x, bool largest, bool /*sorted*/) {
      return cpu::sorted(call, x, axis, count, largest);
    };

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::nms> =
    cpu::sized([](auto sizes, const auto& boxes, const auto& scores, double threshold) {
      const cpu::index count = scores.extent(0);
      const cpu::working_space space(cpu::workspace_of(sizes), cpu::suppression_bytes(count));
      kernels::scratch_space left = space;
      auto* const kept = left.take<std::int64_t>(count);
      sizes[0] = kernels::suppress_overlaps(kept, boxes.data(), scores.data(), count, threshold,
                                            left.take<kernels::ranked>(count));
      return cpu::made<std::int64_t>(sizes, [&](std::int64_t* to) { std::copy_n(kept, sizes[0], to); });
    });

}  // namespace foreshape::detail
