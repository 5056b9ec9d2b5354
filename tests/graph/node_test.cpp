#include <cstddef>
#include <cstdint>
#include <string>

#include "graph_checks.hpp"

namespace {

using namespace foreshape;
using namespace graph_checks;

using words = dynamic_array<std::int32_t>;

rule_registry test_rules() {
  rule_registry rules;
  rules.add("Show", show_inputs);
  rules.add("Declared", [](rule_context&, node_call& call) {
    for (std::size_t i = 0; i < call.output_count(); ++i) call.give(tensor_info{call.output_type(i), {1}});
  });
  rules.add("Pair", [](rule_context&, node_call& call) {
    call.give(parse("f32[2]"));
    call.give(parse("i32[3]"));
    call.set_output_layout(1, data_layout::nchw);
  });
  return rules;
}

TEST_CASE("an op is supported when it has a rule, and asking changes nothing") {
  graph g;
  const value_id x = g.input("x", parse("f32[2]"));
  const added_node built_in = g.add_node({.op = "Relu", .inputs = {x}});
  const added_node custom = g.add_node({.op = "Show", .inputs = {x}});
  const added_node unknown_op = g.add_node({.op = "Mystery"});
  const added_node foreign = g.add_node({.op = "Relu", .domain = "vendor"});
  const added_node subgraph_call = g.add_node({.attributes = {{"callee", g.add_subgraph({})}}});
  graph_inference inference(g, test_rules());
  CHECK(inference.supports(built_in));
  CHECK(inference.supports(custom));
  CHECK_FALSE(inference.supports(unknown_op));
  CHECK_FALSE(inference.supports(subgraph_call));
  CHECK(inference.status(built_in) == node_status::untried);
  CHECK_FALSE(inference.is_done(built_in));
  CHECK(inference.infer(built_in) == node_status::ok);
  CHECK_FALSE(inference.supports(foreign));
  CHECK(inference.infer(foreign) == node_status::error);
  CHECK(static_cast<int>(data_layout::nchw) == 0);
  CHECK(static_cast<int>(data_layout::nhwc) == 1);

  CHECK(graph_inference(g, rule_registry().add("vendor", "Relu", show_inputs)).supports(foreign));
}

TEST_CASE("a user's rule comes first, and its answer is final") {
  const std::string captured = "i8[7]";
  rule_registry rules;
  rules.add("Relu", show_inputs);
  rules.add("Relu", [captured](rule_context&, node_call& call) { call.give(parse(captured)); });
  rules.add("Add", [](rule_context& check, node_call&) { check.fail(error_kind::key, "not today"); });
  check_nodes({{"Relu", {"f32[2]"}, "i8[7]"},
               {"Add", {"f32[2]", "f32[2]"}, "KeyError"},
               {"Mul", {"f32[2]", "f32[2]"}, "f32[2]"},
               {"Mystery", {"f32[2]"}, "TypeError"}},
              {}, rules);
}

TEST_CASE("a node is ok, deferred or in error") {
  check_nodes({{"Relu", {"f32[?,3]"}, "f32[?,3]"},
               {"Relu", {"f32[*]"}, "f32[*]"},
               {"Relu", {"~f32[2,3]"}, "deferred f32[*]"},
               {"Relu", {"~any"}, "deferred ?[*]"},
               {"lt", {"~f32[2]", "f32[2]"}, "deferred bool[*]"},
               {"Conv2DFusion", {"~f16[9]", "f16[4,3,3,3]"}, "deferred f16[*]"},
               {"Reshape", {"f32[6]", "i32[?]"}, "deferred f32[*]"},
               {"Relu", {}, "TypeError"},
               {"Relu", {"_"}, "TypeError"},
               {"Relu", {"f32[2]", "f32[2]"}, "TypeError"}});
}

TEST_CASE("an error clears done, and leaves the result and the layout") {
  graph g;
  const value_id x = g.input("x", parse("f32[2]"), data_layout::nchw);
  const added_node node = g.add_node({.op = "Relu", .inputs = {x}});
  graph_inference inference(g);
  CHECK(inference.infer(node) == node_status::ok);
  g.declare(x, parse("(f32[5],)"));
  CHECK(inference.infer(node) == node_status::error);
  CHECK(inference.infer(node) == node_status::error);
  CHECK(inference.errors().size() == 1);
  CHECK_FALSE(inference.is_done(node));
  CHECK(inference.described(node) == parse("f32[2]"));
  CHECK(inference.node_layout(node) == data_layout::nchw);
  g.declare(x, parse("f16[5]"));
  inference.infer(node);
  CHECK(summary(inference, node) == "f16[5]");
}

TEST_CASE("a shape that no tensor has is an error, from a rule or from an input") {
  graph g;
  const value_id negative = g.input("", abstract(tensor_info{dtype::f32, {-3}}));
  const added_node copied = g.add_node({.op = "Relu", .inputs = {negative}});
  const value_id sound = g.add_node({.op = "Relu", .inputs = {g.input("", parse("f32[2]"))}});
  const added_node shrunk = g.add_node({.op = "Shrink", .inputs = {sound}});
  rule_registry rules;
  rules.add("Shrink",
            [](rule_context&, node_call& call) { call.give(tensor_info{dtype::f32, {call.input(0).dims[0] - 3}}); });
  const graph_inference inference = infer(g, rules);
  CHECK(summary(inference, copied) == "ValueError");
  CHECK(summary(inference, shrunk) == "ValueError");
}

TEST_CASE("Depend, MakeTuple and monads are cleaned up at any depth") {
  graph g;
  const auto vector = [&](std::int64_t size) { return g.input("", abstract(tensor_info{dtype::f32, {size}})); };
  const auto node = [&](const char* op, dynamic_array<value_id> inputs) {
    return g.add_node({.op = op, .inputs = inputs});
  };
  const value_id b = vector(2);
  const value_id monad = g.literal(parse("U"));
  const value_id inner = node("MakeTuple", {vector(4), node("Depend", {vector(5), b})});
  const added_node nested =
      node("Show", {node("Depend", {vector(1), b}), node("MakeTuple", {vector(3), inner}), monad});
  const added_node odd = node("Show", {node("Depend", {vector(1), b, vector(3)}), node("UpdateState", {monad, b})});
  const added_node picked = node("Show", {node("TupleGetItem", {node("Depend", {inner, b}), g.literal(parse("1"))})});

  graph_inference inference(g, test_rules());
  for (const bool is_whole : {false, true}) {
    for (const added_node next : {nested, odd, picked}) inference.infer(next);
    if (is_whole) CHECK(inference.infer_all());
    CHECK(summary(inference, nested) == "(f32[1], f32[3], f32[4], f32[5])");
    CHECK(summary(inference, odd) == "(f32[1], f32[2], f32[3])");
    CHECK(summary(inference, picked) == "(f32[5],)");
  }
  CHECK(g.inputs(nested).size() == 3);
  CHECK(inference.described(inner) == parse("(f32[4], f32[5])"));
}

TEST_CASE("constant inputs reach the rule as tensors") {
  check_nodes({{"Show", {"i32[2]{4,5}", "=f32[]{1}", "f32[B]"}, "(i32[2]{4,5}, f32[]{1}, f32[B])"},
               {"Show", {"ref(\"w\", f32[2])"}, "(f32[2],)"},
               {"Show", {"=3", "=i32(-4)", "=true"}, "(i32[1]{3}, i32[1]{-4}, bool[1]{true})"},
               {"Show", {"=(2, 3)", "=[i32(2), 3]", "=()"}, "(i32[2]{2,3}, i32[2]{2,3}, i32[0]{})"},
               {"Show", {"=type(f32)"}, "(i32[1]{43},)"},
               {"Show", {"3"}, "TypeError"},
               {"Show", {"(f32[2],)"}, "TypeError"},
               {"Show", {"=2147483648"}, "ValueError"},
               {"Show", {"=(1, -2147483649)"}, "ValueError"},
               {"Show", {"=(f32(1),)"}, "TypeError"},
               {"Show", {"=type(i4)"}, "ValueError"},
               {"Show", {"f32[2]", "=f32(1)"}, "(f32[2], f32[1]{1})"},
               {"Show", {"=\"a\""}, "TypeError"},
               {"Show", {"=none"}, "TypeError"}},
              {}, test_rules());
  check_nodes({{"Show", {"=f32[]{1}", "f32[]"}, "(f32[1]{1}, f32[])"}}, {.train = true}, test_rules());

  graph g;
  const value_id weight = g.parameter("w", parse("i32[1]{9}"));
  const value_id variable = g.add_node({.op = "Relu", .inputs = {g.input("x", parse("f32[2]"))}});
  const added_node mixed = g.add_node({.op = "Show", .inputs = {weight, variable, g.literal(parse("3"))}});
  const added_node with_subgraph = g.add_node({.op = "Show", .inputs = {g.literal(g.add_subgraph({}))}});
  const graph_inference inference = infer(g, test_rules());
  CHECK(summary(inference, mixed) == "(i32[1]{9}, f32[2], i32[1]{3})");
  CHECK(summary(inference, with_subgraph) == "TypeError");
}

TEST_CASE("TupleGetItem stands for one output of its producer") {
  graph g;
  const added_node pair = g.add_node({.op = "Pair"});
  g.declare(pair, parse("(f32[*], i32[*])"));
  const added_node apart = g.add_node({.op = "Pair", .outputs = {g.value("first"), g.value("second")}});
  const auto item = [&](value_id of, const char* index) {
    return g.add_node({.op = "TupleGetItem", .inputs = {of, g.literal(parse(index))}});
  };
  const auto show = [&](value_id input) { return g.add_node({.op = "Show", .inputs = {input}}); };
  graph_inference inference(g, test_rules());
  const auto inferred = [&](added_node node) {
    inference.infer(node);
    return summary(inference, node);
  };
  const added_node early = g.add_node({.op = "Relu", .inputs = {item(pair, "1")}});
  CHECK(inferred(early) == "deferred i32[*]");
  CHECK(inferred(pair) == "(f32[2], i32[3])");
  CHECK(inferred(early) == "i32[3]");
  CHECK(inference.node_layout(early) == data_layout::nchw);
  CHECK(inference.value_layout(pair, 0) == data_layout::nhwc);
  CHECK(inferred(show(item(pair, "2"))) == "IndexError");
  CHECK(inferred(show(item(pair, "i64(?)"))) == "TypeError");
  CHECK(inferred(show(item(early, "0"))) == "TypeError");
  CHECK(inferred(show(pair)) == "TypeError");
  CHECK(inferred(item(pair, "0")) == "f32[2]");
  CHECK(inferred(apart) == "f32[2]");
  CHECK(inferred(show(g.find("second"))) == "(i32[3],)");
  CHECK(inferred(show(item(apart, "1"))) == "(i32[3],)");
  CHECK(inference.value_layout(g.find("second")) == data_layout::nchw);
  check_nodes({{"Show", {"tl(f32, [3], {_, _})", "tl(i8, [3], ?)"}, "(f32[2], i8[?])"}}, {}, test_rules());
}

TEST_CASE("deferral spreads downstream, and ends when the value arrives") {
  graph g;
  const value_id target = g.input("target", parse("i32[?]"));
  const added_node a = g.add_node({.op = "Reshape", .inputs = {g.input("x", parse("f16[6]")), target}});
  const added_node b = g.add_node({.op = "Relu", .inputs = {g.add_node({.op = "Depend", .inputs = {a, target}})}});
  const added_node c = g.add_node({.op = "Relu", .inputs = {b}});
  graph_inference inference(g);
  for (const added_node next : {a, b, c}) {
    inference.infer(next);
    CHECK(summary(inference, next) == "deferred f16[*]");
  }
  g.declare(target, parse("i32[2]{2,3}"));
  CHECK(inference.infer(c) == node_status::deferred);
  for (const added_node next : {a, b, c}) {
    inference.infer(next);
    CHECK(summary(inference, next) == "f16[2,3]");
  }
}

TEST_CASE("a user's rule sees the pending mark, and may still answer") {
  rule_registry rules;
  rules.add("Copy", [](rule_context&, node_call& call) { call.give(call.input(0)); });
  rules.add("Wait", [](rule_context&, node_call& call) { call.defer(); });
  rules.add("Mark", [](rule_context&, node_call& call) { call.give(tensor_info{dtype::u8, {call.is_pending(0)}}); });
  check_nodes({{"Copy", {"~f32[2]"}, "deferred f32[*]"},
               {"Wait", {}, "deferred i8[*]", {}, "i8[2]"},
               {"Mark", {"~f32[2]"}, "u8[1]"},
               {"Mark", {"f32[*]"}, "u8[0]"}},
              {}, rules);
}

TEST_CASE("the declaration gives the number of outputs and their starting dtypes") {
  const char* const triple = "(f16[*], i8[*], u8[*])";
  rule_registry rules = test_rules();
  const auto count_outputs = [](rule_context&, node_call& call) {
    for (std::size_t i = 0; i < call.output_count(); ++i) call.give(tensor_info{call.output_type(i), {1}});
  };
  for (const char* const op : {"Conv2DFusion", "FusedBatchNorm", "Adam"}) rules.add(op, count_outputs);
  check_nodes({{"Declared", {}, "i8[1]", {}, "i8[5]"},
               {"Declared", {}, "f32[1]", {}, "3"},
               {"Declared", {}, "(f16[1], i8[1], u8[1])", {}, triple},
               {"Declared", {}, "(i8[1],)", {}, "(i8[5],)"},
               {"Declared", {}, "ValueError", {}, "()"},
               {"Declared", {}, "TypeError", {}, "(f32[1], 3)"},
               {"Conv2DFusion", {}, "(f16[1],)", {}, "(f16[*], 3)"},
               {"FusedBatchNorm", {}, "(f16[1],)", {}, triple},
               {"Adam", {}, "(f16[1], i8[1], u8[1])", {}, triple},
               {"Pair", {}, "ValueError"},
               {"Relu", {"f32[2]"}, "ValueError", {}, triple}},
              {}, rules);
  check_nodes({{"Conv2DFusion", {}, "(?[1],)", {}, triple},
               {"FusedBatchNorm", {}, "(?[1], ?[1], ?[1])", {}, triple},
               {"Adam", {}, "(?[1],)", {}, triple},
               {"Declared", {}, "(?[1], ?[1])", {}, "(f32[1], 3)"},
               {"Declared", {}, "ValueError", {}, "()"}},
              {.train = true}, rules);
}

TEST_CASE("a node takes the layout of its first input") {
  graph g;
  const value_id constant = g.parameter("w", parse("f32[1,3,8,8]"));
  const added_node stated = g.add_node({.op = "Relu", .inputs = {constant}, .layout = data_layout::nchw});
  const added_node unstated = g.add_node({.op = "Relu", .inputs = {constant}});
  const added_node follower = g.add_node({.op = "Add", .inputs = {stated, unstated}, .layout = data_layout::nhwc});
  const added_node alone = g.add_node({.op = "Declared", .layout = data_layout::nchw});
  const added_node waiting = g.add_node({.op = "Reshape", .inputs = {stated, g.input("", parse("i32[?]"))}});
  const added_node turned = g.add_node({.op = "Transpose", .inputs = {stated, g.literal(parse("(0, 2, 3, 1)"))}});
  const graph_inference inference = infer(g, test_rules());
  for (const added_node next : {stated, follower, alone, waiting}) {
    CHECK(inference.node_layout(next) == data_layout::nchw);
    CHECK(inference.value_layout(next) == data_layout::nchw);
  }
  CHECK(inference.status(waiting) == node_status::deferred);
  CHECK(inference.value_layout(unstated) == data_layout::nhwc);
  CHECK(inference.node_layout(turned) == data_layout::nchw);
  CHECK(inference.value_layout(turned) == data_layout::nhwc);
}

TEST_CASE("the NHWC guess needs its option, an ONNX source and a built-in rule") {
  const auto is_relabelled = [](const char* op, const char* input, inference_options options) {
    graph g;
    const added_node node = g.add_node({.op = op, .inputs = {g.input("x", parse(input), data_layout::nchw)}});
    const graph_inference inference = infer(g, test_rules(), options);
    if (op == std::string("Relu")) CHECK(inference.described(node) == parse(input));
    return inference.node_layout(node) == data_layout::nhwc;
  };
  const inference_options guessing{.source = source_framework::onnx, .guess_nhwc = true};
  CHECK(is_relabelled("Relu", "f32[1,?,?,3]", guessing));
  CHECK(is_relabelled("Relu", "f32[1,H,8,3]", guessing));
  CHECK_FALSE(is_relabelled("Relu", "f32[1,8,8,3]", guessing));
  CHECK_FALSE(is_relabelled("Relu", "f32[1,?,?,4]", guessing));
  CHECK_FALSE(is_relabelled("Relu", "f32[?,?,3]", guessing));
  CHECK_FALSE(is_relabelled("Show", "f32[1,?,?,3]", guessing));
  CHECK_FALSE(is_relabelled("Relu", "f32[1,?,?,3]", {.source = source_framework::onnx}));
  CHECK_FALSE(is_relabelled("Relu", "f32[1,?,?,3]", {.source = source_framework::tflite, .guess_nhwc = true}));
}

TEST_CASE("the queries describe an input as a rule would see it") {
  graph g;
  const auto node_with = [&](const char* input) -> node_id {
    return g.add_node({.op = "Show", .inputs = {g.literal(parse("U")), add_operand(g, input)}});
  };
  const graph_inference inference(g);
  const auto shape_text = [&](const char* input) {
    return string_of(to_string(inference.input_shape(node_with(input), 1)));
  };
  CHECK(shape_text("f32[2,3]") == "[2,3]");
  CHECK(shape_text("=(4, 5, 6)") == "[3]");
  CHECK(shape_text("f32[]") == "[]");
  CHECK(shape_text("~f32[2]") == "[*]");
  CHECK(shape_text("tl(f32, [3], {_, _})") == "[2]");
  CHECK(kind_of(inference.try_input_shape(node_with("f32[2]"), 2)) == "IndexError");
  CHECK(kind_of(inference.try_input_shape(node_with("f32[2]"), 0)) == "TypeError");
  CHECK_THROWS_AS(inference.input_shape(node_with("f32[2]"), 2), error);

  const value_id packed =
      g.add_node({.op = "MakeTuple", .inputs = {add_operand(g, "=(4, 5)"), add_operand(g, "=\"a\"")}});
  const node_id reader = g.add_node({.op = "Show", .inputs = {packed}});
  CHECK(inference.input_shape(reader, 0) == shape{2});
  CHECK(inference.int_vector_input(reader, 0) == words{4, 5});

  CHECK(inference.int_vector_input(node_with("i32[2]{0,1}"), 1) == words{0, 1});
  CHECK(inference.int_vector_input(node_with("=(4, 5)"), 1) == words{4, 5});
  CHECK(inference.int_vector_input(node_with("=7"), 1) == words{7});
  CHECK(inference.int_vector_input(node_with("i32[0]{}"), 1).empty());
  CHECK(kind_of(inference.try_int_vector_input(node_with("=7"), 2)) == "IndexError");
  for (const char* const input : {"i64[2]{0,1}", "f32[1]{1}"}) {
    CHECK(kind_of(inference.try_int_vector_input(node_with(input), 1)) == "TypeError");
  }
  for (const char* const input : {"i32[1,2]{0,1}", "i32[2]", "~i32[2]", "i32[2]{B,1}", "i32[1099511627776]{0...}"}) {
    CHECK(kind_of(inference.try_int_vector_input(node_with(input), 1)) == "ValueError");
  }
}

TEST_CASE("control ops keep their declaration") {
  check_nodes({{"Switch", {"bool[1]", "=any", "=any"}, "f32[2]", {}, "f32[2]"},
               {"PartialFusion", {"=any", "~f32[2]"}, "(f32[2], i8[B])", {}, "(f32[2], i8[B])"},
               {"Call", {}, "i32[]", {}, "i32[]"}});
}

}  // namespace
