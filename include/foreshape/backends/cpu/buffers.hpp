#pragma once

// C++'s own buffers as `cpu_data`. Only a view is borrowed: what owns its elements is copied, or moved if it may be.

#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>
#include <version>
#ifdef __cpp_lib_mdspan
#include <mdspan>
#endif

#include "foreshape/backends/cpu/data.hpp"
#include "foreshape/data/formula.hpp"
#include "foreshape/kernels/element.hpp"
#include "foreshape/typed/bindings/real_tensor.hpp"

namespace foreshape {
namespace detail::cpu {

template <class T>
inline constexpr bool is_data = false;

template <class Element, std::size_t Rank>
inline constexpr bool is_data<cpu_data<Element, Rank>> = true;

template <class T>
inline constexpr bool is_span = false;

template <class Item, std::size_t Length>
inline constexpr bool is_span<std::span<Item, Length>> = true;

template <class T>
inline constexpr bool is_vector = false;

template <class Item, class Allocator>
inline constexpr bool is_vector<std::vector<Item, Allocator>> = true;

template <class T>
concept element_type = std::is_arithmetic_v<T> || complex_number<T> || short_float<T> || kernels::is_small_float<T>;

/// A range of elements, or of fixed arrays of them, which are then its rows.
template <class T>
concept buffer = requires { typename range_item<T>::type; } && !library_tensor<T> && !standard_string<T> &&
                 element_type<range_element<T>> && requires(const T& range) { std::size(range); };

template <class T>
concept flat_buffer = buffer<T> && element_type<typename range_item<T>::type>;

/// The same bytes as another type of the same dtype, as `long long` is for `long`, or another library's half for ours.
template <class To, class From>
const To* elements_as(const From* first) {
  // The compiler takes it that the two types never share memory, and must not move reads or writes past here.
  if constexpr (!std::is_same_v<To, From>) std::atomic_signal_fence(std::memory_order_seq_cst);
  return reinterpret_cast<const To*>(first);
}

template <class Item>
inline constexpr std::array<std::int64_t, 0> row_sizes{};

template <class Item, std::size_t Length>
inline constexpr auto row_sizes<Item[Length]> = []<std::size_t... Axes>(std::index_sequence<Axes...>) {
  return std::array<std::int64_t, sizeof...(Axes) + 1>{Length, row_sizes<std::remove_cv_t<Item>>[Axes]...};
}(std::make_index_sequence<row_sizes<std::remove_cv_t<Item>>.size()>{});

template <class Item, std::size_t Length>
inline constexpr auto row_sizes<std::array<Item, Length>> = row_sizes<Item[Length]>;

/// The count of the items, and then the sizes of each.
template <buffer Buffer>
auto sizes_of_buffer(const Buffer& given) {
  auto sizes = row_sizes<typename range_item<Buffer>::type[1]>;
  sizes[0] = static_cast<std::int64_t>(std::size(given));
  return sizes;
}

/// All the elements of a buffer, said to have `sizes`.
template <class Given, std::size_t Rank, class Buffer = std::remove_cvref_t<Given>>
cpu_data<range_element<Buffer>, Rank> take_buffer(Given&& given, const std::array<std::int64_t, Rank>& sizes) {
  using element = range_element<Buffer>;
  using item = typename range_item<Buffer>::type;
  if constexpr (is_span<Buffer>) {
    return {elements_as<element>(given.data()), sizes, keeper::lending<typename Buffer::element_type>()};
  } else if constexpr (is_vector<Given> && !std::is_same_v<item, bool>) {
    auto owner = std::make_shared<const Buffer>(std::forward<Given>(given));
    const element* const first = elements_as<element>(owner->data());
    return {first, sizes, keeper(std::move(owner))};
  } else {
    const auto count = static_cast<std::int64_t>(std::size(given));
    keeper owner;
    auto* const first = static_cast<item*>(allocate_elements({&count, 1}, sizeof(item), owner));
    if constexpr (requires { std::data(given); }) {
      if (count != 0) std::memcpy(static_cast<void*>(first), std::data(given), std::size(given) * sizeof(item));
    } else {
      std::uninitialized_copy(given.begin(), given.end(), first);
    }
    return {elements_as<element>(first), sizes, std::move(owner)};
  }
}

template <class T>
inline constexpr bool is_mdspan = false;

#ifdef __cpp_lib_mdspan
template <class Element, class Extents, class Layout, class Accessor>
inline constexpr bool is_mdspan<std::mdspan<Element, Extents, Layout, Accessor>> = true;

/// Its type alone decides whether it is borrowed, so a program does the same at every size.
template <class Element, class Extents, class Layout, class Accessor>
cpu_data<std::remove_cv_t<Element>, Extents::rank()> take_mdspan(
    const std::mdspan<Element, Extents, Layout, Accessor>& given) {
  constexpr std::size_t rank = Extents::rank();
  std::array<std::int64_t, rank> sizes{};
  for (std::size_t axis = 0; axis != rank; ++axis) sizes[axis] = static_cast<std::int64_t>(given.extent(axis));
  if constexpr (std::is_same_v<Layout, std::layout_right> && std::is_same_v<Accessor, std::default_accessor<Element>>) {
    return {given.data_handle(), sizes, keeper::lending<Element>()};
  } else {
    return {sizes, [&](std::remove_cv_t<Element>* next) {
              std::array<std::int64_t, rank> place{};
              for (auto left = given.size(); left != 0; --left) {
                *next++ = given[place];
                for (std::size_t axis = rank; axis-- != 0; place[axis] = 0) {
                  if (++place[axis] < sizes[axis]) break;
                }
              }
            }};
  }
}
#endif

[[gnu::noinline]] inline void check_count(std::span<const std::int64_t> sizes, std::size_t count) {
  std::int64_t product = 1;
  for (const std::int64_t size : sizes) {
    if (size < 0) throw_error({error_kind::value, format_message("shaped: a size cannot be {}", {size})});
    product = apply_to_sizes(operation::multiply, product, size);
  }
  if (product == static_cast<std::int64_t>(count)) return;
  throw_error({error_kind::value,
               format_message("shaped: the sizes give {} elements, but the buffer has {}", {product, count})});
}

/// What `shaped` gives. `Buffer` is a reference unless the buffer was a temporary or a span.
template <class Buffer, std::size_t Rank>
struct shaped_buffer {
  Buffer values;
  std::array<std::int64_t, Rank> sizes;
};

template <class T>
inline constexpr bool is_shaped = false;

template <class Buffer, std::size_t Rank>
inline constexpr bool is_shaped<shaped_buffer<Buffer, Rank>> = true;

template <class Given>
auto take_shaped(Given&& given) {
  const auto sizes = given.sizes;
  check_count(sizes, std::size(given.values));
  return take_buffer(std::forward<Given>(given).values, sizes);
}

}  // namespace detail::cpu

/// `shaped(values, 3, 2)`: a flat buffer with its sizes, as an argument of `attach` or of a runner where the count does
/// not tell them. It copies nothing itself: they treat the buffer as they would without it, and refuse sizes that do
/// not give its count.
template <class Buffer, std::integral... Sizes>
  requires detail::cpu::flat_buffer<std::remove_cvref_t<Buffer>>
[[nodiscard]] auto shaped(Buffer&& values, Sizes... sizes) {
  using kept =
      std::conditional_t<detail::cpu::is_span<std::remove_cvref_t<Buffer>>, std::remove_cvref_t<Buffer>, Buffer>;
  return detail::cpu::shaped_buffer<kept, sizeof...(Sizes)>{std::forward<Buffer>(values),
                                                            {static_cast<std::int64_t>(sizes)...}};
}

}  // namespace foreshape
