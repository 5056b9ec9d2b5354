#include <cstdint>

#include "graph/graph_checks.hpp"

namespace {

using namespace foreshape;
using namespace graph_checks;

constexpr data_layout nchw = data_layout::nchw;
constexpr const char* two = "(f32[*], f32[*])";

TEST_CASE("Conv2DFusion and the pools use the axes of the input's layout") {
  const attribute by_two{"stride", 2};
  const attribute padded{"pad_list", {1, 1, 0, 2}};
  const attribute kernel{"kernel_size", {2, 3}};
  check_nodes({
      {"Conv2DFusion", {"f32[B,8,10,3]", "f32[16,3,5,3]", "f32[16]"}, "f32[B,6,6,16]"},
      {"Conv2DFusion", {"f32[B,3,8,10]", "f32[16,3,3,5]"}, "f32[B,16,6,6]", {}, "any", nchw},
      {"Conv2DFusion", {"f32[B,8,10,3]", "f32[16,3,5,3]"}, "ValueError", {}, "any", nchw},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,4,4,4]", {by_two, padded}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,4,4,4]", {by_two, padded, {"pad_mode", "valid"}}},
      {"Conv2DFusion", {"f32[1,H,9,3]", "f32[4,3,3,3]"}, "f32[1,(H+1)/2,5,4]", {by_two, {"pad_mode", 1}}},
      {"Conv2DFusion", {"f32[1,H,9,4]", "f32[4,3,3,1]"}, "f32[1,H-4,5,4] if H >= 5", {{"group", 4}, {"dilation", 2}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "(f32[1,6,6,4],)", {}, "(f32[*], f32[*])"},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "ValueError", {{"pad_mode", "mirror"}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "f32[1,6,6,4]", {{"pad_list", {1, 1}}}},
      {"Conv2DFusion", {"f32[1,8,8,3]", "f32[4,3,3,3]"}, "TypeError", {{"stride", "two"}}},
      {"Conv2DFusion", {"f32[8,8,3]", "f32[4,3,3]"}, "ValueError"},
      {"MaxPoolFusion", {"f32[1,8,8,5]"}, "f32[1,4,3,5]", {kernel, {"strides", 2}}},
      {"MaxPoolFusion", {"f32[1,8,8,5]"}, "f32[1,4,4,5]", {kernel, {"strides", 2}, {"round_mode", "ceil"}}},
      {"MaxPoolFusion", {"f32[1,8,8,5]"}, "f32[1,8,4,2]", {kernel, {"strides", 2}}, "any", nchw},
      {"AvgPoolFusion", {"f32[B,H,W,5]"}, "f32[B,1,1,5]", {{"global", true}}},
      {"AvgPoolFusion", {"f32[B,5,H,W]"}, "f32[B,5,1,1]", {{"global", true}}, "any", nchw},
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
               {"Adam", {w, w, w, s, s, s, s, s, "f32[1]", w}, "(f32[1], f32[4,2], f32[4,2])", {}, three},
               {"Adam", {w, w, w, s, s, s, s, s, s, w}, "ValueError", {}, five},
               {"Adam", {w, w, w, s, s, s, s, s, s, "f32[2,5]"}, "ValueError"},
               {"Adam", {w, w, w, s, s, c, s, s, s, w}, "ValueError"}});
  check_nodes({{"FusedBatchNorm", {"f16[1,8,8,3]", c, c, c, c}, "(f16[1,8,8,3], f32[3], f32[3])", {}, three},
               {"Adam", {w, w, w, s, s, s, s, s, s, w}, "(f32[1],)", {}, three}},
              {.train = true});
}

TEST_CASE("converter ops take their settings as inputs") {
  check_nodes({{"Shape", {"f32[B,3]"}, "i32[2]{B,3}"},
               {"Shape", {"f32[*]"}, "i32[?]"},
               {"Shape", {"f32[4294967296]"}, "ValueError"},
               {"Reshape", {"f32[B,6]", "=(-1, 3)"}, "f32[2*B,3]"},
               {"Reshape", {"f32[6]", "f32[2]{3,2}"}, "f32[3,2]"},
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
               {"Assign", {"ref(\"w\", f32[B])", "f32[4]", "=U"}, "f32[1] if B == 4"},
               {"Assign", {"f32[2]", "f32[3]"}, "ValueError"},
               {"Zeros", {"=(2, 3)", "=type(f16)"}, "f16[2,3]"},
               {"Zeros", {"i32[?]", "=type(f16)"}, "deferred f16[*]"},
               {"Zeros", {"=(2, -1)", "=type(f16)"}, "ValueError"}});
}

