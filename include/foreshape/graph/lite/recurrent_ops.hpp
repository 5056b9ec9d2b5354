#pragma once

// MindSpore Lite's recurrent layers. Their input is `[steps, batch, features]`.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/recurrent.hpp"

namespace foreshape::detail::lite {

constexpr dimension read_directions(node_call& call) {
  return call.integer("bidirectional", 0) != 0 ? 2 : 1;
}

/// Requires the input at `position` to have the shape `expected`.
constexpr void require_operand(rule_context& check, node_call& call, std::size_t position, const shape& expected,
                               const char* need) {
  check.merge(call.input(position).dims, expected, need, {static_cast<int>(position)});
}

/// Checks inputs 0 and 1: x, and its weight `[directions, gates * hidden, features]`.
constexpr rules::recurrent_sizes read_cells(rule_context& check, node_call& call, std::int64_t gates) {
  const shape weight = check.dims_of_rank(call.input(1).dims, 3, "the input's weight", 1);
  const dimension directions = read_directions(call);
  check.equal(weight[0], directions, "the weight must have an entry per direction", {1});
  check.divisible(weight[1], gates, "the weight must have as many rows for each gate", {1});
  rules::recurrent_sizes sizes =
      rules::read_recurrent_input(check, call.input(0).dims, false, weight[2], weight[1] / gates, directions);
  check.add_macs({sizes.steps, sizes.batch, directions, weight[1], weight[2]});
  return sizes;
}

/// Checks inputs 2 and 3: the weight of a state of `width`, and the biases of both weights.
constexpr void check_state_weights(rule_context& check, node_call& call, const rules::recurrent_sizes& sizes,
                                   std::int64_t gates, const dimension& width) {
  const dimension rows = sizes.hidden * gates;
  require_operand(check, call, 2, {sizes.cells, rows, width}, "the state's weight must match the input's");
  require_operand(check, call, 3, {sizes.cells, rows * 2}, "the bias must have a value for each row of both weights");
  check.add_macs({sizes.steps, sizes.batch, sizes.cells, rows, width});
}

/// A state of one direction may lack that axis.
constexpr void check_state(rule_context& check, node_call& call, std::size_t position,
                           const rules::recurrent_sizes& sizes, const dimension& width) {
  shape expected{sizes.cells, sizes.batch, width};
  if (sizes.cells == 1 && call.input(position).rank() == 2) expected.erase(0);
  require_operand(check, call, position, expected, "an initial state must be [directions, batch, size]");
}

/// Gives `output` and the last states. In training, what the gradient needs follows.
constexpr void give_lstm(node_call& call, const rules::recurrent_sizes& sizes, const dimension& width,
                         const shape& output) {
  constexpr std::int64_t recorded_per_cell = 5;
  const dtype type = call.input(0).type;
  const tensor_info cell{type, {sizes.cells, sizes.batch, sizes.hidden}};
  const dimension recorded = sizes.steps * sizes.batch * sizes.cells * (width + sizes.hidden * recorded_per_cell);
  give_first(call, {{type, output}, {type, {sizes.cells, sizes.batch, width}}, cell, {type, {recorded}}, cell});
}

/// MindSpore's own form: x, the hidden state, the cell state, and all the weights in one tensor.
constexpr void packed_lstm(rule_context& check, node_call& call) {
  const shape input = check.dims_of_rank(call.input(0).dims, 3, "the input", 0);
  const shape state = check.dims_of_rank(call.input(1).dims, 3, "the hidden state", 1);
  const shape cell = check.dims_of_rank(call.input(2).dims, 3, "the cell state", 2);
  check.dims_of_rank(call.input(3).dims, 3, "the weights", 3);
  const rules::recurrent_sizes sizes{input[0], input[1], cell[2], read_directions(call)};
  check.equal(state[1], sizes.batch, "a state must have the input's batch size", {1});
  check.equal(cell[1], sizes.batch, "a state must have the input's batch size", {2});
  dimension per_unit = (input[2] + state[2]) * 4;
  if (call.integer("proj_size", 0) != 0) per_unit = per_unit + state[2];
  check.add_macs({sizes.steps, sizes.batch, sizes.cells, sizes.hidden, per_unit});
  give_lstm(call, sizes, state[2], {sizes.steps, sizes.batch, sizes.cells * state[2]});
}

/// The inputs are x, its weight, the state's weight, the bias, the hidden state, the cell state and perhaps a
/// projection `[directions, width, hidden]` of the hidden state.
constexpr void lstm(rule_context& check, node_call& call) {
  if (call.input_count() == 4) return packed_lstm(check, call);
  if (!call.expect_inputs(6, 7)) return;
  const rules::recurrent_sizes sizes = read_cells(check, call, 4);
  dimension width = sizes.hidden;
  if (call.has_input(6)) {
    width = check.dims_of_rank(call.input(6).dims, 3, "the projection", 6)[1];
    check.add_macs({sizes.steps, sizes.batch, sizes.cells, sizes.hidden, width});
  }
  check_state_weights(check, call, sizes, 4, width);
  check_state(check, call, 4, sizes, width);
  check_state(check, call, 5, sizes, sizes.hidden);
  give_lstm(call, sizes, width, {sizes.steps, sizes.cells, sizes.batch, width});
}

/// The inputs are x, its weight, the state's weight, the bias, the state and perhaps one length for the whole batch.
constexpr void gru(rule_context& check, node_call& call) {
  if (!call.expect_inputs(5, 6)) return;
  const rules::recurrent_sizes sizes = read_cells(check, call, 3);
  check_state_weights(check, call, sizes, 3, sizes.hidden);
  check_state(check, call, 4, sizes, sizes.hidden);
  if (call.has_input(5)) check.at_most(call.input(5).dims.element_count(), 1, "there may be just one length", {5});
  const dtype type = call.input(0).type;
  give_first(call, {{type, {sizes.steps, sizes.cells, sizes.batch, sizes.hidden}},
                    {type, {sizes.cells, sizes.batch, sizes.hidden}}});
}

inline constexpr builtin recurrent_ops[] = {
    {"LSTM", direct<lstm>},
    {"GRU", direct<gru>},
};

}  // namespace foreshape::detail::lite
