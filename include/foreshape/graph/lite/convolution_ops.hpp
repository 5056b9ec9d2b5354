#pragma once

// MindSpore Lite's convolutions and pools.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/convolution.hpp"

namespace foreshape::detail::lite {

enum class padding_kind : std::uint8_t { listed, same, valid };

constexpr padding_kind read_pad_mode(rule_context& check, node_call& call) {
  return static_cast<padding_kind>(read_choice(check, call, "pad_mode", {"pad", "same", "valid"}));
}

/// A 2-D window's geometry from a node's attributes. The pads are top, bottom, left and right. As in Lite, they count
/// in the mode "valid" too, and a list of fewer than four is none.
class window_2d {
 public:
  constexpr window_2d(rule_context& check, node_call& call, const char* stride_name, const char* pads_name) {
    read_activation(check, call);
    const array_view<std::int64_t> pads = call.integers(pads_name);
    const bool is_one_number = !pads.empty() && call.get(pads_name).kind() == attribute_kind::integer;
    for (std::size_t axis = 0; axis < 2 && (is_one_number || pads.size() >= 4); ++axis) {
      before_[axis] = pads[is_one_number ? 0 : 2 * axis];
      after_[axis] = pads[is_one_number ? 0 : 2 * axis + 1];
    }
    rest_ = {.kernel = call.integers("kernel_size"),
             .stride = call.integers(stride_name),
             .channels_last = call.input_layout(0) == data_layout::nhwc};
    // A kernel of -1 is the weight's.
    if (!rest_.kernel.empty() && rest_.kernel[0] == -1) rest_.kernel = {};
  }

  [[nodiscard]] constexpr rules::window_geometry geometry(padding_kind mode) const {
    rules::window_geometry whole = rest_;
    whole.pads_to_same = mode == padding_kind::same;
    if (whole.pads_to_same) return whole;
    whole.pad_before = {before_, 2};
    whole.pad_after = {after_, 2};
    return whole;
  }

 private:
  rules::window_geometry rest_;
  std::int64_t before_[2]{};
  std::int64_t after_[2]{};
};

/// The inputs are x, the weight and perhaps a bias. The weight is laid out like x: OHWI beside NHWC, OIHW beside NCHW.
constexpr tensor_info convolved(rule_context& check, node_call& call, rules::conv_direction direction,
                                const rules::window_geometry& geometry) {
  tensor_info bias;
  if (call.has_input(2)) bias = counted(call.input(2));
  return {call.input(0).type, rules::convolution_shape(check, direction, geometry, read_image(check, call),
                                                       call.input(1).dims, call.has_input(2) ? &bias : nullptr)};
}

/// A `group` of 0 means one for each filter. Without the attribute, so it is wherever only that fits.
constexpr std::int64_t read_groups(node_call& call) {
  const std::int64_t stated = call.integer("group", 0);
  const shape& input = call.input(0).dims;
  const shape& weight = call.input(1).dims;
  if (stated != 0) return stated;
  if (call.has_attribute("group") && (weight.rank() != 4 || !weight[0].is_number())) call.defer();
  if (weight.rank() != 4 || !weight[0].is_number()) return 1;
  const std::size_t channels = axes_of_image(call).channels;
  const bool fits = input.rank() == 4 && input[channels] == weight[0] * weight[channels];
  return fits || call.has_attribute("group") ? weight[0].number() : 1;
}

constexpr void convolve_padded(rule_context& check, node_call& call, padding_kind mode) {
  if (!call.expect_inputs(2, 3)) return;
  const window_2d attributes(check, call, "stride", "pad_list");
  rules::window_geometry geometry = attributes.geometry(mode);
  geometry.dilation = call.integers("dilation");
  geometry.groups = read_groups(call);
  if (call.is_deferred()) return call.give(tensor_info{call.input(0).type});
  call.give(convolved(check, call, rules::conv_direction::forward, geometry));
}

constexpr void conv_2d(rule_context& check, node_call& call) {
  convolve_padded(check, call, read_pad_mode(check, call));
}

/// Lite does not read an adder's `pad_mode`.
constexpr void adder(rule_context& check, node_call& call) {
  convolve_padded(check, call, padding_kind::listed);
}

/// The weight starts with the input's channels. Its other channels are the result's, unless the op is depthwise.
constexpr void transposed_conv_2d(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2, 3)) return;
  const padding_kind mode = read_pad_mode(check, call);
  const window_2d attributes(check, call, "stride", "pad_list");
  rules::window_geometry geometry = attributes.geometry(mode);
  geometry.output_padding = call.integers("output_paddings");
  if (mode == padding_kind::valid) {
    geometry.pad_before = geometry.pad_after = {};
  } else {
    geometry.dilation = call.integers("dilation");
  }
  const image_axes axes = axes_of_image(call);
  const shape weight = check.dims_of_rank(call.input(1).dims, 4, "the weight", 1);
  const std::int64_t groups = call.integer("group", 0);
  if (groups != 1 && !check.proves(relation::not_equal, weight[axes.channels], 1)) {
    if (!weight[0].is_number() || !weight[axes.channels].is_number()) {
      call.defer();
      return call.give(tensor_info{call.input(0).type});
    }
    if (groups == 0 || weight[0] == groups) geometry.groups = weight[0].number();
  }
  tensor_info result = convolved(check, call, rules::conv_direction::transposed, geometry);
  for (std::size_t i = 0; i < 2 && mode == padding_kind::same; ++i) {
    dimension& size = result.dims[axes.height + i];
    size = size + rules::window_along(check, geometry, i, 2).output_padding;
  }
  call.give(moved(result));
}