TEST_CASE("a fused activation keeps the shape, and hides the contents") {
  check_nodes({
      {"Activation", {"f32[B,3]"}, "f32[B,3]", {{"activation_type", 19}}},
      {"Activation", {"f32[B,3]"}, "f32[B,3]", {{"activation_type", "hswish"}}},
      {"Activation", {"f32[B,3]"}, "ValueError", {{"activation_type", 21}}},
      {"AddFusion", {"f32[B,1]", "f32[T]"}, "f32[B,T]", {{"activation_type", 1}}},
      {"SubFusion", {"=(2, 5)", "=3"}, "i32[2]{-1,2}", {{"activation_type", 0}}},
      {"SubFusion", {"=(2, 5)", "=3"}, "i32[2]", {{"activation_type", 1}}},
      {"MulFusion", {"f32[2]", "f32[3]"}, "ValueError"},
      {"DivFusion", {"=(7, -7)", "=2"}, "i32[2]{3,-3}"},
      {"Less", {"=(1, 5)", "=2"}, "bool[2]{true,false}"},
      {"Erf", {"i8[2]"}, "i8[2]"},
      {"Clip", {"i32[1]{9}"}, "i32[1]", {{"max", 6.0}}},
      {"QuantDTypeCast", {"f32[B]"}, "i8[B]", {{"dst_t", 32}}},
      {"ScaleFusion", {"f32[B,C,5]", "f32[3]", "f32[3]"}, "f32[B,3,5] if C == 3", {{"axis", 1}}},
      {"ScaleFusion", {"f32[B,3]", "f32[3,1]"}, "ValueError", {{"axis", -1}}},
      {"BiasAdd", {"f32[B,3,4,5]", "f32[5]"}, "f32[B,3,4,5]"},
      {"BiasAdd", {"f32[B,3,4,5]", "f32[5]"}, "ValueError", {}, "any", nchw},
  });
}

TEST_CASE("Lite's products, layer norm and resizing") {
  const attribute uses_axis{"use_axis", true};
  const attribute from_last[] = {{"begin_norm_axis", -1}, {"begin_params_axis", -1}};
  check_nodes({
      {"MatMulFusion", {"f32[B,T,8]", "f32[4,8]", "f32[1,4]"}, "f32[B,T,4]", {{"transpose_b", true}}},
      {"MatMulFusion", {"f32[B,8,T]", "f32[8,4]"}, "f32[B,T,4]", {{"transpose_a", true}}},
      {"MatMulFusion", {"f32[2,8]", "f32[4,8]"}, "ValueError"},
      {"MatMulFusion", {"f32[2,8]", "f32[8,4]", "f32[2,4]"}, "ValueError"},
      {"FullConnection", {"f32[B,T,8]", "f32[4,8]", "f32[4]"}, "f32[B*T,4]", {{"has_bias", true}}},
      {"FullConnection", {"f32[B,T,8]", "f32[4,8]"}, "f32[B,T,4]", {uses_axis, {"axis", 2}}},
      {"FullConnection", {"f32[B,2,4]", "f32[5,8]"}, "f32[B,5]", {uses_axis, {"axis", 1}}},
      {"FullConnection", {"f32[B,2,4]", "f32[5,4]"}, "ValueError", {uses_axis, {"axis", 1}}},
      {"FullConnection", {"f32[B,8]", "f32[4,8]", "f32[1]"}, "ValueError"},
      {"FullConnection", {"f32[B,8]", "f32[4,8]"}, "TypeError", {{"has_bias", true}}},
      {"LayerNormFusion", {"f32[B,T,8]", "f32[8]", "f32[8]"}, "f32[B,T,8]", {from_last[0], from_last[1]}},
      {"LayerNormFusion", {"f32[B,T,8]", "f32[7]", "f32[7]"}, "ValueError", {from_last[0], from_last[1]}},
      {"LayerNormFusion", {"f32[B,8]"}, "(f32[B,8], f32[B], f32[B])", {from_last[0]}, "(f32[*], f32[*], f32[*])"},
      {"Resize", {"f32[B,H,W,3]"}, "f32[B,7,9,3]", {{"new_height", 7}, {"new_width", 9}}},
      {"Resize", {"f32[B,H,W,3]", "i32[4]{1,2*H,9,3}"}, "f32[B,2*H,9,3]"},
      {"Resize", {"f32[B,3,H,5]", "f32[2]{0.5,1.5}"}, "f32[B,3,(H+1)/2,8]", {}, "any", nchw},
      {"Resize", {"f32[B,H,5,3]", "=2"}, "f32[B,2*H-1,9,3]"},
      {"Resize", {"f32[B,H,W,3]", "i32[2]"}, "f32[B,?,?,3]"},
      {"Resize", {"f32[B,H,W,3]", "=(1, 2, 3)"}, "ValueError"},
      {"Resize", {"f32[B,H,W,3]", "=(0, 2)"}, "ValueError"},
  });
}

