#pragma once

// The ops of MindSpore Lite's converter, with its names, attributes and order of inputs.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "foreshape/graph/detail/constants.hpp"
#include "foreshape/graph/ops/flows.hpp"
#include "foreshape/rules/concat.hpp"
#include "foreshape/rules/convolution.hpp"
#include "foreshape/rules/elementwise.hpp"
#include "foreshape/rules/indexing.hpp"
#include "foreshape/rules/normalization.hpp"
#include "foreshape/rules/parameters.hpp"
#include "foreshape/rules/pooling.hpp"
#include "foreshape/rules/rearrange.hpp"
#include "foreshape/rules/reshape.hpp"

namespace foreshape::detail::converter_ops {

/// The position among `choices` of an attribute that is one of them, or such a position. It is 0 if left out.
constexpr std::int64_t read_choice(rule_context& check, node_call& call, const char* name,
                                   std::initializer_list<const char*> choices) {
  if (!call.has_attribute(name)) return 0;
  const bool is_word = call.get(name).kind() == attribute_kind::string;
  std::int64_t position = 0;
  text allowed;
  for (const char* const choice : choices) {
    if (is_word ? call.string(name) == choice : call.integer(name) == position) return position;
    allowed += format_message(position == 0 ? "'{}' ({})" : ", '{}' ({})", {choice, position});
    ++position;
  }
  check.fail(error_kind::value, "'{}' must be one of {}", {name, allowed});
  return 0;
}

/// A 2-D window's geometry from a node's attributes. The pads are top, bottom, left and right.
class window_2d {
 public:
  constexpr window_2d(rule_context& check, node_call& call, const char* stride_name, const char* pads_name) {
    constexpr std::int64_t explicit_pads = 0;
    constexpr std::int64_t same = 1;
    const std::int64_t mode = read_choice(check, call, "pad_mode", {"pad", "same", "valid"});
    const array_view<std::int64_t> pads = call.integers(pads_name);
    if (!pads.empty() && pads.size() != 4) {
      check.fail(error_kind::value, "'{}' must have 4 values, not {}", {pads_name, pads.size()});
    } else if (!pads.empty() && mode == explicit_pads) {
      for (std::size_t axis = 0; axis < 2; ++axis) {
        before_[axis] = pads[2 * axis];
        after_[axis] = pads[2 * axis + 1];
      }
    }
    rest_ = {.kernel = call.integers("kernel_size"),
             .stride = call.integers(stride_name),
             .pads_to_same = mode == same,
             .channels_last = call.input_layout(0) == data_layout::nhwc};
  }

  [[nodiscard]] constexpr rules::window_geometry geometry() const {
    rules::window_geometry whole = rest_;
    whole.pad_before = {before_, 2};
    whole.pad_after = {after_, 2};
    return whole;
  }

 private:
  rules::window_geometry rest_;
  std::int64_t before_[2]{};
  std::int64_t after_[2]{};
};

constexpr const tensor_info* optional_input(node_call& call, std::size_t position) {
  return call.has_input(position) ? &call.input(position) : nullptr;
}

/// The weight is laid out like the input: OHWI beside NHWC, and OIHW beside NCHW.
constexpr void conv_2d(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2, 3)) return;
  const tensor_info* const bias = optional_input(call, 2);
  const dtype type = rules::layer_dtype(check, rules::product_dtypes, call.input(0), call.input(1), bias);
  const window_2d attributes(check, call, "stride", "pad_list");
  rules::window_geometry geometry = attributes.geometry();
  geometry.dilation = call.integers("dilation");
  geometry.groups = call.integer("group", 1);
  const shape input = check.dims_of_rank(call.input(0).dims, 4, "the input", 0);
  call.give(tensor_info{type, rules::convolution_shape(check, rules::conv_direction::forward, geometry, input,
                                                       call.input(1).dims, bias)});
}

