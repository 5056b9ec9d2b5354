#pragma once

// A rule takes tensors only, so a literal that is none becomes one.

#include <cstddef>
#include <cstdint>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/core/rule_context.hpp"
#include "foreshape/graph/lite/dtype_code.hpp"
#include "foreshape/rules/contents/elementwise.hpp"

namespace foreshape::detail {

constexpr bool is_index_scalar(const abstract& described) {
  return described.kind() == abstract_kind::scalar && dtypes::indices.contains(described.info().type);
}

/// The value of an integer or bool scalar; unknown for a variable.
constexpr dimension scalar_value(const abstract& scalar) {
  if (scalar.info().has_contents) return scalar.info().at(0).as_dimension();
  return dimension::unknown();
}

constexpr tensor_info vector_of(dtype type, array_view<dimension> values) {
  tensor_info vector{type, {static_cast<std::int64_t>(values.size())}, true};
  vector.elements.reserve(values.size());
  for (const dimension& value : values) vector.elements.push_back(element::integer(value));
  return vector;
}

constexpr tensor_info int_literals_as_tensor(rule_context& check, array_view<abstract> items) {
  dynamic_array<dimension> values;
  for (const abstract& item : items) {
    if (is_index_scalar(item)) {
      values.push_back(scalar_value(item));
    } else {
      check.fail(error_kind::type, "a literal sequence must hold i32 or i64 scalars, not {}", {to_string(item)});
    }
  }
  for (const dimension& value : values) {
    if (value.is_number() && (value.number() < INT32_MIN || value.number() > INT32_MAX)) {
      check.fail(error_kind::value, "the literal {} does not fit in an i32", {value});
    }
  }
  return vector_of(dtype::i32, values);
}

/// The tensor that stands for a literal that is no tensor.
constexpr tensor_info literal_as_tensor(rule_context& check, const abstract& literal) {
  const abstract_kind kind = literal.kind();
  if (is_index_scalar(literal)) return int_literals_as_tensor(check, {&literal, 1});
  if (kind == abstract_kind::tuple || kind == abstract_kind::list)
    return int_literals_as_tensor(check, literal.items());
  if (kind == abstract_kind::scalar && literal.info().type == dtype::boolean) {
    return vector_of(dtype::boolean, {scalar_value(literal)});
  }
  if (kind == abstract_kind::scalar && dtypes::floats.contains(literal.info().type)) {
    tensor_info given = literal.info();
    given.dims = {1};
    tensor_info single{dtype::f32, given.dims};
    element_math::convert_contents(check, given, single);
    return single;
  }
  if (kind == abstract_kind::type) {
    const outcome<std::int32_t> code = code_of_dtype(literal.info().type);
    if (code) return vector_of(dtype::i32, {code.value()});
    check.fail(error_kind::value, "{}", {code.error().message});
  } else if (kind == abstract_kind::any) {
    check.fail(error_kind::type, "a subgraph, or a literal of which nothing is known, cannot be given to a rule");
  } else {
    check.fail(error_kind::type, "the literal {} cannot be given to a rule as a tensor", {to_string(literal)});
  }
  return {};
}

}  // namespace foreshape::detail
