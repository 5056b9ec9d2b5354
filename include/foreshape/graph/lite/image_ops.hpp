#pragma once

// MindSpore Lite's ops that resize images, crop them, and move pixels between their axes.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/interpolation.hpp"
#include "foreshape/rules/rearrange.hpp"

namespace foreshape::detail::lite {

/// Lite rounds a scaled size to the nearest.
constexpr dimension rescaled_size(rule_context& check, const dimension& size, const element& factor) {
  if (!factor.is_real() && !factor.as_dimension().is_number()) return dimension::unknown();
  const double given = factor.is_real() ? factor.as_real() : static_cast<double>(factor.as_dimension().number());
  return (rules::scaled_size(check, size, 2 * given, rules::scale_precision::single) + 1) / 2;
}

/// The new size of `axis` of an image, by `target`: sizes or scales for the two spatial axes or for all four, or one
/// integer by which the steps between pixels are multiplied.
constexpr dimension resized(rule_context& check, const tensor_info& target, const dimension& size, std::size_t axis,
                            std::size_t first_spatial) {
  const dimension count = target.dims.element_count();
  const bool has_scales = dtypes::floats.contains(target.type);
  if (!has_scales) check.dtype_in(target.type, dtypes::indices, "the new size");
  if (!count.is_number()) return dimension::unknown();
  if (count == 1 && !has_scales) return (size - 1) * rules::element_or_unknown(target, 0).as_dimension() + 1;
  if (count != 2 && count != 4) {
    check.fail(error_kind::value, "the new size must have 2 or 4 elements, not {}", {count});
    return size;
  }
  const element given = rules::element_or_unknown(target, count == 4 ? axis : axis - first_spatial);
  if (has_scales) return rescaled_size(check, size, given);
  return given.as_dimension();
}

constexpr void resize(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1, 2)) return;
  tensor_info result{call.input(0).type, read_image(check, call)};
  const std::size_t height = axes_of_image(call).height;
  for (const std::size_t axis : {height, height + 1}) {
    dimension& size = result.dims[axis];
    if (!size.is_unknown()) check.at_most(1, size, "the image must not be empty", rules::on_axis(axis, 0));
    if (call.has_input(1)) {
      size = resized(check, call.input(1), size, axis, height);
    } else {
      size = call.integer(axis == height ? "new_height" : "new_width");
    }
    if (!size.is_unknown()) check.at_most(1, size, "the new size must be positive", rules::on_axis(axis));
  }
  call.give(moved(result));
}

/// Cuts a part of `model`'s shape. The `offsets` are for the axes from `axis` on; one serves them all.
constexpr tensor_info crop(rule_context& check, std::int64_t axis, array_view<std::int64_t> offsets,
                           const tensor_info& input, const tensor_info& model) {
  if (!rules::has_rank_at_least(check, input.dims, 1, "the input", 0)) return {input.type, model.dims};
  const shape dims = check.dims_of_rank(model.dims, input.rank(), "like the input, the model", 1);
  const std::size_t first = check.axis(axis, input.rank());
  for (std::size_t i = 0; i < dims.rank(); ++i) {
    std::int64_t offset = 0;
    if (i >= first) offset = rules::window_value(check, offsets, i - first, dims.rank() - first, 0, "offset");
    check.at_most(dims[i] + offset, input.dims[i], "the part must be within the input", rules::on_axis(i, 0));
  }
  return {input.type, dims};
}

constexpr tensor_info depth_to_space(rule_context& check, std::int64_t block, const tensor_info& input) {
  check.at_most(2, block, "a block must have several pixels");
  return rules::pixel_shuffle(check, block, {input.type, check.dims_of_rank(input.dims, 4, "the input", 0)});
}

constexpr tensor_info space_to_depth(rule_context& check, std::int64_t block, const tensor_info& input) {
  return rules::pixel_unshuffle(check, block, {input.type, check.dims_of_rank(input.dims, 4, "the input", 0)});
}

/// The block's height and width, and the amounts at the top, bottom, left and right that are added or cut.
struct batch_blocks {
  dynamic_array<dimension> sizes;
  dynamic_array<dimension> margins;
};

