#pragma once

// Builds one-node graphs from text, and sums up what inference says of them.

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "foreshape/graph.hpp"
#include "support/catch.hpp"

namespace graph_checks {

namespace fs = foreshape;

inline std::string string_of(const fs::text& words) {
  return words;
}

inline fs::shape shape_from(std::string_view written) {
  return fs::parse("f32" + std::string(written)).info().dims;
}

/// Reads "tl(f32, [?,3], {[2,3], _})", written with just these spaces.
inline fs::tensor_list list_from(std::string_view written) {
  const std::size_t first = written.find(", ");
  const std::size_t second = written.find(", ", first + 1);
  const fs::dtype type = fs::detail::dtype_named(written.substr(3, first - 3));
  const fs::shape element = shape_from(written.substr(first + 2, second - first - 2));
  if (written[second + 2] == '?') return {type, element};
  fs::dynamic_array<fs::list_slots> slots;
  for (std::size_t at = second; at < written.size(); ++at) {
    if (written[at] == '_') slots.push_back({});
    if (written[at] == '[') slots.push_back(shape_from(written.substr(at, written.find(']', at) + 1 - at)));
  }
  return fs::tensor_list::make(type, element, slots);
}

inline fs::abstract value_from(std::string_view written) {
  if (written.starts_with("tl(")) return list_from(written).to_abstract();
  return fs::parse(written);
}

/// "=x" is the literal x, "~x" the output of a node that is declared as x and not done, "_" an omitted input, and
/// anything else a graph input.
inline fs::value_id add_operand(fs::graph& graph, std::string_view written) {
  if (written == "_") return fs::value_id::absent;
  if (written[0] == '=') return graph.literal(value_from(written.substr(1)));
  if (written[0] != '~') return graph.input("", value_from(written));
  const fs::value_id pending = graph.add_node({.op = "NotYet"});
  graph.declare(pending, value_from(written.substr(1)));
  return pending;
}

/// "f32[2]", "f32[B] if B == 2", "deferred f32[*]", or the kind of the node's error.
inline std::string summary(const fs::graph_inference& inference, fs::added_node node) {
  for (const fs::graph_error& fault : inference.errors()) {
    if (fault.node == node.node) return to_string(fault.reason.kind);
  }
  std::string answer = inference.is_done(node) ? "" : string_of(to_string(inference.status(node))) + " ";
  answer += string_of(fs::value_text(inference.described(node)));
  const char* separator = " if ";
  for (const fs::graph_condition& next : inference.conditions()) {
    if (next.node != node.node) continue;
    answer += separator + string_of(to_string(next.claim));
    separator = " and ";
  }
  return answer;
}

struct node_case {
  const char* op;
  std::initializer_list<const char*> inputs;
  const char* expected;
  std::initializer_list<fs::attribute> attributes{};
  const char* declared = "any";
  fs::data_layout layout = fs::data_layout::unset;
};

inline void check_nodes(std::initializer_list<node_case> cases, const fs::inference_options& options = {},
                        const fs::rule_registry& rules = {}) {
  for (const node_case& next : cases) {
    fs::graph graph;
    fs::node_spec spec{.op = next.op, .attributes = next.attributes, .layout = next.layout};
    std::string call = next.op;
    for (const char* const input : next.inputs) {
      spec.inputs.push_back(add_operand(graph, input));
      (call += ' ') += input;
    }
    const fs::added_node node = graph.add_node(spec);
    graph.declare(node, value_from(next.declared));
    fs::graph_inference inference(graph, rules, options);
    inference.infer(node);
    for (const fs::graph_error& fault : inference.errors()) call += "\n" + string_of(to_string(fault));
    INFO(call);
    CHECK(summary(inference, node) == next.expected);
  }
}

/// The kind of a refusal, or "accepted".
template <class T>
std::string kind_of(const fs::outcome<T>& answer) {
  return answer ? "accepted" : string_of(to_string(answer.error().kind));
}

/// A rule that gives its inputs, as it sees them, as one tuple.
constexpr void show_inputs(fs::rule_context& /*check*/, fs::node_call& call) {
  fs::dynamic_array<fs::abstract> seen;
  for (std::size_t i = 0; i < call.input_count(); ++i) seen.push_back(fs::abstract(call.input(i)));
  call.give(fs::abstract::tuple_of(seen));
}

}  // namespace graph_checks
