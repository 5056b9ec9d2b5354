#pragma once

#include <cstddef>

#include "foreshape/core/divisors.hpp"
#include "foreshape/graph/graph.hpp"

namespace foreshape::detail {

class graph_pass;

/// Refuses a shape that no tensor has, at any depth of `described`.
constexpr void require_possible(rule_context& check, const abstract& described) {
  check.possible(described.info().dims);
  require_divisors(check, described.info().dims);
  for (const abstract& item : described.items()) require_possible(check, item);
}

/// One attempt to infer one node: what a pass hands to its per-node step. The step refuses through `check`.
struct node_visit {
  graph_pass& pass;
  const graph& source;
  node_id node;
  /// What errors show as the node's inputs. An omitted one is `none`. A step may put others here that outlive the
  /// visit.
  dynamic_array<const abstract*>& inputs;
  /// One for each of the node's outputs, omitted ones too. Each starts as `any`, and is recorded unless the step
  /// refuses.
  dynamic_array<abstract>& outputs;
  rule_context check;
  /// Set by a step that has to wait for a value.
  bool is_deferred = false;
  bool has_checked_outputs = false;

  /// Refuses an output of a shape that no tensor has. The pass does so after the step, unless the step did.
  constexpr void require_possible_outputs() {
    if (has_checked_outputs) return;
    has_checked_outputs = true;
    // Most nodes keep a shape that their producer was checked for, and formulas are cheaper to compare than to bound.
    const bool follows_a_node = !inputs.empty() && source.producer(source.inputs(node)[0]) != node_id::none;
    for (const abstract& output : outputs) {
      if (follows_a_node && output.is_tensor() && output.info().dims == inputs[0]->info().dims) continue;
      require_possible(check, output);
    }
  }

  [[nodiscard]] constexpr bool has_input(std::size_t position) const {
    const array_view<value_id> ids = source.inputs(node);
    return position < ids.size() && ids[position] != value_id::absent;
  }

  [[nodiscard]] constexpr bool has_output(std::size_t position) const {
    const array_view<value_id> ids = source.outputs(node);
    return position < ids.size() && ids[position] != value_id::absent;
  }
};

}  // namespace foreshape::detail