/// They are inputs or attributes. A block of one size leaves the width alone.
constexpr batch_blocks read_batch_blocks(rule_context& check, node_call& call, const char* margins_name) {
  call.expect_inputs(call.input_count() > 1 ? 3 : 1);
  batch_blocks blocks{read_sizes(check, call, 1, call.has_attribute("block_shape") ? "block_shape" : "block_size"),
                      read_sizes(check, call, 2, margins_name)};
  if (blocks.sizes.size() == 1 && blocks.margins.size() >= 2) {
    blocks.sizes.push_back(1);
    blocks.margins = {blocks.margins[0], blocks.margins[1], 0, 0};
  }
  if (blocks.sizes.size() != 2 || blocks.margins.size() != 4) {
    if (!call.is_deferred()) {
      check.fail(error_kind::value, "it takes 2 block sizes and 4 {}, not {} and {}",
                 {margins_name, blocks.sizes.size(), blocks.margins.size()});
    }
    return {{1, 1}, {0, 0, 0, 0}};
  }
  for (const dimension& size : blocks.sizes) {
    if (!size.is_unknown()) check.at_most(1, size, "a block must not be empty");
  }
  for (const dimension& amount : blocks.margins) rules::require_size(check, amount, "an amount must not be negative");
  return blocks;
}

/// Lite drops the rows and columns that fill no block.
constexpr void space_to_batch(rule_context& check, node_call& call) {
  const batch_blocks blocks = read_batch_blocks(check, call, "paddings");
  shape dims = read_image(check, call);
  for (std::size_t i = 0; i < 2; ++i) {
    dimension& size = dims[axes_of_image(call).height + i];
    size = (size + blocks.margins[2 * i] + blocks.margins[2 * i + 1]) / blocks.sizes[i];
    dims[0] = dims[0] * blocks.sizes[i];
  }
  call.give(tensor_info{call.input(0).type, moved(dims)});
}

constexpr void batch_to_space(rule_context& check, node_call& call) {
  const batch_blocks blocks = read_batch_blocks(check, call, "crops");
  shape dims = read_image(check, call);
  const dimension pixels = blocks.sizes[0] * blocks.sizes[1];
  if (!check.divisible(dims[0], pixels, "the batch must fill whole blocks", rules::on_axis(0, 0))) return;
  dims[0] = dims[0] / pixels;
  for (std::size_t i = 0; i < 2; ++i) {
    const std::size_t axis = axes_of_image(call).height + i;
    dims[axis] = dims[axis] * blocks.sizes[i] - blocks.margins[2 * i] - blocks.margins[2 * i + 1];
    rules::require_size(check, dims[axis], "the crops must not exceed the image", rules::on_axis(axis));
  }
  call.give(tensor_info{call.input(0).type, moved(dims)});
}

/// Only an image of rank 4 is rearranged.
constexpr void change_format(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1) || lacks_rank(check, call)) return;
  data_layout from = read_format(check, call, "src_format");
  data_layout to = read_format(check, call, "dst_format");
  if (from == data_layout::unset) from = call.input_layout(0);
  if (!call.has_attribute("dst_format")) to = data_layout::nhwc;
  if (to == data_layout::unset) check.fail(error_kind::value, "'dst_format' must be NCHW or NHWC");
  shape dims = call.input(0).dims;
  const bool was_nchw = from == data_layout::nchw;
  if (dims.rank() == 4 && from != to) move_channels(dims, was_nchw ? 1 : 3, was_nchw ? 3 : 1);
  call.set_output_layout(0, to);
  call.give(tensor_info{call.input(0).type, moved(dims)});
}

inline constexpr builtin image_ops[] = {
    {"Resize", direct<resize>},
    {"Crop", adapted<crop>, {{"axis", 0}, {"offsets", 0}}},
    {"DepthToSpace", adapted<depth_to_space, channel_order::first>, {"block_size"}},
    {"SpaceToDepth", adapted<space_to_depth, channel_order::first>, {"block_size"}},
    {"SpaceToBatch", direct<space_to_batch>},
    {"SpaceToBatchND", direct<space_to_batch>},
    {"BatchToSpace", direct<batch_to_space>},
    {"BatchToSpaceND", direct<batch_to_space>},
    {"FormatTranspose", direct<change_format>},
};

}  // namespace foreshape::detail::lite
