#pragma once

// What a bool says of sizes. Its contents are a formula that is 0 or 1; the comparisons that computed it are plainer.

#include <cstddef>
#include <map>
#include <optional>

#include "foreshape/core/condition.hpp"
#include "foreshape/graph/detail/pass.hpp"
#include "foreshape/rules/contents/element_math.hpp"

namespace foreshape::detail::onnx {

/// The one element of `value`, if that is known.
inline element sole_element(const abstract& value) {
  const tensor_info& info = value.info();
  if (!value.is_tensor() || !info.has_contents || info.dims.element_count() != 1) return {};
  return info.at(0);
}

/// The one integer or bool in `value`, or `?`.
inline dimension sole_integer(const abstract& value) {
  return sole_element(value).as_dimension();
}

/// For the bools that Ifs give, the conditions that all hold just when one is true.
using flag_notes = std::map<value_id, condition_list>;

class flag_reader {
 public:
  flag_reader(const graph_pass& pass, const flag_notes& notes) : pass_(pass), graph_(pass.source()), notes_(notes) {}

  /// Conditions that all hold just when the one bool in `flag` is `truth`. None if that depends on more than sizes.
  std::optional<condition_list> claims(value_id flag, bool truth) {
    claims_ = {};
    if (!read(flag, truth)) return std::nullopt;
    return claims_;
  }

 private:
  bool read(value_id flag, bool truth) {
    if (flag == value_id::absent) return false;
    const dimension contents = sole_integer(pass_.described(flag));
    if (contents == (truth ? 1 : 0)) return true;
    const std::size_t known = claims_.size();
    if (!contents.is_number() && nodes_left_-- > 0 && read_producer(flag, truth)) return true;
    while (claims_.size() > known) {
      claims_.pop_back();
    }
    return add(relation::equal, contents, 0, !truth);
  }

  bool read_producer(value_id flag, bool truth) {
    const node_id node = graph_.producer(flag);
    if (node == node_id::none || !graph_.domain(node).empty() || graph_.inputs(node).empty()) return false;
    const text_view op = graph_.op(node);
    const array_view<value_id> inputs = graph_.inputs(node);
    if (op == "Not") return read(inputs[0], !truth);
    if (const auto noted = notes_.find(flag); truth && noted != notes_.end()) {
      for (const condition& claim : noted->second) {
        claims_.push_back(claim);
      }
      return true;
    }
    if (op == "If") {
      // A `break` is exported as an If that gives true or false.
      const dimension contents = sole_integer(pass_.described(flag));
      const dimension chosen = sole_integer(pass_.described(inputs[0]));
      if (contents.is_unknown()) return false;
      return contents == chosen ? read(inputs[0], truth) : contents == 1 - chosen && read(inputs[0], !truth);
    }
    if (op == "Identity" || op == "Cast" || op == "Squeeze" || op == "Unsqueeze" || op == "Reshape") {
      // An integer is true unless it is 0, as a bool is, but its own producer is no comparison.
      if (pass_.described(inputs[0]).info().type == dtype::boolean) return read(inputs[0], truth);
      return add(relation::equal, sole_integer(pass_.described(inputs[0])), 0, !truth);
    }
    if (inputs.size() != 2) return false;
    if (op == (truth ? "And" : "Or")) return read(inputs[0], truth) && read(inputs[1], truth);
    // tf2onnx casts integers to floats to compare them.
    const abstract& first = pass_.described(inputs[0]);
    const element_math::fraction_pair sides =
        element_math::comparable(first.info().type, sole_element(first), sole_element(pass_.described(inputs[1])));
    const dimension& left = sides.left;
    const dimension& right = sides.right;
    if (op == "Equal") return add(relation::equal, left, right, truth);
    if (op == "LessOrEqual" || op == "Greater") return add(relation::at_most, left, right, truth == (op != "Greater"));
    return (op == "GreaterOrEqual" || op == "Less") && add(relation::at_most, right, left, truth == (op != "Less"));
  }

  /// Adds that `left` and `right` are, or are not, `equal` or `at_most`.
  bool add(relation demands, const dimension& left, const dimension& right, bool holds) {
    if (left.is_unknown() || right.is_unknown()) return false;
    condition claim{demands, left, right, {}, {}};
    if (!holds && demands == relation::equal) claim.demands = relation::not_equal;
    if (!holds && demands == relation::at_most) claim = {demands, right + 1, left, {}, {}};
    claims_.push_back(moved(claim));
    return true;
  }

  const graph_pass& pass_;
  const graph& graph_;
  const flag_notes& notes_;
  condition_list claims_;
  int nodes_left_ = 32;
};

}  // namespace foreshape::detail::onnx
