#pragma once

// The contents of elementwise results. Each function takes the result that the shape rule gave, and adds what is known.

#include <cstddef>

#include "foreshape/abstract/tensor_info.hpp"
#include "foreshape/rules/contents/element_math.hpp"
#include "foreshape/rules/contents/limit.hpp"
#include "foreshape/rules/range_arithmetic.hpp"

namespace foreshape::detail::element_math {

/// Arithmetic on a formula costs far more than on a number, and shapes are short, so formulas have a lower limit.
inline constexpr std::size_t max_computed_formulas = 64;

/// The dtypes whose elements can be computed.
inline constexpr dtype_set computable{dtype::boolean, dtype::f64};

/// The most elements that one operation may compute from `operand`.
constexpr std::size_t allowance_for(const tensor_info& operand) {
  if (!computable.contains(operand.type)) return 0;
  for (const element& item : operand.elements) {
    if (!item.is_constant() && !item.is_unknown()) return max_computed_formulas;
  }
  return max_known_elements;
}

/// How many elements to compute for `result`: one if each operand is filled by one, and none if it is too many.
constexpr std::size_t elements_to_compute(const rule_context& check, const tensor_info& result,
                                          array_view<const tensor_info*> operands) {
  if (check.failed() || !result.dims.is_numeric() || !computable.contains(result.type)) return 0;
  const dimension total = result.dims.element_count();
  if (!total.is_number() || total == 0) return 0;
  auto count = std::size_t{1};
  for (const tensor_info* operand : operands) {
    if (operand->has_contents && operand->elements.size() != 1) count = static_cast<std::size_t>(total.number());
  }
  for (const tensor_info* operand : operands) {
    if (count > allowance_for(*operand)) return 0;
  }
  return count;
}

/// The element of `operand` that broadcasts to a row-major `position` of `result`.
constexpr element broadcast_element(const tensor_info& operand, const tensor_info& result, std::size_t position) {
  if (!operand.has_contents) return {};
  if (operand.elements.size() == 1) return operand.elements[0];
  std::size_t source = 0;
  std::size_t stride = 1;
  for (std::size_t from_end = 1; from_end <= operand.rank(); ++from_end) {
    const auto whole = static_cast<std::size_t>(result.dims[result.rank() - from_end].number());
    if (operand.dims[operand.rank() - from_end] != 1) {
      source += position % whole * stride;
      stride *= whole;
    }
    position /= whole;
  }
  return operand.elements[source];
}

/// Marks the elements of `result` as its contents, unless they say nothing.
constexpr void keep_if_informative(tensor_info& result) {
  result.has_contents = result.dims.is_numeric() && result.dims.element_count() == 0;
  for (const element& item : result.elements) {
    result.has_contents = result.has_contents || !item.is_unknown();
  }
  if (!result.has_contents) result.elements = {};
}

/// The element range of a result, where all the dtypes can be computed.
template <class Apply>
constexpr void compute_range(const rule_context& check, tensor_info& result, array_view<const tensor_info*> operands,
                             Apply apply) {
  for (const tensor_info* operand : operands) {
    if (!computable.contains(operand->type)) return;
  }
  if (computable.contains(result.type)) rules::compute_range(check, result, operands, apply);
}

/// Gives `result` the range and the contents of `x`, with `apply` called on each element.
template <class Function>
constexpr void transform_contents(const rule_context& check, const tensor_info& x, tensor_info& result,
                                  Function apply) {
  compute_range(check, result, {&x}, [&](const element* given) { return apply(*given); });
  if (!x.has_contents) return;
  const std::size_t count = elements_to_compute(check, result, {&x});
  for (std::size_t i = 0; i < count; ++i) {
    result.elements.push_back(apply(x.elements[i]));
  }
  keep_if_informative(result);
}

constexpr void map_contents(const rule_context& check, unary_function apply, const tensor_info& x,
                            tensor_info& result) {
  transform_contents(check, x, result, [&](const element& given) { return apply(check, x.type, given); });
}

constexpr void convert_contents(const rule_context& check, const tensor_info& x, tensor_info& result) {
  transform_contents(check, x, result,
                     [&](const element& given) { return convert(check, x.type, result.type, given); });
}

constexpr void combine_contents(const rule_context& check, binary_function apply, const tensor_info& left,
                                const tensor_info& right, tensor_info& result) {
  compute_range(check, result, {&left, &right},
                [&](const element* given) { return apply(check, left.type, given[0], given[1]); });
  // One bool can decide an `and` or an `or`.
  const int needed = left.type == dtype::boolean ? 1 : 2;
  if (static_cast<int>(left.has_contents) + static_cast<int>(right.has_contents) < needed) return;
  const std::size_t count = elements_to_compute(check, result, {&left, &right});
  for (std::size_t i = 0; i < count; ++i) {
    result.elements.push_back(
        apply(check, left.type, broadcast_element(left, result, i), broadcast_element(right, result, i)));
  }
  keep_if_informative(result);
}

constexpr void choose_contents(const rule_context& check, const tensor_info& choice, const tensor_info& when_true,
                               const tensor_info& when_false, tensor_info& result) {
  compute_range(check, result, {&choice, &when_true, &when_false},
                [&](const element* given) { return select(check, result.type, given[0], given[1], given[2]); });
  if (!when_true.has_contents && !when_false.has_contents) return;
  const std::size_t count = elements_to_compute(check, result, {&choice, &when_true, &when_false});
  for (std::size_t i = 0; i < count; ++i) {
    result.elements.push_back(select(check, result.type, broadcast_element(choice, result, i),
                                     broadcast_element(when_true, result, i),
                                     broadcast_element(when_false, result, i)));
  }
  keep_if_informative(result);
}

}  // namespace foreshape::detail::element_math
