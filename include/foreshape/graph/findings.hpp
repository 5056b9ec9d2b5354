#pragma once

// What inference reports besides the abstracts.

#include <cstdint>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/core/condition.hpp"
#include "foreshape/core/error.hpp"
#include "foreshape/graph/ids.hpp"

namespace foreshape {

/// How the last attempt to infer a node ended. A node is *done* when it is `ok`.
enum class node_status : std::uint8_t {
  untried,
  ok,
  deferred,  ///< it needs a value that is not known yet; this is no failure
  error,
  skipped,  ///< an error upstream left it without inputs
};

/// One independent fault of a graph.
struct graph_error {
  /// `node_id::none` for a fault that belongs to no node, such as an output that nothing defines.
  node_id node = node_id::none;
  /// The node's name; for an unnamed node, its op and number, as in "Relu#3".
  text node_name{};
  text op{};
  /// The inputs as the rule saw them, without long contents. An omitted input is `none`.
  dynamic_array<abstract> inputs{};
  refusal reason{};
};

/// Something left to check at run time, and the node that first asked for it.
struct graph_condition {
  node_id node = node_id::none;
  condition claim{};
};

}  // namespace foreshape
