#pragma once

// The kernels that reorder, repeat, cut and pad. Operands and results are row-major, and `sizes` are the operand's.

#include <cstdint>

#include "foreshape/kernels/copy.hpp"

namespace foreshape::detail::kernels {

/// Counts a negative position from the end.
constexpr index from_front(index position, index size) {
  return position < 0 ? position + size : position;
}

/// Whether `permute` would leave every element where it is.
constexpr bool keeps_order(const per_axis& sizes, const per_axis& order) {
  index last = -1;
  for (const index given : order) {
    const index axis = from_front(given, sizes.rank);
    if (sizes[axis] == 1) continue;
    if (axis < last) return false;
    last = axis;
  }
  return true;
}

template <index Size>
void permute(void* to, const void* from, const per_axis& sizes, const per_axis& order) {
  const per_axis strides = row_major_strides(sizes);
  per_axis moved_sizes;
  per_axis moved_strides;
  for (const index axis : order) {
    moved_sizes.push_back(sizes[from_front(axis, sizes.rank)]);
    moved_strides.push_back(strides[from_front(axis, sizes.rank)]);
  }
  copy_packed<Size>(moved_sizes, to, from, moved_strides);
}

template <index Size>
void flip(void* to, const void* from, const per_axis& sizes, const per_axis& axes) {
  if (sizes.product() <= 1) return copy_bytes(to, from, sizes.product() * Size);
  per_axis strides = row_major_strides(sizes);
  for (const index given : axes) {
    const index axis = from_front(given, sizes.rank);
    from = after<Size>(from, (sizes[axis] - 1) * strides[axis]);
    strides[axis] = -strides[axis];
  }
  copy_packed<Size>(sizes, to, from, strides);
}

template <index Size>
void roll(void* to, const void* from, const around_axis& sizes, index shift) {
  if (sizes.outer * sizes.length * sizes.inner == 0) return;
  const index whole = sizes.length * sizes.inner * Size;
  const index wrapped = from_front(shift % sizes.length, sizes.length) * sizes.inner * Size;
  copy_runs(to, whole, after<1>(from, whole - wrapped), whole, wrapped, sizes.outer);
  copy_runs(after<1>(to, wrapped), whole, from, whole, whole - wrapped, sizes.outer);
}

template <index Size>
void expand(void* to, const per_axis& to_sizes, const void* from, const per_axis& sizes) {
  copy_packed<Size>(to_sizes, to, from, broadcast_strides(sizes, to_sizes.rank));
}

/// Tiles the operand over the result. It goes into one corner, which then doubles along each axis in turn.
template <index Size>
void repeat(void* to, const per_axis& to_sizes, const void* from, const per_axis& sizes) {
  if (to_sizes.product() == 0) return;
  const per_axis strides = row_major_strides(to_sizes);
  per_axis filled;
  while (filled.rank + sizes.rank < to_sizes.rank) filled.push_back(1);
  for (const index size : sizes) filled.push_back(size);
  copy_strided<Size>(filled, to, strides, from, row_major_strides(filled));
  for (int axis = filled.rank; axis-- > 0;) {
    for (index done = filled[axis]; done < to_sizes[axis]; done += filled[axis]) {
      filled[axis] = lesser(done, to_sizes[axis] - done);
      copy_strided<Size>(filled, after<Size>(to, done * strides[axis]), strides, to, strides);
    }
    filled[axis] = to_sizes[axis];
  }
}

template <index Size>
void repeat_interleave(void* to, const void* from, const around_axis& sizes, index count) {
  copy_packed<Size>({sizes.outer * sizes.length, count, sizes.inner}, to, from, {sizes.inner, 0, 1});
}

/// Evenly spaced positions on an axis.
struct stepped {
  index first = 0;
  index step = 1;
  index count = 0;
};

/// Those of Python's `[start:end:step]` on an axis of `length`.
constexpr stepped sliced(index length, index start, index end, index step) {
  const index least = step < 0 ? -1 : 0;
  const index first = greater(lesser(from_front(start, length), length + least), least);
  const index distance = greater(lesser(from_front(end, length), length + least), least) - first;
  if (distance == 0 || (distance < 0) != (step < 0)) return {};
  const index count = (distance - (step < 0 ? -1 : 1)) / step + 1;
  return {first, count == 1 ? 1 : step, count};
}

template <index Size>
void slice(void* to, const void* from, const around_axis& sizes, const stepped& picked) {
  if (sizes.outer == 0) return;
  copy_packed<Size>({sizes.outer, picked.count, sizes.inner}, to, after<Size>(from, picked.first * sizes.inner),
                    {sizes.length * sizes.inner, picked.step * sizes.inner, 1});
}

/// Writes `part` where `slice` would read.
template <index Size>
void write_slice(void* whole, const around_axis& sizes, const stepped& picked, const void* part) {
  if (sizes.outer == 0) return;
  copy_strided<Size>({sizes.outer, picked.count, sizes.inner}, after<Size>(whole, picked.first * sizes.inner),
                     {sizes.length * sizes.inner, picked.step * sizes.inner, 1}, part,
                     {picked.count * sizes.inner, sizes.inner, 1});
}

/// What the added elements of a padded axis are.
enum class padding_kind : std::uint8_t { constant, reflect, replicate, circular };

/// A negative amount crops.
struct padded_axis {
  index size = 1;
  index before = 0;
  index behind = 0;

