#pragma once

// The rules that make a tensor beside another, and the one that names a size.

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/axes.hpp"
#include "foreshape/rules/definition.hpp"
#include "foreshape/rules/elementwise.hpp"
#include "foreshape/rules/indexing.hpp"

namespace foreshape::detail::rules {

/// A new tensor that takes no element from `beside`, and so does not lose its range.
constexpr tensor_info made_beside(const tensor_info& beside, shape dims) {
  tensor_info result{beside.type, moved(dims)};
  result.range.is_stated = !beside.range.values.empty();
  return result;
}

/// Notes the `value` that fills a tensor of indices. Any table has a row 0, so zeros keep their plain type.
constexpr tensor_info filled_with(tensor_info result, const dimension& value) {
  if (dtypes::indices.contains(result.type) && value != 0) state_formula(result, index_element(result.type, value));
  return result;
}

constexpr tensor_info new_tensor(rule_context& check, array_view<dimension> sizes, const tensor_info& beside) {
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    require_size(check, sizes[axis], "a dim must not be negative", on_axis(axis));
  }
  return made_beside(beside, shape(sizes));
}

constexpr tensor_info new_ones(rule_context& check, array_view<dimension> sizes, const tensor_info& beside) {
  return filled_with(new_tensor(check, sizes, beside), 1);
}

constexpr tensor_info tensor_like(rule_context&, const tensor_info& model) {
  return made_beside(model, model.dims);
}

constexpr tensor_info ones_like(rule_context& check, const tensor_info& model) {
  return filled_with(tensor_like(check, model), 1);
}

/// The value must be one that could fill a masked part of `model`.
constexpr tensor_info full_like(rule_context& check, const tensor_info& model, const abstract& value) {
  tensor_info result = masked_fill(check, model, {dtype::boolean, shape()}, &value);
  result.range.is_stated = !model.range.values.empty() || model.range.is_stated;
  return filled_with(moved(result), formula_of(value.info()).as_dimension());
}

constexpr tensor_info new_full(rule_context& check, array_view<dimension> sizes, const tensor_info& beside,
                               const abstract& value) {
  return full_like(check, new_tensor(check, sizes, beside), value);
}

constexpr tensor_info new_arange(rule_context& check, array_view<dimension> limits, const tensor_info&) {
  return arange(check, limits);
}

/// A `?` simply takes a name that is new to the tensor, within the name's bounds. Anything else is an equation.
constexpr tensor_info name_dim(rule_context& check, std::int64_t axis, const dimension& name,
                               const tensor_info& input) {
  if (!input.has_rank()) return unranked_result(check, input.type);
  const std::size_t position = check.axis(axis, input.rank());
  if (check.failed()) return {};
  const dimension& size = input.dims[position];
  bool is_new = size.is_unknown() && is_name(name);
  for (const dimension& other : input.dims) is_new = is_new && !mentions(other, token_of(name).spelling);

  const site where = on_axis(position, 0);
  if (is_new) {
    const name_token range = token_of(name);
    const char* const need = "the dim must be within the bounds of its name";
    if (range.lower > 0) check.at_most(range.lower, size, need, where);
    if (range.upper < int64_max) check.at_most(size, range.upper, need, where);
  } else {
    check.equal(size, name, "the dim must equal its name", where);
  }
  tensor_info result{input.type, input.dims};
  result.dims[position] = name;
  return result;
}

}  // namespace foreshape::detail::rules

namespace foreshape::detail::tags {

struct new_zeros : definition<"new_zeros", rules::new_tensor, attribute<"shape">> {};
struct new_ones : definition<"new_ones", rules::new_ones, attribute<"shape">> {};
struct new_full : definition<"new_full", rules::new_full, attribute<"shape">> {};
struct new_arange : definition<"new_arange", rules::new_arange, attribute<"limits">> {};
struct zeros_like : definition<"zeros_like", rules::tensor_like> {};
struct ones_like : definition<"ones_like", rules::ones_like> {};
struct full_like : definition<"full_like", rules::full_like> {};
struct rand_like : definition<"rand_like", rules::map_floats> {};
struct randn_like : definition<"randn_like", rules::map_floats> {};
struct name_dim : definition<"name_dim", rules::name_dim, redescribes, axis, attribute<"name">> {};

using creation_ops = type_list<new_zeros, new_ones, new_full, new_arange, zeros_like, ones_like, full_like, rand_like,
                               randn_like, name_dim>;

}  // namespace foreshape::detail::tags
