#pragma once

// Which positions of a sequence an index or a slice picks. The typed ops apply these to a pack, the rules to an array.

#include <cstddef>
#include <cstdint>

#include "foreshape/core/integer.hpp"

namespace foreshape::detail {

/// The position that `index` means, where -1 is the last; `length` if it is out of range.
constexpr std::size_t position_of(std::int64_t index, std::size_t length) {
  const auto count = static_cast<std::int64_t>(length);
  if (index < -count || index >= count) return length;
  return static_cast<std::size_t>(index < 0 ? index + count : index);
}

/// A part of a constant slice, which may be `none`.
struct slice_part {
  bool is_given = false;
  std::int64_t value = 0;
};

struct stepped_positions {
  std::int64_t first = 0;
  std::int64_t step = 1;
  std::size_t count = 0;

  [[nodiscard]] constexpr std::size_t operator[](std::size_t i) const {
    return static_cast<std::size_t>(first + static_cast<std::int64_t>(i) * step);
  }
};

/// Where a bound falls, from `least` to `least + length`.
constexpr std::int64_t clamped_bound(std::int64_t bound, std::int64_t length, std::int64_t least) {
  const std::int64_t position = bound < 0 ? bound + length : bound;
  return position < least ? least : (position > least + length ? least + length : position);
}

/// Python's slicing. The step is not 0.
constexpr stepped_positions positions_of(slice_part start, slice_part stop, slice_part step, std::size_t length) {
  const auto count = static_cast<std::int64_t>(length);
  const std::int64_t stride = step.is_given ? step.value : 1;
  const std::int64_t least = stride > 0 ? 0 : -1;
  const std::int64_t first = start.is_given ? clamped_bound(start.value, count, least) : (stride > 0 ? 0 : count - 1);
  const std::int64_t last = stop.is_given ? clamped_bound(stop.value, count, least) : (stride > 0 ? count : -1);
  if (stride > 0 ? last <= first : last >= first) return {};
  return {first, stride, static_cast<std::size_t>((last - first - (stride > 0 ? 1 : -1)) / stride + 1)};
}

}  // namespace foreshape::detail
