#pragma once

// Bounds on elements that no formula follows, read off the nodes that computed them. They need not be reached, so they
// can prove that a lookup succeeds, and never that it fails. Indices that are clamped are the usual case, such as
// buckets of the logarithm of a distance.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

#include "foreshape/graph/detail/pass.hpp"
#include "foreshape/rules/contents/magnitude.hpp"

namespace foreshape::detail::onnx {

/// Every element is from `least` to `most`. The bounds of floats are both finite, or say nothing.
struct element_bounds {
  double least = -HUGE_VAL;
  double most = HUGE_VAL;

  [[nodiscard]] bool is_finite() const { return std::isfinite(least) && std::isfinite(most); }
};

class bounds_reader {
 public:
  explicit bounds_reader(const graph_pass& pass) : pass_(pass), graph_(pass.source()) {}

  element_bounds read(value_id value) {
    if (value == value_id::absent || nodes_left_-- <= 0) return {};
    const tensor_info& info = pass_.described(value).info();
    element_bounds found = info.has_contents ? of_listed(info) : fitted(info.type, of_producer(value));
    if (info.range.values.size() == 1) found = both(found, of_element(info.range.values[0]));
    const auto given = assumed_.find(value);
    return given == assumed_.end() ? found : both(found, given->second);
  }

 private:
  /// What is known of the elements at the position that is being read.
  using assumptions = std::map<value_id, element_bounds>;

  /// Stands for the bound of a formula that has none.
  static constexpr double endless = 0x1p62;

  static element_bounds of_element(const element& item) {
    if (item.is_real() && !std::isnan(item.as_real())) return {item.as_real(), item.as_real()};
    if (item.as_dimension().is_unknown()) return {};
    const interval range = bounds(item.as_dimension());
    constexpr std::int64_t exact = std::int64_t{1} << 52;
    if (range.lower > exact || range.upper < -exact) return {};
    return {range.lower < -exact ? -endless : static_cast<double>(range.lower),
            range.upper > exact ? endless : static_cast<double>(range.upper)};
  }

  static element_bounds both(const element_bounds& first, const element_bounds& second) {
    return {std::max(first.least, second.least), std::min(first.most, second.most)};
  }

  static element_bounds either(const element_bounds& first, const element_bounds& second) {
    return {std::min(first.least, second.least), std::max(first.most, second.most)};
  }

  static element_bounds of_listed(const tensor_info& info) {
    element_bounds found{HUGE_VAL, -HUGE_VAL};
    for (const element& item : info.elements) {
      found = either(found, of_element(item));
    }
    return found;
  }

  /// `exact` once a runtime has rounded it to `type`.
  static element_bounds fitted(dtype type, const element_bounds& exact) {
    if (type == dtype::boolean) return {0, 1};
    if (type == dtype::f32 || type == dtype::f64) {
      constexpr double error = 0x1p-20;
      if (!exact.is_finite() || exact.least < -0x1p100 || exact.most > 0x1p100) return {};
      return {exact.least - std::abs(exact.least) * error, exact.most + std::abs(exact.most) * error};
    }
    if (!dtypes::integers.contains(type)) return {};
    const interval whole = element_math::range_of(type);
    const bool fits = exact.least >= std::max(static_cast<double>(whole.lower), -endless) &&
                      exact.most <= std::min(static_cast<double>(whole.upper), endless);
    return fits ? element_bounds{std::trunc(exact.least), std::trunc(exact.most)} : element_bounds{};
  }

  element_bounds of_producer(value_id value) {
    const node_id node = graph_.producer(value);
    if (node == node_id::none || !graph_.domain(node).empty() || graph_.inputs(node).empty()) return {};
    const text_view op = graph_.op(node);
    const array_view<value_id> inputs = graph_.inputs(node);
    if (op == "Cast" || op == "Identity") return read(inputs[0]);
    for (const char* const moving :
         {"Reshape", "Squeeze", "Unsqueeze", "Flatten", "Expand", "Tile", "Transpose", "Slice", "Gather"}) {
      if (op == moving) return read_assuming(inputs[0], {});
    }
    if (op == "Where" && inputs.size() == 3) {
      return either(read_chosen(inputs[1], inputs[0], true), read_chosen(inputs[2], inputs[0], false));
    }
    const element_bounds x = read(inputs[0]);
    // Runtimes differ in what the clamp of a NaN is.
    if (!x.is_finite() && !dtypes::integers.contains(pass_.described(value).info().type)) return {};
    if (op == "Clip" && inputs.size() == 3)
      return combined("Min", combined("Max", x, read(inputs[1])), read(inputs[2]));
    if (inputs.size() == 2) {
      const element_bounds y = read(inputs[1]);
      if (y.is_finite() || dtypes::integers.contains(pass_.described(value).info().type)) return combined(op, x, y);
    }
    if (inputs.size() != 1 || !x.is_finite()) return {};
    if (op == "Neg") return {-x.most, -x.least};
    if (op == "Abs") return {std::max({x.least, -x.most, 0.0}), std::max(-x.least, x.most)};
    if (op == "Floor" || op == "Ceil" || op == "Round") return {std::floor(x.least), std::ceil(x.most)};
    if (op == "Log" && x.least > 0) return {std::log(x.least), std::log(x.most)};
    return {};
  }

  static element_bounds combined(text_view op, const element_bounds& x, const element_bounds& y) {
    if (op == "Min") return {std::min(x.least, y.least), std::min(x.most, y.most)};
    if (op == "Max") return {std::max(x.least, y.least), std::max(x.most, y.most)};
    if (!x.is_finite() || !y.is_finite()) return {};
    if (op == "Add") return {x.least + y.least, x.most + y.most};
    if (op == "Sub") return {x.least - y.most, x.most - y.least};
    if (op == "Mul") {
      const auto [least, most] = std::minmax({x.least * y.least, x.least * y.most, x.most * y.least, x.most * y.most});
      return {least, most};
    }
    if (op != "Div" || y.least <= 0) return {};
    return {std::min(x.least / y.least, x.least / y.most), std::max(x.most / y.least, x.most / y.most)};
  }

  /// The bounds of `value` wherever `flag` is `truth`. A comparison of integers narrows its left side.
  element_bounds read_chosen(value_id value, value_id flag, bool truth) {
    const node_id node = graph_.producer(flag);
    if (node == node_id::none || graph_.op(node) != "Less" || !graph_.domain(node).empty()) return read(value);
    const value_id compared = graph_.inputs(node)[0];
    if (!dtypes::integers.contains(pass_.described(compared).info().type)) return read(value);
    const element_bounds limit = read(graph_.inputs(node)[1]);
    assumptions narrowed = assumed_;
    narrowed[compared] = truth ? element_bounds{-HUGE_VAL, limit.most - 1} : element_bounds{limit.least, HUGE_VAL};
    return read_assuming(value, std::move(narrowed));
  }

  element_bounds read_assuming(value_id value, assumptions given) {
    assumed_.swap(given);
    const element_bounds found = read(value);
    assumed_.swap(given);
    return found;
  }

  const graph_pass& pass_;
  const graph& graph_;
  assumptions assumed_;
  int nodes_left_ = 256;
};

/// Whether the visited node is a Gather whose indices surely fit the axis.
inline bool gathers_within_bounds(const node_visit& visit, const dimension& length) {
  if (visit.source.op(visit.node) != "Gather") return false;
  const element_bounds indices = bounds_reader(visit.pass).read(visit.source.inputs(visit.node)[1]);
  const auto size = static_cast<double>(bounds(length).lower);
  return indices.least >= -size && indices.most < size;
}

}  // namespace foreshape::detail::onnx
