#pragma once

#include <cstddef>
#include <type_traits>

#include "foreshape/backends/cpu/pointwise.hpp"
#include "foreshape/kernels/product.hpp"

namespace foreshape::detail {
namespace cpu {

template <extent Size>
inline constexpr bool is_one = std::is_same_v<dim_list<Size>, dim_list<1>>;

/// `one` if the `Count` axes before the last all have the size 1.
template <std::size_t Count, class Dtype, extent... Dims>
constexpr kernels::row_count rows_of(tensor<Dtype, Dims...>) {
  constexpr bool are_one[] = {is_one<Dims>...};
  for (std::size_t back = 2; back <= sizeof...(Dims) && back <= Count + 1; ++back) {
    if (!are_one[sizeof...(Dims) - back]) return kernels::row_count::any;
  }
  return kernels::row_count::one;
}

template <kernels::row_count Rows, class T>
[[gnu::noinline]] void linear_views(T* to, view<const T> x, view<const T> weight, kernels::strand<T> bias) {
  const view<const T> rows{x.data, x.sizes.first(x.sizes.size() - 1)};
  const kernels::product_sizes sizes{rows.count(), weight.rank() == 1 ? 1 : weight.size(0), x.size(-1)};
  const working_space space(
      {}, Rows == kernels::row_count::one ? 0 : kernels::product_scratch<kernels::sum_type<T>>(sizes));
  kernels::linear<Rows>(sizes, to, x.data, weight.data, bias, space);
}

template <class T>
[[gnu::noinline]] void matmul_views(view<T> to, view<const T> left, view<const T> right) {
  const per_axis left_batch = per_axis(left.sizes).without_last(2);
  const per_axis right_batch = per_axis(right.sizes).without_last(2);
  kernels::product_sizes sizes{left.rank() == 1 ? 1 : left.size(-2), right.rank() == 1 ? 1 : right.size(-1),
                               left.size(-1)};
  per_axis batch = per_axis(to.sizes).without_last((left.rank() > 1 ? 1 : 0) + (right.rank() > 1 ? 1 : 0));
  // Where one matrix serves the whole batch, that is one product with more rows.
  const bool is_shared = right_batch.product() == 1;
  if (is_shared) sizes.rows *= std::exchange(batch, {}).product();
  const working_space space({}, kernels::product_scratch<kernels::sum_type<T>>(sizes));
  kernels::matmul(sizes, batch, to.data, kernels::operand<T>{left.data, is_shared ? batch : left_batch},
                  kernels::operand<T>{right.data, is_shared ? batch : right_batch}, space);
}

inline constexpr auto matrix_product = [](const auto& call, const auto& left, const auto& right) {
  auto result = result_for(call);
  matmul_views(out(result), in(left), in(right));
  return result;
};

}  // namespace cpu

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::matmul> = cpu::matrix_product;

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::bmm> = cpu::matrix_product;

template <>
inline constexpr auto builtin_kernel<cpu_backend, tags::linear> =
    []<class Call, class Bias>(const Call& call, const auto& x, const auto& weight, const Bias& bias) {
      using stored = cpu::result_element<Call>;
      constexpr auto rows = cpu::rows_of<kernels::max_rank>(tensor_of<typename Call::template operand<0>>{});
      auto result = cpu::result_for(call);
      const auto multiply = [&](kernels::strand<stored> of_columns) {
        cpu::linear_views<rows>(cpu::out(result).data, cpu::in(x), cpu::in(weight), of_columns);
      };
      if constexpr (!cpu::is_data<Bias>) {
        multiply({});
      } else if constexpr (Bias::rank() <= 1) {
        multiply({bias.data(), bias.size() == 1 ? 0 : 1});
      } else {
        multiply({});
        cpu::map_views(cpu::map_strands<kernels::math::add, stored, stored, stored>, cpu::out(result), cpu::in(result),
                       cpu::in(bias));
      }
      return result;
    };

}  // namespace foreshape::detail
