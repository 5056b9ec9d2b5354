#pragma once

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/operand_shape.hpp"

namespace foreshape {

/// The options of `lstm` and `gru`, as in `recurrence{.layers = 2, .batch_first = true}`.
struct recurrence {
  /// How many layers are stacked.
  std::int64_t layers = 1;
  /// Each layer also runs backwards, which doubles the output's features.
  bool bidirectional = false;
  /// The input and the output are `[batch, steps, features]`, not `[steps, batch, features]`. States do not change.
  bool batch_first = false;
};

namespace detail::rules {

/// The sizes that the operands and results of a recurrent layer are made of.
struct recurrent_sizes {
  dimension steps;
  dimension batch;
  dimension hidden;
  /// The directions times the layers.
  dimension cells;

  /// Checks an initial state, `[cells, batch, hidden]` or with the batch first, and learns from it.
  constexpr void add_state(rule_context& check, const shape& state, bool batch_first, int argument) {
    const shape dims = check.dims_of_rank(state, 3, "an initial state", argument);
    cells =
        check.merge(cells, dims[batch_first ? 1 : 0], "a state must have an entry per layer and direction", {argument});
    batch = check.merge(batch, dims[batch_first ? 0 : 1], "a state must have the input's batch size", {argument});
    hidden = check.merge(hidden, dims[2], "a state must end in the hidden size", {argument});
  }
};

/// Reads the steps and the batch from `input`, and checks its features.
constexpr recurrent_sizes read_recurrent_input(rule_context& check, const shape& input, bool batch_first,
                                               const dimension& features, const dimension& hidden,
                                               const dimension& cells) {
  const shape dims = check.dims_of_rank(input, 3, "the input", 0);
  check.equal(dims[2], features, "the input's last dim must equal the input size", {0});
  return {dims[batch_first ? 1 : 0], dims[batch_first ? 0 : 1], hidden, cells};
}

/// The output, and then one final state for each of `states`, whose members may be null.
constexpr dynamic_array<tensor_info> recurrent_layer(rule_context& check, const dimension& features,
                                                     const dimension& hidden, const recurrence& options,
                                                     const tensor_info& input, array_view<const tensor_info*> states) {
  dtype type = input.type;
  for (const tensor_info* state : states) {
    if (state != nullptr) type = check.same_dtype(type, state->type);
  }
  check.dtype_in(type, dtypes::floats, "the operands");
  check.at_most(1, options.layers, "there must be a layer");
  check.at_most(1, hidden, "the hidden size must be positive");
  const dimension directions = options.bidirectional ? 2 : 1;
  recurrent_sizes sizes =
      read_recurrent_input(check, input.dims, options.batch_first, features, hidden, directions * options.layers);
  check.at_most(1, sizes.steps, "the sequence must not be empty", {0});
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (states[i] != nullptr) sizes.add_state(check, states[i]->dims, false, static_cast<int>(i) + 1);
  }
  dynamic_array<tensor_info> results(states.size() + 1, {type, {sizes.cells, sizes.batch, sizes.hidden}});
  results[0].dims[options.batch_first ? 0 : 1] = sizes.batch;
  results[0].dims[options.batch_first ? 1 : 0] = sizes.steps;
  results[0].dims[2] = directions * sizes.hidden;
  return results;
}

constexpr dynamic_array<tensor_info> lstm(rule_context& check, const dimension& features, const dimension& hidden,
                                          const recurrence& options, const tensor_info& input,
                                          const tensor_info* hidden_state, const tensor_info* cell_state) {
  if ((hidden_state == nullptr) != (cell_state == nullptr)) {
    check.fail(error_kind::type, "the hidden state and the cell state go together");
  }
  return recurrent_layer(check, features, hidden, options, input, {hidden_state, cell_state});
}

constexpr dynamic_array<tensor_info> gru(rule_context& check, const dimension& features, const dimension& hidden,
                                         const recurrence& options, const tensor_info& input,
                                         const tensor_info* hidden_state) {
  return recurrent_layer(check, features, hidden, options, input, {&hidden_state, 1});
}

}  // namespace detail::rules
}  // namespace foreshape
