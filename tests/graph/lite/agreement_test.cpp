#include "graph/graph_checks.hpp"

namespace {

using namespace foreshape;
using namespace graph_checks;

// Where MindSpore Lite's inference differs from that of other frameworks.

constexpr const char* two = "(f32[*], f32[*])";
constexpr const char* four = "(f32[*], f32[*], f32[*], f32[*])";

TEST_CASE("Lite's pools keep windows that other frameworks drop") {
  check_nodes({
      {"MaxPoolFusion",
       {"f32[1,5,5,3]"},
       "f32[1,4,4,3]",
       {{"kernel_size", {2, 2}}, {"strides", {2, 2}}, {"pad", {1, 1, 1, 1}}, {"round_mode", 1}}},
      {"MaxPoolFusion", {"f32[1,4,4,3]"}, "f32[1,3,3,3]", {{"kernel_size", 1}, {"strides", 2}, {"round_mode", 1}}},
      {"MaxPoolFusion",
       {"f32[1,8,8,3]"},
       "f32[1,4,4,3]",
       {{"kernel_size", 3}, {"strides", 2}, {"pad", 1}, {"pad_mode", 2}}},
      {"AvgPoolFusion", {"f32[1,5,5,3]"}, "f32[1,1,1,3]", {{"kernel_size", 7}}},
      {"AvgPoolFusion", {"f32[1,H,5,3]"}, "f32[1,max(H-6,1),1,3]", {{"kernel_size", 7}}},
      {"AvgPoolFusion", {"f32[1,8,8,3]"}, "f32[1,4,4,3]", {{"global", true}, {"strides", 2}, {"pad_mode", "SAME"}}},
      {"MaxPoolFusion", {"f32[1,8,8,3]"}, "f32[1,1,1,3]", {{"global", true}, {"strides", 2}, {"pad_mode", "SAME"}}},
      {"MaxPoolFusion", {"f32[1,8,8,3]"}, "ValueError"},
  });
}

TEST_CASE("the attribute 'format' says where the channels are") {
  check_nodes({
      {"MaxPoolFusion", {"f32[1,3,8,8]"}, "f32[1,3,4,4]", {{"kernel_size", 2}, {"strides", 2}, {"format", 0}}},
      {"MaxPoolFusion", {"f32[1,3,8,8]"}, "f32[1,3,4,4]", {{"kernel_size", 2}, {"strides", 2}, {"format", "NCHW"}}},
      {"MaxPoolFusion",
       {"f32[1,8,8,3]"},
       "f32[1,4,4,3]",
       {{"kernel_size", 2}, {"strides", 2}, {"format", 1}},
       "any",
       data_layout::nchw},
      {"Conv2DFusion", {"f32[1,3,8,8]", "f32[4,3,3,3]"}, "f32[1,4,6,6]", {{"format", 0}}},
      {"DepthToSpace", {"f32[1,8,H,W]"}, "f32[1,2,2*H,2*W]", {{"block_size", 2}, {"format", 0}}},
      {"Relu", {"f32[2]"}, "ValueError", {{"format", "NWHC"}}},
  });
}

TEST_CASE("a constant on the left does not hide the layout of an image") {
  graph g;
  const value_id image = g.input("", parse("f32[1,3,8,8]"), data_layout::nchw);
  const value_id scaled = g.add_node({.op = "MulFusion", .inputs = {g.parameter("", parse("f32[1,3,1,1]")), image}});
  const added_node pooled = g.add_node({.op = "AvgPoolFusion", .inputs = {scaled}, .attributes = {{"global", true}}});
  CHECK(summary(infer(g), pooled) == "f32[1,3,1,1]");
}

TEST_CASE("Lite's convolutions read their pads, groups and kernel in their own way") {
  check_nodes({
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,8,8,4]", {{"pad_list", {1, 1, 1, 1}}, {"pad_mode", 2}}},
      {"Conv2DFusion", {"f32[1,8,8,4]", "f32[4,3,3,1]"}, "f32[1,6,6,4]", {{"group", 0}}},
      {"Conv2DFusion", {"f32[1,8,8,4]", "f32[4,3,3,1]"}, "f32[1,6,6,4]"},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,6,6,4]", {{"kernel_size", {-1, -1}}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "ValueError", {{"kernel_size", 2}}},
      {"AdderFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,6,6,4]", {{"pad_mode", "same"}}},
  });
}

