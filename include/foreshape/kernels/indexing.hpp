#pragma once

// The kernels that read or write by indices and masks. Each checks all of its indices before it writes anything.

#include <cstdint>
#include <type_traits>

#include "foreshape/kernels/element.hpp"
#include "foreshape/kernels/layout.hpp"

namespace foreshape::detail::kernels {

/// The first index that is out of range, if any is.
struct [[nodiscard]] stray_index {
  bool is_found = false;
  std::int64_t value = 0;
  index size = 0;
};

/// An index must be at least `least`, and below `size`.
template <class Index>
stray_index find_stray(const Index* indices, index count, index least, index size) {
  for (index i = 0; i < count; ++i) {
    if (indices[i] < least || indices[i] >= size) return {true, indices[i], size};
  }
  return {};
}

/// The slices along an axis at `indices`.
template <index Size, class Index>
stray_index take(void* to, const void* from, const around_axis& sizes, const Index* indices, index count) {
  const stray_index stray = find_stray(indices, count, 0, sizes.length);
  for (index outer = 0; outer < sizes.outer && !stray.is_found; ++outer) {
    for (index i = 0; i < count; ++i) {
      void* const target = after<Size>(to, (outer * count + i) * sizes.inner);
      const void* const source = after<Size>(from, (outer * sizes.length + indices[i]) * sizes.inner);
      if (sizes.inner == 1) {
        std::memcpy(target, source, Size);
      } else {
        copy_bytes(target, source, sizes.inner * Size);
      }
    }
  }
  return stray;
}

/// Calls `visit` for each index with two offsets: of the element that it picks along `axis` in a tensor of `sizes`, and
/// of its own position in one of `other_sizes`. Any of the three may have rank 0 in place of 1.
template <class Index>
stray_index visit_picked(const per_axis& sizes, index axis, const Index* indices, const per_axis& index_sizes,
                         const per_axis& other_sizes, const auto& visit) {
  const around_axis along = split_at(sizes, axis);
  const stray_index stray = find_stray(indices, index_sizes.product(), 0, along.length);
  if (stray.is_found) return stray;
  per_axis strides = row_major_strides(sizes);
  if (sizes.rank != 0) strides[from_front(axis, sizes.rank)] = 0;
  for (row_walk<2> row(index_sizes, {strides, row_major_strides(other_sizes)}); row; ++row) {
    for (index i = 0; i < row.length; ++i) {
      visit(row.offset[0] + i * row.step[0] + *indices++ * along.inner, row.offset[1] + i * row.step[1]);
    }
  }
  return {};
}

template <index Size, class Index>
stray_index gather(void* to, const void* from, const per_axis& sizes, index axis, const Index* indices,
                   const per_axis& index_sizes) {
  return visit_picked(sizes, axis, indices, index_sizes, index_sizes, [&](index picked, index own) {
    std::memcpy(after<Size>(to, own), after<Size>(from, picked), Size);
  });
}

/// Writes elements of `source` into `whole`, where `gather` would read. Of two for one place, the later stays.
template <index Size, class Index>
stray_index scatter(void* whole, const per_axis& sizes, index axis, const Index* indices, const per_axis& index_sizes,
                    const void* source, const per_axis& source_sizes) {
  return visit_picked(sizes, axis, indices, index_sizes, source_sizes, [&](index picked, index own) {
    std::memcpy(after<Size>(whole, picked), after<Size>(source, own), Size);
  });
}

/// Adds `alpha` times each slice of `source` to `whole`, where `take` would read. Integers wrap.
template <class T, class Index>
stray_index index_add(T* whole, const around_axis& sizes, const Index* indices, index count, const T* source, T alpha) {
  using number = std::conditional_t<std::is_integral_v<T>, std::uint64_t, wide<T>>;
  const stray_index stray = find_stray(indices, count, 0, sizes.length);
  for (index outer = 0; outer < sizes.outer && !stray.is_found; ++outer) {
    for (index i = 0; i < count; ++i) {
      T* const row = whole + (outer * sizes.length + indices[i]) * sizes.inner;
      for (index j = 0; j < sizes.inner; ++j) {
        row[j] = convert<T>(convert<number>(row[j]) + convert<number>(alpha) * convert<number>(*source++));
      }
    }
  }
  return stray;
}

inline void arange(std::int64_t* to, index count, std::int64_t start, std::int64_t step) {
  for (index i = 0; i < count; ++i) to[i] = start + i * step;
}

inline stray_index one_hot(std::int64_t* to, const std::int64_t* ids, index count, index classes) {
  const stray_index stray = find_stray(ids, count, 0, classes);
  if (stray.is_found) return stray;
  clear_bytes(to, count * classes * index{sizeof(std::int64_t)});
  for (index i = 0; i < count; ++i) to[i * classes + ids[i]] = 1;
  return {};
}

template <class T>
index count_nonzero(const T* elements, index count) {
  index found = 0;
  for (index i = 0; i < count; ++i) found += convert<bool>(elements[i]) ? 1 : 0;
  return found;
}

/// A row of coordinates for each element that is not zero.
template <class T>
void nonzero(std::int64_t* to, const T* elements, const per_axis& sizes) {
  per_axis position;
  for (index i = 0, count = sizes.product(); i < count; ++i) {
    if (convert<bool>(elements[i])) {
      for (int axis = 0; axis < sizes.rank; ++axis) *to++ = position[axis];
    }
    for (int axis = sizes.rank - 1; axis >= 0; --axis) {
      position[axis] = position[axis] + 1 < sizes[axis] ? position[axis] + 1 : 0;
      if (position[axis] != 0) break;
    }
  }
}

/// Stretches `sizes` so that `other` broadcasts to them. False if the two do not broadcast.
constexpr bool broadcast_with(per_axis& sizes, const per_axis& other) {
  per_axis both = sizes.rank < other.rank ? other : sizes;
  const per_axis& shorter = sizes.rank < other.rank ? sizes : other;
  for (int axis = 0; axis < shorter.rank; ++axis) {
    index& size = both[both.rank - shorter.rank + axis];
    if (size == 1) size = shorter[axis];
    if (size != shorter[axis] && shorter[axis] != 1) return false;
  }
  sizes = both;
  return true;
}

/// The elements where `mask` holds. Both broadcast to `both`.
template <index Size>
void masked_select(void* to, const per_axis& both, const void* from, const per_axis& sizes, const bool* mask,
                   const per_axis& mask_sizes) {
  index written = 0;
  for (row_walk<2> row(both, {broadcast_strides(sizes, both.rank), broadcast_strides(mask_sizes, both.rank)}); row;
       ++row) {
    for (index i = 0; i < row.length; ++i) {
      if (!mask[row.offset[1] + i * row.step[1]]) continue;
      std::memcpy(after<Size>(to, written++), after<Size>(from, row.offset[0] + i * row.step[0]), Size);
    }
  }
}

// Several index tensors at once become one table of offsets, in the shape `picked` that they broadcast to.

/// Adds what `indices` on an axis of `size` and `stride` give to the table. A negative one counts from the end.
template <class Index>
stray_index add_offsets(index* offsets, const per_axis& picked, const Index* indices, const per_axis& index_sizes,
                        index size, index stride) {
  const stray_index stray = find_stray(indices, picked.product() == 0 ? 0 : index_sizes.product(), -size, size);
  if (stray.is_found) return stray;
  for (row_walk<1> row(picked, {broadcast_strides(index_sizes, picked.rank)}); row; ++row) {
    for (index i = 0; i < row.length; ++i) {
      *offsets++ += from_front(indices[row.offset[0] + i * row.step[0]], size) * stride;
    }
  }
  return {};
}

/// The same for a mask of `mask_count` elements, which is a vector of the places where it holds.
inline void add_mask_offsets(index* offsets, index offset_count, const bool* mask, index mask_count, index stride) {
  const index period = count_nonzero(mask, mask_count);
  index first = 0;
  for (index place = 0; place < mask_count; ++place) {
    if (!mask[place]) continue;
    for (index i = first++; i < offset_count; i += period) offsets[i] += place * stride;
  }
}

/// The part of a tensor that a table of offsets picks.
struct picked_part {
  const index* offsets = nullptr;
  index count = 0;
  /// From one pick to the next, in the part when that is a row-major tensor.
  index stride = 0;
  /// Of the axes that no index takes.
  per_axis kept_sizes;
  per_axis strides_in_whole;
  per_axis strides_in_part;
};

/// Copies the part out of the whole, or into it.
template <index Size>
void copy_picked(void* to, const void* from, const picked_part& part, bool into_whole) {
  const int target = into_whole ? 0 : 1;
  for (row_walk<2> row(part.kept_sizes, {part.strides_in_whole, part.strides_in_part}); row; ++row) {
    for (index pick = 0; pick < part.count; ++pick) {
      const index starts[2] = {row.offset[0] + part.offsets[pick], row.offset[1] + pick * part.stride};
      copy_row<Size>(after<Size>(to, starts[target]), row.step[target], after<Size>(from, starts[1 - target]),
                     row.step[1 - target], row.length);
    }
  }
}

}  // namespace foreshape::detail::kernels
