#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "graph_checks.hpp"

namespace {

using namespace foreshape;
using namespace graph_checks;

using lines = std::vector<std::string>;

added_node add_named(graph& g, const char* op, const std::string& name, const lines& inputs) {
  node_spec spec{.op = op, .name = name};
  for (const std::string& input : inputs) spec.inputs.push_back(g.value(input));
  return g.add_node(spec);
}

lines errors_of(const graph_inference& inference) {
  lines found;
  for (const graph_error& fault : inference.errors()) found.push_back(to_string(fault));
  return found;
}

lines conditions_of(const graph_inference& inference) {
  lines found;
  for (const graph_condition& next : inference.conditions()) found.push_back(to_string(next.claim));
  return found;
}

/// Everything that an inference says, in the order of the graph's nodes.
lines everything(const graph& g, const graph_inference& inference) {
  lines found = errors_of(inference);
  for (std::size_t i = 0; i < g.node_count(); ++i) {
    const added_node node{static_cast<node_id>(i), g.outputs(static_cast<node_id>(i))[0]};
    found.push_back(summary(inference, node) + string_of(to_string(inference.value_layout(node))));
  }
  return found;
}

TEST_CASE("nodes may come in any order") {
  struct line {
    const char* op;
    const char* name;
    lines inputs;
  };
  std::vector<line> nodes{{"Relu", "a", {"x"}},       {"matmul", "b", {"a", "w"}}, {"Relu", "c", {"b"}},
                          {"Add", "d", {"b", "c"}},   {"Depend", "e", {"d", "a"}}, {"MakeTuple", "f", {"e", "c"}},
                          {"Concat", "result", {"f"}}};
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    std::shuffle(nodes.begin(), nodes.end(), random);
    graph g;
    for (const line& next : nodes) add_named(g, next.op, next.name, next.inputs);
    g.input("x", parse("f32[B,3]"));
    g.parameter("w", parse("f32[3,4]"));
    CHECK(infer(g).result(g.find("result")) == parse("f32[2*B,4]"));
  }
}

TEST_CASE("each independent error is reported once, and nothing downstream is blamed") {
  graph g;
  g.input("x", parse("f32[B,128]"));
  g.parameter("w", parse("f32[127,10]"));
  const added_node head = add_named(g, "matmul", "head", {"x", "w"});
  const added_node after = add_named(g, "Relu", "after", {"head"});
  const added_node further = add_named(g, "Mystery", "further", {"after", "head"});
  const added_node sound = add_named(g, "Relu", "sound", {"x"});
  add_named(g, "Mystery", "", {"sound"});
  const graph_inference inference = infer(g);
  const lines errors = errors_of(inference);
  REQUIRE(errors.size() == 2);
  CHECK(errors[0].starts_with("ValueError: node 'head': matmul(f32[B,128], f32[127,10]): "));
  CHECK(errors[0].ends_with("128 != 127"));
  CHECK(errors[1] == "TypeError: node 'Mystery#4': Mystery(f32[B,128]): the op 'Mystery' has no rule");
  CHECK(inference.status(head) == node_status::error);
  CHECK(inference.status(after) == node_status::skipped);
  CHECK(inference.status(further) == node_status::skipped);
  CHECK(inference.is_done(sound));
  CHECK(string_of(to_string(inference.try_result(sound).error())) == errors[0]);
}

TEST_CASE("a cycle, a dangling input and a second definition are clear errors") {
  graph g;
  g.input("x", parse("f32[2]"));
  const added_node behind = add_named(g, "Relu", "behind", {"b"});
  add_named(g, "Add", "a", {"b", "c"});
  add_named(g, "Add", "b", {"a", "c"});
  add_named(g, "Add", "c", {"a", "x"});
  const added_node self = add_named(g, "Depend", "self", {"self", "x"});
  const added_node first_reader = add_named(g, "Relu", "reader", {"typo"});
  const added_node second_reader = add_named(g, "Relu", "other", {"typo"});
  add_named(g, "Relu", "x", {"sound"});
  const added_node sound = add_named(g, "Relu", "sound", {"x"});
  g.add_output(g.value("lost"));
  graph_inference inference = infer(g);
  CHECK(errors_of(inference) ==
        lines{"ValueError: node 'x': Relu: the value 'x' is defined twice",
              "ValueError: node 'b': Add: the node depends on its own result, in a cycle through 'b', 'a', 'c'",
              "ValueError: node 'self': Depend: the node depends on its own result, in a cycle through 'self'",
              "ValueError: node 'reader': Relu: the input 'typo' is defined by no node, input or parameter",
              "ValueError: the graph output 'lost' is defined by no node, input or parameter"});
  CHECK(inference.status(behind) == node_status::skipped);
  CHECK(inference.status(second_reader) == node_status::skipped);
  CHECK(inference.is_done(sound));
  CHECK(inference.infer(first_reader) == node_status::error);
  CHECK(inference.infer(self) == node_status::error);
}

