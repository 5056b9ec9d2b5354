#pragma once

// Sorting, and what builds on it. As in PyTorch, NaN is larger than all else. Equal elements keep their order.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "foreshape/kernels/element.hpp"
#include "foreshape/kernels/sizes.hpp"

namespace foreshape::detail::kernels {

/// An element of any dtype, so that one sort serves them all.
struct ranked {
  std::uint64_t key;
  index position;

  friend constexpr bool operator<(const ranked& left, const ranked& right) {
    return left.key != right.key ? left.key < right.key : left.position < right.position;
  }
};

/// An unsigned number in the same order as `value`.
template <class T>
constexpr std::uint64_t key_of(T value) {
  constexpr std::uint64_t top_bit = std::uint64_t{1} << 63U;
  if constexpr (is_float<T>) {
    const auto real = convert<double>(value);
    if (real != real) return ~std::uint64_t{0};
    const auto bits = std::bit_cast<std::uint64_t>(real);
    return real < 0 ? ~bits : bits | top_bit;
  } else {
    return static_cast<std::uint64_t>(value) ^ (std::is_signed_v<T> ? top_bit : 0);
  }
}

/// Puts the `count` least of `length` items first, in order.
template <class Item>
[[gnu::noinline]] void sort_least(Item* items, index count, index length) {
  if (count * 64 <= length) return std::partial_sort(items, items + count, items + length);
  if (count < length) std::nth_element(items, items + count, items + length);
  std::sort(items, items + count);
}

/// The first `count` along an axis in sorted order, and their positions. `values` may be null. `space` has room for the
/// axis.
template <class T>
void sort(T* values, std::int64_t* positions, const T* from, const around_axis& sizes, index count, bool descending,
          ranked* space) {
  for (index outer = 0; outer < sizes.outer && count > 0; ++outer) {
    for (index inner = 0; inner < sizes.inner; ++inner) {
      const T* const line = from + outer * sizes.length * sizes.inner + inner;
      for (index i = 0; i < sizes.length; ++i) {
        const std::uint64_t key = key_of(line[i * sizes.inner]);
        space[i] = {descending ? ~key : key, i};
      }
      sort_least(space, count, sizes.length);
      for (index i = 0; i < count; ++i) {
        const index target = (outer * count + i) * sizes.inner + inner;
        positions[target] = space[i].position;
        if (values != nullptr) values[target] = line[space[i].position * sizes.inner];
      }
    }
  }
}

/// A box is its least corner and then its greatest.
template <class T>
wide<T> intersection_over_union(const T* one, const T* other) {
  using real = wide<T>;
  const auto shared_length = [&](int axis) {
    return std::max<real>(0, std::min<real>(one[axis + 2], other[axis + 2]) - std::max<real>(one[axis], other[axis]));
  };
  const auto area = [](const T* box) -> real { return (box[2] - box[0]) * (box[3] - box[1]); };
  const real shared = shared_length(0) * shared_length(1);
  return shared / (area(one) + area(other) - shared);
}

/// Lists the boxes that no better one overlaps by more than `threshold`, best first, and gives their count. `kept` and
/// `space` have room for all.
template <class T>
index suppress_overlaps(std::int64_t* kept, const T* boxes, const T* scores, index count, double threshold,
                        ranked* space) {
  sort<T>(nullptr, kept, scores, {1, count, 1}, count, true, space);
  std::int64_t* end = kept + count;
  for (std::int64_t* best = kept; best != end; ++best) {
    end = std::remove_if(best + 1, end, [&](std::int64_t other) {
      return static_cast<double>(intersection_over_union(boxes + 4 * *best, boxes + 4 * other)) > threshold;
    });
  }
  return end - kept;
}

}  // namespace foreshape::detail::kernels
