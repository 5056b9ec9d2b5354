#pragma once

// LSTM, GRU and RNN, one direction at a time. ONNX orders the gates otherwise than the typed ops do.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "foreshape/onnx/port/ops/rearrange.hpp"

namespace foreshape::detail::port {

/// The most steps of a cell that no typed op has, and that is written out step by step.
inline constexpr std::int64_t max_written_steps = 64;

class recurrent_layer {
 public:
  explicit recurrent_layer(node& n)
      : node_(n), is_lstm_(n.op() == "LSTM"), is_batch_first_(n.flag("layout")), hidden_(n[2]->size(2)) {
    n.ignore({"hidden_size", "output_sequence"});
    n.refuse_inputs({7});
    if (n.flag("input_forget")) give_up("it couples its gates");
    steps_ = time_first(n[0]);
    if (n.has(4) && !(n[4]->fill && n.whole.are_equal(n[4]->fill->numerator(), steps_->size(0)))) {
      give_up("its sequences have lengths of their own");
    }
  }

  void port() {
    const std::string direction = node_.word("direction", "forward");
    std::vector<values> results(is_lstm_ ? 3 : 2);
    for (std::int64_t own = 0; own < (direction == "bidirectional" ? 2 : 1); ++own) {
      const bool runs_back = own == 1 || direction == "reverse";
      values found = run(runs_back ? flip(steps_, 0) : steps_, own);
      found[0] = unsqueeze(runs_back ? flip(found[0], 0) : found[0], 1);
      for (std::size_t i = 0; i < results.size(); ++i) results[i].push_back(found.at(i));
    }
    const value all = concat(results[0], 1);
    node_.give(is_batch_first_ ? permute(all, {2, 0, 1, 3}) : all);
    for (std::size_t i = 1; i < results.size(); ++i) node_.give(time_first(concat(results[i], 0)), i);
  }

 private:
  [[nodiscard]] value time_first(value x) const { return is_batch_first_ ? transpose(x, 0, 1) : x; }

  /// The names of one direction's activations, in a row.
  std::string activations(std::int64_t own, std::size_t count, const std::string& usual) {
    const onnx::attribute* const given = node_.attribute("activations");
    if (given == nullptr) return usual;
    std::string names;
    for (std::size_t i = count * static_cast<std::size_t>(own); count-- > 0 && i < given->strings.size(); ++i) {
      names += given->strings[i];
    }
    return names;
  }

  [[nodiscard]] value gate(value all, std::int64_t place, std::int64_t axis = 0) const {
    return narrow(all, axis, hidden_ * place, hidden_);
  }

  value first_state(std::size_t input, std::int64_t own) {
    if (node_.has(input)) return narrow(time_first(node_[input]), 0, own, 1);
    return filled(node_.whole, steps_->type(), {1, steps_->size(1), hidden_}, element::real(0));
  }

  /// The output of each step, and the last states.
  values run(value x, std::int64_t own) {
    values parameters{select(node_[1], 0, own), select(node_[2], 0, own)};
    const dimension rows = parameters[0]->size(0);
    for (std::int64_t half = 0; node_.has(3) && half < 2; ++half) {
      parameters.push_back(narrow(select(node_[3], 0, own), 0, rows * half, rows));
    }
    if (node_.op() == "RNN") return written_out(x, first_state(5, own), parameters, activations(own, 1, "Tanh"));
    const std::string usual = is_lstm_ ? "SigmoidTanhTanh" : "SigmoidTanh";
    if (activations(own, is_lstm_ ? 3 : 2, usual) != usual) give_up("its activations are not the usual ones");
    if (!is_lstm_ && !node_.flag("linear_before_reset")) return written_out(x, first_state(5, own), parameters, "Tanh");

    values operands{x, first_state(5, own)};
    if (is_lstm_) operands.push_back(first_state(6, own));
    for (const value parameter : parameters) {
      const values gates = split(parameter, 0, sizes(is_lstm_ ? 4 : 3, hidden_));
      operands.push_back(
          concat(is_lstm_ ? values{gates[0], gates[2], gates[3], gates[1]} : values{gates[1], gates[0], gates[2]}, 0));
    }
    const value all = call(is_lstm_ ? "lstm" : "gru", {{x->size(2), hidden_}}, operands);
    values found{item_of(all, 0), item_of(all, 1)};
    if (is_lstm_) found.push_back(item_of(all, 2));
    return found;
  }

  /// A plain cell, or a GRU that resets its state before the product.
  values written_out(value x, value state, const values& parameters, const std::string& activation) {
    if (!x->size(0).is_number() || x->size(0).number() > max_written_steps || x->size(0) == 0) {
      give_up("no typed op has its cell, so its count of steps must be a number of at most {}, not {}",
              {max_written_steps, x->size(0)});
    }
    if (!is_one_of(activation, {"Tanh", "Relu"})) give_up("its activation is neither Tanh nor Relu");
    value fed = call("linear", {x, parameters[0]});
    if (parameters.size() == 4) fed = fed + (parameters[2] + parameters[3]);
    values outputs;
    for (std::int64_t step = 0; step < x->size(0).number(); ++step) {
      const auto sum_at = [&](std::int64_t place, value recalled) {
        return gate(narrow(fed, 0, step, 1), place, 2) + call("linear", {recalled, gate(parameters[1], place)});
      };
      if (node_.op() == "RNN") {
        state = apply(activation == "Relu" ? "relu" : "tanh", sum_at(0, state));
      } else {
        const value update = apply("sigmoid", sum_at(0, state));
        const value fresh = apply("tanh", sum_at(2, apply("sigmoid", sum_at(1, state)) * state));
        state = (1 - update) * fresh + update * state;
      }
      outputs.push_back(state);
    }
    return {concat(outputs, 0), state};
  }

  node& node_;
  bool is_lstm_;
  bool is_batch_first_;
  dimension hidden_;
  /// `[steps, batch, features]`.
  value steps_;
};

inline void port_recurrent(node& n) {
  recurrent_layer(n).port();
}

inline constexpr translator recurrent_translators[] = {
    {"GRU", port_recurrent},
    {"LSTM", port_recurrent},
    {"RNN", port_recurrent},
};

}  // namespace foreshape::detail::port
