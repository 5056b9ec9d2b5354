#pragma once

// MindSpore Lite's ops that work element by element.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/elementwise.hpp"
#include "foreshape/rules/reshape.hpp"

namespace foreshape::detail::lite {

/// The input's dtype and shape.
constexpr tensor_info unchanged(rule_context& check, const tensor_info& input) {
  return rules::map_elements(check, dtypes::all, input);
}

/// The same for an op that takes up to `Most` inputs, of which the others change no shape.
template <std::size_t Most>
constexpr void like_first(rule_context& check, node_call& call) {
  read_activation(check, call);
  if (call.expect_inputs(1, Most)) call.give(unchanged(check, call.input(0)));
}

/// The second output is the mask.
constexpr void dropout(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1, 3)) return;
  const tensor_info result = unchanged(check, call.input(0));
  give_first(call, {result, result});
}

/// The dtype of an op on two operands. One that is constant or quantized is converted to the other.
constexpr dtype leading_dtype(rule_context& check, node_call& call) {
  const dtype left = call.input(0).type;
  const dtype right = call.input(1).type;
  if (left == right || right == dtype::unknown) return left;
  if (is_constant(call, 0) || (left == dtype::i8 && dtypes::floats.contains(right))) return right;
  const bool is_converted = dtypes::floats.contains(left) && (dtypes::floats | dtype::i8).contains(right);
  return is_converted || is_constant(call, 1) ? left : check.same_dtype(left, right);
}

/// Two operands that broadcast. A constant, or an operand of lower rank, does not tell the result's layout.
constexpr tensor_info broadcast_operands(rule_context& check, node_call& call) {
  call.expect_inputs(2);
  const shape& left = call.input(0).dims;
  const shape& right = call.input(1).dims;
  if (left.rank() < right.rank() || is_constant(call, 0)) call.set_output_layout(0, call.input_layout(1));
  return {leading_dtype(check, call), rules::broadcast_shapes(check, left, right)};
}

/// Works out the elements of `result`, unless an activation follows or an operand would have to be converted.
constexpr void combine(rule_context& check, node_call& call, element_math::binary_function apply, tensor_info& result) {
  const tensor_info& left = call.input(0);
  const tensor_info& right = call.input(1);
  if (read_activation(check, call) != 0 || check.failed()) return;
  if (left.type != right.type || left.type == dtype::boolean) return;
  element_math::combine_contents(check, apply, left, right, result);
}

constexpr void binary(rule_context& check, node_call& call) {
  call.give(broadcast_operands(check, call));
}

template <element_math::binary_function Apply>
constexpr void computed(rule_context& check, node_call& call) {
  tensor_info result = broadcast_operands(check, call);
  combine(check, call, Apply, result);
  call.give(moved(result));
}

template <auto Rule>
constexpr void dividing(rule_context& check, node_call& call) {
  Rule(check, call);
  if (check.failed() || !dtypes::indices.contains(call.input(0).type) || call.input(1).type != call.input(0).type)
    return;
  rules::require_divisor(check, call.input(1), call.input(0).dims);
}

template <element_math::binary_function Apply>
constexpr void compared(rule_context& check, node_call& call) {
  tensor_info result{dtype::boolean, broadcast_operands(check, call).dims};
  combine(check, call, Apply, result);
  call.give(moved(result));
}

constexpr void floored_remainders(rule_context& check, node_call& call) {
  tensor_info result = broadcast_operands(check, call);
  combine(check, call, element_math::floored_remainder, result);
  if (!check.failed()) rules::remainder_range(check, result, call.input(0), call.input(1));
  call.give(moved(result));
}

constexpr void add_all(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2, SIZE_MAX)) return;
  tensor_info result = unchanged(check, call.input(0));
  for (std::size_t i = 1; i < call.input_count(); ++i) {
    result.dims = rules::broadcast_shapes(check, result.dims, call.input(i).dims);
  }
  call.give(moved(result));
}

/// The exponent does not broadcast.
constexpr tensor_info power(rule_context& check, const tensor_info& base, const tensor_info* exponent) {
  tensor_info result = unchanged(check, base);
  if (exponent != nullptr && exponent->dims.element_count() != 1) {
    result.dims =
        check.merge(base.dims, exponent->dims, "the exponent must be one number, or one for each element", {1});
  }
  return result;
}

/// With the condition alone, a row of coordinates for each place where it holds.
constexpr void choose(rule_context& check, node_call& call) {
  if (!call.expect_inputs(call.input_count() > 1 ? 3 : 1)) return;
  const tensor_info& choice = call.input(0);
  if (call.input_count() == 1) return call.give(tensor_info{dtype::i32, rules::nonzero(check, choice).dims});
  const tensor_info& when_true = call.input(1);
  const tensor_info& when_false = call.input(2);
  call.set_output_layout(0, call.input_layout(1));
  if (when_true.type != when_false.type || choice.type != dtype::boolean) {
    const shape dims = rules::choose_elements(check, untyped(choice), untyped(when_true), untyped(when_false)).dims;
    return call.give(tensor_info{when_true.type, dims});
  }
  tensor_info result = rules::where(check, choice, call.described_input(1), call.described_input(2));
  if (!check.failed()) element_math::choose_contents(check, choice, when_true, when_false, result);
  call.give(moved(result));
}

constexpr tensor_info tested(rule_context& /*check*/, const tensor_info& input) {
  return {dtype::boolean, input.dims};
}

