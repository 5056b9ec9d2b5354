#include <cstddef>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "graph_checks.hpp"

namespace {

using namespace foreshape;
using namespace graph_checks;

constexpr data_layout nchw = data_layout::nchw;

TEST_CASE("Conv2DFusion and the pools use the axes of the input's layout") {
  const attribute by_two{"stride", 2};
  const attribute padded{"pad_list", {1, 1, 0, 2}};
  const attribute kernel{"kernel_size", {2, 3}};
  check_nodes({
      {"Conv2DFusion", {"f32[B,8,10,3]", "f32[16,3,5,3]", "f32[16]"}, "f32[B,6,6,16]"},
      {"Conv2DFusion", {"f32[B,3,8,10]", "f32[16,3,3,5]"}, "f32[B,16,6,6]", {}, "any", nchw},
      {"Conv2DFusion", {"f32[B,8,10,3]", "f32[16,3,5,3]"}, "ValueError", {}, "any", nchw},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,4,4,4]", {by_two, padded}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,3,3,4]", {by_two, padded, {"pad_mode", "valid"}}},
      {"Conv2DFusion", {"f32[1,H,9,3]", "f32[4,3,3,3]"}, "f32[1,(H+1)/2,5,4]", {by_two, {"pad_mode", 1}}},
      {"Conv2DFusion", {"f32[1,H,9,4]", "f32[4,3,3,1]"}, "f32[1,H-4,5,4] if H >= 5", {{"group", 4}, {"dilation", 2}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "(f32[1,6,6,4],)", {}, "(f32[*], f32[*])"},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "ValueError", {{"pad_mode", "mirror"}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "ValueError", {{"pad_list", {1, 1}}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "TypeError", {{"stride", "two"}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f16[4,3,3,3]"}, "TypeError"},
      {"Conv2DFusion", {"f32[8,8,3]", "f32[4,3,3]"}, "ValueError"},
      {"MaxPoolFusion", {"f32[1,8,8,5]"}, "f32[1,4,3,5]", {kernel, {"strides", 2}}},
      {"MaxPoolFusion", {"f32[1,8,8,5]"}, "f32[1,4,4,5]", {kernel, {"strides", 2}, {"round_mode", "ceil"}}},
      {"MaxPoolFusion", {"f32[1,8,8,5]"}, "f32[1,8,4,2]", {kernel, {"strides", 2}}, "any", nchw},
      {"AvgPoolFusion", {"f32[B,H,W,5]"}, "f32[B,1,1,5]", {{"global", true}}},
      {"AvgPoolFusion", {"f32[B,5,H,W]"}, "f32[B,5,1,1]", {{"global", true}}, "any", nchw},
      {"conv", {"f32[B,8,10,3]", "f32[16,3,5,3]", "f32[16]"}, "f32[B,3,3,16]", {by_two}},
      {"conv", {"f32[B,3,8,10]", "f32[16,3,3,5]"}, "f32[B,16,8,10]", {{"padding", {1, 2}}}, "any", nchw},
      {"conv_transpose", {"f32[1,4,4,3]", "f32[3,2,2,7]"}, "f32[1,8,8,7]", {by_two}},
      {"max_pool", {"f32[1,8,6,3]"}, "f32[1,4,3,3]", {{"kernel", 2}}},
      {"adaptive_avg_pool", {"f32[1,8,6,3]"}, "f32[1,1,2,3]", {{"sizes", {1, 2}}}},
      {"batch_norm", {"f32[1,8,6,3]", "f32[3]", "f32[3]"}, "f32[1,8,6,3]"},
  });
  check_nodes({{"MaxPoolFusion", {"f32[1,H,8,3]"}, "f32[1,1,1,3]", {{"global", 1}}, "any", nchw}},
              {.source = source_framework::onnx, .guess_nhwc = true});
}

TEST_CASE("FusedBatchNorm and Adam check their inputs, and give as many outputs as the mode keeps") {
  const char* const five = "(f32[*], f32[*], f32[*], f32[*], f32[*])";
  const char* const three = "(f32[*], f32[*], f32[*])";
  const char* const c = "f32[3]";
  const char* const s = "f32[]";
  const char* const w = "f32[4,2]";
  check_nodes({{"FusedBatchNorm", {"f32[1,8,8,3]", c, c, c, c}, "(f32[1,8,8,3],)", {}, five},
               {"FusedBatchNorm", {"f32[1,3,8,8]", c, c, c, c}, "f32[1,3,8,8]", {}, "any", nchw},
               {"FusedBatchNorm", {"f32[1,3,8,8]", c, c, c, c}, "ValueError"},
               {"FusedBatchNorm", {"f32[1,8,8,3]", c, c, c}, "TypeError"},
               {"Adam", {w, w, w, s, s, s, s, s, "f32[1]", w}, "(f32[4,2], f32[4,2], f32[4,2])", {}, three},
               {"Adam", {w, w, w, s, s, s, s, s, s, w}, "ValueError", {}, five},
               {"Adam", {w, w, w, s, s, s, s, s, s, "f32[2,4]"}, "ValueError"},
               {"Adam", {w, w, w, s, s, c, s, s, s, w}, "ValueError"},
               {"Adam", {w, "f16[4,2]", w, s, s, s, s, s, s, w}, "TypeError"}});
  check_nodes({{"FusedBatchNorm", {"f16[1,8,8,3]", c, c, c, c}, "(f16[1,8,8,3], f32[3], f32[3])", {}, three},
               {"Adam", {w, w, w, s, s, s, s, s, s, w}, "(f32[4,2],)", {}, three}},
              {.train = true});
}

TEST_CASE("converter ops take their settings as inputs") {
  check_nodes({{"Shape", {"f32[B,3]"}, "i32[2]{B,3}"},
               {"Shape", {"f32[*]"}, "i32[?]"},
               {"Shape", {"f32[4294967296]"}, "ValueError"},
               {"Reshape", {"f32[B,6]", "=(-1, 3)"}, "f32[2*B,3]"},
               {"Reshape", {"f32[6]", "f32[1]{6}"}, "TypeError"},
               {"Reshape", {"f32[6]"}, "TypeError"},
               {"Transpose", {"i32[2,2]{1,2,3,4}", "=(1, 0)"}, "i32[2,2]{1,3,2,4}"},
               {"Transpose", {"f32[2,3]", "i32[2]"}, "f32[?,?]"},
               {"Transpose", {"f32[2,3]", "i32[3]"}, "ValueError"},
               {"Gather", {"i32[3]{B,T,8}", "=(2, 0)", "=0"}, "i32[2]{8,B}"},
               {"Gather", {"f32[5,3]", "i32[2,2]", "i32[1]"}, "f32[?,?,?]"},
               {"Gather", {"f32[5,3]", "=7", "=0"}, "IndexError"},
               {"Cast", {"i32[1]{B}", "=type(i64)"}, "i64[1]{B}"},
               {"Cast", {"i32[2]", "=99"}, "ValueError"},
               {"Cast", {"i32[2]", "i32[1]"}, "deferred ?[*]"},
               {"Load", {"ref(\"w\", f32[1]{2})", "=U"}, "f32[1]"},
               {"Assign", {"ref(\"w\", f32[B])", "f32[4]", "=U"}, "f32[B] if B == 4"},
               {"Assign", {"f32[2]", "f32[3]"}, "ValueError"},
               {"Zeros", {"=(2, 3)", "=type(f16)"}, "f16[2,3]"},
               {"Zeros", {"i32[?]", "=type(f16)"}, "deferred f16[*]"},
               {"Zeros", {"=(2, -1)", "=type(f16)"}, "ValueError"}});
}

TEST_CASE("the typed front end's ops read their template arguments from attributes") {
  const attribute first_axis{"axis", 0};
  const attribute last_axis{"axis", -1};
  const char* const two = "(f32[*], f32[*])";
  check_nodes({
      {"matmul", {"f32[B,3]", "f32[3,4]"}, "f32[B,4]"},
      {"add", {"f32[B,1]", "f32[T]"}, "f32[B,T]"},
      {"linear", {"f32[B,3]", "f32[4,3]", "_"}, "f32[B,4]"},
      {"clamp", {"f32[B]", "_", "f32[]"}, "f32[B]"},
      {"cast", {"f32[B]"}, "i8[B]", {{"dtype", dtype::i8}}},
      {"einsum", {"f32[B,3]", "f32[3,4]"}, "f32[4,B]", {{"equation", "ij,jk->ki"}}},
      {"reshape", {"f32[B,6]"}, "f32[B,2,3]", {{"shape", parse("i64[3]{B,2,-1}")}}},
      {"reshape", {"f32[B,6]", "=(1,)"}, "TypeError", {{"shape", {-1}}}},
      {"flatten", {"f32[B,2,3]"}, "f32[B,6]", {{"start", 1}}},
      {"squeeze", {"f32[1,3,1]"}, "f32[3]"},
      {"unsqueeze", {"f32[3]"}, "TypeError"},
      {"permute", {"f32[2,3,4]"}, "f32[4,2,3]", {{"axes", {-1, 0, 1}}}},
      {"softmax", {"f32[2]"}, "IndexError", {{"axis", 1}}},
      {"softmax", {"f32[2]"}, "TypeError", {{"axis", 0.5}}},
      {"mean", {"f32[B,2,3]"}, "f32[B,1,1]", {{"axes", {1, 2}}, {"keepdim", true}}},
      {"split", {"f32[B,5]"}, "(f32[B,2], f32[B,3])", {last_axis, {"sizes", {2, 3}}}, two},
      {"split", {"f32[B,5]"}, "ValueError", {last_axis, {"sizes", {2, 2, 1}}}, two},
      {"topk", {"f32[B,5]", "=2"}, "(f32[B,2], i64[B,2])", {}, two},
      {"topk", {"f32[B,5]", "=(2, 3)"}, "ValueError", {}, two},
      {"gru", {"f32[T,B,4]"}, "(f32[T,B,16], f32[2,B,8])", {{"features", 4}, {"hidden", 8}, {"bidirectional", 1}}, two},
      {"interpolate_by", {"f32[1,4,4,3]"}, "f32[1,8,8,3]", {{"factors", 2.0}}},
      {"slice", {"i32[3]{B,T,8}"}, "i32[2]{T,8}", {first_axis, {"start", 1}}},
      {"narrow", {"i32[3]{B,T,8}", "=-2", "=1"}, "i32[1]{T}", {first_axis}},
      {"select", {"i32[3]{B,T,8}"}, "i32[]{8}", {first_axis, {"index", -1}}},
      {"stack", {"i32[2]{1,2}", "i32[2]{B,4}"}, "i32[2,2]{1,B,2,4}", {last_axis}},
      {"prod", {"i32[2]{2,3}"}, "i64[]{6}"},
      {"floor_divide", {"=(-7, 7)", "=2"}, "i32[2]{-4,3}"},
      {"floor_divide", {"=7", "=0"}, "i32[1]"},
      {"where", {"bool[2]{true,false}", "=(1, 2)", "=(3, 4)"}, "i32[2]{1,4}"},
      {"expand", {"=5", "=(2,)"}, "i32[2]{5,5}"},
  });
}

TEST_CASE("N7: a shape computed inside the graph reaches the op that uses it") {
  graph g;
  const value_id x = g.input("x", parse("f32[B,T,768]"));
  const value_id dims = g.add_node({.op = "Shape", .inputs = {x}});
  const auto dim_at = [&](const char* index) {
    return g.add_node({.op = "Gather", .inputs = {dims, g.literal(parse(index)), g.literal(parse("0"))}});
  };
  const value_id rows = g.add_node({.op = "Mul", .inputs = {dim_at("0"), dim_at("1")}});
  const value_id target = g.add_node({.op = "Concat", .inputs = {rows, g.literal(parse("(12, -1)"))}});
  const added_node reshaped = g.add_node({.op = "Reshape", .inputs = {x, target}});
  CHECK(summary(infer(g), reshaped) == "f32[B*T,12,64]");
}

TEST_CASE("every built-in op refuses or answers, whatever inputs it is given") {
  const char* const inputs[] = {"f32[2,3,4,4]", "?[*]", "i32[1]{0}", "i32[?]", "f32[]", "_", "~any"};
  const dynamic_array<attribute> settings{{"axis", 0}, {"axes", 0}, {"kernel", 1}, {"count", 2}, {"factor", 2}};
  for (const array_view<detail::builtin> table : detail::builtin_tables) {
    for (const detail::builtin& row : table) {
      graph g;
      for (std::size_t count = 0; count < 5; ++count) {
        for (const char* const input : inputs) {
          g.add_node({.op = row.op, .inputs = {count, add_operand(g, input)}, .attributes = settings});
        }
      }
      graph_inference inference(g);
      std::size_t unsettled = 0;
      for (std::size_t i = 0; i < g.node_count(); ++i) {
        const auto node = static_cast<node_id>(i);
        if (g.op(node) == "NotYet" || inference.infer(node) == node_status::error) continue;
        if (inference.described(g.outputs(node)[0]).kind() == abstract_kind::any) ++unsettled;
      }
      INFO(row.op);
      CHECK(unsettled == 0);
    }
  }
}

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream all;
  all << std::ifstream(path).rdbuf();
  return all.str();
}

TEST_CASE("each built-in op has one rule, and each converter op is in the manual") {
  std::set<std::string> names;
  const std::string manual = contents_of("docs/graphs.md");
  for (const array_view<detail::builtin> table : detail::builtin_tables) {
    for (const detail::builtin& row : table) {
      INFO(row.op);
      CHECK(names.insert(row.op).second);
      if (row.op[0] < 'a') CHECK(manual.find('`' + std::string(row.op) + '`') != std::string::npos);
    }
  }
}

}  // namespace
