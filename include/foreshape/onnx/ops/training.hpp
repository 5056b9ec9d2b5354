#pragma once

// The ai.onnx.preview.training domain.

#include <cstddef>
#include <string_view>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/elementwise.hpp"

namespace foreshape::detail::onnx {

inline constexpr std::string_view training_domain = "ai.onnx.preview.training";

/// After the rate and the step come all the parameters, then their gradients, then `States` groups of state. The
/// outputs are the new parameters and the new states.
template <std::size_t States>
void infer_optimizer(op_call& call) {
  const array_view<const tensor_info*> given = call.inputs(2);
  const std::size_t count = given.size() / (States + 2);
  if (count == 0 || given.size() != count * (States + 2) || call.output_count() != count * (States + 1)) {
    call.check.fail(error_kind::type, "it must have a rate, a step, and {} inputs and {} outputs for each parameter",
                    {States + 2, States + 1});
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const tensor_info& parameter = *given[i];
    // The gradient is regularised by the parameter, and each state is updated from that.
    const shape gradient = rules::broadcast_shapes(call.check, parameter.dims, given[count + i]->dims);
    shape updated = gradient;
    for (std::size_t group = 1; group <= States; ++group) {
      const tensor_info& state = *given[(group + 1) * count + i];
      call.set_output(group * count + i, {state.type, rules::broadcast_shapes(call.check, state.dims, gradient)});
      updated = rules::broadcast_shapes(call.check, updated, state.dims);
    }
    call.set_output(i, {parameter.type, updated});
  }
}

/// Each output is the gradient with respect to the input at its position.
inline void infer_gradient(op_call& call) {
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    call.set_output(i, {call.input(i).type, call.input(i).dims});
  }
}

inline constexpr adapter training_adapters[] = {
    {"Adagrad", infer_optimizer<1>, training_domain},
    {"Adam", infer_optimizer<2>, training_domain},
    {"Gradient", infer_gradient, training_domain},
    {"Momentum", infer_optimizer<1>, training_domain},
};

}  // namespace foreshape::detail::onnx
