#pragma once

// MindSpore Lite's ops that make a tensor from sizes, or sizes from a tensor.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/detail/constants.hpp"
#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/contents/range.hpp"
#include "foreshape/rules/creation.hpp"
#include "foreshape/rules/indexing.hpp"
#include "foreshape/rules/parameters.hpp"

namespace foreshape::detail::lite {

constexpr void shape_of(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  const shape& dims = call.input(0).dims;
  if (!dims.has_rank()) return call.give(tensor_info{dtype::i32, shape::filled(1)});
  for (const dimension& size : dims) {
    if (size.is_number()) check.at_most(size, INT32_MAX, "each dim must fit in an i32");
  }
  call.give(vector_of(dtype::i32, dims));
}

/// Lite gives the rank in the input's own dtype.
constexpr tensor_info rank_of(rule_context& check, const tensor_info& input) {
  tensor_info result{input.type, {1}};
  if (!input.has_rank()) return result;
  element_math::convert_contents(check, vector_of(dtype::i32, {static_cast<std::int64_t>(input.rank())}), result);
  return result;
}

constexpr tensor_info size_of(rule_context& check, const tensor_info& input) {
  const dimension count = input.dims.element_count();
  if (count.is_number()) check.at_most(count, INT32_MAX, "the number of elements must fit in an i32");
  tensor_info result{dtype::i32, shape()};
  rules::set_filled(result, element::integer(count));
  return result;
}

/// The inputs are the shape and the dtype.
constexpr void make_zeros(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  dynamic_array<abstract> sizes;
  for (const dimension& size : listed_sizes(check, call, call.input(0))) {
    sizes.push_back(abstract::scalar_of(dtype::i64, element::integer(size)));
  }
  const dtype type = read_dtype_input(check, call, 1);
  if (call.is_deferred()) return call.give(tensor_info{type});
  call.give(
      rules::zeros(check, abstract::tuple_of(moved(sizes)), abstract(abstract_parts{abstract_kind::type, {type}}), {}));
}

constexpr tensor_info fill(rule_context& check, array_view<dimension> sizes, const tensor_info& value) {
  check.equal(value.dims.element_count(), 1, "the value must have one element", {0});
  tensor_info result = rules::new_tensor(check, sizes, value);
  if (!check.failed()) rules::set_filled(result, rules::element_or_unknown(value, 0));
  return result;
}

/// The inputs are the shape and the value.
constexpr void fill_by_shape(rule_context& check, node_call& call) {
  if (call.expect_inputs(2)) call.give(fill(check, sizes_in(check, call, call.input(0)), call.input(1)));
}

/// The input is the shape.
constexpr void random_floats(rule_context& check, node_call& call) {
  if (call.expect_inputs(1)) give_sized(check, call, dtype::f32, sizes_in(check, call, call.input(0)));
}

/// The inputs are the first value, the last, and their number.
constexpr void evenly_spaced(rule_context& check, node_call& call) {
  if (call.expect_inputs(3)) give_sized(check, call, call.input(0).type, {read_size(check, call, 2, "the count")});
}

/// The attribute `value` is a list of floats, whatever the dtype.
constexpr void constant_of_shape(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1)) return;
  tensor_info value{read_dtype_attribute(check, call, "data_type"), shape()};
  if (call.has_attribute("value") && call.get("value").reals().size() == 1) {
    const element given = element::real(call.get("value").reals()[0]);
    rules::set_filled(value, element_math::convert(check, dtype::f64, value.type, given));
  }
  const dynamic_array<dimension> sizes = listed_sizes(check, call, call.input(0));
  call.give(fill(check, sizes, value));
}

/// The start, the limit and the delta are three inputs, or else attributes.
constexpr void range(rule_context& check, node_call& call) {
  if (!call.expect_inputs(call.input_count() > 1 ? 3 : 1)) return;
  element limits[] = {element::integer(call.integer("start", 0)), element::integer(call.integer("limit", 0)),
                      element::integer(call.integer("delta", 1))};
  dtype type = call.input_count() == 3 ? dtype::unknown : dtype::i32;
  for (std::size_t i = 0; i < 3 && call.input_count() == 3; ++i) {
    const tensor_info& given = call.input(i);
    type = check.same_dtype(type, given.type);
    if (!check.equal(given.dims.element_count(), 1, "each input must have one element", {static_cast<int>(i)})) return;
    limits[i] = rules::element_or_unknown(given, 0);
  }
  check.dtype_in(type, dtypes::numbers, "the inputs");
  call.give(rules::range_of_elements(check, type, limits[0], limits[1], limits[2]));
}

/// The starts, the limits and the deltas are each a scalar, or a vector with a value for each row. The outputs are
/// where each row starts, and all the rows' values.
constexpr void ragged_range(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  dimension rows = 1;
  bool has_vector = false;
  for (std::size_t i = 0; i < 3; ++i) {
    const shape& dims = call.input(i).dims;
    if (dims == shape()) continue;
    const dimension length = check.dims_of_rank(dims, 1, "an input that is no scalar", static_cast<int>(i))[0];
    if (!has_vector) rows = length;
    if (has_vector) rows = check.merge(rows, length, "the vectors must have one length", {static_cast<int>(i)});
    has_vector = true;
  }
  const dtype type = call.input(0).type;
  dimension total = dimension::unknown();
  if (rules::is_listable({rows})) total = 0;
  for (std::size_t row = 0; !total.is_unknown() && !check.failed() && row < rules::listed_count({rows}); ++row) {
    const auto at = [&](std::size_t i) { return rules::element_or_unknown(call.input(i), row); };
    total = total + rules::range_of_elements(check, type, at(0), at(1), at(2)).dims[0];
  }
  give_first(call, {{dtype::i32, {rows + 1}}, {type, {total}}});
}

/// The inputs are the indices, the depth, and the on and the off value, apart or in one tensor.
constexpr void one_hot(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3, 4)) return;
  check.dtype_in(call.input(0).type, dtypes::indices, "the indices");
  const dimension depth = read_size(check, call, 1, "the depth");
  call.give(
      tensor_info{call.input(2).type, rules::one_hot_shape(check, call.integer("axis", 0), depth, call.input(0).dims)});
}

inline constexpr builtin creation_ops[] = {
    {"Shape", direct<shape_of>},
    {"Zeros", direct<make_zeros>},
    {"ZerosLike", adapted<rules::tensor_like>},
    {"Fill", adapted<fill>, {"shape"}},
    {"ConstantOfShape", direct<constant_of_shape>},
    {"Range", direct<range>},
    {"OneHot", direct<one_hot>},
    {"Rank", adapted<rank_of>},
    {"Size", adapted<size_of>},
    {"OnesLike", adapted<rules::ones_like>},
    {"FillV2", direct<fill_by_shape>},
    {"LinSpace", direct<evenly_spaced>},
    {"RaggedRange", direct<ragged_range>},
    {"RandomNormal", adapted<rules::tensor_like>},
    {"RandomStandardNormal", direct<random_floats>},
    {"UniformReal", direct<random_floats>},
};

}  // namespace foreshape::detail::lite