constexpr void pool_2d(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  const dtype type = call.input(0).type;
  check.dtype_in(type, dtypes::numbers, "the input");
  const window_2d attributes(check, call, "strides", "pad");
  rules::window_geometry geometry = attributes.geometry();
  geometry.ceil_mode = read_choice(check, call, "round_mode", {"floor", "ceil"}) == 1;
  shape dims = check.dims_of_rank(call.input(0).dims, 4, "the input", 0);
  if (call.integer("global", 0) != 0) {
    dims[2] = dims[geometry.channels_last ? 1 : 3] = 1;
  } else {
    dims = rules::pool_shape(check, geometry, dims);
  }
  call.give(tensor_info{type, moved(dims)});
}

/// The inputs are x, scale, offset, mean and variance. Each output after the first has one value per channel.
constexpr void fused_batch_norm(rule_context& check, node_call& call) {
  constexpr std::size_t most_outputs = 5;
  if (!call.expect_inputs(5)) return;
  const tensor_info* const parameters[] = {&call.input(1), &call.input(2), &call.input(3), &call.input(4)};
  const dtype type = rules::norm_dtype(check, call.input(0), {parameters, 4});
  const bool channels_last = call.input_layout(0) == data_layout::nhwc;
  shape dims = call.input(0).dims;
  if (channels_last) move_channels(dims, dims.rank() - 1, 1);
  dims = rules::channel_norm_shape(check, moved(dims), {parameters, 4});
  tensor_info per_channel{parameters[0]->type, shape::filled(1)};
  if (parameters[0]->rank() == 1) per_channel.dims = parameters[0]->dims;
  if (dims.rank() >= 2) per_channel.dims[0] = dims[1];
  if (channels_last) move_channels(dims, 1, dims.rank() - 1);
  call.give(tensor_info{type, moved(dims)});
  for (std::size_t i = 1; i < call.output_count() && i < most_outputs; ++i) call.give(per_channel);
}

/// The inputs are var, m, v, six hyperparameters and the gradient. The outputs are the new var, m and v.
constexpr void adam(rule_context& check, node_call& call) {
  constexpr std::size_t state_count = 3;
  constexpr std::size_t gradient = 9;
  if (!call.expect_inputs(gradient + 1)) return;
  tensor_info state{call.input(0).type, call.input(0).dims};
  for (std::size_t i = 0; i <= gradient; ++i) {
    check.dtype_in(call.input(i).type, dtypes::floats, "each input");
    if (i < state_count || i == gradient) state.type = check.same_dtype(state.type, call.input(i).type);
  }
  for (std::size_t i = 1; i <= gradient; ++i) {
    const shape& dims = call.input(i).dims;
    const site argument{static_cast<int>(i)};
    if (i < state_count || i == gradient) {
      state.dims = check.merge(state.dims, dims, "m, v and the gradient must have the variable's shape", argument);
    } else {
      check.equal(dims.element_count(), 1, "a hyperparameter must have one element", argument);
    }
  }
  for (std::size_t i = 0; i < call.output_count() && i < state_count; ++i) call.give(state);
}

constexpr void shape_of(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  const shape& dims = call.input(0).dims;
  if (!dims.has_rank()) return call.give(tensor_info{dtype::i32, shape::filled(1)});
  for (const dimension& size : dims) {
    if (size.is_number()) check.at_most(size, INT32_MAX, "each dim must fit in an i32");
  }
  call.give(vector_of(dtype::i32, dims));
}

constexpr void transpose_by_input(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const tensor_info& input = call.input(0);
  const dynamic_array<dimension> listed = listed_sizes(check, call, call.input(1));
  dynamic_array<std::int64_t> order;
  for (const dimension& axis : listed) {
    if (axis.is_number()) order.push_back(axis.number());
  }
  if (call.is_deferred() || order.size() < listed.size()) {
    if (input.has_rank() && !call.is_deferred()) {
      check.dims_of_rank(input.dims, listed.size(), "like the order, the input", 0);
    }
    return call.give(tensor_info{input.type, shape::filled(listed.size())});
  }
  tensor_info result = rules::permute(check, order, input);
  flows::permute_contents(check, order, call, result);
  call.give(moved(result));
}