TEST_CASE("Lite's reductions") {
  check_nodes({
      {"Softmax", {"f32[B,3]"}, "f32[B,3]", {{"axis", dynamic_array<std::int64_t>(1, 1)}}},
      {"Softmax", {"f32[B,3]"}, "IndexError", {{"axis", dynamic_array<std::int64_t>(1, 2)}}},
      {"Softmax", {"f32[B,3]"}, "ValueError", {{"axis", {0, 1}}}},
      {"ReduceFusion", {"f32[B,H,W,3]", "=(1, 2)"}, "f32[B,1,1,3]", {{"keep_dims", true}}},
      {"ReduceFusion", {"f32[B,H,W,3]", "=-3"}, "f32[B]", {{"keep_dims", true}, {"reduce_to_end", true}}},
      {"ReduceFusion", {"i32[2]{B,8}"}, "i32[]{8*B}", {{"mode", 3}}},
      {"ReduceFusion", {"f32[B,H,3]", "i32[1]"}, "f32[?,?]"},
      {"ReduceFusion", {"f32[B,H,3]", "i32[?]"}, "deferred f32[*]"},
      {"ReduceFusion", {"f32[B,0]", "=1"}, "ValueError", {{"mode", "max"}}},
      {"ReduceFusion", {"bool[B]"}, "bool[]", {{"mode", "all"}}},
      {"ArgMaxFusion", {"f32[B,9]"}, "i32[B]", {{"axis", 1}}},
      {"ArgMinFusion", {"f16[B,9]"}, "(i32[B,5], f16[B,5])", {{"axis", 1}, {"top_k", 5}}, two},
  });
}

TEST_CASE("Lite's layout ops") {
  const attribute reflects{"padding_mode", 1};
  check_nodes({
      {"Reshape", {"f32[B,T,8]", "=(0, 0, 2, -1)"}, "f32[B,T,2,4]"},
      {"Reshape", {"f32[0,3]", "=(3, 0)"}, "f32[3,0]"},
      {"Reshape", {"f32[6]", "=(6, 0)"}, "ValueError"},
      {"Flatten", {"f32[B,2,3]"}, "f32[B,6]"},
      {"Squeeze", {"f32[B,1,1,3]"}, "f32[B,3]", {{"axis", {1, -2}}}},
      {"Squeeze", {"f32[B,3]", "=0"}, "f32[3] if B == 1"},
      {"Squeeze", {"i32[1,2,1]{B,4}"}, "i32[2]{B,4}"},
      {"Squeeze", {"f32[2,3]", "=0"}, "ValueError"},
      {"Unsqueeze", {"f32[B]"}, "f32[1,B,1]", {{"axis", {0, 2}}}},
      {"ExpandDims", {"f32[B,3]", "=-1"}, "f32[B,3,1]"},
      {"ExpandDims", {"f32[B,3]", "i32[1]"}, "f32[?,?,?]"},
      {"ExpandDims", {"f32[B,3]", "=3"}, "IndexError"},
      {"Stack", {"i32[]{B}", "i32[]{4}"}, "i32[2]{B,4}"},
      {"TileFusion", {"f32[B,3]", "=2"}, "f32[2*B,3]"},
      {"TileFusion", {"f32[B,3]", "=2"}, "f32[B,6]", {{"dims", 1}}},
      {"TileFusion", {"f32[B]", "=(2, 2)"}, "IndexError"},
      {"BroadcastTo", {"f32[B,1,5]", "=(-1, 4, 1)"}, "f32[B,4,5]"},
      {"BroadcastTo", {"f32[2]", "=3"}, "ValueError"},
      {"PadFusion", {"f32[B,H]", "i32[2,2]{0,0,1,2}"}, "f32[B,H+3]"},
      {"PadFusion", {"f32[H]", "=(1, 2)"}, "f32[H+3] if H >= 2 and H >= 3", {reflects}},
      {"PadFusion", {"f32[H]"}, "f32[H+3] if H >= 2", {{"paddings", {1, 2}}, {"padding_mode", "symmetric"}}},
      {"PadFusion", {"f32[B,H]", "=(1, 2)"}, "ValueError"},
      {"PadFusion", {"f32[9]", "=(1, -2)"}, "ValueError"},
  });
}

