#pragma once

// Applies a function to the elements of tensors. Where the operands and the result are all floats that are computed in
// one type, the function is given packs. Otherwise it is given the elements as they are stored.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "foreshape/kernels/simd.hpp"
#include "foreshape/kernels/walk.hpp"

namespace foreshape::detail::kernels {

/// A row of operands. With a `step` of 1 they follow one another, and with 0 they are all the first.
template <class T>
struct strand {
  const T* first = nullptr;
  index step = 1;

  template <class Lane>
  [[nodiscard, gnu::always_inline]] pack<Lane> pack_at(index position, auto count) const {
    return step == 0 ? pack<Lane>(convert<Lane>(*first)) : load<Lane>(first + position, count);
  }
};

/// A packed, row-major tensor.
template <class T>
struct operand {
  const T* first = nullptr;
  per_axis sizes;
};

/// Lets a strand be read `Count` elements at a time whatever its step, so that one loop serves every broadcast.
template <class T, index Count>
class block_reader {
 public:
  explicit block_reader(const strand<T>& row) : first_(row.step == 0 ? copies_ : row.first), mask_(-row.step) {
    for (T& copy : copies_) copy = *row.first;
  }
  block_reader(const block_reader&) = delete;
  block_reader& operator=(const block_reader&) = delete;
  ~block_reader() = default;

  [[nodiscard]] const T* at(index position) const { return first_ + (position & mask_); }

 private:
  T copies_[static_cast<std::size_t>(Count)];
  const T* first_;
  index mask_;
};

/// `to` may be one of the operands, but must not overlap them otherwise.
template <class To, class... From>
void map_row(const auto& function, auto length, To* to, strand<From>... from) {
  using computed = wide<To>;
  if (length == 0) return;
  if constexpr (is_float<To> && (std::is_same_v<wide<From>, computed> && ...)) {
    [&](const auto&... reader) {
      for_each_pack<computed>(length, [&](index first, auto count) {
        store_to(to + first, function(load<computed>(reader.at(first), count)...), count);
      });
    }(block_reader<From, lanes<computed>>(from)...);
  } else {
    // Compilers turn a block of constant size into vector code.
    constexpr index block = 4 * lanes<float>;
    index first = 0;
    [&](const auto&... reader) {
      for (; first + block <= length; first += block) {
        To results[static_cast<std::size_t>(block)];
#pragma GCC unroll 1
        for (index i = 0; i < block; ++i) results[i] = convert<To>(function(reader.at(first)[i]...));
        for (index i = 0; i < block; ++i) to[first + i] = results[i];
      }
    }(block_reader<From, block>(from)...);
    for (; first < length; ++first) to[first] = convert<To>(function(from.first[first * from.step]...));
  }
}

/// Fills `to`, which has `sizes`, from operands that broadcast to those. `map(length, to, strands...)` does a row.
template <class To, class... From>
void map_broadcast(const auto& map, const per_axis& sizes, To* to, const operand<From>&... from) {
  for (row_walk<sizeof...(From)> row(sizes, {broadcast_strides(from.sizes, sizes.rank)...}); row; ++row) {
    [&]<std::size_t... Each>(std::index_sequence<Each...>) {
      map(row.length, to, strand<From>{from.first + row.offset[Each], row.step[Each]}...);
    }(std::index_sequence_for<From...>{});
    to += row.length;
  }
}

/// With `map_row`, it casts.
inline constexpr auto unchanged = [](const auto& x) { return x; };

}  // namespace foreshape::detail::kernels
