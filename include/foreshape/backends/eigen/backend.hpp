#pragma once

// Takes Eigen's tensors, matrices and expressions in, without a copy where their elements are in row-major order.

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <boost/mp11/map.hpp>

#include "foreshape/backends/eigen/data.hpp"
#include "foreshape/data/attach.hpp"
#include "foreshape/data/raw_tensor.hpp"

namespace foreshape {
namespace detail::eigen {

using element_types =
    mp11::mp_list<std::pair<bool, bool>, std::pair<i8, std::int8_t>, std::pair<i16, std::int16_t>,
                  std::pair<i32, std::int32_t>, std::pair<i64, std::int64_t>, std::pair<u8, std::uint8_t>,
                  std::pair<u16, std::uint16_t>, std::pair<u32, std::uint32_t>, std::pair<u64, std::uint64_t>,
                  std::pair<f16, Eigen::half>, std::pair<bf16, Eigen::bfloat16>, std::pair<f32, float>,
                  std::pair<f64, double>, std::pair<c64, std::complex<float>>, std::pair<c128, std::complex<double>>>;

template <class Tensor>
struct data_for {
  static_assert(sizeof(Tensor) == 0, "Eigen holds only tensors of a known rank, and of a dtype that it has a type for");
};

template <class Dtype, extent... Dims>
  requires mp11::mp_map_contains<element_types, Dtype>::value
struct data_for<tensor<Dtype, Dims...>> {
  using type = eigen_data<mp11::mp_second<mp11::mp_map_find<element_types, Dtype>>, sizeof...(Dims)>;
};

template <class T>
inline constexpr bool is_data = false;

template <class Element, int Rank>
inline constexpr bool is_data<eigen_data<Element, Rank>> = true;

template <class T>
inline constexpr bool is_map = false;

template <class Plain, int Options, template <class> class MakePointer>
inline constexpr bool is_map<Eigen::TensorMap<Plain, Options, MakePointer>> = true;

template <class Plain, int Options, class Stride>
inline constexpr bool is_map<Eigen::Map<Plain, Options, Stride>> = true;

template <class T>
inline constexpr bool owns_elements = std::is_base_of_v<Eigen::PlainObjectBase<T>, T>;

template <class Element, int Rank, int Options, class Position>
inline constexpr bool owns_elements<Eigen::Tensor<Element, Rank, Options, Position>> = true;

template <class Element, class Sizes, int Options, class Position>
inline constexpr bool owns_elements<Eigen::TensorFixedSize<Element, Sizes, Options, Position>> = true;

/// Whether the elements of `T` can be reached by strides.
template <class T>
concept in_memory = owns_elements<T> || is_map<T> || (eigen_matrix<T> && (T::Flags & Eigen::DirectAccessBit) != 0);

template <class Real>
using element_of = std::remove_cv_t<typename Real::Scalar>;

/// No op writes to an operand, so a view may drop the `const` of its elements.
template <in_memory Real>
view<element_of<Real>> view_in_place(const Real& real, const std::shared_ptr<const void>& owner) {
  const std::shared_ptr<element_of<Real>> first(owner, const_cast<element_of<Real>*>(real.data()));
  if constexpr (eigen_matrix<Real>) {
    return {first, {real.rows(), real.cols()}, {real.rowStride(), real.colStride()}};
  } else {
    axis_list sizes;
    for (const dimension& size : shape_of_eigen_tensor(real)) sizes.push_back(size.number());
    if (static_cast<int>(Real::Layout) == Eigen::RowMajor) return {first, sizes};
    const axis_list backwards = row_major_strides({sizes.rbegin(), sizes.rend()});
    return {first, sizes, {backwards.rbegin(), backwards.rend()}};
  }
}

/// Borrows from a variable or a map, takes over a temporary, and evaluates anything else.
template <class Given>
auto take(Given&& given) {
  using real = std::remove_cvref_t<Given>;
  if constexpr (is_map<real> || (in_memory<real> && std::is_lvalue_reference_v<Given>)) {
    return view_in_place(given, nullptr);
  } else if constexpr (owns_elements<real>) {
    const auto owner = std::make_shared<real>(std::forward<Given>(given));
    return view_in_place(*owner, owner);
  } else if constexpr (eigen_matrix<real>) {
    return take(typename real::PlainObject(given));
  } else {
    return take(Eigen::Tensor<element_of<real>, real::NumDimensions, Eigen::internal::traits<real>::Layout>(given));
  }
}

/// `long` and `long long` have one dtype. That of a `bfloat16` is no constant.
template <class One, class Other>
constexpr bool have_one_dtype() {
  if constexpr (std::is_integral_v<One> && std::is_integral_v<Other>) {
    return dtype_of_element<One>() == dtype_of_element<Other>();
  } else {
    return std::is_same_v<One, Other>;
  }
}

/// A vector has rank 1 or 2, as the description wishes.
template <class Real>
constexpr bool may_have_rank(int rank) {
  if constexpr (eigen_matrix<Real>) {
    return rank == 2 || (rank == 1 && Real::IsVectorAtCompileTime != 0);
  } else {
    return rank == Real::NumDimensions;
  }
}

}  // namespace detail::eigen

/// Computes with Eigen, on the calling thread. Its values hold an `eigen_data`.
struct eigen_backend {
  static constexpr text_view name = "Eigen";
  static constexpr bool needs_sizes = true;

  template <class Tensor>
  using data = typename detail::eigen::data_for<Tensor>::type;

  template <class Tensor, class Given>
  static data<Tensor> hold(Given&& given) {
    using real = std::remove_cvref_t<Given>;
    using element_type = detail::eigen::element_of<data<Tensor>>;
    constexpr int rank = data<Tensor>::NumDimensions;
    if constexpr (std::is_same_v<real, raw_tensor>) {
      bindings().match(Tensor{}, abstract(tensor_info{given.type, detail::shape_of_sizes(given.sizes)}));
      return data<Tensor>(std::static_pointer_cast<element_type>(given.elements), given.sizes);
    } else {
      static_assert(detail::eigen::have_one_dtype<detail::eigen::element_of<real>, element_type>(),
                    "TypeError: attach: the element type of the Eigen data is not the dtype of the description");
      static_assert(detail::eigen::may_have_rank<real>(rank),
                    "ValueError: attach: the rank of the Eigen data is not that of the description");
      if constexpr (detail::eigen::is_data<real>) {
        return given;
      } else {
        const auto taken = detail::eigen::converted<element_type>(detail::eigen::take(std::forward<Given>(given)));
        return data<Tensor>(rank == 1 ? reshaped(taken, {taken.count()}) : packed(taken));
      }
    }
  }

  template <class Element, int Rank>
  static constexpr dtype dtype_of(const eigen_data<Element, Rank>&) {
    return detail::dtype_of_element<Element>();
  }

  template <class Element, int Rank>
  static auto sizes_of(const eigen_data<Element, Rank>& held) {
    std::array<std::int64_t, static_cast<std::size_t>(Rank)> sizes{};
    std::copy_n(held.dimensions().begin(), Rank, sizes.begin());
    return sizes;
  }
};

template <class Real>
  requires(detail::eigen_tensor<Real> || detail::eigen_matrix<Real>)
struct backend_for<Real> {
  using type = eigen_backend;
};

}  // namespace foreshape
