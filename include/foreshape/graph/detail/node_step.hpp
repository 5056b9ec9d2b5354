#pragma once

// Infers one node: cleans up its inputs, prepares its outputs, runs its rule, and records the answer.

#include <cstddef>

#include "foreshape/graph/detail/outputs.hpp"
#include "foreshape/graph/detail/plumbing.hpp"
#include "foreshape/rules/origin.hpp"

namespace foreshape::detail {

class node_step final : private call_host {
 public:
  constexpr explicit node_step(inference_state& state) : state_(state) { state.fit_graph(); }

  constexpr void operator()(node_visit& visit) {
    visit_ = &visit;
    const op_entry entry = state_.rules.learn(visit.node);
    const bool has_user_rule = entry.user_rule != nullptr;
    if (entry.role >= op_role::depend && !has_user_rule) return plumbing(state_, visit).infer(entry.role);
    if (!gather_operands()) return;
    prepare_outputs(visit, state_.options.train, frame_.starting_types);
    if (visit.check.failed()) return;
    if (has_user_rule) {
      run_user_rule(*entry.user_rule);
    } else if (entry.role == op_role::builtin) {
      run_builtin(*entry.row);
    } else {
      refuse_unknown_op();
    }
    complete_ranges();
    if (!visit.check.failed()) record_outputs(visit, frame_);
    visit.require_possible_outputs();
    if (!visit.check.failed()) record_layouts();
  }

 private:
  constexpr bool gather_operands() {
    clear(frame_.operands);
    clear(frame_.starting_types);
    clear(frame_.results);
    clear(frame_.result_layouts);
    frame_.is_deferred = has_pending_ = false;
    clear(found_);
    input_walk walk(state_, visit_->check);
    for (const value_id input : visit_->source.inputs(visit_->node)) walk.flatten(input, found_);
    maker_.start(found_.size());
    for (const found_input& input : found_) {
      frame_.operands.push_back(maker_.make(state_, visit_->check, visit_->node, input));
      has_pending_ = has_pending_ || input.is_pending;
    }
    if (visit_->check.failed()) return false;
    clear(visit_->inputs);
    for (const operand& input : frame_.operands) visit_->inputs.push_back(input.described);
    return true;
  }

  constexpr node_call call_with(rule_context& check) {
    return {check, visit_->source, visit_->node, state_.options, frame_, *this};
  }

  constexpr void run_user_rule(const stored_rule& rule) {
    node_call call = call_with(visit_->check);
    rule(visit_->check, call);
    if (!has_pending_) return;
    // A rule that only hands on the `[*]` of a pending input has not answered.
    for (const abstract& result : frame_.results) {
      if (result.is_tensor() && !result.info().has_rank()) frame_.is_deferred = true;
    }
  }

  constexpr void run_builtin(const builtin& row) {
    const bool guesses = state_.options.guess_nhwc && state_.options.source == source_framework::onnx;
    node_call call = call_with(visit_->check);
    const data_layout stated = lite::read_format(visit_->check, call, "format");
    for (operand& input : frame_.operands) {
      const shape& dims = input.tensor->dims;
      if (stated != data_layout::unset) input.layout = stated;
      if (guesses && dims.rank() == 4 && !dims[1].is_number() && dims[3] == 3) input.layout = data_layout::nhwc;
      if (input.described->kind() == abstract_kind::keyword && !row.takes_lists) {
        visit_->check.fail(error_kind::type, "it takes tensors, not a tensor list");
      }
    }
    if (!has_pending_) {
      return row.run(visit_->check, call, row);
    }
    // The rule runs for its dtypes alone. What it would refuse may look different once the input is there.
    rule_context trial(row.op);
    node_call trial_call = call_with(trial);
    row.run(trial, trial_call, row);
    if (trial.failed()) frame_.results = dynamic_array<abstract>(call.output_count(), abstract(tensor_info{}));
    frame_.is_deferred = true;
  }

  constexpr void complete_ranges() {
    rules::result_origin origin;
    for (const operand& input : frame_.operands) origin.take_in(*input.described);
    for (abstract& result : frame_.results) origin.complete(result);
  }

  constexpr void refuse_unknown_op() {
    const text_view domain = visit_->source.domain(visit_->node);
    visit_->check.fail(error_kind::type, domain.empty() ? "the op '{}' has no rule" : "the op '{}' of '{}' has no rule",
                       {visit_->source.op(visit_->node), domain});
  }

  constexpr void record_layouts() {
    node_notes& notes = state_.notes[index_of(visit_->node)];
    notes.layout = frame_.operands.empty() ? data_layout::unset : frame_.operands[0].layout;
    if (!frame_.result_layouts.empty() || !notes.output_layouts.empty()) notes.output_layouts = frame_.result_layouts;
  }

  constexpr subgraph_result infer_subgraph(subgraph_id id, array_view<abstract> arguments) override {
    const graph& body = visit_->source.subgraph(id);
    rule_context& check = visit_->check;
    if (arguments.size() != body.inputs().size()) {
      check.fail(error_kind::type, "the subgraph takes {} inputs, not {}", {body.inputs().size(), arguments.size()});
    } else if (state_.pass.depth() >= max_graph_nesting) {
      check.fail(error_kind::value, "subgraphs nest more than {} deep", {max_graph_nesting});
    }
    if (has_pending_ || reads_pending_value()) frame_.is_deferred = true;
    if (check.failed() || frame_.is_deferred) {
      subgraph_result declared;
      for (const value_id output : body.outputs()) declared.outputs.push_back(dtype_only(body.declared(output)));
      return declared;
    }
    inference_state inner{graph_pass(body, *visit_), rule_book(body, state_.rules.user_rules()), state_.options,
                          &state_};
    for (std::size_t i = 0; i < arguments.size(); ++i) inner.pass.bind(body.inputs()[i], arguments[i]);
    inner.pass.run(node_step(inner));
    return findings_of(inner.pass);
  }

  [[nodiscard]] constexpr bool reads_pending_value() const {
    const graph& source = visit_->source;
    for (const value_id captured : source.dependencies(visit_->node).from(source.inputs(visit_->node).size())) {
      const node_id producer = source.producer(captured);
      if (producer != node_id::none && state_.pass.status(producer) != node_status::ok) return true;
    }
    return false;
  }

  constexpr subgraph_result findings_of(const graph_pass& inner) {
    subgraph_result found;
    if (!inner.errors().empty()) {
      const refusal reason = located_refusal(inner.errors()[0]);
      visit_->check.fail(reason.kind, "in its subgraph, {}", {reason.message});
    }
    for (const value_id output : inner.source().outputs()) {
      found.outputs.push_back(inner.described(output));
      if (inner.status(inner.source().producer(output)) == node_status::deferred) frame_.is_deferred = true;
    }
    for (const graph_condition& next : inner.conditions()) found.conditions.push_back(next.claim);
    return found;
  }

  inference_state& state_;
  node_visit* visit_ = nullptr;
  dynamic_array<found_input> found_;
  operand_maker maker_;
  call_frame frame_;
  bool has_pending_ = false;
};

}  // namespace foreshape::detail
