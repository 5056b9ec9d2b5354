#pragma once

// One pass over a model's main graph, and its report.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/onnx/inference/explanation.hpp"
#include "foreshape/onnx/inference/model_inputs.hpp"
#include "foreshape/onnx/inference/step.hpp"

namespace foreshape::detail::onnx {

/// The node that asked for `fact`, or else the last that asked for something about its names.
inline node_id node_behind(const condition& fact, array_view<graph_condition> asked) {
  const dynamic_array<name_token> names = collected_names(fact.left, fact.right);
  node_id related = asked[0].node;
  for (const graph_condition& next : asked) {
    if (compare_conditions(next.claim, fact) == 0) return next.node;
    if (next.claim.demands == fact.demands && mentions_any(next.claim, names)) related = next.node;
  }
  return related;
}

/// Lists the names in `size` as symbols, without identifiers yet.
inline void list_symbols(const dimension& size, foreshape::onnx::report& found) {
  dynamic_array<name_token> names;
  collect_names(size, names);
  for (const name_token& token : names) {
    if (!is_made_up(token.spelling)) found.symbols[name_of(token)] = {"", token.lower, token.upper};
  }
}

/// Gives each symbol an identifier that no other has. A name that is one already keeps it.
inline void choose_identifiers(foreshape::onnx::report& found) {
  std::set<std::string> taken;
  for (auto& [name, symbol] : found.symbols) {
    symbol.identifier = python_identifier(name);
    while (symbol.identifier != name && (found.symbols.contains(symbol.identifier) || is_made_up(symbol.identifier) ||
                                         !taken.insert(symbol.identifier).second)) {
      symbol.identifier.insert(0, "dim_");
    }
  }
}

class model_inference {
 public:
  model_inference(const model_graphs& model, model_inputs& inputs, const std::vector<op_handler>& handlers,
                  declaration_trust trust)
      : model_(model),
        inputs_(inputs),
        run_{model,
             handlers,
             inputs.names(),
             std::move(trust),
             inputs.use() == purpose::saving,
             false,
             inputs.chosen().cost && inputs.use() != purpose::saving ? &cost_products_.emplace() : nullptr},
        step_(run_, 0),
        pass_(model.main) {
    warn_of_new_opsets();
    for (const model_input& input : inputs.all()) {
      pass_.bind(input.value, input.described);
    }
    run_pass();
    check_declarations();
  }

  model_inference(const model_inference&) = delete;
  model_inference& operator=(const model_inference&) = delete;
  ~model_inference() = default;

  [[nodiscard]] bool has_used_declarations() const { return run_.has_used_declarations; }
  /// The declared numbers that turned out stale.
  [[nodiscard]] const std::set<std::int64_t>& stale_sizes() const { return stale_sizes_; }

  /// It takes the values out of the pass, so it can be called only once.
  foreshape::onnx::report to_report() {
    foreshape::onnx::report found;
    add_outputs(found);
    add_conditions(found);
    found.conditions.insert(found.conditions.end(), run_.unchecked.begin(), run_.unchecked.end());
    for (const graph_error& fault : pass_.errors()) {
      found.errors.push_back(step_.error_of(fault));
    }
    found.warnings = run_.warnings;
    found.chosen = inputs_.chosen();
    if (step_.cost()) found.cost = step_.cost()->total(pass_);
    add_values(found);
    for (auto& [name, symbol] : found.symbols) {
      symbol.is_assumed = run_.names.is_assumed(name);
    }
    choose_identifiers(found);
    return found;
  }

 private:
  void run_pass() {
    node_id latest = node_id::none;
    try {
      pass_.run([&](node_visit& visit) {
        latest = visit.node;
        const std::size_t failed_bodies = run_.failed_bodies;
        step_(visit);
        if (run_.is_for_saving && run_.failed_bodies != failed_bodies) withhold_sources_of(visit.node);
      });
      work_budget::active().end_nodes();
    } catch (const unusable& problem) {
      if (latest == node_id::none) throw;
      work_budget for_the_message(0);
      give_up("{}; it ran out at node \"{}\"", {problem.sentence, node_label(model_.main, latest)});
    }
  }

  /// Other tools infer a branch even where it is not taken, and refuse the model if they see it fail. So a saved model
  /// does not show them more of the values that lead to such a branch.
  void withhold_sources_of(node_id reader) {
    for (std::vector<node_id> pending{reader}; !pending.empty();) {
      const node_id node = pending.back();
      pending.pop_back();
      for (const value_id source : model_.main.dependencies(node)) {
        const node_id producer = model_.main.producer(source);
        if (producer != node_id::none && withheld_.insert(source).second) pending.push_back(producer);
      }
    }
  }

  void warn_of_new_opsets() {
    for (const opset_import& opset : model_.message.opsets) {
      if (!is_newer_than_known(opset.domain, opset.version)) continue;
      run_.warn("", format_message("opset {} of {} is newer than this library, and is read as opset {}",
                                   {opset.version, domain_name(opset.domain), newest_opset_of(opset.domain)}));
    }
  }

  void check_declarations() {
    const graph_message& message = model_.message.graphs[0];
    const rule_context known("", {.known = pass_.known().facts()});
    for (const auto* declarations : {&message.outputs, &message.value_info}) {
      for (const declaration& claimed : *declarations) {
        check_declaration(claimed, known);
      }
    }
  }

