#pragma once

// How many outputs a node has, which its declaration tells, and how a rule's results are recorded on it.

#include <cstddef>

#include "foreshape/graph/detail/operands.hpp"

namespace foreshape::detail {

constexpr dtype starting_type(const abstract& declared) {
  if (declared.is_tensor()) return declared.info().type;
  return tensor_list::is_list(declared) ? tensor_list::from_abstract(declared).type() : dtype::f32;
}

constexpr bool is_declared_as_tuple(const graph& source, array_view<value_id> outputs) {
  return outputs.size() == 1 && source.declared(outputs[0]).kind() == abstract_kind::tuple;
}

/// Adds to `types` the starting dtype of each output that the rule must give.
constexpr void prepare_outputs(node_visit& visit, bool train, dynamic_array<dtype>& types) {
  const array_view<value_id> outputs = visit.source.outputs(visit.node);
  if (!is_declared_as_tuple(visit.source, outputs)) {
    for (const value_id output : outputs) types.push_back(starting_type(visit.source.declared(output)));
    return;
  }
  const dynamic_array<abstract>& items = visit.source.declared(outputs[0]).items();
  if (items.empty()) visit.check.fail(error_kind::value, "the node is declared as an empty tuple, so has no output");
  const text_view op = visit.source.op(visit.node);
  const bool is_cut = op == "Conv2DFusion" || op == (train ? "Adam" : "FusedBatchNorm");
  for (std::size_t i = 0; i < items.size() && (i == 0 || !is_cut); ++i) {
    types.push_back(train ? dtype::unknown : starting_type(items[i]));
    if (!train && !items[i].is_tensor() && !tensor_list::is_list(items[i])) {
      visit.check.fail(error_kind::type, "output {} is declared as {}, which is no tensor", {i, to_string(items[i])});
    }
  }
}

/// Moves the results of a call into the visit's outputs.
constexpr void record_outputs(node_visit& visit, call_frame& frame) {
  dynamic_array<abstract>& results = frame.results;
  const std::size_t count = frame.starting_types.size();
  if (frame.is_deferred) {
    visit.is_deferred = true;
    while (results.size() > count) results.pop_back();
    for (abstract& result : results) result = dtype_only(result);
    while (results.size() < count) results.push_back(abstract(tensor_info{frame.starting_types[results.size()]}));
  }
  if (results.size() != count) {
    visit.check.fail(error_kind::value, "the rule gives {} output{}, but the node has {}",
                     {results.size(), results.size() == 1 ? "" : "s", count});
  } else if (is_declared_as_tuple(visit.source, visit.source.outputs(visit.node))) {
    visit.outputs[0] = abstract::tuple_of(moved(results));
  } else {
    for (std::size_t i = 0; i < count; ++i) visit.outputs[i] = moved(results[i]);
  }
}

}  // namespace foreshape::detail
