#pragma once

// What the planner knows of where a tensor's elements lie. It holds for every size of the names.

#include <cstdint>

namespace foreshape::detail::plan {

/// For each axis, a byte that says what lies right inside it. A tensor with more axes is always packed.
using layout = std::uint64_t;

inline constexpr int most_axes = 8;

/// Nothing is known of the axis's stride.
inline constexpr int anything = 0;
/// Its stride is 1.
inline constexpr int element = 1;
/// Its size is 1, so its stride does not matter.
inline constexpr int nothing = 2;

/// Its stride is that of `inner` times that one's size.
constexpr int whole_axis(int inner) {
  return 3 + inner;
}

constexpr int inside(layout known, int along) {
  return static_cast<int>(known >> 8 * along & 255U);
}

constexpr layout with_inside(int along, int inner) {
  return static_cast<layout>(inner) << 8 * along;
}

/// The orders in which a plan lays a new tensor out. *Packed* means row-major without gaps.
enum axis_order : std::uint8_t { row_major, channels_last };

/// The axis at `place`, counted from the outermost.
constexpr int axis_at(axis_order order, int rank, int place) {
  if (order == row_major || rank < 3 || place == 0) return place;
  return place == rank - 1 ? 1 : place + 1;
}

inline constexpr int no_axis = -1;

/// `units` has a bit for each axis of size 1. There are no gaps, except that `spaced` has room to grow.
constexpr layout layout_in(axis_order order, int rank, unsigned units, int spaced = no_axis) {
  layout known = 0;
  int below = element;
  for (int place = rank; rank <= most_axes && place-- > 0;) {
    const int along = axis_at(order, rank, place);
    const bool is_unit = (units >> along & 1U) != 0;
    known |= with_inside(along, is_unit ? nothing : below);
    if (!is_unit) below = whole_axis(along);
    if (along == spaced) below = anything;
  }
  return known;
}

/// How each axis of a view comes from those of its operand. Several in a row from one axis split it.
struct view_map {
  /// False if the view exists only of a packed operand.
  bool is_valid = true;
  int source[most_axes]{};
  /// Whether it has only a part of its source.
  bool is_cut[most_axes]{};
  /// Whether it skips or repeats elements.
  bool is_stepped[most_axes]{};
};

constexpr layout layout_of_view(layout operand, const view_map& map, int rank, unsigned units) {
  // For each of the operand's axes, what an axis that had it inside has inside now.
  int becomes[most_axes + 3] = {anything, element};
  bool is_innermost[most_axes]{};
  layout known = 0;
  for (int along = rank; along-- > 0;) {
    if ((units >> along & 1U) != 0) {
      known |= with_inside(along, nothing);
    } else if (!map.is_stepped[along]) {
      int& outermost = becomes[whole_axis(map.source[along])];
      is_innermost[along] = outermost == anything;
      known |= with_inside(along, outermost);
      if (!map.is_cut[along]) outermost = whole_axis(along);
    }
  }
  for (int along = 0; along < rank; ++along) {
    if (is_innermost[along]) known |= with_inside(along, becomes[inside(operand, map.source[along])]);
  }
  return known;
}

}  // namespace foreshape::detail::plan
