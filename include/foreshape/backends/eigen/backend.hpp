#pragma once

// Takes Eigen's tensors, matrices and expressions in, and hands each op to the CPU backend's kernel. The type of the
// data alone decides whether it is borrowed, so a program does the same at every size.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "foreshape/backends/cpu.hpp"
#include "foreshape/backends/eigen/data.hpp"

namespace foreshape {
namespace detail::eigen {

template <class Plain>
using data_for = eigen_data<eigen_element<typename Plain::value_type>, static_cast<int>(Plain::rank())>;

template <class T>
inline constexpr bool is_data = false;

template <class Element, int Rank>
inline constexpr bool is_data<eigen_data<Element, Rank>> = true;

/// What a map views, and void for anything else.
template <class T>
struct mapped {
  using type = void;
};

template <class Plain, int Options, template <class> class MakePointer>
struct mapped<Eigen::TensorMap<Plain, Options, MakePointer>> : mp11::mp_identity<Plain> {};

template <class Plain, int Options>
struct mapped<Eigen::Map<Plain, Options, Eigen::Stride<0, 0>>> : mp11::mp_identity<Plain> {};

template <class T>
inline constexpr bool is_map = !std::is_void_v<typename mapped<T>::type>;

template <class T>
inline constexpr bool owns_elements = std::is_base_of_v<Eigen::PlainObjectBase<T>, T>;

template <class Element, int Rank, int Options, class Position>
inline constexpr bool owns_elements<Eigen::Tensor<Element, Rank, Options, Position>> = true;

template <class Element, class Sizes, int Options, class Position>
inline constexpr bool owns_elements<Eigen::TensorFixedSize<Element, Sizes, Options, Position>> = true;

template <class Real>
constexpr bool is_row_major() {
  if constexpr (eigen_matrix<Real>) {
    return Real::IsRowMajor != 0 || Real::IsVectorAtCompileTime != 0;
  } else {
    return static_cast<int>(Real::Layout) == Eigen::RowMajor || Real::NumDimensions <= 1;
  }
}

/// A vector has rank 1 or 2, as the description wishes.
template <class Real>
constexpr bool may_have_rank(std::size_t rank) {
  if constexpr (eigen_matrix<Real>) {
    return rank == 2 || (rank == 1 && Real::IsVectorAtCompileTime != 0);
  } else {
    return rank == Real::NumDimensions;
  }
}

template <std::size_t Rank, class Real>
std::array<std::int64_t, Rank> sizes_of(const Real& real) {
  if constexpr (Rank == 1) {
    return {static_cast<std::int64_t>(real.size())};
  } else if constexpr (eigen_matrix<Real>) {
    return {real.rows(), real.cols()};
  } else {
    return [&]<std::size_t... Axes>(std::index_sequence<Axes...>) {
      return std::array<std::int64_t, Rank>{static_cast<std::int64_t>(real.dimension(Axes))...};
    }(std::make_index_sequence<Rank>{});
  }
}

/// Borrows from a row-major map, takes over a row-major temporary, and copies anything else.
template <std::size_t Rank, class Given, class Real = std::remove_cvref_t<Given>,
          class Scalar = std::remove_cv_t<typename Real::Scalar>>
cpu_data<kernel_element<Scalar>, Rank> take(Given&& given) {
  using element = kernel_element<Scalar>;
  if constexpr (!is_map<Real> && !owns_elements<Real>) {
    if constexpr (eigen_matrix<Real>) {
      return eigen::take<Rank>(typename Real::PlainObject(given));
    } else {
      return eigen::take<Rank>(
          Eigen::Tensor<Scalar, Real::NumDimensions, Eigen::internal::traits<Real>::Layout>(given));
    }
  } else if constexpr (is_row_major<Real>() && is_map<Real>) {
    return {cpu::elements_as<element>(given.data()), sizes_of<Rank>(given),
            cpu::keeper::lending<typename mapped<Real>::type>()};
  } else if constexpr (is_row_major<Real>() && std::is_same_v<Given, Real>) {
    const auto owner = std::make_shared<Real>(std::forward<Given>(given));
    return {cpu::elements_as<element>(owner->data()), sizes_of<Rank>(*owner), cpu::keeper(owner)};
  } else {
    const std::array<std::int64_t, Rank> sizes = sizes_of<Rank>(given);
    return {sizes, [&](element* to) {
              if constexpr (is_row_major<Real>()) {
                kernels::copy_bytes(to, given.data(), given.size() * kernels::index{sizeof(element)});
              } else {
                kernels::per_axis strides{1};
                for (std::size_t axis = 1; axis < Rank; ++axis)
                  strides.push_back(*(strides.end() - 1) * sizes[axis - 1]);
                kernels::copy_packed<sizeof(element)>(sizes, to, given.data(), strides);
              }
            }};
  }
}

/// An attribute or an operand as the CPU backend's kernels take it.
template <class Argument>
decltype(auto) for_cpu(const Argument& argument) {
  if constexpr (is_data<Argument>) {
    return cpu_data_in(argument);
  } else {
    return (argument);
  }
}

/// Each `cpu_data` that it gives then becomes an `eigen_data`.
template <class Tag>
struct cpu_kernel {
  [[gnu::always_inline]] auto operator()(const auto& call, const auto&... arguments) const {
    return builtin_kernel<cpu_backend, Tag>(call, eigen::for_cpu(arguments)...);
  }
};

}  // namespace detail::eigen

/// The CPU backend for Eigen's data. Its values hold an `eigen_data`.
struct eigen_backend {
  static constexpr text_view name = "Eigen";
  static constexpr bool needs_sizes = true;
  static constexpr bool is_builtin = true;
  static constexpr bool data_is_fixed = true;

  template <class Tensor>
  using data = detail::eigen::data_for<cpu_backend::data<Tensor>>;

  template <class Tensor, class Given>
  static data<Tensor> hold(Given&& given) {
    using real = std::remove_cvref_t<Given>;
    using plain = cpu_backend::data<Tensor>;
    if constexpr (detail::eigen::is_data<real>) {
      return data<Tensor>(detail::cpu::as_data_of<plain>(cpu_data_in(given)));
    } else if constexpr (detail::eigen_tensor<real> || detail::eigen_matrix<real>) {
      static_assert(detail::eigen::may_have_rank<real>(plain::rank()),
                    "ValueError: attach: the rank of the Eigen data is not that of the description");
      return data<Tensor>(
          detail::cpu::as_data_of<plain>(detail::eigen::take<plain::rank()>(std::forward<Given>(given))));
    } else {
      return data<Tensor>(cpu_backend::hold<Tensor>(std::forward<Given>(given)));
    }
  }

  template <class Element, int Rank>
  static constexpr dtype dtype_of(const eigen_data<Element, Rank>&) {
    return detail::cpu::dtype_holding<detail::eigen::kernel_element<Element>>();
  }

  template <class Element, int Rank>
  static const auto& sizes_of(const eigen_data<Element, Rank>& held) {
    return cpu_data_in(held).sizes();
  }
};

template <class Real>
  requires(detail::eigen_tensor<Real> || detail::eigen_matrix<Real>)
struct backend_for<Real> {
  using type = eigen_backend;
};

template <class Tag>
  requires detail::is_kernel<decltype(detail::builtin_kernel<cpu_backend, Tag>)>
inline constexpr auto detail::builtin_kernel<eigen_backend, Tag> = detail::eigen::cpu_kernel<Tag>{};

}  // namespace foreshape
