#pragma once

// The cost of the nodes of one ONNX graph, with the bodies that they run.

#include <cstddef>
#include <optional>
#include <vector>

#include "foreshape/graph/detail/cost_ledger.hpp"
#include "foreshape/onnx/inference/iteration.hpp"
#include "foreshape/onnx/inference/op_table.hpp"

namespace foreshape::detail::onnx {

class cost_counter {
 public:
  cost_counter(const model_graphs& model, const std::vector<op_handler>& handlers, product_table& table)
      : model_(model), handlers_(handlers), table_(table), ledger_(table) {}

  void open(node_visit& visit) {
    const op_use& use = model_.ops[visit.source.tag(visit.node)];
    const op_handler& handler = handlers_[visit.source.tag(visit.node)];
    result_memory memory = result_memory::own;
    if (use.domain.empty() && use.op == "Constant") memory = result_memory::none;
    if (handler.renames_axes) memory = result_memory::first_operand;
    ledger_.open(visit, memory);
    bodies_.clear();
    runs_.reset();
  }

  /// Notes one inference of a body of the current node. A body with an error has no cost, since no run gets through it.
  void note_body(cost_counter& body, const graph_pass& pass) {
    bodies_.emplace_back();
    if (pass.errors().empty()) bodies_.back() = body.finish(pass);
  }

  void note_runs(std::size_t bodies, const dimension& times) { runs_ = {bodies, times}; }

  void close(const node_visit& visit) {
    const op_use& use = model_.ops[visit.source.tag(visit.node)];
    const op_handler& handler = handlers_[visit.source.tag(visit.node)];
    if (handler.function) {
      count_branches(1);
    } else if (handler.is_unknown()) {
      ledger_.lose_macs(ledger_.about_node("{} is an unknown op"));
    } else if (!handler.custom.empty() && !ledger_.has_statement()) {
      ledger_.lose_macs(ledger_.about_node("the signature of {} comes without its macs"));
    } else if (handler.on_values == nullptr) {
      ledger_.close();
    } else if (use.op == "If") {
      count_branches(truth_known_before(visit) ? 1 : 2);
    } else if (use.op == "Loop" || use.op == "Scan" || use.op == "SequenceMap") {
      count_loop(visit);
    }
  }

  const run_cost& finish(const graph_pass& pass) {
    return ledger_.finish(
        pass, [](value_id value, const auto& visit) { visit({value}); },
        [this](const abstract& value) { return bytes_of(value); });
  }

  /// The cost of the model whose main graph was counted.
  model_cost total(const graph_pass& pass) {
    finish(pass);
    amount weights;
    amount constants;
    for (const graph_message& graph : model_.message.graphs) {
      for (const stored_tensor& initializer : graph.initializers) table_.add(weights, bytes_of(initializer.info));
      for (const node_message& node : graph.nodes) {
        if (node.op != "Constant" || node.attributes.empty()) continue;
        const attribute& value = node.attributes[0];
        if (value.kind == attribute_kind::tensor) table_.add(constants, bytes_of(value.tensor));
      }
    }
    return ledger_.to_model_cost(weights, constants);
  }

 private:
  struct body_runs {
    std::size_t bodies = 0;
    dimension times;
  };

  /// Whether only one branch was inferred because the condition is known, and not for want of work to spare.
  [[nodiscard]] bool truth_known_before(const node_visit& visit) const {
    return bodies_.size() == 1 && truth_of(visit.check, *visit.inputs[0]).has_value();
  }

  measure bytes_of(const tensor_info& tensor) { return table_.bytes_of(tensor.type, table_.count_of(tensor.dims)); }

  measure bytes_of(const abstract& value) {
    if (value.is_tensor()) return bytes_of(value.info());
    if (value.kind() == abstract_kind::none) return {};
    if (is_undecided_optional(value)) return bytes_of(value.items()[0]);
    if (!is_sequence(value)) return {measure::unknown, 1};
    if (value.kind() == abstract_kind::list) {
      amount total;
      for (const abstract& item : value.items()) table_.add(total, bytes_of(item));
      return table_.count_of(shape{table_.to_dimension(total)});
    }
    tensor_info joined{value.items()[0].info().type, value.items()[0].info().dims};
    if (const std::optional<std::size_t> axis = ragged_axis(value)) {
      joined.dims[*axis] = total_along(value, *axis);
    } else {
      joined.dims.push_back(sequence_length(value));
    }
    return bytes_of(joined);
  }

  /// One of `expected` bodies runs, so the dearest counts.
  void count_branches(std::size_t expected) {
    if (bodies_.size() != expected) return ledger_.lose_both("a body of {} is not inferred");
    amount most;
    for (const std::optional<run_cost>& body : bodies_) {
      if (!body) continue;
      ledger_.add_body_memory(*body, false);
      if (!body->macs_gap.empty()) ledger_.lose_macs(body->macs_gap);
      most = greater_of(most, body->macs);
    }
    if (most.is_unknown() || !most.shares().empty()) ledger_.add_macs(most);
  }

  amount greater_of(const amount& left, const amount& right) {
    if (left.is_unknown() || right.is_unknown()) return left.is_unknown() ? left : right;
    amount_comparison compared(table_);
    if (compared.covers(left, right)) return left;
    if (compared.covers(right, left)) return right;
    amount greater;
    table_.add(greater, table_.count_of(shape{max(table_.to_dimension(left), table_.to_dimension(right))}));
    return greater;
  }

  void count_loop(const node_visit& visit) {
    if (!runs_ || runs_->bodies > bodies_.size()) return ledger_.lose_both("the body of {} is not inferred");
    if (runs_->times == 0) return;
    const local_names locals(visit);
    const auto varies = [&](const amount& total) {
      return runs_->times != 1 && locals.occur_in(table_.to_dimension(total));
    };
    for (std::size_t i = bodies_.size() - runs_->bodies; i < bodies_.size(); ++i) {
      const std::optional<run_cost>& body = bodies_[i];
      if (!body) return ledger_.lose_both("the body of {} is not inferred");
      ledger_.add_body_memory(*body, true);
      for (const moment& peak : body->peaks) {
        if (varies(peak.bytes)) ledger_.lose_peak(ledger_.about_node("the sizes in {} change from trip to trip"));
      }
      if (!body->macs_gap.empty()) {
        ledger_.lose_macs(body->macs_gap);
      } else if (varies(body->macs)) {
        ledger_.lose_macs(ledger_.about_node("the products in {} change from trip to trip"));
      } else if (!body->macs.shares().empty()) {
        count_trips(body->macs);
      }
    }
  }

  void count_trips(const amount& each) {
    amount all;
    table_.add(all, table_.count_of(shape{runs_->times, table_.to_dimension(each)}));
    if (all.is_unknown()) return ledger_.lose_macs(ledger_.about_node("the number of trips of {} is not known"));
    ledger_.add_macs(all);
  }

  const model_graphs& model_;
  const std::vector<op_handler>& handlers_;
  product_table& table_;
  cost_ledger ledger_;
  // Of the current node.
  std::vector<std::optional<run_cost>> bodies_;
  std::optional<body_runs> runs_;
};

}  // namespace foreshape::detail::onnx
