#pragma once

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/window.hpp"

namespace foreshape::detail::rules {

/// The shape of a pool over any number of spatial dims. An empty stride is 1 here.
constexpr shape pool_shape(rule_context& check, const window_geometry& geometry, const shape& input) {
  if (geometry.kernel.empty()) check.fail(error_kind::value, "the window needs a kernel");
  if (!input.has_rank() && geometry.kernel.size() > 1) {
    return pool_shape(check, geometry, check.dims_of_rank(input, geometry.kernel.size() + 2, "the input", 0));
  }
  shape result = input;
  if (!has_rank_at_least(check, input, 3, "the input", 0)) return result;
  const std::size_t axes = input.rank() - 2;
  for (std::size_t spatial = 0; spatial < axes; ++spatial) {
    const std::size_t axis = spatial + (geometry.channels_last ? 1 : 2);
    const window_axis along = window_along(check, geometry, spatial, axes);
    result[axis] = window_count(check, geometry, along, along.kernel, input[axis], axis);
  }
  return result;
}

/// Requires each dim from `first` on to be at least 1.
constexpr void require_not_empty(rule_context& check, const shape& input, std::size_t first) {
  for (std::size_t axis = first; axis < input.rank(); ++axis) {
    check.at_most(1, input[axis], "the input must not be empty", {0, static_cast<int>(axis)});
  }
}

constexpr tensor_info max_pool(rule_context& check, const window& options, const tensor_info& input) {
  check.dtype_in(input.type, dtypes::numbers, "the input");
  if (options.groups != 1) refuse_option(check, "groups");
  if (options.output_padding.count != 0) refuse_option(check, "output_padding");
  require_layer_rank(check, input.dims, "the input");
  window_geometry geometry = geometry_of(options);
  if (geometry.stride.empty()) geometry.stride = geometry.kernel;
  tensor_info result{input.type, pool_shape(check, geometry, input.dims)};
  for (std::size_t axis = 2; axis < result.rank(); ++axis) {
    const window_axis along = window_along(check, geometry, axis - 2, result.rank() - 2);
    if (along.pad_before > along.kernel / 2) {
      check.fail(error_kind::value, "the padding must be at most half the kernel, but they are {} and {}",
                 {along.pad_before, along.kernel});
    }
  }
  require_not_empty(check, input.dims, 1);
  return result;
}

constexpr tensor_info avg_pool(rule_context& check, const window& options, const tensor_info& input) {
  check.dtype_in(input.type, dtypes::floats, "the input");
  if (options.dilation.count != 0) refuse_option(check, "dilation");
  return max_pool(check, options, input);
}

/// `input` with `sizes` as its last dims.
constexpr shape with_spatial_sizes(rule_context& check, array_view<dimension> sizes, std::int64_t least, shape input) {
  if (sizes.empty() || sizes.size() > 3) {
    check.fail(error_kind::value, "there must be 1 to 3 output sizes, not {}", {sizes.size()});
  }
  for (const dimension& size : sizes) {
    check.at_most(least, size, least == 0 ? "an output size must not be negative" : "an output size must be positive");
  }
  if (!has_rank_at_least(check, input, sizes.size() + 1, "the input", 0)) return input;
  const std::size_t first = input.rank() - sizes.size();
  require_not_empty(check, input, first);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    input[first + i] = sizes[i];
  }
  return input;
}

/// The batch dim is optional, since `sizes` tells how many dims are spatial.
constexpr tensor_info adaptive_pool(rule_context& check, array_view<dimension> sizes, const tensor_info& input) {
  check.dtype_in(input.type, dtypes::floats, "the input");
  tensor_info result{input.type, with_spatial_sizes(check, sizes, 0, input.dims)};
  if (input.rank() > sizes.size() + 2) check.dims_of_rank(input.dims, sizes.size() + 2, "the input", 0);
  return result;
}

}  // namespace foreshape::detail::rules
