#include <cstdint>
#include <type_traits>

#include "foreshape/foreshape.hpp"
#include "foreshape/graph.hpp"
#include "support/catch.hpp"

namespace {

namespace fs = foreshape;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;

/// Four named nodes for each block, one of them with a rule of the user's.
constexpr fs::outcome<fs::abstract> residual_blocks(const char* image, int blocks, const char* pad_mode) {
  fs::graph g;
  fs::value_id x = g.input("x", fs::parse(image));
  const fs::value_id weight = g.parameter("weight", fs::parse("f32[16,3,3,16]"));
  for (int block = 0; block < blocks; ++block) {
    const fs::text number = fs::text().append_number(block);
    x = g.add_node(
        {.op = "Conv2DFusion", .name = "conv" + number, .inputs = {x, weight}, .attributes = {{"pad_mode", pad_mode}}});
    fs::value_id branch = g.add_node({.op = "Relu", .name = "relu" + number, .inputs = {x}});
    branch = g.add_node({.op = "Scale", .name = "scale" + number, .inputs = {branch}});
    x = g.add_node({.op = "Add", .name = "add" + number, .inputs = {x, branch}});
  }
  fs::rule_registry rules;
  rules.add("Scale", [](fs::rule_context&, fs::node_call& call) { call.give(call.input(0)); });
  return fs::infer(g, rules).try_result(x);
}

TEST_CASE("a graph of 200 nodes is inferred within the compilers' default limits, and lifted to a type") {
  constexpr auto result = fs::lift<[] { return residual_blocks("f32[B,H,32,16]", 50, "same"); }>();
  static_assert(std::is_same_v<decltype(result), const fs::tensor<fs::f32, B, H, 32, 16>>);
  CHECK(residual_blocks("f32[B,H,32,16]", 50, "same").value() == fs::abstract(result));
}

TEST_CASE("a lifted result carries the graph's conditions") {
  constexpr auto result = fs::lift<[] { return residual_blocks("f32[B,H,32,16]", 2, "valid"); }>();
  static_assert(result == fs::tensor<fs::f32, B, H - 4, 28, 16>{});
  static_assert(!fs::proven(result));
  const fs::abstract described(result);
  REQUIRE(parts_of(described).conditions.size() == 1);
  CHECK(to_string(parts_of(described).conditions[0]) == "H >= 5");
}

template <auto Make>
concept liftable = requires { fs::lift<Make>(); };

constexpr fs::outcome<fs::abstract> with_wrong_channels() {
  return residual_blocks("f32[B,8,8,3]", 1, "same");
}

static_assert(with_wrong_channels().error().message.view().starts_with("node 'conv0': Conv2DFusion(f32[B,8,8,3], "));
static_assert(!liftable<with_wrong_channels>);

/// Out of order, with a tuple, a tensor list, a subgraph and a deferred node.
constexpr bool resolves_later() {
  fs::graph body;
  body.add_output(
      body.add_node({.op = "TensorListStack", .inputs = {body.value("list"), body.literal(fs::parse("(-1,)"))}}));
  fs::graph g;
  const fs::added_node last = g.add_node({.op = "Run", .attributes = {{"body", g.add_subgraph(body)}}});
  const fs::value_id row = g.input("row", fs::parse("i32[1]"));
  g.add_node({.op = "TensorListFromTensor", .name = "list", .inputs = {g.value("pair")}});
  g.add_node({.op = "MakeTuple", .name = "pair", .inputs = {g.input("x", fs::parse("f32[2,3]")), row}});
  fs::rule_registry rules;
  rules.add("Run",
            [](fs::rule_context&, fs::node_call& call) { call.give(call.infer_subgraph("body", {}).outputs[0]); });
  fs::graph_inference inference = fs::infer(g, rules);
  const bool waited = inference.status(last) == fs::node_status::deferred;
  g.declare(row, fs::parse("i32[1]{3}"));
  return waited && inference.infer_all() && inference.result(last) == fs::parse("f32[2,3]");
}

static_assert(resolves_later());

}  // namespace