/// The inputs are the source, the indices and the axis.
constexpr void gather_along(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const tensor_info& input = call.input(0);
  const tensor_info& indices = call.input(1);
  const dynamic_array<dimension> axis = listed_sizes(check, call, call.input(2));
  if (call.is_deferred()) return call.give(tensor_info{input.type});
  if (axis.size() != 1) {
    check.fail(error_kind::value, "the axis must have one element, not {}", {axis.size()});
  } else if (axis[0].is_number()) {
    tensor_info result = rules::take(check, axis[0].number(), input, indices);
    flows::take_contents(check, axis[0].number(), call, result);
    call.give(moved(result));
  } else {
    check.dtype_in(indices.type, dtypes::indices, "the indices");
    tensor_info result{input.type};
    if (rules::has_rank_at_least(check, input.dims, 1, "the input", 0) && indices.has_rank()) {
      result.dims = shape::filled(input.rank() - 1 + indices.rank());
    }
    call.give(moved(result));
  }
}

/// The dtype that an input names by its code; unknown, with the call deferred, if the code is not there yet.
constexpr dtype read_dtype_code(rule_context& check, node_call& call, std::size_t position) {
  const dynamic_array<dimension> code = listed_sizes(check, call, call.input(position));
  if (code.size() != 1 && !call.is_deferred()) {
    check.fail(error_kind::value, "a dtype code must have one element, not {}", {code.size()});
  }
  if (code.size() != 1 || !code[0].is_number()) {
    call.defer();
    return dtype::unknown;
  }
  const outcome<dtype> type = dtype_of_code(code[0].number());
  if (type) return type.value();
  check.fail(error_kind::value, "{}", {type.error().message});
  return dtype::unknown;
}

constexpr void cast_by_input(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  tensor_info result = rules::cast(check, read_dtype_code(check, call, 1), call.input(0));
  element_math::convert_contents(check, call.input(0), result);
  call.give(moved(result));
}

/// Reads a parameter, whose contents may have changed since the graph was built.
constexpr void load(rule_context& check, node_call& call) {
  if (call.expect_inputs(1)) call.give(rules::map_elements(check, dtypes::all, call.input(0)));
}

constexpr void assign_value(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  call.give(rules::assign(check, rules::assigned_dtype::same, call.described_input(0), call.described_input(1), {}));
}

/// The inputs are the shape and the dtype.
constexpr void make_zeros(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  dynamic_array<abstract> sizes;
  for (const dimension& size : listed_sizes(check, call, call.input(0))) {
    sizes.push_back(abstract::scalar_of(dtype::i64, element::integer(size)));
  }
  const dtype type = read_dtype_code(check, call, 1);
  if (call.is_deferred()) return call.give(tensor_info{type});
  call.give(
      rules::zeros(check, abstract::tuple_of(moved(sizes)), abstract(abstract_parts{abstract_kind::type, {type}}), {}));
}

inline constexpr builtin table[] = {
    {"Relu", adapted<rules::map_numbers>},
    {"Add", adapted<rules::combine_numbers_or_bools>, {}, flows::combined<element_math::add>},
    {"Sub", adapted<rules::combine_numbers>, {}, flows::combined<element_math::subtract>},
    {"Mul", adapted<rules::combine_numbers_or_bools>, {}, flows::combined<element_math::multiply>},
    {"Reshape", adapted<rules::reshape>, {"shape"}, flows::reshaped},
    {"Concat", adapted<rules::concat>, {{"axis", 0}}, flows::concatenated},
    {"Softmax", adapted<rules::softmax>, {{"axis", -1}}},
    {"Conv2DFusion", direct<conv_2d>},
    {"MaxPoolFusion", direct<pool_2d>},
    {"AvgPoolFusion", direct<pool_2d>},
    {"FusedBatchNorm", direct<fused_batch_norm>},
    {"Adam", direct<adam>},
    {"Shape", direct<shape_of>},
    {"Transpose", direct<transpose_by_input>},
    {"Gather", direct<gather_along>},
    {"Cast", direct<cast_by_input>},
    {"Load", direct<load>},
    {"Assign", direct<assign_value>},
    {"assign", direct<assign_value>},
    {"Zeros", direct<make_zeros>},
    {"zeros", direct<make_zeros>},
};

}  // namespace foreshape::detail::converter_ops
