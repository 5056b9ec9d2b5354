#pragma once

// MindSpore Lite's ops that keep state, or only steer a run.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/elementwise_ops.hpp"

namespace foreshape::detail::lite {

/// Reads a parameter, whose contents may have changed since the graph was built.
constexpr tensor_info load(rule_context& /*check*/, const tensor_info& variable) {
  tensor_info data{variable.type, variable.dims};
  data.range.is_stated = true;
  return data;
}

/// An op that updates its first input in place gives a token of one element.
constexpr tensor_info update_token(const tensor_info& variable) {
  return {variable.type, {1}};
}

constexpr void require_as_many(rule_context& check, const tensor_info& variable, const tensor_info& value,
                               int argument) {
  check.equal(variable.dims.element_count(), value.dims.element_count(),
              "the operand must have as many elements as the variable", {argument});
}

constexpr tensor_info assign_value(rule_context& check, const tensor_info& variable, const tensor_info& value) {
  require_as_many(check, variable, value, 1);
  return update_token(variable);
}

constexpr tensor_info add_to_variable(rule_context& check, const tensor_info& variable, const tensor_info& value) {
  return {check.same_dtype(variable.type, value.type), variable.dims};
}

/// The inputs are var, m, v, six hyperparameters and the gradient. Further outputs are the new m and v.
constexpr void adam(rule_context& check, node_call& call) {
  constexpr std::size_t state_count = 3;
  constexpr std::size_t gradient = 9;
  if (!call.expect_inputs(gradient + 1)) return;
  for (std::size_t i = 1; i <= gradient; ++i) {
    const int argument = static_cast<int>(i);
    if (i < state_count || i == gradient) {
      require_as_many(check, call.input(0), call.input(i), argument);
    } else {
      check.equal(call.input(i).dims.element_count(), 1, "a hyperparameter must have one element", {argument});
    }
  }
  give_first(call, {update_token(call.input(0)), unchanged(check, call.input(1)), unchanged(check, call.input(2))});
}

/// Of the outputs, only the dtypes that are declared are known.
constexpr void give_declared_dtypes(rule_context& /*check*/, node_call& call) {
  const array_view<value_id> outputs = call.source().outputs(call.node());
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    const bool is_declared = i >= outputs.size() || call.source().declared(outputs[i]).kind() != abstract_kind::any;
    call.give(tensor_info{is_declared ? call.output_type(i) : dtype::unknown});
  }
}

/// Lite counts any custom op as supported, and leaves its shapes to its kernel. So it waits for a rule of the user's.
constexpr void custom(rule_context& check, node_call& call) {
  call.defer();
  give_declared_dtypes(check, call);
}

/// The inputs are a condition, a value for each output where it holds, and one where it does not.
constexpr void select_branch(rule_context& /*check*/, node_call& call) {
  const std::size_t count = call.output_count();
  if (!call.expect_inputs(2 * count + 1)) return;
  for (std::size_t i = 1; i <= count; ++i) {
    if (tensor_list::is_list(call.described_input(i))) {
      tensor_list list = call.list_input(i);
      const tensor_list other = call.list_input(i + count);
      if (list != other) list = {list.type(), join_shapes(list.element_shape(), other.element_shape())};
      call.give(list);
    } else {
      call.give(tensor_info{call.input(i).type, join_shapes(call.input(i).dims, call.input(i + count).dims)});
    }
  }
}

/// The handle of a tensor array is described as one of its elements. The input is the array's size.
constexpr void make_array(rule_context& check, node_call& call) {
  if (!call.expect_inputs(0, 1)) return;
  const outcome<shape> dims = shape::from_ints(call.integers("element_shape"));
  if (dims) return call.give(tensor_info{read_dtype_attribute(check, call, "data_type"), dims.value()});
  check.fail(error_kind::value, "{}", {dims.error().message});
}

/// The inputs are the handle, the index, the value and the flow.
constexpr void write_to_array(rule_context& check, node_call& call) {
  if (!call.expect_inputs(4)) return;
  fit_pattern(check, call.input(0).dims, call.input(2).dims, "the value must match the array's element shape");
  give_declared_dtypes(check, call);
}

inline constexpr builtin state_ops[] = {
    {"Load", adapted<load>},
    {"Assign", adapted<assign_value>},
    {"AssignAdd", adapted<add_to_variable>},
    {"Adam", direct<adam>},
    {"Assert", direct<give_declared_dtypes>},
    {"TensorArray", direct<make_array>},
    {"TensorArrayRead", direct<like_first<3>>},
    {"TensorArrayWrite", direct<write_to_array>},
    {.op = "Select", .run = direct<select_branch>, .takes_lists = true},
    {.op = "Custom", .run = direct<custom>, .takes_lists = true},
};

}  // namespace foreshape::detail::lite
