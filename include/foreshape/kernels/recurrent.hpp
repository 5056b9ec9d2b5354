#pragma once

// GRU and LSTM layers, with PyTorch's order of gates.

#include "foreshape/kernels/activations.hpp"
#include "foreshape/kernels/product.hpp"

namespace foreshape::detail::kernels {

/// Its value is the number of gates.
enum class cell_kind { gru = 3, lstm = 4 };

struct recurrent_sizes {
  static constexpr index chunk_rows = 96;

  index steps = 1;
  index batch = 1;
  index features = 1;
  index hidden = 1;
  index layers = 1;
  index directions = 1;
  /// The input and the output are `[batch, steps, ...]`, and not `[steps, batch, ...]`.
  bool batch_first = false;
  index budget = product_sizes{}.budget;

  /// How many steps' inputs are multiplied at once.
  [[nodiscard]] constexpr index chunk() const { return lesser(steps, greater(chunk_rows / greater(batch, 1), 1)); }
  [[nodiscard]] constexpr index row_of(index step, index item) const {
    return batch_first ? item * steps + step : step * batch + item;
  }
  [[nodiscard]] constexpr index widest_input() const {
    return layers > 1 ? greater(features, directions * hidden) : features;
  }
  [[nodiscard]] constexpr index between_layers() const { return layers > 1 ? steps * batch * directions * hidden : 0; }
};

/// Of one layer and direction. The biases may be null.
template <class T>
struct cell_weights {
  const T* of_input = nullptr;
  const T* of_state = nullptr;
  const T* input_bias = nullptr;
  const T* state_bias = nullptr;
};

/// Each is `[layers * directions, batch, hidden]`. Null initial states are zeros, and a GRU has no cell states.
template <class T>
struct recurrent_states {
  const T* initial_hidden = nullptr;
  const T* initial_cell = nullptr;
  T* final_hidden = nullptr;
  T* final_cell = nullptr;
};

template <cell_kind Kind, class T>
constexpr index recurrent_scratch(const recurrent_sizes& sizes) {
  using computed = wide<T>;
  const index gates = static_cast<index>(Kind) * sizes.hidden;
  // No smaller batch has more rows in a chunk than these.
  const index rows = lesser(sizes.steps * sizes.batch, greater(recurrent_sizes::chunk_rows, sizes.batch));
  return scratch_for<T>(sizes.between_layers()) + scratch_for<computed>(rows * sizes.widest_input()) +
         scratch_for<computed>(rows * gates) + scratch_for<computed>(sizes.batch * gates) +
         2 * scratch_for<computed>(sizes.batch * sizes.hidden) +
         product_scratch<computed>({rows, gates, greater(sizes.widest_input(), sizes.hidden), sizes.budget});
}

/// One step of one item, from what the input and the state give each gate.
template <cell_kind Kind, class Real, class T>
void update_cell(index hidden, T* output, Real* state, Real* cell, const Real* from_input, const Real* from_state) {
  for (index i = 0; i < hidden; i += lanes<Real>) {
    const index count = lesser(lanes<Real>, hidden - i);
    const auto part = [&](const Real* gates, index gate) { return load<Real>(gates + gate * hidden + i, count); };
    const auto both = [&](index gate) { return part(from_input, gate) + part(from_state, gate); };
    pack<Real> next;
    if constexpr (Kind == cell_kind::gru) {
      const pack<Real> proposed = tanh(part(from_input, 2) + math::gated(part(from_state, 2), both(0)));
      next = proposed + math::gated(part(state, 0) - proposed, both(1));
    } else {
      const pack<Real> kept = math::gated(part(cell, 0), both(1)) + math::gated(tanh(both(2)), both(0));
      store_to(cell + i, kept, count);
      next = math::gated(tanh(kept), both(3));
    }
    store_to(state + i, next, count);
    store_to(output + i, next, count);
  }
}

/// Runs cell `number`, whose input has `features`, and writes its share of each row of `to`.
template <cell_kind Kind, class T>
void run_cell(const recurrent_sizes& sizes, index number, index features, T* to, const T* x,
              const cell_weights<T>& weights, const recurrent_states<T>& states, scratch_space scratch) {
  using computed = wide<T>;
  const index gates = static_cast<index>(Kind) * sizes.hidden;
  const index state_size = sizes.batch * sizes.hidden;
  const index direction = number % sizes.directions;
  auto* const inputs = scratch.take<computed>(sizes.chunk() * sizes.batch * features);
  auto* const from_input = scratch.take<computed>(sizes.chunk() * sizes.batch * gates);
  auto* const from_state = scratch.take<computed>(sizes.batch * gates);
  const auto start_from = [&](const T* initial) {
    auto* const kept = scratch.take<computed>(state_size);
    for (index i = 0; i < state_size; ++i) {
      kept[i] = initial != nullptr ? convert<computed>(initial[number * state_size + i]) : 0;
    }
    return kept;
  };
  computed* const state = start_from(states.initial_hidden);
  computed* const cell = start_from(states.initial_cell);
  const auto project = [&](computed* results, const computed* rows, index count, index depth, const T* weight,
                           const T* bias) {
    multiply_transposed<computed>(product_sizes{count, gates, depth, sizes.budget}, matrix<computed>{rows, depth},
                                  matrix<T>{weight, depth}, matrix_sink<computed, T>{results, gates, {bias}}, scratch);
  };
  const auto row_at = [&](index turn, index item) {
    return sizes.row_of(direction == 0 ? turn : sizes.steps - 1 - turn, item);
  };

  for (index first = 0; first < sizes.steps; first += sizes.chunk()) {
    const index turns = lesser(sizes.chunk(), sizes.steps - first);
    for (index turn = 0; turn < turns; ++turn) {
      for (index item = 0; item < sizes.batch; ++item) {
        map_row(unchanged, features, inputs + (turn * sizes.batch + item) * features,
                strand<T>{x + row_at(first + turn, item) * features});
      }
    }
    project(from_input, inputs, turns * sizes.batch, features, weights.of_input, weights.input_bias);
    for (index turn = 0; turn < turns; ++turn) {
      project(from_state, state, sizes.batch, sizes.hidden, weights.of_state, weights.state_bias);
      for (index item = 0; item < sizes.batch; ++item) {
        T* const output = to + (row_at(first + turn, item) * sizes.directions + direction) * sizes.hidden;
        update_cell<Kind>(sizes.hidden, output, state + item * sizes.hidden, cell + item * sizes.hidden,
                          from_input + (turn * sizes.batch + item) * gates, from_state + item * gates);
      }
    }
  }
  map_row(unchanged, state_size, states.final_hidden + number * state_size, strand<computed>{state});
  if constexpr (Kind == cell_kind::lstm) {
    map_row(unchanged, state_size, states.final_cell + number * state_size, strand<computed>{cell});
  }
}

/// `weights_of(layer * directions + direction)` gives the `cell_weights`.
template <cell_kind Kind, class T>
void recurrent(auto given, T* to, const T* x, const auto& weights_of, const recurrent_states<T>& states,
               scratch_space scratch) {
  const recurrent_sizes sizes = given;
  T* const between = scratch.take<T>(sizes.between_layers());
  index features = sizes.features;
  for (index layer = 0; layer < sizes.layers && sizes.batch != 0; ++layer) {
    // The layers write to two buffers in turn, and the last to `to`.
    T* const output = (sizes.layers - layer) % 2 == 1 ? to : between;
    for (index number = layer * sizes.directions; number < (layer + 1) * sizes.directions; ++number) {
      run_cell<Kind>(sizes, number, features, output, x, weights_of(number), states, scratch);
    }
    x = output;
    features = sizes.directions * sizes.hidden;
  }
}

}  // namespace foreshape::detail::kernels
