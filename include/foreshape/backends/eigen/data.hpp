#pragma once

// What a value that is attached to Eigen holds.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <unsupported/Eigen/CXX11/Tensor>
#include <utility>

#include "foreshape/backends/cpu/backend.hpp"

namespace foreshape {

template <class Element, int Rank>
class eigen_data;

namespace detail::eigen {

template <class Element, int Rank>
using tensor_map = Eigen::TensorMap<const Eigen::Tensor<Element, Rank, Eigen::RowMajor>>;

/// Eigen has 16-bit floats of its own. `Element` as it is called on the other side.
template <class Element, class Half, class Brain, class OtherHalf, class OtherBrain>
using swapped_floats =
    mp11::mp_if<std::is_same<Element, Half>, OtherHalf, mp11::mp_if<std::is_same<Element, Brain>, OtherBrain, Element>>;

template <class Element>
using kernel_element = swapped_floats<Element, Eigen::half, Eigen::bfloat16, kernels::float16, kernels::bfloat16>;

template <class Element>
using eigen_element = swapped_floats<Element, kernels::float16, kernels::bfloat16, Eigen::half, Eigen::bfloat16>;

}  // namespace detail::eigen
}  // namespace foreshape

template <class Element, int Rank>
struct Eigen::internal::traits<foreshape::eigen_data<Element, Rank>>
    : traits<foreshape::detail::eigen::tensor_map<Element, Rank>> {};

namespace foreshape {

/// A read-only, row-major `Eigen::TensorMap` that keeps its elements alive. Copies share them.
template <class Element, int Rank>
class eigen_data final : public detail::eigen::tensor_map<Element, Rank> {
  using map = detail::eigen::tensor_map<Element, Rank>;
  using plain = cpu_data<detail::eigen::kernel_element<Element>, static_cast<std::size_t>(Rank)>;

 public:
  /// No elements: what an attached value holds until it is set.
  eigen_data() : eigen_data(plain()) {}

  /// Shares the elements that start at `first`, which must fill `sizes` in row-major order.
  eigen_data(std::shared_ptr<Element> first, const auto& sizes)
      : eigen_data(plain(detail::cpu::elements_as<typename plain::value_type>(first.get()),
                         copied<typename plain::sizes_type>(sizes), detail::cpu::keeper(first))) {}

  /// For the library's own use.
  explicit eigen_data(plain held)
      : map(detail::cpu::elements_as<Element>(held.data()), copied<Eigen::DSizes<Eigen::Index, Rank>>(held.sizes())),
        held_(std::move(held)) {}

  [[gnu::noinline]] eigen_data(const eigen_data&) = default;
  eigen_data(eigen_data&&) noexcept = default;
  ~eigen_data() = default;

  /// Refers to the elements of `other`, where a plain map would be overwritten with them.
  eigen_data& operator=(eigen_data other) noexcept {
    // A map can be pointed elsewhere only by making it anew.
    std::destroy_at(this);
    return *std::construct_at(this, std::move(other));
  }

  // What Eigen takes of an operator's right operand, and what an expression keeps of it.
  using Nested = const eigen_data;  // NOLINT(readability-identifier-naming)
  [[nodiscard]] const eigen_data& derived() const { return *this; }

  /// For the library's own use.
  friend const plain& cpu_data_in(const eigen_data& data) { return data.held_; }

 private:
  template <class Sizes>
  static Sizes copied(const auto& sizes) {
    Sizes all{};
    auto next = sizes.begin();
    for (std::size_t axis = 0; axis != plain::rank(); ++axis) all[axis] = static_cast<std::int64_t>(*next++);
    return all;
  }

  plain held_;
};

}  // namespace foreshape
