#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/onnx/inference/declarations.hpp"
#include "foreshape/onnx/inference/op_table.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/report.hpp"
#include "foreshape/rules/cost/amounts.hpp"

namespace foreshape::detail::onnx {

/// What the steps of all the graphs share during one inference of a model.
struct inference_run {
  const model_graphs& model;
  const std::vector<op_handler>& handlers;
  dim_names& names;
  declaration_trust trust;
  bool is_for_saving = false;
  /// How many branches, one after the other, are being tried. It is 0 in the inference itself.
  int tried_branches = 0;
  /// Only where the cost is counted.
  product_table* cost_products = nullptr;

  std::size_t nested_nodes_left = spare_nested_nodes + 4 * model.node_count;
  element_budget elements{};
  /// The functions being inferred, outermost first.
  std::vector<std::size_t> calls{};
  std::vector<foreshape::onnx::warning> warnings{};
  std::set<std::string> warned{};
  std::vector<foreshape::onnx::node_condition> unchecked{};
  std::set<std::string> reasons_given{};
  bool has_used_declarations = false;
  /// How often a subgraph has had an error, even one that need not run.
  std::size_t failed_bodies = 0;

  /// Takes the work of `nodes` from what is left, if there is that much.
  bool spend(std::size_t nodes) {
    if (nodes > nested_nodes_left) return false;
    nested_nodes_left -= nodes;
    return true;
  }

  /// Keeps the first of the warnings that read alike.
  void warn(std::string node, std::string message) {
    if (warned.insert(message).second) warnings.push_back({std::move(node), std::move(message)});
  }

  /// Notes a check that was not made. Of the nodes with the same reason, the first stands for all.
  void leave_unchecked(std::string node, std::string reason) {
    if (!reasons_given.insert(reason).second) return;
    const condition open{relation::equal, dimension::unknown(), dimension::unknown(), {}, {}};
    unchecked.push_back({std::move(node), open, std::move(reason)});
  }
};

}  // namespace foreshape::detail::onnx
