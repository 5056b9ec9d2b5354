#pragma once

// A model may give one name to several sizes that it finds in the data, as each expert of a mixture does for its
// tokens. A call has room for one size of each name, so the next may differ only once the last is no longer needed.

#include "foreshape/plan/analysis.hpp"

namespace foreshape::detail::plan {

/// Whether the `name_dim` at step `now` may give its name another size than it had.
constexpr bool may_renew(const recording& model, const step_notes* steps, const value_notes* values, int now) {
  const tape_view& tape = model.tape;
  const unsigned name = model.found_names[tape.steps[now].call].in_result;
  // The step since which it takes the name's size to read a value. A view is found through its operand's sizes.
  const auto bound_since = [&](int value) {
    int since = no_step;
    for (int step = values[value].producer; step != no_step;) {
      const tape_step& made = tape.steps[step];
      const bool is_view = model.calls[made.call]->kind == call_kind::view;
      const found_name_bits& bits = model.found_names[made.call];
      if (((is_view ? bits.in_call : bits.in_result) & name) != 0) since = step;
      step = is_view ? values[tape.operands[made.first_operand].value].producer : no_step;
    }
    return since;
  };
  for (int step = 0; step < tape.sizes.steps; ++step) {
    const int runs_at = steps[step].group != no_step ? steps[step].group : step;
    if (runs_at <= now || !steps[step].is_needed || model.calls[tape.steps[step].call]->names_size) continue;
    // Without an operand that has the name, the size was lent by a value that the tape does not tell.
    bool is_sure = (model.found_names[tape.steps[step].call].in_call & name) == 0;
    for (int i = tape.steps[step].first_operand; i < tape.steps[step + 1].first_operand; ++i) {
      const int since = tape.operands[i].value == no_value ? no_step : bound_since(tape.operands[i].value);
      if (since != no_step && since < now) return false;
      is_sure = is_sure || since != no_step;
    }
    if (!is_sure) return false;
  }
  for (int i = 0; i < tape.sizes.outputs; ++i) {
    if (const int since = bound_since(tape.outputs[i]); since != no_step && since < now) return false;
  }
  return name != 0;
}

}  // namespace foreshape::detail::plan
