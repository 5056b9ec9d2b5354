#pragma once

#include <cmath>

#include "foreshape/backends/cpu/products.hpp"
#include "foreshape/kernels/attention.hpp"

namespace foreshape::detail {
namespace cpu {

template <kernels::row_count Rows, class T, class Mask>
[[gnu::noinline]] void attention_views(view<T> to, view<const T> query, view<const T> key, view<const T> value,
                                       view<const Mask> mask, double dropout_rate, bool is_causal, double scale) {
  if (dropout_rate != 0) refuse(error_kind::value, "scaled_dot_product_attention", "dropout is not supported");
  if (to.count() == 0) return;
  const kernels::attention_sizes sizes{query.size(-2), key.size(-2), key.size(-1), value.size(-1), is_causal};
  per_axis mask_sizes = mask.sizes;
  if (mask.rank() < 2) mask_sizes = {1, mask.count()};
  const auto drop = [](kernels::wide<T>*, index) {};
  const working_space space({}, kernels::attention_scratch<T>(sizes));
  using operand = kernels::operand<T>;
  kernels::attention<Rows>(sizes, per_axis(to.sizes).without_last(2), to.data, operand{query.data, query.sizes},
                           operand{key.data, key.sizes}, operand{value.data, value.sizes},
                           kernels::operand<Mask>{mask.data, mask_sizes}, static_cast<kernels::wide<T>>(scale), drop,
                           space);
}

}  // namespace cpu

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::scaled_dot_product_attention> =
    []<class Call>(const Call& call, const auto& query, const auto& key, const auto& value, const auto& mask,
                   double dropout_rate, bool is_causal, auto scale) {
      constexpr auto rows = cpu::rows_of<1>(tensor_of<typename Call::template operand<0>>{});
      // A product of no features is 0, whatever its scale.
      const double usual_scale = 1 / std::sqrt(static_cast<double>(kernels::greater(cpu::in(query).size(-1), 1)));
      const auto mask_view = [&] {
        if constexpr (requires { mask.sizes(); }) {
          return cpu::in(mask);
        } else {
          return cpu::view<const bool>{};
        }
      };
      auto result = cpu::result_for(call);
      cpu::attention_views<rows>(cpu::out(result), cpu::in(query), cpu::in(key), cpu::in(value), mask_view(),
                                 dropout_rate, is_causal, setting<0>(usual_scale, scale));
      return result;
    };

}  // namespace foreshape::detail
