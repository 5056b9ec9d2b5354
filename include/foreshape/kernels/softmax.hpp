#pragma once

#include <type_traits>

#include "foreshape/kernels/sum.hpp"

namespace foreshape::detail::kernels {

enum class softmax_form { plain, logarithm };

/// How many powers are added in their own type before they join a longer sum.
inline constexpr index powers_in_a_run = 16;

/// Of a row whose largest element is `top`. `to` may be `x`.
template <softmax_form Form, class T>
void softmax_row(index length, T* to, const T* x, wide<T> top) {
  using computed = wide<T>;
  using values = pack<computed>;
  // A narrow destination cannot hold the powers meanwhile.
  constexpr bool keeps_powers = Form == softmax_form::plain && std::is_same_v<T, computed>;
  constexpr index run = powers_in_a_run * lanes<computed>;
  running_sum<T> total;
  for (index start = 0; start < length; start += run) {
    values partial = number<values>(0);
    for_each_pack<computed>(lesser(run, length - start), [&](index i, auto count) {
      const values powers = exp(load<computed>(x + start + i, count) - values(top));
      if constexpr (keeps_powers) store_to(to + start + i, powers, count);
      partial +=
          count == lanes<computed> ? powers : choose(lanes_between<computed>(0, count), powers, number<values>(0));
    });
    total.add(lane_sum(partial));
  }
  const auto last = number<values>(Form == softmax_form::plain ? 1 / total.value() : std::log(total.value()));
  for_each_pack<computed>(length, [&](index i, auto count) {
    if constexpr (keeps_powers) {
      store_to(to + i, load<computed>(to + i, count) * last, count);
    } else {
      const values shifted = load<computed>(x + i, count) - values(top);
      store_to(to + i, Form == softmax_form::plain ? exp(shifted) * last : shifted - last, count);
    }
  });
}

/// Of `count` neighbouring columns, whose elements are `stride` apart.
template <softmax_form Form, class T>
void softmax_columns(index length, index stride, index count, T* to, const T* x) {
  using computed = wide<T>;
  using values = pack<computed>;
  values top = load<computed>(x, count);
  for (index i = 1; i < length; ++i) top = maximum(top, load<computed>(x + i * stride, count));
  // Kahan's sum. No power is infinite.
  values total = number<values>(0);
  values excess = total;
  for (index i = 0; i < length; ++i) {
    const values term = exp(load<computed>(x + i * stride, count) - top) - excess;
    const values next = total + term;
    excess = (next - total) - term;
    total = next;
  }
  if constexpr (Form == softmax_form::logarithm) total = log(total);
  for (index i = 0; i < length; ++i) {
    const values shifted = load<computed>(x + i * stride, count) - top;
    store_to(to + i * stride, Form == softmax_form::plain ? divide(exp(shifted), total) : shifted - total, count);
  }
}

/// `sizes` is an `around_axis`. `to` may be `x`.
template <softmax_form Form, class T>
void softmax(auto sizes, T* to, const T* x) {
  const around_axis along = sizes;
  const index block = along.length * along.inner;
  for (index at = 0; at < along.outer * block; at += block) {
    if (along.inner == 1) {
      softmax_row<Form>(along.length, to + at, x + at, extreme_of(x + at, along.length, maximum));
      continue;
    }
    for (index first = 0; first < along.inner; first += lanes<wide<T>>) {
      const index count = lesser(lanes<wide<T>>, along.inner - first);
      softmax_columns<Form>(along.length, along.inner, count, to + at + first, x + at + first);
    }
  }
}

}  // namespace foreshape::detail::kernels