TEST_CASE("what a node requires is knowledge for later nodes") {
  graph g;
  g.input("mask", parse("f32[total]"));
  g.input("past", parse("f32[P]"));
  g.input("now", parse("f32[S]"));
  g.input("none", parse("f32[P]"));
  add_named(g, "Concat", "keys", {"past", "now"});
  const added_node asking = add_named(g, "Assign", "first", {"mask", "keys"});
  const added_node knowing = add_named(g, "Assign", "second", {"mask", "keys"});
  graph_inference inference = infer(g);
  CHECK(summary(inference, asking) == "f32[1] if total == P+S");
  CHECK(summary(inference, knowing) == "f32[1]");
  CHECK(parts_of(inference.result(knowing)).conditions.size() == 1);

  const added_node contradicting = add_named(g, "Assign", "third", {"mask", "none"});
  CHECK_FALSE(inference.infer_all());
  CHECK(summary(inference, contradicting) == "ValueError");
}

TEST_CASE("conditions past the cap on knowledge are still reported, each once") {
  graph g;
  const value_id four = g.input("", parse("f32[4]"));
  constexpr std::size_t count = detail::max_known_conditions + 6;
  for (std::size_t i = 0; i < 2 * count; ++i) {
    g.add_node({.op = "Assign", .inputs = {g.input("", parse("f32[N" + std::to_string(i % count) + "]")), four}});
  }
  const lines conditions = conditions_of(infer(g));
  REQUIRE(conditions.size() == count);
  CHECK(conditions.back() == "N" + std::to_string(count - 1) + " == 4");
}

TEST_CASE("a size that depends on contents has a name of its own") {
  graph g;
  g.input("x", parse("f32[9]"));
  const added_node first = add_named(g, "nonzero", "a", {"x"});
  const added_node second = add_named(g, "nonzero", "b", {"x"});
  const added_node doubled = add_named(g, "Add", "c", {"a", "a"});
  const graph_inference inference = infer(g);
  CHECK(inference.described(first).info().dims[0].is_symbolic());
  CHECK(inference.described(first) != inference.described(second));
  CHECK(inference.described(doubled) == inference.described(first));
  CHECK(inference.conditions().empty());
}

TEST_CASE("inferring again after a change gives what a fresh pass gives") {
  graph g;
  const value_id x = g.input("x", parse("f32[B,6]"), data_layout::nchw);
  const value_id target = g.input("target", parse("i32[?]"));
  g.parameter("w", parse("f32[3,4]"));
  add_named(g, "Reshape", "rows", {"x", "target"});
  add_named(g, "matmul", "product", {"rows", "w"});
  const added_node last = add_named(g, "Relu", "y", {"product"});
  graph_inference reused(g);
  const char* const changes[][3] = {
      {"f32[B,6]", "i32[?]", "deferred f32[*]"}, {"f32[B,6]", "i32[2]{-1,3}", "f32[2*B,4]"},
      {"f32[B,6]", "i32[2]{4,3}", "f32[4,4]"},   {"f32[B,6]", "i32[2]{-1,2}", "skipped any"},
      {"f32[C,3]", "i32[2]{-1,3}", "f32[C,4]"},  {"f16[C,3]", "i32[?]", "deferred ?[*]"}};
  for (const auto& change : changes) {
    g.declare(x, parse(change[0]));
    g.declare(target, parse(change[1]));
    reused.infer_all();
    CHECK(summary(reused, last) == change[2]);
    CHECK(everything(g, reused) == everything(g, infer(g)));
  }
  CHECK(string_of(reused.try_result(last).error().message) == "node 'y' is deferred");
  CHECK(kind_of(reused.try_result(g.find("nothing"))) == "KeyError");
}

