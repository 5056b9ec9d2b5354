#pragma once

// Finds the checks of a node that inference could not make. Each is left as an open condition, so that a model without
// conditions is one that runs at every size.

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "foreshape/onnx/inference/index_bounds.hpp"
#include "foreshape/onnx/value_call.hpp"

namespace foreshape::detail::onnx {

/// Keeps the results of an op that read no data from being taken for data, which no lookup checks.
inline void mark_lost_elements(node_visit& visit) {
  const auto is_no_data = [&](value_id input) {
    return input == value_id::absent || follows_from_sizes(visit.pass.described(input));
  };
  if (visit.inputs.empty() || !std::ranges::all_of(visit.source.dependencies(visit.node), is_no_data)) return;
  for (abstract& output : visit.outputs) {
    element_range& range = parts_of(output).info.range;
    if (!range.is_stated) range = {};
    if (output.is_tensor() && !follows_from_sizes(output) && output.info().dims.element_count() != 0) range.lose();
  }
}

/// Why some check of the visited node was not made, as a clause; empty if all were.
inline std::string_view why_unchecked(const node_visit& visit) {
  const text_view op = visit.source.op(visit.node);
  const bool takes_any_value = op == "Identity" || op == "Shape" || op == "Size" || op == "OptionalHasElement";
  for (const abstract* input : visit.inputs) {
    if (takes_any_value) break;
    // No abstract describes the maps that the ops of ai.onnx.ml take.
    const bool is_unknown = input->kind() == abstract_kind::any && visit.source.domain(visit.node) != ml_domain;
    if (is_unknown || (input->is_tensor() && !input->info().has_rank())) return "the rank of an input is not known";
    if (is_undecided_optional(*input)) return "an optional input may be empty";
  }
  for (const condition& claim : visit.check.added_conditions()) {
    if (!claim.is_opaque()) continue;
    if (claim.demands != relation::index_within) return "it needs a size that is not known";
    if (!gathers_within_bounds(visit, claim.right))
      return "its indices follow from sizes and constants, but are not known";
  }
  return {};
}

}  // namespace foreshape::detail::onnx
