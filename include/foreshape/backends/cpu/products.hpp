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

template <class T>
constexpr kernels::product_sizes linear_sizes(view<const T> x, view<const T> weight) {
  const view<const T> rows{x.data, x.sizes.first(x.sizes.size() - 1)};
  return {rows.count(), weight.rank() == 1 ? 1 : weight.size(0), x.size(-1)};
}

template <>
inline constexpr auto scratch_need<tags::linear> = []<class T>(auto, view<const T> x, view<const T> weight, auto) {
  return kernels::product_scratch<kernels::sum_type<T>>(linear_sizes(x, weight));
};

template <kernels::row_count Rows, class T>
[[gnu::noinline]] void linear_views(const workspace& lent, T* to, view<const T> x, view<const T> weight,
                                    kernels::strand<T> bias) {
  const kernels::product_sizes sizes = linear_sizes(x, weight);
  if constexpr (Rows == kernels::row_count::one) {
    kernels::linear<Rows>(sizes, to, x.data, weight.data, bias, {});
  } else {
    const working_space space(lent, kernels::product_scratch<kernels::sum_type<T>>(sizes));
    kernels::linear<Rows>(sizes, to, x.data, weight.data, bias, space);
  }
}

struct batched_product {
  kernels::product_sizes sizes;
  per_axis batch;
  per_axis left_batch;
  per_axis right_batch;
};

constexpr batched_product product_of(numbers result, numbers left, numbers right) {
  const bool has_rows = left.size() > 1;
  const bool has_columns = right.size() > 1;
  batched_product found{{has_rows ? left[left.size() - 2] : 1, has_columns ? right.back() : 1, left.back()},
                        per_axis(result).without_last((has_rows ? 1 : 0) + (has_columns ? 1 : 0)),
                        per_axis(left).without_last(2),
                        per_axis(right).without_last(2)};
  if (right.size() > 2) return found;
  // Where one matrix serves the whole batch, that is one product with more rows.
  found.sizes.rows *= found.batch.product();
  return {found.sizes, {}, {}, {}};
}

template <>
inline constexpr auto scratch_need<tags::matmul> = []<class T>(auto result, view<const T> left, view<const T> right) {
  return kernels::product_scratch<kernels::sum_type<T>>(product_of(result.sizes, left.sizes, right.sizes).sizes);
};

template <>
inline constexpr auto scratch_need<tags::bmm> = scratch_need<tags::matmul>;

template <class T>
[[gnu::noinline]] void matmul_views(const workspace& lent, view<T> to, view<const T> left, view<const T> right) {
  if (to.count() == 0) return;
  const batched_product product = product_of(to.sizes, left.sizes, right.sizes);
  const working_space space(lent, kernels::product_scratch<kernels::sum_type<T>>(product.sizes));
  kernels::matmul(product.sizes, product.batch, to.data, kernels::operand<T>{left.data, product.left_batch},
                  kernels::operand<T>{right.data, product.right_batch}, space);
}

inline constexpr auto matrix_product = [](const auto& call, const auto& left, const auto& right) {
  auto result = result_for(call);
  matmul_views(workspace_of(call), out(result), in(left), in(right));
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
        cpu::linear_views<rows>(cpu::workspace_of(call), cpu::out(result).data, cpu::in(x), cpu::in(weight),
                                of_columns);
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
