#pragma once

#include <cstddef>

#include "foreshape/core/rule_context.hpp"
#include "foreshape/graph/graph.hpp"

namespace foreshape::detail {

class graph_pass;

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
