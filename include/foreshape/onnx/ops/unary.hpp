#pragma once

// Ops that map each element of one tensor: functions, activations and conversions.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/contents/elementwise.hpp"
#include "foreshape/rules/elementwise.hpp"

namespace foreshape::detail::onnx {

/// The dtypes differ from opset to opset, so they are left to the op's signature.
inline void infer_unary(op_call& call) {
  call.set_output(rules::map_elements(call.check, dtypes::all, call.input(0)));
}

template <element_math::unary_function Apply>
void infer_computed_unary(op_call& call) {
  tensor_info result = rules::map_elements(call.check, dtypes::all, call.input(0));
  element_math::map_contents(call.check, Apply, call.input(0), result);
  call.set_output(moved(result));
}

inline void infer_element_test(op_call& call) {
  call.set_output(rules::cast(call.check, dtype::boolean, call.input(0)));
}

inline void infer_prelu(op_call& call) {
  const tensor_info& x = call.input(0);
  const tensor_info& slope = call.input(1);
  // Before opset 7 the specification does not say how the slope lines up.
  if (call.opset() < 7) return call.set_output({call.check.same_dtype(x.type, slope.type), x.dims});
  if (!slope.has_rank()) return infer_unary(call);
  tensor_info result = rules::combine_elements(call.check, dtypes::all, x, slope);
  bool is_enlarged = result.rank() > x.rank();
  for (std::size_t axis = 0; axis < x.rank() && !is_enlarged; ++axis) {
    is_enlarged = x.dims[axis] == 1 && result.dims[axis].is_number() && result.dims[axis] != 1;
  }
  if (is_enlarged) call.warn("the slope {} must not be larger than the input {}", {slope.dims, x.dims});
  call.set_output(moved(result));
}

inline void infer_dropout(op_call& call) {
  const tensor_info& x = call.input(0);
  infer_unary(call);
  call.set_output(1, {call.opset() < 10 ? x.type : dtype::boolean, x.dims});
}

/// `x` bounded on one side, by the attribute `name` before opset 11 and by the input at `position` from then on.
inline tensor_info clipped(op_call& call, tensor_info x, std::string_view name, std::size_t position,
                           element_math::binary_function bound) {
  tensor_info from_attribute;
  const tensor_info* limit = call.optional_input(position);
  if (call.opset() < 11 && call.has_attribute(name)) {
    from_attribute = {x.type, {}, true, {element_math::rounded_to(x.type, call.float_attribute(name, 0))}};
    limit = &from_attribute;
  }
  if (limit == nullptr) return x;
  x.type = call.check.same_dtype(x.type, limit->type);
  call.check.equal(limit->dims.element_count(), 1, "a limit must have one element", {static_cast<int>(position)});
  tensor_info result{x.type, x.dims};
  if (limit->rank() <= x.rank()) element_math::combine_contents(call.check, bound, x, *limit, result);
  return result;
}

inline void infer_clip(op_call& call) {
  tensor_info raised = clipped(call, call.input(0), "min", 1, element_math::maximum);
  call.set_output(clipped(call, moved(raised), "max", 2, element_math::minimum));
}

/// The dtype in the attribute `to`, which before opset 6 is a name.
inline dtype cast_target(op_call& call) {
  constexpr std::string_view names_by_code[] = {"UNDEFINED", "FLOAT",  "UINT8",  "INT8",   "UINT16",
                                                "INT16",     "INT32",  "INT64",  "STRING", "BOOL",
                                                "FLOAT16",   "DOUBLE", "UINT32", "UINT64"};
  const attribute* to = call.find_attribute("to");
  std::int64_t code = 0;
  if (call.opset() < 6 && to != nullptr && to->kind == attribute_kind::string) {
    for (std::int64_t candidate = 0; const std::string_view name : names_by_code) {
      if (name == to->string) code = candidate;
      ++candidate;
    }
  } else {
    code = call.int_attribute("to");
  }
  if (code <= 0) call.check.fail(error_kind::value, "the attribute to must name a dtype");
  return dtype_of_onnx_code(code);
}

inline void convert_input(op_call& call, dtype target) {
  tensor_info result = rules::cast(call.check, target, call.input(0));
  element_math::convert_contents(call.check, call.input(0), result);
  call.set_output(moved(result));
}

inline void infer_cast(op_call& call) {
  convert_input(call, cast_target(call));
}

inline void infer_cast_like(op_call& call) {
  convert_input(call, call.input(1).type);
}

inline void infer_bit_cast(op_call& call) {
  const dtype source = call.input(0).type;
  const dtype target = cast_target(call);
  if (source != dtype::unknown && target != dtype::unknown && bit_width(source) != bit_width(target)) {
    call.check.fail(error_kind::type, "the dtypes must have the same width, but {} has {} bits and {} has {}",
                    {source, bit_width(source), target, bit_width(target)});
  }
  call.set_output(rules::cast(call.check, target, call.input(0)));
}

inline constexpr adapter unary_adapters[] = {
    {"Abs", infer_computed_unary<element_math::absolute>},
    {"Acos", infer_unary},
    {"Acosh", infer_unary},
    {"Asin", infer_unary},
    {"Asinh", infer_unary},
    {"Atan", infer_unary},
    {"Atanh", infer_unary},
    {"BitCast", infer_bit_cast},
    {"BitwiseNot", infer_unary},
    {"Cast", infer_cast},
    {"CastLike", infer_cast_like},
    {"Ceil", infer_computed_unary<element_math::ceil>},
    {"Celu", infer_unary},
    {"Clip", infer_clip},
    {"Cos", infer_unary},
    {"Cosh", infer_unary},
    {"Dropout", infer_dropout},
    {"Elu", infer_unary},
    {"Erf", infer_unary},
    {"Exp", infer_unary},
    {"Floor", infer_computed_unary<element_math::floor>},
    {"Gelu", infer_unary},
    {"HardSigmoid", infer_unary},
    {"HardSwish", infer_unary},
    {"IsInf", infer_element_test},
    {"IsNaN", infer_element_test},
    {"LeakyRelu", infer_unary},
    {"Log", infer_unary},
    {"Mish", infer_unary},
    {"Neg", infer_computed_unary<element_math::negate>},
    {"Not", infer_computed_unary<element_math::logical_not>},
    {"PRelu", infer_prelu},
    {"Reciprocal", infer_computed_unary<element_math::reciprocal>},
    {"Relu", infer_computed_unary<element_math::relu>},
    {"Round", infer_computed_unary<element_math::round>},
    {"Selu", infer_unary},
    {"Shrink", infer_unary},
    {"Sigmoid", infer_unary},
    {"Sign", infer_computed_unary<element_math::sign>},
    {"Sin", infer_unary},
    {"Sinh", infer_unary},
    {"Softplus", infer_unary},
    {"Softsign", infer_unary},
    {"Sqrt", infer_computed_unary<element_math::square_root>},
    {"Swish", infer_unary},
    {"Tan", infer_unary},
    {"Tanh", infer_unary},
    {"ThresholdedRelu", infer_unary},
};

}  // namespace foreshape::detail::onnx
