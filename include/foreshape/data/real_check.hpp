#pragma once

// A condition about a `?` or an unknown rank cannot be compiled to arithmetic. The rule is then run on the real shapes.

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "foreshape/data/attached.hpp"

namespace foreshape::detail {

/// Replaces what `described` leaves open by what the data says. Names stay, since the op's attributes may use them.
template <class T, class Backend>
void fill_in(abstract& described, [[maybe_unused]] const auto& data) {
  if constexpr (tensor_leaf<T>) {
    tensor_info& known = parts_of(described).info;
    const shape real = shape_of_sizes(Backend::sizes_of(data));
    known.type = Backend::dtype_of(data);
    if (!known.has_rank()) known.dims = real;
    for (std::size_t axis = 0; axis < real.rank(); ++axis) {
      if (known.dims[axis].is_unknown()) known.dims[axis] = real[axis];
    }
  } else if constexpr (typed_sequence<T>) {
    mp11::mp_for_each<mp11::mp_iota_c<member_count<T>>>([&](auto position) {
      fill_in<member_t<T, position>, Backend>(parts_of(described).items[position],
                                              member_data<T, position, Backend>(data));
    });
  }
}

template <class Operand>
abstract describe_really(const Operand& operand) {
  abstract described = describe_operand(operand);
  if constexpr (holds_data<Operand>) {
    fill_in<described_t<Operand>, typename operand_parts<Operand>::backend>(described, operand.data());
  }
  return described;
}

/// The rank of a tensor that has a `?`; otherwise 0.
template <class Dtype, extent... Dims>
constexpr std::size_t rank_if_open(const tensor<Dtype, Dims...>*) {
  return ((Dims.formula[0] == '?') || ...) ? sizeof...(Dims) : 0;
}

constexpr std::size_t rank_if_open(const void*) {
  return 0;
}

template <tensor_leaf Tensor>
  requires(!std::is_same_v<Tensor, tensor_of<Tensor>>)
constexpr std::size_t rank_if_open(const Tensor*) {
  return rank_if_open(static_cast<const tensor_of<Tensor>*>(nullptr));
}

/// Gives the first `Rank` dims of the result. Throws if the rule refuses the real shapes, or leaves a condition that is
/// false for `sizes`.
template <class Op, std::size_t Rank, class... Operands>
std::array<std::int64_t, Rank> check_really(const auto& sizes, const Operands&... operands) {
  const abstract described[] = {describe_really(operands)...};
  const abstract answer = Op::answer({described, sizeof...(Operands)}, false).value();
  bindings bound = as_bindings(sizes);
  bound.match(abstract(abstract_parts{.conditions = conditions(answer)}), abstract());
  std::array<std::int64_t, Rank> dims{};
  for (std::size_t axis = 0; axis != Rank; ++axis) {
    const dimension& size = answer.info().dims[axis];
    dims[axis] = size.is_unknown() ? -1 : bound[size];
  }
  return dims;
}

}  // namespace foreshape::detail