  /// Where an element comes from, whose `position` counts from the operand's first. It is -1 for the constant.
  [[nodiscard]] constexpr index source(index position, padding_kind kind) const {
    if (position >= 0 && position < size) return position;
    if (kind == padding_kind::constant) return -1;
    if (kind == padding_kind::replicate) return position < 0 ? 0 : size - 1;
    if (kind == padding_kind::reflect) return position < 0 ? -position : 2 * (size - 1) - position;
    // Only what is left after cropping wraps around.
    const index period = size + lesser(before, 0) + lesser(behind, 0);
    return position < 0 ? position + period : position - period;
  }
};

/// Pads one block of the axes from `axis` to `last`, and gives the end of what it wrote. `from` is null for a block
/// that has only the constant.
template <index Size>
void* pad_block(void* to, const void* from, const padded_axis* axis, const padded_axis* last, padding_kind kind,
                const void* value) {
  index stride = 1;
  for (const padded_axis* inner = last; inner != axis; --inner) stride *= inner->size;
  const index end = axis->size + axis->behind;
  for (index position = -axis->before; position < end; ++position) {
    const index source = from == nullptr ? -1 : axis->source(position, kind);
    const void* const part = source < 0 ? nullptr : after<Size>(from, source * stride);
    if (axis != last) {
      to = pad_block<Size>(to, part, axis + 1, last, kind, value);
    } else if (source == position && part != nullptr) {
      const index count = lesser(end, axis->size) - position;
      copy_bytes(to, part, count * Size);
      to = after<Size>(to, count);
      position += count - 1;
    } else {
      std::memcpy(to, part != nullptr ? part : value, Size);
      to = after<Size>(to, 1);
    }
  }
  return to;
}

/// `amounts` has `pairs` of before and after, from the last axis backwards. `value` is the constant.
template <index Size>
void pad(void* to, const void* from, const per_axis& sizes, const std::int64_t* amounts, index pairs, padding_kind kind,
         const void* value) {
  padded_axis axes[max_rank];
  for (index axis = 0, pair = sizes.rank - 1; axis < sizes.rank; ++axis, --pair) {
    axes[axis].size = sizes[axis];
    if (pair < pairs) axes[axis] = {sizes[axis], amounts[2 * pair], amounts[2 * pair + 1]};
  }
  pad_block<Size>(to, sizes.product() == 0 ? nullptr : from, axes, axes + greater(sizes.rank - 1, 0), kind, value);
}

/// Keeps the elements of each matrix that are on `diagonal` or to one side of it, and zeroes the others.
template <index Size>
void triangle(void* to, const void* from, const around_axis& sizes, bool keeps_lower, index diagonal) {
  const auto [matrices, rows, columns] = sizes;
  diagonal = greater(lesser(diagonal, columns), -rows);
  for (index row = 0; row < matrices * rows; ++row) {
    const index edge = greater(lesser(row % rows + diagonal + (keeps_lower ? 1 : 0), columns), 0);
    const index start = row * columns;
    const index kept = start + (keeps_lower ? 0 : edge);
    const index kept_count = keeps_lower ? edge : columns - edge;
    copy_bytes(after<Size>(to, kept), after<Size>(from, kept), kept_count * Size);
    clear_bytes(after<Size>(to, start + (keeps_lower ? edge : 0)), (columns - kept_count) * Size);
  }
}

}  // namespace foreshape::detail::kernels
