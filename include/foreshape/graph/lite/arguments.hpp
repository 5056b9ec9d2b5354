#pragma once

// How the ops of MindSpore Lite's converter take their settings: as codes, and often from inputs.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "foreshape/graph/lite/dtype_code.hpp"
#include "foreshape/graph/ops/flows.hpp"
#include "foreshape/rules/creation.hpp"

namespace foreshape::detail::lite {

/// The schema writes its enums in capitals.
constexpr bool is_spelled(text_view given, text_view lower_case) {
  if (given.size() != lower_case.size()) return false;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const bool is_capital = given[i] >= 'A' && given[i] <= 'Z';
    if (given[i] + (is_capital ? 'a' - 'A' : 0) != lower_case[i]) return false;
  }
  return true;
}

/// The position among `choices` of an attribute that is one of them, or such a position. It is 0 if left out.
constexpr std::int64_t read_choice(rule_context& check, node_call& call, const char* name,
                                   std::initializer_list<const char*> choices) {
  if (!call.has_attribute(name)) return 0;
  const bool is_word = call.get(name).kind() == attribute_kind::string;
  std::int64_t position = 0;
  for (const char* const choice : choices) {
    if (is_word ? is_spelled(call.string(name), choice) : call.integer(name) == position) return position;
    ++position;
  }
  text allowed;
  position = 0;
  for (const char* const choice : choices) {
    allowed += format_message(position == 0 ? "'{}' ({})" : ", '{}' ({})", {choice, position});
    ++position;
  }
  check.fail(error_kind::value, "'{}' must be one of {}", {name, allowed});
  return 0;
}

/// Where the attribute `name` says that the channels are. It is unset for a format that has them elsewhere.
constexpr data_layout read_format(rule_context& check, node_call& call, const char* name) {
  if (!call.has_attribute(name)) return data_layout::unset;
  const std::initializer_list<const char*> formats = {
      "nchw", "nhwc", "nhwc4", "hwkc",   "hwck",          "kchw",  "ckhw", "khwc", "chwk",  "hw",
      "hw4",  "nc",   "nc4",   "nc4hw4", "num_of_format", "ncdhw", "nwc",  "ncw",  "nc8hw8"};
  const text_view axes = formats.begin()[read_choice(check, call, name, formats)];
  if (axes[0] == 'n' || axes[0] == 'k') return axes[1] == 'c' ? data_layout::nchw : data_layout::nhwc;
  return data_layout::unset;
}

/// The attribute `activation_type`, which most arithmetic ops and layers have. 0 is no activation.
constexpr std::int64_t read_activation(rule_context& check, node_call& call) {
  return read_choice(check, call, "activation_type",
                     {"no_activation", "relu",     "sigmoid",   "relu6", "elu",   "leaky_relu", "abs",
                      "relu1",         "softsign", "softplus",  "tanh",  "selu",  "hswish",     "hsigmoid",
                      "thresholdrelu", "linear",   "hard_tanh", "sign",  "swish", "gelu",       "fast_gelu"});
}

constexpr const tensor_info* optional_input(node_call& call, std::size_t position) {
  return call.has_input(position) ? &call.input(position) : nullptr;
}

/// `input` for a shared rule to check its shape alone. Lite's kernels take quantized operands and mixed precisions.
constexpr tensor_info untyped(const tensor_info& input) {
  return {dtype::unknown, input.dims};
}

/// The same as a vector, for a parameter of which Lite only counts the elements.
constexpr tensor_info counted(const tensor_info& parameter) {
  return {dtype::unknown, {parameter.dims.element_count()}};
}

/// Whether the node names a weight or a literal at `position`.
constexpr bool is_constant(const node_call& call, std::size_t position) {
  const array_view<value_id> inputs = call.source().inputs(call.node());
  if (position >= inputs.size() || inputs[position] == value_id::absent) return false;
  const value_origin origin = call.source().origin(inputs[position]);
  return origin == value_origin::parameter || origin == value_origin::literal;
}

/// A node's `quant_type`, which says that Lite dequantizes its operands as it runs.
enum class quantization : std::uint8_t { weights = 4, dynamic = 6 };

constexpr bool is_quantized(node_call& call, quantization how) {
  return call.integer("quant_type", 0) == static_cast<std::int64_t>(how);
}

/// Gives elements that were taken from input 0, as floats if Lite dequantizes that.
constexpr void give_dequantized(node_call& call, tensor_info result) {
  const bool is_narrow = result.type == dtype::i8 || result.type == dtype::i16;
  if (is_narrow && (is_quantized(call, quantization::weights) || is_quantized(call, quantization::dynamic))) {
    result = {dtype::f32, result.dims};
  }
  call.give(moved(result));
}