TEST_CASE("operands may be quantized, or of mixed precision") {
  check_nodes({
      {"Conv2DFusion", {"i8[1,8,8,3]", "i8[4,3,3,3]", "i32[4]"}, "i8[1,6,6,4]"},
      {"Conv2DFusion", {"f32[1,8,8,3]", "i8[4,3,3,3]"}, "f32[1,6,6,4]"},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f16[4,3,3,3]"}, "f32[1,6,6,4]"},
      {"FullConnection", {"i8[B,8]", "i8[4,8]", "i32[4]"}, "i8[B,4]", {{"has_bias", true}}},
      {"FullConnection", {"f32[B,8]", "f16[4,8,1,1]"}, "f32[B,4]"},
      {"Softmax", {"i8[B,3]"}, "i8[B,3]"},
      {"MatMulFusion", {"f32[B,8]", "f16[8,4]"}, "f32[B,4]"},
      {"MatMulFusion", {"i8[B,8]", "i8[8,4]"}, "f32[B,4]", {{"quant_type", 6}}},
      {"Gather", {"i8[9,4]", "i32[B]", "=0"}, "f32[B,4]", {{"quant_type", 4}}},
      {"Concat", {"f16[2]", "f32[3]"}, "f16[5]"},
      {"Concat", {"i32[2]", "f32[3]"}, "TypeError"},
      {"AddFusion", {"i8[3]", "f32[3]"}, "f32[3]"},
      {"AddFusion", {"=2", "f32[3]"}, "f32[3]"},
      {"AddFusion", {"i32[3]", "f32[3]"}, "TypeError"},
      {"MulFusion", {"f32[B]", "=0.5"}, "f32[B]"},
      {"LogicalAnd", {"f32[B]", "f32[B]"}, "f32[B]"},
      {"Cast", {"f32[B]", "=45"}, "bf16[B]"},
  });
}

TEST_CASE("Lite's layout ops and products have cases of their own") {
  check_nodes({
      {"Split", {"f32[7]"}, "(f32[4], f32[3])", {{"output_num", 2}}, two},
      {"Split", {"f32[5]"}, "ValueError", {}, four},
      {"Split", {"f32[5]", "=(2, 2)"}, "(f32[2], f32[2])", {}, two},
      {"Where", {"bool[2,3]"}, "i32[_0{0..6},2]"},
      {"MatMulFusion", {"f32[8]", "f32[8,4]"}, "f32[1,4]"},
      {"MatMulFusion", {"f32[2,8]", "f32[8]"}, "ValueError"},
      {"MatMulFusion", {"f32[6,T,8]", "f32[2,8,4]"}, "f32[6,T,4]"},
      {"PowFusion", {"f32[3]", "f32[1,1]"}, "f32[3]"},
      {"PowFusion", {"f32[2,3]", "f32[3]"}, "ValueError"},
      {"BiasAdd", {"f32[B,4,5]", "f32[4,5]"}, "f32[B,4,5]"},
      {"LayerNormFusion", {"f32[B,8]", "f16[1,8]", "f16[1,8]"}, "f32[B,8]", {{"begin_params_axis", 1}}},
      {"Transpose", {"f32[2,3,4]", "=(0, 3, 1, 2)"}, "f32[2,4,3]"},
      {"Transpose", {"f32[2,3]", "=(0, 3, 1, 2)"}, "f32[2,3]"},
      {"Flatten", {"f32[2,3]"}, "IndexError", {{"axis", -1}}},
      {"Squeeze", {"f32[4,1,1]"}, "f32[4,1]", {{"axis", {2, 1}}}},
      {"Unsqueeze", {"f32[4]"}, "ValueError", {{"axis", {2, 0}}}},
      {"BroadcastTo", {"f32[1]", "=3"}, "f32[3]", {{"shape", 5}}},
      {"ReduceFusion", {"f32[2,3]", "=(1, -1)"}, "f32[2]"},
      {"StridedSlice", {"f32[4]", "=0", "=9", "=1"}, "IndexError"},
      {"StridedSlice", {"f32[4]", "=-9", "=-9", "=0", "=-1"}, "f32[1]"},
      {"TensorListStack", {"tl(f32, [2,3], {_})", "=(-1,)"}, "f32[1,2,3]"},
      {"TensorListGetItem", {"tl(f32, [?], {[2]})", "=0"}, "f32[2]"},
  });
}

TEST_CASE("a Custom node counts as supported, and waits for a rule") {
  graph g;
  const added_node node = g.add_node({.op = "Custom", .inputs = {g.input("", parse("f32[2]"))}});
  CHECK(infer(g).supports(node));
  CHECK(summary(infer(g), node) == "deferred ?[*]");
  g.declare(node, parse("i8[3]"));
  CHECK(summary(infer(g), node) == "deferred i8[*]");
  CHECK(summary(infer(g, rule_registry().add("Custom", show_inputs)), node) == "(f32[2],)");
}

}  // namespace