TEST_CASE("a subgraph reads outer values, and its conditions stay inside") {
  graph innermost;
  innermost.add_output(
      innermost.add_node({.op = "Assign", .inputs = {innermost.input("item", {}), innermost.value("late")}}));
  graph body;
  body.add_output(body.add_node(
      {.op = "Apply", .inputs = {body.input("item", {})}, .attributes = {{"body", body.add_subgraph(innermost)}}}));
  graph g;
  const value_id x = g.input("x", parse("f32[B]"));
  const added_node applied = g.add_node({.op = "Apply", .inputs = {x}, .attributes = {{"body", g.add_subgraph(body)}}});
  const value_id target = g.input("target", parse("i32[1]{4}"));
  g.parameter("w", parse("f32[2,2]"));
  add_named(g, "Reshape", "late", {"w", "target"});
  const added_node untouched = add_named(g, "Relu", "y", {"x"});

  lines inner_conditions;
  rule_registry rules;
  rules.add("Apply", [&](rule_context&, node_call& call) {
    const subgraph_result found = call.infer_subgraph("body", {call.described_input(0)});
    for (const condition& claim : found.conditions) inner_conditions.push_back(to_string(claim));
    for (const abstract& output : found.outputs) call.give(output);
  });
  graph_inference inference = infer(g, rules);
  CHECK(summary(inference, applied) == "f32[1]");
  CHECK(summary(inference, untouched) == "f32[B]");
  CHECK(inner_conditions == lines{"B == 4"});
  CHECK(inference.conditions().empty());

  g.declare(target, parse("i32[?]"));
  CHECK(inference.infer_all());
  CHECK(inference.status(applied) == node_status::deferred);

  g.declare(target, parse("i32[1]{4}"));
  g.declare(x, parse("f32[5]"));
  CHECK_FALSE(inference.infer_all());
  CHECK(errors_of(inference)[0].find("in its subgraph, node 'Assign#0': Assign(f32[5], f32[4])") != std::string::npos);
}

TEST_CASE("a long chain, added backwards, needs no deep stack") {
  constexpr std::size_t length = 30'000;
  for (const bool is_cycle : {false, true}) {
    graph g;
    const value_id last = g.value();
    const value_id monad = g.literal(parse("U"));
    value_id output = last;
    for (std::size_t i = 0; i < length; ++i) {
      const value_id input = is_cycle && i + 1 == length ? last : g.value(i + 1 == length ? "x" : "");
      g.add_node({.op = i < length / 10 ? "Relu" : "Depend", .inputs = {input, monad}, .outputs = {output}});
      output = input;
    }
    g.input("x", parse("f32[B]"));
    const graph_inference inference = infer(g);
    if (is_cycle) {
      REQUIRE(inference.errors().size() == 1);
      CHECK(errors_of(inference)[0].ends_with("and 29992 more"));
    } else {
      CHECK(inference.result(last) == parse("f32[B]"));
    }
  }
}

TEST_CASE("tuples that nest without end are refused once") {
  graph g;
  value_id tuple = g.input("x", parse("f32[1]"));
  for (int level = 0; level < 200; ++level) tuple = g.add_node({.op = "MakeTuple", .inputs = {tuple}});
  const lines errors = errors_of(infer(g));
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].find("nest 64 deep") != std::string::npos);
}

TEST_CASE("a graph keeps its names and attributes, through growth and copies") {
  graph g;
  const added_node node = g.add_node({.op = "Op",
                                      .name = "first",
                                      .attributes = {{"alpha", 0.5},
                                                     {"scales", dynamic_array<double>{1, 2}},
                                                     {"names", dynamic_array<text>{"a", "b"}}},
                                      .domain = "vendor",
                                      .tag = 7});
  const text_view name = g.node_name(node);
  for (int i = 0; i < 500; ++i) add_named(g, "Relu", "node" + std::to_string(i), {"first"});
  graph copy = g;
  add_named(copy, "Relu", "more", {"node499"});
  CHECK(name == "first");
  CHECK(g.find("more") == value_id::absent);
  CHECK(copy.value_name(copy.inputs(copy.producer(copy.find("more")))[0]) == "node499");
  CHECK((copy.domain(node) == "vendor" && copy.tag(node) == 7));
  CHECK(copy.attributes(node)[0].real() == 0.5);
  CHECK(copy.attributes(node)[1].reals()[1] == 2);
  CHECK(copy.attributes(node)[2].strings()[1] == "b");
}

}  // namespace