/// Numbers of any dtype as the indices that Lite converts them to.
constexpr tensor_info as_indices(const rule_context& check, const tensor_info& given) {
  if (dtypes::indices.contains(given.type) || !dtypes::numbers.contains(given.type)) return given;
  tensor_info converted{dtype::i64, given.dims};
  element_math::convert_contents(check, given, converted);
  return converted;
}

/// The elements of `list`, which may have any shape.
constexpr dynamic_array<dimension> sizes_in(rule_context& check, node_call& call, tensor_info list) {
  if (list.rank() > 1) list.dims = {list.dims.element_count()};
  return listed_sizes(check, call, list);
}

/// The sizes in the input at `position` or, without that input, in the attribute `name`. None if there is neither.
constexpr dynamic_array<dimension> read_sizes(rule_context& check, node_call& call, std::size_t position,
                                              const char* name) {
  if (call.has_input(position)) return sizes_in(check, call, call.input(position));
  if (call.has_attribute(name)) return attribute_sizes(check, call, name);
  return {};
}

/// The one size in the input at `position`; `what` is as in "the axis".
constexpr dimension read_size(rule_context& check, node_call& call, std::size_t position, const char* what) {
  const dynamic_array<dimension> sizes = sizes_in(check, call, call.input(position));
  if (sizes.size() == 1) return sizes[0];
  if (!call.is_deferred()) check.fail(error_kind::value, "{} must have one element, not {}", {what, sizes.size()});
  return dimension::unknown();
}

/// Those of `listed` that are numbers. Axes are of use only if they all are.
constexpr dynamic_array<std::int64_t> numbers_among(array_view<dimension> listed) {
  dynamic_array<std::int64_t> numbers;
  for (const dimension& item : listed) {
    if (item.is_number()) numbers.push_back(item.number());
  }
  return numbers;
}

/// Whether the rule should stop, since the call is refused, or waits for a list, or its first input has no rank. Each
/// output then has that input's dtype.
constexpr bool lacks_rank(rule_context& check, node_call& call) {
  const tensor_info& input = call.input(0);
  if (!check.failed() && !call.is_deferred() && input.has_rank()) return false;
  if (!input.has_rank()) check.unranked_fits({0});
  for (std::size_t i = 0; i < call.output_count(); ++i) call.give(tensor_info{input.type});
  return true;
}

/// Gives as many of `results` as the node has outputs.
constexpr void give_first(node_call& call, std::initializer_list<tensor_info> results) {
  for (std::size_t i = 0; i < results.size() && i < call.output_count(); ++i) call.give(results.begin()[i]);
}

/// Gives a new tensor of `sizes`.
constexpr void give_sized(rule_context& check, node_call& call, dtype type, array_view<dimension> sizes) {
  call.give(rules::new_tensor(check, sizes, tensor_info{type}));
}

/// `value`, or `least` where it is below that.
constexpr dimension at_least(const rule_context& check, std::int64_t least, const dimension& value) {
  if (check.proves(relation::at_most, least, value)) return value;
  return max(value, least);
}

/// Where an image of rank 4 has its height, which the width follows, and its channels.
struct image_axes {
  std::size_t height;
  std::size_t channels;
};

constexpr image_axes axes_of_image(const node_call& call) {
  if (call.input_layout(0) == data_layout::nchw) return {2, 1};
  return {1, 3};
}

constexpr shape read_image(rule_context& check, node_call& call) {
  return check.dims_of_rank(call.input(0).dims, 4, "the input", 0);
}

constexpr dtype coded_dtype(rule_context& check, std::int64_t code) {
  const outcome<dtype> type = dtype_of_code(code);
  if (type) return type.value();
  check.fail(error_kind::value, "{}", {type.error().message});
  return dtype::unknown;
}

/// The dtype that an input names by its code; unknown, with the call deferred, if the code is not there yet.
constexpr dtype read_dtype_input(rule_context& check, node_call& call, std::size_t position) {
  const dimension code = read_size(check, call, position, "a dtype code");
  if (code.is_number()) return coded_dtype(check, code.number());
  call.defer();
  return dtype::unknown;
}

/// An attribute that is a dtype or its code.
constexpr dtype read_dtype_attribute(rule_context& check, node_call& call, const char* name) {
  if (call.get(name).kind() == attribute_kind::integer) return coded_dtype(check, call.integer(name));
  return call.type(name);
}

}  // namespace foreshape::detail::lite