constexpr void cast_by_input(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  tensor_info result = rules::cast(check, read_dtype_input(check, call, 1), call.input(0));
  element_math::convert_contents(check, call.input(0), result);
  call.give(moved(result));
}

/// Quantizes or dequantizes, so the contents do not follow. Scales and zero points may be further inputs.
constexpr void quantized_cast(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1, SIZE_MAX)) return;
  call.give(tensor_info{read_dtype_attribute(check, call, "dst_t"), call.input(0).dims});
}

constexpr void dynamic_quantization(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  const dtype type = call.has_attribute("dst_type") ? read_dtype_attribute(check, call, "dst_type") : dtype::i8;
  call.give(tensor_info{type, call.input(0).dims});
}

/// Gives the first input, whose dims from `axis` on must start with those of each other input.
constexpr void apply_along(rule_context& check, node_call& call, std::int64_t axis) {
  tensor_info result = unchanged(check, call.input(0));
  if (lacks_rank(check, call)) return;
  const std::size_t first = check.axis(axis, result.rank());
  for (std::size_t i = 1; i < call.input_count(); ++i) {
    if (i > 1 && !call.has_input(i)) continue;
    const tensor_info& operand = call.input(i);
    const std::size_t last = first + operand.rank() < result.rank() ? first + operand.rank() : result.rank();
    if (!operand.has_rank()) check.unranked_fits({static_cast<int>(i)});
    if (!operand.has_rank() || check.failed()) continue;
    const shape shared = check.merge(result.dims.part(first, last), operand.dims,
                                     "the operand must match the input from the axis on", {static_cast<int>(i)});
    result.dims = rules::spliced(result.dims, first, last, shared);
  }
  call.give(moved(result));
}

/// The inputs are x, the scale and perhaps an offset.
constexpr void scale(rule_context& check, node_call& call) {
  read_activation(check, call);
  if (call.expect_inputs(2, 3)) apply_along(check, call, call.integer("axis", 0));
}

/// The bias broadcasts, but a vector beside an NCHW image is for its channels.
constexpr void bias_add(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  const bool is_nchw = call.input(0).rank() == 4 && call.input_layout(0) == data_layout::nchw;
  if (is_nchw && call.input(1).rank() == 1) return apply_along(check, call, 1);
  binary(check, call);
}

inline constexpr builtin elementwise_ops[] = {
    {"Activation", direct<like_first<1>>},
    {"Relu", adapted<unchanged>},
    {"Round", adapted<unchanged>},
    {"Square", adapted<unchanged>},
    {"Cos", adapted<unchanged>},
    {"Elu", adapted<unchanged>},
    {"Erf", adapted<unchanged>},
    {"ExpFusion", adapted<unchanged>},
    {"LeakyRelu", adapted<unchanged>},
    {"Log", adapted<unchanged>},
    {"Log1p", adapted<unchanged>},
    {"LogicalNot", adapted<unchanged>},
    {"Reciprocal", adapted<unchanged>},
    {"Rsqrt", adapted<unchanged>},
    {"Sin", adapted<unchanged>},
    {"Sqrt", adapted<unchanged>},
    {"Abs", adapted<unchanged>, {}, flows::mapped<element_math::absolute>},
    {"Neg", adapted<unchanged>, {}, flows::mapped<element_math::negate>},
    {"Floor", adapted<unchanged>, {}, flows::mapped<element_math::floor>},
    {"Ceil", adapted<unchanged>, {}, flows::mapped<element_math::ceil>},
    {"IsFinite", adapted<tested>},
    {"Clip", direct<like_first<3>>},
    {"Dropout", direct<dropout>},
    {"FakeQuantWithMinMaxVars", direct<like_first<3>>},
    {"FakeQuantWithMinMaxVarsPerChannel", direct<like_first<3>>},
    {"AddFusion", direct<computed<element_math::add>>},
    {"Add", direct<computed<element_math::add>>},
    {"SubFusion", direct<computed<element_math::subtract>>},
    {"Sub", direct<computed<element_math::subtract>>},
    {"MulFusion", direct<computed<element_math::multiply>>},
    {"Mul", direct<computed<element_math::multiply>>},
    {"DivFusion", direct<dividing<computed<element_math::divide>>>},
    {"Maximum", direct<computed<element_math::maximum>>},
    {"Minimum", direct<computed<element_math::minimum>>},
    {"FloorDiv", direct<dividing<computed<flows::floored_quotient>>>},
    {"FloorMod", direct<dividing<floored_remainders>>},
    {"Equal", direct<compared<element_math::equal>>},
    {"NotEqual", direct<compared<element_math::unequal>>},
    {"Less", direct<compared<element_math::less>>},
    {"LessEqual", direct<compared<element_math::less_or_equal>>},
    {"Greater", direct<compared<element_math::greater>>},
    {"GreaterEqual", direct<compared<element_math::greater_or_equal>>},
    {"Eltwise", direct<binary>},
    {"LogicalAnd", direct<binary>},
    {"LogicalOr", direct<binary>},
    {"Mod", direct<dividing<binary>>},
    {"RealDiv", direct<binary>},
    {"SquaredDifference", direct<binary>},
    {"AddN", direct<add_all>},
    {"PowFusion", adapted<power>},
    {"Where", direct<choose>},
    {"Cast", direct<cast_by_input>},
    {"QuantDTypeCast", direct<quantized_cast>},
    {"DynamicQuant", direct<dynamic_quantization>},
    {"ScaleFusion", direct<scale>},
    {"BiasAdd", direct<bias_add>},
};

}  // namespace foreshape::detail::lite