/// Unlike other frameworks, Lite keeps a last window that starts in the padding, and one that is larger than the input.
constexpr dimension pooled_size(const rule_context& check, const rules::window_geometry& geometry,
                                const rules::window_axis& along, const dimension& spare) {
  const std::int64_t rounding = geometry.ceil_mode ? along.stride - 1 : 0;
  return at_least(check, 1, (spare + (along.pad_before + along.pad_after + rounding + along.stride)) / along.stride);
}

enum class pool_kind : std::uint8_t { maximum, average };

/// A global window is as large as the image. Only an average reads the strides and the pads then.
template <pool_kind Kind>
constexpr void pool_2d(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  const window_2d attributes(check, call, "strides", "pad");
  rules::window_geometry geometry = attributes.geometry(read_pad_mode(check, call));
  geometry.ceil_mode = read_choice(check, call, "round_mode", {"floor", "ceil"}) == 1;
  const bool is_global = call.integer("global", 0) != 0;
  if (is_global) geometry.kernel = {};
  if (!is_global && geometry.kernel.empty()) check.fail(error_kind::value, "the window needs a 'kernel_size'");
  const bool has_strides = !geometry.stride.empty() && geometry.stride[0] != 0;
  const bool slides = !is_global || (Kind == pool_kind::average && has_strides);
  tensor_info result{call.input(0).type, call.input(0).dims};
  if (!geometry.channels_last || result.rank() < 3) result.dims = read_image(check, call);
  for (std::size_t i = 0; i < 2; ++i) {
    dimension& size = result.dims[axes_of_image(call).height + i];
    if (!slides) {
      size = 1;
      continue;
    }
    const rules::window_axis along = rules::window_along(check, geometry, i, 2);
    if (geometry.pads_to_same) {
      size = at_least(check, 1, (size + (along.stride - 1)) / along.stride);
    } else if (is_global) {
      size = pooled_size(check, geometry, along, 0);
    } else {
      size = pooled_size(check, geometry, along, size - along.kernel);
    }
  }
  for (std::size_t i = 0; i < call.output_count(); ++i) call.give(result);
}

inline constexpr builtin convolution_ops[] = {
    {"Conv2DFusion", direct<conv_2d>},
    {"AdderFusion", direct<adder>},
    {"Conv2dTransposeFusion", direct<transposed_conv_2d>},
    {"MaxPoolFusion", direct<pool_2d<pool_kind::maximum>>},
    {"AvgPoolFusion", direct<pool_2d<pool_kind::average>>},
};

}  // namespace foreshape::detail::lite
