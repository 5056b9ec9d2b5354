// Rules and costs of graphs
//
// Rules of your own for the nodes of a graph, the cost of a graph, and the tensor lists of converted loops.

#include <cstdint>
#include <foreshape/graph.hpp>

#include "support/catch.hpp"

namespace {

namespace fs = foreshape;

TEST_CASE("Rules: rule_registry, node_rule, node_call, max_node_inputs") {
  const fs::node_rule auto last_input = [](fs::rule_context&, fs::node_call& call) {
    if (call.expect_inputs(1, fs::max_node_inputs)) call.give(call.input(call.input_count() - 1));
  };
  fs::graph g;
  const fs::value_id y = g.add_node({.op = "Last", .inputs = {g.input("x", fs::parse("f32[B]"))}});
  fs::rule_registry rules;
  CHECK(fs::infer(g, rules.add("Last", last_input)).result(y) == fs::parse("f32[B]"));
}

TEST_CASE("Subgraphs: subgraph_id, subgraph_result") {
  fs::graph body;
  body.add_output(body.input("item", fs::parse("f32[*]")));
  fs::graph g;
  const fs::subgraph_id identity = g.add_subgraph(body);
  const fs::value_id y = g.add_node({.op = "Call", .attributes = {{"body", identity}}});

  fs::rule_registry rules;
  rules.add("Call", [](fs::rule_context&, fs::node_call& call) {
    const fs::subgraph_result inner = call.infer_subgraph("body", {fs::parse("f32[4]")});
    call.give(inner.outputs[0]);
  });
  CHECK(fs::infer(g, rules).result(y) == fs::parse("f32[4]"));
}

TEST_CASE("Cost: model_cost, op_cost, memory_peak") {
  fs::graph g;
  const fs::value_id x = g.input("x", fs::parse("f32[B,64]"));
  g.add_output(g.add_node({.op = "linear", .name = "head", .inputs = {x, g.parameter("w", fs::parse("f32[10,64]"))}}));

  const fs::model_cost cost = fs::cost_of(g);
  const fs::op_cost& linear = cost.ops[0];
  const fs::memory_peak& peak = cost.peaks[0];
  CHECK(to_string(linear.macs) == "640*B");
  CHECK(peak.node == "head");
}

TEST_CASE("Tensor lists: tensor_list, list_slots, max_list_length") {
  const auto list = fs::tensor_list::make(fs::dtype::f32, {3}, {fs::shape{3}, fs::list_slots::unset(2)});
  CHECK(to_string(list) == "tl(f32, [3], {[3], _, _})");
  CHECK_FALSE(fs::tensor_list::try_make(fs::dtype::f32, {3}, {fs::list_slots::unset(fs::max_list_length + 1)}));
}

// Decoding refuses words that are cut short, left over or contradictory, and an unknown dtype code.
TEST_CASE(
    "Tensor lists as words: encode, encode_compat, decode_tensor_list, try_encode, try_encode_compat, "
    "try_decode_tensor_list, max_encoded_words") {
  const fs::tensor_list list(fs::dtype::f32, {4});
  const fs::dynamic_array<std::int32_t> words = fs::encode(list);
  CHECK(fs::max_encoded_words >= words.size());
  CHECK(fs::decode_tensor_list(words) == list);
  CHECK(fs::encode_compat(list) == fs::try_encode_compat(list).value());
  CHECK_FALSE(fs::try_encode(fs::tensor_list(fs::dtype::i4, {4})));
  CHECK_FALSE(fs::try_decode_tensor_list({43}));
}

}  // namespace
