#pragma once

// The CPU backend's dtypes, and how it takes data in.

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <boost/mp11/map.hpp>

#include "foreshape/backends/attach.hpp"
#include "foreshape/backends/cpu/buffers.hpp"
#include "foreshape/data/raw_tensor.hpp"
#include "foreshape/kernels/sizes.hpp"

namespace foreshape {
namespace detail::cpu {

// clang-format off
using element_types = mp11::mp_list<
    mp11::mp_list<bool, bool>,
    mp11::mp_list<i8, std::int8_t>,   mp11::mp_list<u8, std::uint8_t>,
    mp11::mp_list<i16, std::int16_t>, mp11::mp_list<u16, std::uint16_t>,
    mp11::mp_list<i32, std::int32_t>, mp11::mp_list<u32, std::uint32_t>,
    mp11::mp_list<i64, std::int64_t>, mp11::mp_list<u64, std::uint64_t>,
    mp11::mp_list<f16, kernels::float16>, mp11::mp_list<bf16, kernels::bfloat16>,
    mp11::mp_list<f32, float>, mp11::mp_list<c64, std::complex<float>>,
    mp11::mp_list<f64, double>, mp11::mp_list<c128, std::complex<double>>,
    mp11::mp_list<f8e4m3fn, kernels::float8_e4m3fn>, mp11::mp_list<f8e4m3fnuz, kernels::float8_e4m3fnuz>,
    mp11::mp_list<f8e5m2, kernels::float8_e5m2>, mp11::mp_list<f8e5m2fnuz, kernels::float8_e5m2fnuz>,
    mp11::mp_list<f8e8m0, kernels::float8_e8m0>>;
// clang-format on

}  // namespace detail::cpu

/// The C++ type of a dtype's elements on the CPU backend: `float` for `f32`. The floats of 8 and 16 bits are small
/// structs, which are made from a `float`, convert to one, and have their pattern in `bits`.
template <class Dtype>
using cpu_element = boost::mp11::mp_second<boost::mp11::mp_map_find<detail::cpu::element_types, Dtype>>;

namespace detail::cpu {

template <class Tensor>
struct data_for {
  static_assert(sizeof(Tensor) == 0,
                "the CPU kernels take tensors of a known rank and dtype, but no strings and nothing under 8 bits");
};

template <class Dtype, extent... Dims>
  requires mp11::mp_map_contains<element_types, Dtype>::value
struct data_for<tensor<Dtype, Dims...>> {
  static_assert(sizeof...(Dims) <= kernels::max_rank, "the CPU kernels take tensors of up to 16 axes");
  using type = cpu_data<cpu_element<Dtype>, sizeof...(Dims)>;
};

template <class Element>
constexpr dtype dtype_holding() {
  if constexpr (kernels::is_small_float<Element>) {
    using row = mp11::mp_map_find<mp11::mp_transform<mp11::mp_reverse, element_types>, Element>;
    return dtype_of<mp11::mp_second<row>>;
  } else {
    return dtype_of_element<Element>();
  }
}

/// `given` as `Data`, whose elements may have another C++ type of the same dtype.
template <class Data, class Element, std::size_t Rank>
Data as_data_of(cpu_data<Element, Rank> given) {
  using wanted = typename Data::value_type;
  static_assert(Rank == Data::rank(), "ValueError: attach: the rank of the data is not that of the description");
  if constexpr (std::is_same_v<Element, wanted>) {
    return given;
  } else {
    if constexpr (short_float<Element> && short_float<wanted> && !kernels::is_small_float<Element>) {
      // Which format another library's type has is not always a constant.
      if (dtype_holding<Element>() != dtype_holding<wanted>()) {
        throw_error({error_kind::type, format_message("attach: the dtype must be {}, not {}",
                                                      {dtype_holding<wanted>(), dtype_holding<Element>()})});
      }
    } else {
      static_assert(dtype_holding<Element>() == dtype_holding<wanted>(),
                    "TypeError: attach: the element type of the data is not the dtype of the description");
    }
    return {elements_as<wanted>(given.data()), given.sizes(), keeper_of(given)};
  }
}

/// The reader has matched its dtype and sizes.
template <class Data>
Data take_raw(const raw_tensor& raw) {
  typename Data::sizes_type sizes{};
  for (std::size_t axis = 0; axis != sizes.size(); ++axis) sizes[axis] = raw.sizes[axis];
  return {static_cast<const typename Data::value_type*>(raw.elements.get()), sizes, keeper(raw.elements)};
}

}  // namespace detail::cpu

/// Computes with foreshape's own kernels, on the calling thread. Its values hold a `cpu_data`.
struct cpu_backend {
  static constexpr text_view name = "CPU";
  static constexpr bool needs_sizes = true;
  static constexpr bool is_builtin = true;
  static constexpr bool data_is_fixed = true;

  template <class Tensor>
  using data = typename detail::cpu::data_for<Tensor>::type;

  template <class Real>
  static constexpr bool is_flat = detail::cpu::flat_buffer<Real>;

  template <class Tensor, class Given>
  static data<Tensor> hold(Given&& given, const typename data<Tensor>::sizes_type& sizes) {
    return detail::cpu::as_data_of<data<Tensor>>(detail::cpu::take_buffer(std::forward<Given>(given), sizes));
  }

  template <class Tensor, class Given>
  static data<Tensor> hold(Given&& given) {
    namespace cpu = detail::cpu;
    using real = std::remove_cvref_t<Given>;
    if constexpr (std::is_same_v<real, raw_tensor>) {
      return cpu::take_raw<data<Tensor>>(given);
    } else if constexpr (cpu::is_data<real>) {
      return cpu::as_data_of<data<Tensor>>(std::forward<Given>(given));
    } else if constexpr (cpu::is_shaped<real>) {
      return cpu::as_data_of<data<Tensor>>(cpu::take_shaped(std::forward<Given>(given)));
#ifdef __cpp_lib_mdspan
    } else if constexpr (cpu::is_mdspan<real>) {
      return cpu::as_data_of<data<Tensor>>(cpu::take_mdspan(given));
#endif
    } else {
      static_assert(cpu::buffer<real>, "attach: the CPU backend takes a range of numbers, shaped(...) or an mdspan");
      const auto sizes = cpu::sizes_of_buffer(given);
      return cpu::as_data_of<data<Tensor>>(cpu::take_buffer(std::forward<Given>(given), sizes));
    }
  }

  template <class Element, std::size_t Rank>
  static constexpr dtype dtype_of(const cpu_data<Element, Rank>&) {
    return detail::cpu::dtype_holding<Element>();
  }

  template <class Element, std::size_t Rank>
  static const std::array<std::int64_t, Rank>& sizes_of(const cpu_data<Element, Rank>& held) {
    return held.sizes();
  }
};

/// A range of what a user's backend takes stays a container of that.
template <class Real>
  requires(
      detail::cpu::is_data<Real> || detail::cpu::is_shaped<Real> || detail::cpu::is_mdspan<Real> ||
      (detail::cpu::buffer<Real> && !requires { typename backend_for<typename detail::range_item<Real>::type>::type; }))
struct detail::fallback_backend_for<Real> {
  using type = cpu_backend;
};

}  // namespace foreshape
