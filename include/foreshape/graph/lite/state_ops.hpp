#pragma once

// MindSpore Lite's ops that read and update parameters.

#include <cstddef>

#include "foreshape/graph/ops/builtin.hpp"
#include "foreshape/rules/elementwise.hpp"
#include "foreshape/rules/parameters.hpp"

namespace foreshape::detail::lite {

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

/// Reads a parameter, whose contents may have changed since the graph was built.
constexpr void load(rule_context& check, node_call& call) {
  if (call.expect_inputs(1)) call.give(rules::map_elements(check, dtypes::all, call.input(0)));
}

constexpr void assign_value(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2)) return;
  call.give(rules::assign(check, rules::assigned_dtype::same, call.described_input(0), call.described_input(1), {}));
}

inline constexpr builtin state_ops[] = {
    {"Adam", direct<adam>},
    {"Load", direct<load>},
    {"Assign", direct<assign_value>},
};

}  // namespace foreshape::detail::lite