TEST_CASE("Lite's slices and splits") {
  const char* const x = "f32[B,T,8]";
  const char* const zeros = "=(0, 0)";
  const char* const ones = "=(1, 1)";
  check_nodes({
      {"StridedSlice",
       {x, zeros, "=(0, 1)", ones},
       "f32[B,8]",
       {{"begin_mask", 1}, {"end_mask", 1}, {"shrink_axis_mask", 2}}},
      {"StridedSlice", {x, "=(0, 1)", "=(0, 7)", "=(1, 2)"}, "f32[B,3,8] if T >= 7", {{"ellipsis_mask", 1}}},
      {"StridedSlice", {x, zeros, zeros, ones}, "f32[B,1,T,8]", {{"end_mask", 1}, {"new_axis_mask", 2}}},
      {"StridedSlice", {"i32[3]{B,T,8}", "=0", "=0", "=-1"}, "i32[3]{8,T,B}", {{"begin_mask", 1}, {"end_mask", 1}}},
      {"StridedSlice", {"i32[3]{B,T,8}", "=1", "=2", "=1"}, "i32[]{T}", {{"shrink_axis_mask", 1}}},
      {"StridedSlice", {x, "=1", "=2147483647", "=-2", "=1"}, "f32[B,T-1,8]"},
      {"StridedSlice", {x, "=1", "=2", "i32[1]", "=1"}, "f32[?,?,?]"},
      {"StridedSlice", {x, zeros, "=1", ones}, "ValueError"},
      {"StridedSlice", {x, "=0", "=1", "=0"}, "ValueError"},
      {"StridedSlice", {"f32[4]", zeros, ones, ones}, "IndexError"},
      {"StridedSlice", {"f32[4]", "=4", "=5", "=1"}, "IndexError", {{"shrink_axis_mask", 1}}},
      {"SliceFusion", {"f32[512,8]", "=(0, 2)", "i32[2]{T,-1}"}, "f32[T,6] if T <= 512"},
      {"SliceFusion", {"i32[3]{B,T,8}", "=1", "=-1"}, "i32[2]{T,8}"},
      {"SliceFusion", {"f32[4]", "=2", "=3"}, "ValueError"},
      {"Split", {x}, "(f32[B,T,4], f32[B,T,4])", {{"axis", -1}, {"output_num", 2}}, two},
      {"Split", {"i32[3]{B,T,8}"}, "(i32[1]{B}, i32[2]{T,8})", {{"size_splits", {1, -1}}}, two},
      {"Split", {"f32[5]", "=(2, 4)"}, "ValueError", {}, two},
      {"Split", {"f32[T]"}, "(f32[(T+1)/2], f32[T/2])", {}, two},
      {"Split", {"f32[6]"}, "ValueError", {{"output_num", 3}}, two},
      {"Unstack", {"i32[2]{B,T}"}, "(i32[]{B}, i32[]{T})", {}, two},
      {"Unstack", {"f32[3,T]"}, "ValueError", {}, two},
  });
}

TEST_CASE("Lite's ops that make tensors") {
  const attribute of_i32{"data_type", 34};
  check_nodes({
      {"Fill", {"i32[]{7}", "=2"}, "i32[2]{7,7}"},
      {"Fill", {"f32[2]", "=2"}, "ValueError"},
      {"ConstantOfShape", {"=2"}, "i32[2]{1,1}", {of_i32, {"value", 1.0}}},
      {"ConstantOfShape", {"i32[?]"}, "deferred i32[*]", {of_i32}},
      {"ConstantOfShape", {"=-2"}, "ValueError", {of_i32}},
      {"Range", {"=0", "i32[]{T}", "=2"}, "i32[(T+1)/2]"},
      {"Range", {"f32[1]"}, "i32[2]{1,2}", {{"start", 1}, {"limit", 3}}},
      {"Range", {"=0", "=5", "=0"}, "ValueError"},
      {"OneHot", {"i32[B]", "=2", "f32[]", "f32[]"}, "f32[B,2]", {{"axis", -1}}},
      {"OneHot", {"f32[B]", "=2", "f32[2]"}, "TypeError"},
      {"TensorListReserve", {"=(2,)", "=1"}, "tl(f16, [2], {_})", {{"element_dtype", 42}}},
      {"TensorListReserve", {"=(2,)", "=1"}, "ValueError", {{"element_dtype", 99}}},
  });
}

}  // namespace
