#pragma once

// Everything that the per-node step keeps about a graph, beside what the pass does.

#include <cstddef>

#include "foreshape/graph/detail/pass.hpp"
#include "foreshape/graph/detail/rule_book.hpp"

namespace foreshape::detail {

struct node_notes {
  /// Only where the rule set some.
  dynamic_array<data_layout> output_layouts;
  /// For a Depend, the value at the end of its chain, so that a long chain is walked once.
  value_id stands_for = value_id::absent;
  data_layout layout = data_layout::unset;
};

struct inference_state {
  graph_pass pass;
  rule_book rules;
  inference_options options;
  /// For a subgraph, the state of the graph around it.
  const inference_state* outer = nullptr;
  dynamic_array<node_notes> notes{};

  constexpr void fit_graph() {
    const std::size_t count = pass.source().node_count();
    if (notes.empty()) notes.reserve(count);
    while (notes.size() < count) notes.push_back({});
  }

  /// The layout that a node was given, or NHWC.
  [[nodiscard]] constexpr data_layout stated_layout(node_id node) const {
    const data_layout stated = pass.source().node_layout(node);
    return stated == data_layout::unset ? data_layout::nhwc : stated;
  }

  [[nodiscard]] constexpr data_layout node_layout(node_id node) const {
    const std::size_t at = index_of(node);
    return at < notes.size() && notes[at].layout != data_layout::unset ? notes[at].layout : stated_layout(node);
  }

  /// The layout of `value`, or of its `item` if it is a tuple. That of a constant is unset.
  [[nodiscard]] constexpr data_layout value_layout(value_id value, std::size_t item) const {
    const graph& source = pass.source();
    const node_id producer = source.producer(value);
    if (producer == node_id::none) {
      if (value == value_id::absent) return data_layout::unset;
      if (outer == nullptr || source.origin(value) != value_origin::undefined) return source.value_layout(value);
      return outer->value_layout(outer->pass.source().find(source.value_name(value)), item);
    }
    if (index_of(producer) < notes.size()) {
      const dynamic_array<data_layout>& layouts = notes[index_of(producer)].output_layouts;
      if (!layouts.empty() && source.outputs(producer).size() > 1) {
        item = 0;
        while (source.outputs(producer)[item] != value) ++item;
      }
      if (item < layouts.size() && layouts[item] != data_layout::unset) return layouts[item];
    }
    return node_layout(producer);
  }
};

}  // namespace foreshape::detail
