#pragma once

// `unfold` and `fold`: between an image and a column for each of its blocks.

#include "foreshape/kernels/copy.hpp"
#include "foreshape/kernels/element.hpp"

namespace foreshape::detail::kernels {

/// How blocks lie along one axis of an image.
struct block_axis {
  index size = 1;
  index block = 1;
  index stride = 1;
  index padding = 0;
  index dilation = 1;

  [[nodiscard]] constexpr index count() const { return (size + 2 * padding - dilation * (block - 1) - 1) / stride + 1; }
};

/// Calls `visit(in the columns, in the image, count)` for each run of the columns that is no padding. In the image, its
/// elements are `width.stride` apart.
void visit_block_runs(index planes, const block_axis& height, const block_axis& width, const auto& visit) {
  const index rows = height.count();
  const index across = width.count();
  for (index line = 0; line < planes * height.block * width.block; ++line) {
    const index plane = line / (height.block * width.block);
    const index top = line / width.block % height.block * height.dilation - height.padding;
    const index left = line % width.block * width.dilation - width.padding;
    const index first = divide_up(greater(-left, 0), width.stride);
    const index end = lesser(divide_up(greater(width.size - left, 0), width.stride), across);
    for (index row = 0; row < rows && first < end; ++row) {
      const index y = top + row * height.stride;
      if (y < 0 || y >= height.size) continue;
      visit((line * rows + row) * across + first, (plane * height.size + y) * width.size + left + first * width.stride,
            end - first);
    }
  }
}

template <index Size>
void unfold(void* columns, const void* image, index planes, const block_axis& height, const block_axis& width) {
  if (height.padding != 0 || width.padding != 0) {
    clear_bytes(columns, planes * height.block * width.block * height.count() * width.count() * Size);
  }
  visit_block_runs(planes, height, width, [&](index in_columns, index in_image, index count) {
    copy_row<Size>(after<Size>(columns, in_columns), 1, after<Size>(image, in_image), width.stride, count);
  });
}

template <class T>
void fold(T* image, const T* columns, index planes, const block_axis& height, const block_axis& width) {
  clear_bytes(image, planes * height.size * width.size * index{sizeof(T)});
  visit_block_runs(planes, height, width, [&](index in_columns, index in_image, index count) {
    for (index i = 0; i < count; ++i) {
      T& pixel = image[in_image + i * width.stride];
      pixel = convert<T>(pixel + columns[in_columns + i]);
    }
  });
}

}  // namespace foreshape::detail::kernels