  void check_declaration(const declaration& claimed, const rule_context& known) {
    const value_id value = model_.main.find(claimed.name);
    if (value == value_id::absent || !pass_.described(value).is_tensor()) return;
    const tensor_info& inferred = pass_.described(value).info();
    const abstract declared =
        read_type(claimed.type, [this](std::string_view param) { return run_.names.read_declared(param); });
    if (!declared.is_tensor() || !is_stale(declared.info(), inferred, known, stale_sizes_)) return;
    const node_id node = model_.main.producer(value);
    run_.warn(node == node_id::none ? text() : node_label(model_.main, node),
              format_message("\"{}\" is declared as {}, but is {}", {claimed.name, describe_value(declared),
                                                                     describe_tensor({inferred.type, inferred.dims})}));
  }

  [[nodiscard]] foreshape::onnx::value reported(value_id value, const abstract& described) const {
    return reported(value, described, tensor_within(described));
  }

  /// Of `described` only the kind counts.
  [[nodiscard]] foreshape::onnx::value reported(value_id value, const abstract& described, tensor_info info) const {
    using foreshape::onnx::value_kind;
    value_kind kind = described.is_tensor() ? value_kind::tensor : value_kind::unknown;
    if (is_sequence(described)) kind = value_kind::sequence;
    if (is_undecided_optional(described) || described.kind() == abstract_kind::none) kind = value_kind::optional;
    if (withheld_.contains(value)) info = {info.type};
    return {std::string(standard_view(model_.main.value_name(value))), kind, std::move(info), step_.is_declared(value)};
  }

  void add_values(foreshape::onnx::report& found) {
    for (const model_input& input : inputs_.all()) {
      if (!input.has_default) found.inputs.push_back(reported(input.value, input.described));
      for (const dimension& size : input.described.info().dims) {
        list_symbols(size, found);
      }
      for (const element& item : input.described.info().elements) {
        list_symbols(item.as_dimension(), found);
      }
    }
    found.values.reserve(model_.main.value_count());
    for (std::size_t i = 0; i < model_.main.value_count(); ++i) {
      const auto value = static_cast<value_id>(i);
      if (model_.main.origin(value) == value_origin::undefined) continue;
      const abstract& described = pass_.described(value);
      found.values.push_back(
          reported(value, described, described.is_tensor() ? pass_.take_tensor(value) : tensor_within(described)));
      if (!found.values.back().is_declared) continue;
      for (const dimension& size : found.values.back().info.dims) {
        list_symbols(size, found);
      }
    }
  }

  void add_outputs(foreshape::onnx::report& found) {
    std::optional<explainer> reasons;
    for (const value_id output : model_.main.outputs()) {
      if (output == value_id::absent) continue;
      abstract described = pass_.described(output);
      count_work(steps_for(described));
      fit_to_budget(described, run_.elements);
      pass_.known().simplify(described);
      found.outputs.push_back({reported(output, described)});
      if (is_resolved(described)) continue;
      if (!reasons) reasons.emplace(model_, inputs_, pass_, step_);
      found.outputs.back().why_unknown = reasons->explain(output);
      count_work(found.outputs.back().why_unknown.size());
    }
  }

  void add_conditions(foreshape::onnx::report& found) const {
    if (pass_.known().is_complete()) {
      for (const condition& fact : pass_.known().facts()) {
        found.conditions.push_back({node_label(model_.main, node_behind(fact, pass_.conditions())), fact});
      }
      return;
    }
    for (const graph_condition& asked : pass_.conditions()) {
      if (!asked.claim.is_opaque()) found.conditions.push_back({node_label(model_.main, asked.node), asked.claim});
    }
  }

  const model_graphs& model_;
  model_inputs& inputs_;
  std::optional<product_table> cost_products_;
  inference_run run_;
  inference_step step_;
  graph_pass pass_;
  std::set<std::int64_t> stale_sizes_;
  std::set<value_id> withheld_;
};

/// Infers a model. If declarations filled gaps and then prove unreliable, it is inferred again with less trust in them.
inline foreshape::onnx::report infer_until_trusted(const model_graphs& model, model_inputs& inputs) {
  const std::vector<op_handler> handlers = find_handlers(model, inputs.chosen().ops);
  declaration_trust trust{.stale_sizes = inputs.replaced_sizes()};
  model_inference trusting(model, inputs, handlers, trust);
  foreshape::onnx::report found = trusting.to_report();
  if (!trusting.has_used_declarations()) return found;

  if (!trusting.stale_sizes().empty()) {
    trust.stale_sizes.insert(trusting.stale_sizes().begin(), trusting.stale_sizes().end());
    found = model_inference(model, inputs, handlers, trust).to_report();
  }
  if (found.errors.empty()) return found;

  // A declaration proves nothing, so neither does a clash that needs one.
  foreshape::onnx::report proved = model_inference(model, inputs, handlers, {false, {}}).to_report();
  if (proved.errors.empty()) {
    proved.warnings.push_back({found.errors[0].node, "the declared shapes are not used, since they lead to a clash: " +
                                                         found.errors[0].reason.message});
  }
  return proved;
}

// The project's test build compiles this once for all its programs, in tests/support/linked_inference.cpp.
#ifdef FORESHAPE_DETAIL_LINKS_INFERENCE
foreshape::onnx::report infer_model(const model_graphs& model, model_inputs& inputs);
#else
inline foreshape::onnx::report infer_model(const model_graphs& model, model_inputs& inputs) {
  return infer_until_trusted(model, inputs);
}
#endif

}  // namespace foreshape::detail::onnx
