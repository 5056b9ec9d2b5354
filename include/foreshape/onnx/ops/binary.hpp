#pragma once

// Ops that combine the elements of tensors which broadcast: arithmetic, comparisons, logic and Where.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/contents/elementwise.hpp"
#include "foreshape/rules/elementwise.hpp"
#include "foreshape/rules/operand_shape.hpp"

namespace foreshape::detail::onnx {

/// The right operand of an op before opset 7, with the shape that means the same under NumPy's broadcasting. It had
/// the shape of the left, or with `broadcast` matched a run of its dims from `axis` on.
inline tensor_info legacy_right_operand(op_call& call) {
  const tensor_info& left = call.input(0);
  tensor_info right = call.input(1);
  right.range = {};
  if (!call.bool_attribute("broadcast")) {
    right.dims = call.check.merge(right.dims, left.dims, "without the attribute broadcast the shapes must be equal");
    return right;
  }
  if (call.has_attribute("axis") && left.has_rank() && right.has_rank() && right.dims.element_count() != 1) {
    const std::size_t first = call.check.axis(call.int_attribute("axis"), left.rank());
    if (first + right.rank() > left.rank()) {
      call.check.fail(error_kind::value, "{} does not fit into {} from axis {} on", {right.dims, left.dims, first});
    }
    while (first + right.rank() < left.rank()) {
      right.dims.push_back(1);
    }
  }
  rules::require_stretches_to(call.check, right.dims, left.dims, "the right operand must broadcast to the left", 1);
  return right;
}

/// Gives the output `type`, the shape that the two inputs broadcast to, and their contents under `apply`, if any.
inline void combine_inputs(op_call& call, dtype type, element_math::binary_function apply) {
  const tensor_info& left = call.input(0);
  const tensor_info* right = &call.input(1);
  tensor_info legacy;
  tensor_info result{type};
  if (call.opset() >= 7) {
    result.dims = rules::broadcast_shapes(call.check, left.dims, right->dims);
  } else {
    legacy = legacy_right_operand(call);
    right = &legacy;
    result.dims = left.dims;
  }
  if (apply != nullptr) element_math::combine_contents(call.check, apply, left, *right, result);
  if (call.op() == "Mod") rules::remainder_range(call.check, result, left, *right, call.bool_attribute("fmod"));
  call.set_output(moved(result));
}

inline dtype dtype_of_both_inputs(op_call& call) {
  return call.check.same_dtype(call.input(0).type, call.input(1).type);
}

inline void infer_binary(op_call& call) {
  combine_inputs(call, dtype_of_both_inputs(call), nullptr);
}

template <element_math::binary_function Apply>
void infer_arithmetic(op_call& call) {
  combine_inputs(call, dtype_of_both_inputs(call), Apply);
}

template <element_math::binary_function Apply>
void infer_predicate(op_call& call) {
  dtype_of_both_inputs(call);
  combine_inputs(call, dtype::boolean, Apply);
}

/// tf2onnx selects by multiplying with a flag, and `x * (x != 0)` is plainer as `x`.
inline element multiply_by_flag(const rule_context& check, dtype type, const element& left, const element& right) {
  for (const auto& [value, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    const dimension number = value->as_dimension();
    const dimension factor = other->as_dimension();
    if (!number.is_symbolic() || !factor.is_symbolic() || is_name(factor) || bounds(number).lower > 0) continue;
    const dimension is_set = element_math::indicator_of_unequal(check, number, 0);
    if (factor == is_set) return *value;
    if (factor == -is_set) return element_math::negate(check, type, *value);
  }
  return element_math::multiply(check, type, left, right);
}

/// A runtime fails when it divides an integer by 0.
inline void require_nonzero_divisor(op_call& call) {
  const tensor_info& divisor = call.input(1);
  if (call.check.failed() || call.output_count() == 0 || !dtypes::integers.contains(divisor.type)) return;
  dynamic_array<element> values = divisor.elements;
  if (!divisor.has_contents && !divisor.range.values.empty()) values = {rules::formula_of(divisor)};
  for (const element& value : values) {
    const dimension number = value.as_dimension();
    const bool is_data = number.is_unknown() && divisor.range.values.empty();
    if (is_data || call.check.proves(relation::not_equal, number, 0)) continue;
    if (rules::has_positions(value) || !call.check.proves(relation::at_most, 1, call.output(0).dims.element_count())) {
      return call.leave_unchecked("its divisor may be 0");
    }
    call.check.require(relation::not_equal, number, 0, "the divisor must not be 0", {1});
  }
}

inline void infer_div(op_call& call) {
  infer_arithmetic<element_math::divide>(call);
  require_nonzero_divisor(call);
}

inline void infer_pow(op_call& call) {
  combine_inputs(call, call.input(0).type, element_math::power);
}

inline void infer_mod(op_call& call) {
  const dtype type = dtype_of_both_inputs(call);
  const bool truncates = call.bool_attribute("fmod");
  if (!truncates) call.check.dtype_in(type, dtypes::integers, "without the attribute fmod, the operands");
  combine_inputs(call, type, truncates ? element_math::truncated_remainder : element_math::floored_remainder);
  require_nonzero_divisor(call);
}

inline void infer_bit_shift(op_call& call) {
  const std::string_view direction = call.string_attribute("direction");
  if (direction != "LEFT" && direction != "RIGHT") {
    call.check.fail(error_kind::value, "the attribute direction must be LEFT or RIGHT");
  }
  infer_binary(call);
}

/// Any number of inputs, which broadcast from opset 8 on.
inline void fold_inputs(op_call& call, element_math::binary_function apply) {
  tensor_info total = call.input(0);
  for (const tensor_info* next : call.inputs(1)) {
    if (call.opset() < 8) call.check.merge(total.dims, next->dims, "before opset 8 the shapes must be equal");
    tensor_info result = rules::combine_elements(call.check, dtypes::all, total, *next);
    if (apply != nullptr) element_math::combine_contents(call.check, apply, total, *next, result);
    total = moved(result);
  }
  call.set_output(moved(total));
}

inline void infer_max(op_call& call) {
  fold_inputs(call, element_math::maximum);
}

inline void infer_min(op_call& call) {
  fold_inputs(call, element_math::minimum);
}

inline void infer_mean(op_call& call) {
  fold_inputs(call, nullptr);
}

inline void infer_sum(op_call& call) {
  // The order in which three floats are added is the runtime's choice.
  fold_inputs(call, call.input_count() == 2 ? element_math::add : nullptr);
}

inline void infer_where(op_call& call) {
  tensor_info result = rules::choose_elements(call.check, call.input(0), call.input(1), call.input(2));
  element_math::choose_contents(call.check, call.input(0), call.input(1), call.input(2), result);
  call.set_output(moved(result));
}

inline constexpr adapter binary_adapters[] = {
    {"Add", infer_arithmetic<element_math::add>},
    {"And", infer_predicate<element_math::logical_and>},
    {"BitShift", infer_bit_shift},
    {"BitwiseAnd", infer_binary},
    {"BitwiseOr", infer_binary},
    {"BitwiseXor", infer_binary},
    {"Div", infer_div},
    {"Equal", infer_predicate<element_math::equal>},
    {"Greater", infer_predicate<element_math::greater>},
    {"GreaterOrEqual", infer_predicate<element_math::greater_or_equal>},
    {"Less", infer_predicate<element_math::less>},
    {"LessOrEqual", infer_predicate<element_math::less_or_equal>},
    {"Max", infer_max},
    {"Mean", infer_mean},
    {"Min", infer_min},
    {"Mod", infer_mod},
    {"Mul", infer_arithmetic<multiply_by_flag>},
    {"Or", infer_predicate<element_math::logical_or>},
    {"Pow", infer_pow},
    {"StringConcat", infer_binary},
    {"Sub", infer_arithmetic<element_math::subtract>},
    {"Sum", infer_sum},
    {"Where", infer_where},
    {"Xor", infer_predicate<element_math::unequal>},
};

}  // namespace foreshape::detail::onnx
