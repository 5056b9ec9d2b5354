#pragma once

#include <cstddef>

#include "foreshape/graph/detail/cost_ledger.hpp"
#include "foreshape/graph/detail/node_step.hpp"
#include "foreshape/rules/cost/largest.hpp"

namespace foreshape {
namespace detail {

/// Infers one node of `state`, and notes its cost.
constexpr void count_node(inference_state& state, node_step& step, cost_ledger& ledger, node_visit& visit) {
  const op_entry entry = state.rules.find(visit.node);
  const bool is_custom = entry.user_rule != nullptr;
  if (!is_custom && entry.role >= op_role::depend && entry.role != op_role::control) return step(visit);
  const bool shares_buffer = !is_custom && entry.row != nullptr && entry.row->renames_axes;
  ledger.open(visit, shares_buffer ? result_memory::first_operand : result_memory::own);
  step(visit);
  if (visit.is_deferred) {
    ledger.lose_both("{} is deferred");
  } else if (!is_custom && entry.role == op_role::control) {
    ledger.lose_both("{} runs a subgraph");
  } else if (is_custom && !ledger.has_statement()) {
    ledger.lose_macs(ledger.about_node("the rule of {} does not state its multiply-accumulates"));
  }
  for (const attribute& setting : visit.source.attributes(visit.node)) {
    if (setting.kind() == attribute_kind::subgraph) ledger.lose_peak(ledger.about_node("{} runs a subgraph"));
  }
  ledger.close();
}

}  // namespace detail

/// Infers all of `source`, and gives its cost. The nodes run in the order in which they were added, producers first.
/// An error, a deferred node, and a rule of your own that does not call `add_macs` make the cost unknown.
constexpr model_cost cost_of(const graph& source, rule_registry rules = {}, inference_options options = {}) {
  detail::inference_state state{detail::graph_pass(source), detail::rule_book(source, detail::moved(rules)), options};
  detail::product_table table;
  detail::cost_ledger ledger(table);
  detail::node_step step(state);
  state.pass.run([&](detail::node_visit& visit) { detail::count_node(state, step, ledger, visit); });

  const auto parts_in = [&](value_id value, const auto& visit) {
    rule_context check("cost_of");
    dynamic_array<detail::found_input> found;
    detail::input_walk(state, check).flatten(value, found);
    for (const detail::found_input& input : found) {
      const bool is_whole = input.described == &state.pass.described(input.value);
      visit({input.value, is_whole ? detail::value_part::whole : input.item});
    }
  };
  const auto bytes_of = [&](const abstract& value) {
    if (!value.is_tensor()) return detail::measure{detail::measure::unknown, 1};
    return table.bytes_of(value.info().type, table.count_of(value.info().dims));
  };
  ledger.finish(state.pass, parts_in, bytes_of);

  detail::amount weights;
  detail::amount constants;
  for (std::size_t i = 0; i < source.value_count(); ++i) {
    const auto value = static_cast<value_id>(i);
    const abstract& declared = source.declared(value);
    if (source.origin(value) == value_origin::parameter) table.add(weights, bytes_of(declared));
    if (source.origin(value) == value_origin::literal && declared.is_tensor()) table.add(constants, bytes_of(declared));
  }
  return ledger.to_model_cost(weights, constants);
}

}  // namespace foreshape
