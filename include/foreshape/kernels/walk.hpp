#pragma once

#include <cstddef>

#include "foreshape/kernels/sizes.hpp"

namespace foreshape::detail::kernels {

/// Visits a shape in row-major order, a row at a time, in `Count` tensors that each have their own strides. Axes that
/// follow on in all of them are merged, so rows are as long as can be. An empty shape has no rows.
///
///     for (row_walk<2> row(sizes, {to_strides, from_strides}); row; ++row) {
///       for (index i = 0; i < row.length; ++i) to[row.offset[0] + i * row.step[0]] = ...
///     }
template <std::size_t Count>
class row_walk {
 public:
  index length = 1;
  /// Of the row's first element, in each tensor.
  index offset[Count] = {};
  /// From one element of the row to the next, in each tensor.
  index step[Count] = {};

  constexpr row_walk(const per_axis& sizes, const per_axis (&strides)[Count]) {
    for (int axis = sizes.rank; axis-- > 0;) {
      if (sizes[axis] == 0) is_empty_ = is_done_ = true;
      if (sizes[axis] <= 1) continue;
      bool follows_on = rank_ > 0;
      for (std::size_t i = 0; follows_on && i < Count; ++i) {
        follows_on = strides[i][axis] == axes_[rank_ - 1].stride[i] * axes_[rank_ - 1].size;
      }
      if (follows_on) {
        axes_[rank_ - 1].size *= sizes[axis];
        continue;
      }
      merged_axis& added = axes_[rank_++];
      added.size = sizes[axis];
      added.position = 0;
      for (std::size_t i = 0; i < Count; ++i) added.stride[i] = strides[i][axis];
    }
    if (rank_ == 0) return;
    length = axes_[0].size;
    for (std::size_t i = 0; i < Count; ++i) step[i] = axes_[0].stride[i];
  }

  constexpr explicit operator bool() const { return !is_done_; }

  constexpr row_walk& operator++() {
    for (int at = 1; at < rank_; ++at) {
      merged_axis& axis = axes_[at];
      for (std::size_t i = 0; i < Count; ++i) offset[i] += axis.stride[i];
      if (++axis.position < axis.size) return *this;
      for (std::size_t i = 0; i < Count; ++i) offset[i] -= axis.stride[i] * axis.size;
      axis.position = 0;
    }
    is_done_ = true;
    return *this;
  }

  /// Starts again, after the last row.
  constexpr void restart() { is_done_ = is_empty_; }

 private:
  struct merged_axis {
    index size;
    index position;
    index stride[Count];
  };

  /// The innermost first.
  merged_axis axes_[max_rank];
  int rank_ = 0;
  bool is_empty_ = false;
  bool is_done_ = false;
};

/// Where the item starts that serves item `number` of `batch`, in a tensor whose leading axes have the sizes `own` and
/// `strides`. Each of those sizes is 1, that of `batch`, or a divisor of it, and then serves a run of items.
constexpr index offset_serving(const per_axis& batch, index number, const per_axis& own, const per_axis& strides) {
  index offset = 0;
  for (int back = 1; back <= own.rank; ++back) {
    const index size = batch[batch.rank - back];
    offset += number % size / (size / own[own.rank - back]) * strides[own.rank - back];
    number /= size;
  }
  return offset;
}

}  // namespace foreshape::detail::kernels
