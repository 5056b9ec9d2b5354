#pragma once

// The dtypes and dims of a description's tensors, as constants.

#include "foreshape/data/leaves.hpp"

namespace foreshape::detail {

struct result_size {
  dtype type = dtype::unknown;
  array_view<dimension> dims;
};

/// A variable scalar is a plain number, and takes no buffer. The size of a sequence of dynamic length is not known.
template <class Leaf>
struct size_of_leaf {
  static constexpr dimension dims[] = {borrow(is_sequence_leaf<Leaf> ? unknown : extent(0))};
  static constexpr result_size value{dtype::unknown, {dims, 1}};
};

template <class Dtype, extent... Dims>
struct size_of_leaf<tensor<Dtype, Dims...>> {
  static constexpr dimension dims[] = {borrow(Dims)..., 1};
  static constexpr result_size value{dtype_of<Dtype>, {dims, sizeof...(Dims)}};
};

template <class Dtype>
struct size_of_leaf<unranked<Dtype>> {
  static constexpr dimension dims[] = {dimension::unknown()};
  static constexpr result_size value{dtype_of<Dtype>, {dims, 1}};
};

template <class Leaves>
struct result_sizes;

template <class... Leaves>
struct result_sizes<mp11::mp_list<Leaves...>> {
  static constexpr result_size all[] = {size_of_leaf<mp11::mp_eval_or<Leaves, tensor_of, Leaves>>::value..., {}};
  static constexpr array_view<result_size> value{all, sizeof...(Leaves)};
};

}  // namespace foreshape::detail
