#pragma once

// Puts producers before consumers and finds the cycles, by Tarjan's algorithm on a stack of its own.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/graph.hpp"

namespace foreshape::detail {

struct node_order {
  /// Every node that is on no cycle. Nodes that were added in a workable order keep it.
  dynamic_array<node_id> sorted;
  /// Each group of nodes that all depend on each other.
  dynamic_array<dynamic_array<node_id>> cycles;
};

class node_sorter {
 public:
  constexpr explicit node_sorter(const graph& source) : graph_(source), arrival_(source.node_count(), unseen) {}

  constexpr node_order sort() && {
    order_.sorted.reserve(arrival_.size());
    for (std::size_t i = 0; i < arrival_.size(); ++i) {
      if (arrival_[i] != unseen) continue;
      const auto root = static_cast<node_id>(i);
      if (is_ready(root)) {
        arrival_[i] = placed;
        order_.sorted.push_back(root);
        continue;
      }
      enter(root);
      while (!path_.empty()) advance();
    }
    return moved(order_);
  }

 private:
  static constexpr std::uint32_t placed = UINT32_MAX;
  static constexpr std::uint32_t unseen = UINT32_MAX - 1;

  struct frame {
    node_id node = node_id::none;
    std::uint32_t next_input = 0;
    /// The earliest arrival among the open nodes that this one depends on.
    std::uint32_t reaches = placed;
  };

  [[nodiscard]] constexpr bool is_ready(node_id node) const {
    for (const value_id input : graph_.dependencies(node)) {
      const node_id producer = graph_.producer(input);
      if (producer != node_id::none && arrival_[index_of(producer)] != placed) return false;
    }
    return true;
  }

  constexpr void enter(node_id node) {
    arrival_[index_of(node)] = static_cast<std::uint32_t>(open_.size());
    open_.push_back(node);
    path_.push_back({node});
  }

  constexpr void advance() {
    frame& top = path_.back();
    const array_view<value_id> inputs = graph_.dependencies(top.node);
    if (top.next_input == inputs.size()) return leave();
    const node_id producer = graph_.producer(inputs[top.next_input++]);
    if (producer == node_id::none) return;
    const std::uint32_t arrival = arrival_[index_of(producer)];
    if (arrival == unseen) return enter(producer);
    if (arrival < top.reaches) top.reaches = arrival;
  }

  constexpr void leave() {
    const frame left = path_.back();
    path_.pop_back();
    const std::uint32_t arrival = arrival_[index_of(left.node)];
    if (left.reaches < arrival) {
      if (left.reaches < path_.back().reaches) path_.back().reaches = left.reaches;
      return;
    }
    if (left.reaches == arrival) {
      order_.cycles.push_back(dynamic_array<node_id>(array_view<node_id>(open_).from(arrival)));
    } else {
      order_.sorted.push_back(left.node);
    }
    while (open_.size() > arrival) {
      arrival_[index_of(open_.back())] = placed;
      open_.pop_back();
    }
  }

  const graph& graph_;
  dynamic_array<std::uint32_t> arrival_;  // a node's position in `open_`, or `unseen`, or `placed`
  dynamic_array<node_id> open_;
  dynamic_array<frame> path_;
  node_order order_;
};

}  // namespace foreshape::detail
