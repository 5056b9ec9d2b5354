#include "graph/graph_checks.hpp"

namespace {

using namespace foreshape;
using namespace graph_checks;

constexpr const char* two = "(f32[*], f32[*])";
constexpr const char* three = "(f32[*], f32[*], f32[*])";
constexpr const char* four = "(f32[*], f32[*], f32[*], f32[*])";

TEST_CASE("Lite's transposed convolution") {
  check_nodes({
      {"Conv2dTransposeFusion",
       {"f32[B,H,4,3]", "f32[3,3,3,8]", "f32[8]"},
       "f32[B,2*H,8,8]",
       {{"stride", 2}, {"pad_list", 1}, {"output_paddings", 1}}},
      {"Conv2dTransposeFusion",
       {"f32[B,H,4,3]", "f32[3,3,3,8]"},
       "f32[B,2*H+1,9,8]",
       {{"stride", 2}, {"pad_mode", 1}, {"output_paddings", 1}, {"kernel_size", -1}}},
      {"Conv2dTransposeFusion",
       {"f32[1,4,4,3]", "f32[3,3,3,8]"},
       "f32[1,6,6,8]",
       {{"pad_mode", 2}, {"pad_list", 1}, {"dilation", 2}}},
      {"Conv2dTransposeFusion", {"f32[1,4,4,3]", "f32[3,3,3,1]"}, "f32[1,6,6,3]", {{"group", 3}}},
      {"Conv2dTransposeFusion", {"f32[1,4,4,3]", "f32[3,3,3,1]"}, "f32[1,6,6,1]", {{"group", 1}}},
      {"Conv2dTransposeFusion", {"f32[1,4,4,2]", "f32[3,3,3,8]"}, "ValueError"},
  });
}

TEST_CASE("Lite's norms, activations and fused products") {
  check_nodes({
      {"BatchNorm", {"f32[B,H,W,C]", "f32[3]", "f32[3]"}, "f32[B,H,W,3] if C == 3"},
      {"InstanceNorm", {"f32[B,3,H,W]", "f32[3]", "f32[3]"}, "f32[B,3,H,W]", {{"format", 0}}},
      {"InstanceNorm", {"f32[B,H,W,4]", "f32[3]", "f32[3]"}, "ValueError"},
      {"GroupNormFusion", {"f32[B,H,W,6]", "f32[6]", "f32[6]"}, "f32[B,H,W,6]", {{"num_groups", 3}}},
      {"GroupNormFusion", {"f32[B,H,W,6]"}, "ValueError", {{"num_groups", 4}}},
      {"PReLUFusion", {"f32[B,H,W,3]", "f32[3,1,1]"}, "f32[B,H,W,3]"},
      {"PReLUFusion", {"f32[B,H,W,3]", "f32[2]"}, "ValueError"},
      {"GLU", {"f32[B,8]"}, "f32[B,4]"},
      {"GLU", {"f32[8]"}, "ValueError", {{"axis", 0}}},
      {"Dropout", {"f32[B]"}, "(f32[B], f32[B])", {}, two},
      {"AddN", {"f32[B,1]", "f32[B,3]", "f32[3]"}, "f32[B,3]"},
      {"IsFinite", {"f32[B]"}, "bool[B]"},
      {"DynamicQuant", {"f32[B]"}, "i8[B]"},
      {"Affine",
       {"f32[1,T,2]", "f32[5,6]", "f32[5]"},
       "f32[1,T-2,5] if T >= 2",
       {{"context", {-1, 0, 1}}, {"output_dim", 6}, {"transpose_b", true}}},
      {"Attention",
       {"f32[B,T,6]", "f32[B,S,6]", "f32[B,S,6]", "f32[6,6]", "_", "_", "_"},
       "(f32[B,T,6], f32[B,2,3,S], f32[B,2,S,3])",
       {{"head_num", 2}, {"head_size", 3}},
       three},
  });
}

TEST_CASE("Lite's recurrent layers") {
  check_nodes({
      {"LSTM",
       {"f32[T,B,5]", "f32[2,12,5]", "f32[2,12,3]", "f32[2,24]", "f32[2,B,3]", "f32[2,B,3]"},
       "(f32[T,2,B,3], f32[2,B,3], f32[2,B,3])",
       {{"bidirectional", true}},
       three},
      {"LSTM",
       {"f32[T,B,5]", "f32[1,12,5]", "f32[1,12,2]", "f32[1,24]", "f32[B,2]", "f32[B,3]", "f32[1,2,3]"},
       "(f32[T,1,B,2], f32[1,B,2], f32[1,B,3])",
       {},
       three},
      {"LSTM",
       {"f32[T,B,5]", "f32[2,B,3]", "f32[2,B,3]", "f32[240,1,1]"},
       "(f32[T,B,6], f32[2,B,3], f32[2,B,3])",
       {{"bidirectional", true}},
       three},
      {"LSTM", {"f32[T,B,4]", "f32[1,12,5]", "f32[1,12,3]", "f32[1,24]", "f32[1,B,3]", "f32[1,B,3]"}, "ValueError"},
      {"GRU",
       {"f32[T,B,5]", "f32[1,9,5]", "f32[1,9,3]", "f32[1,18]", "f32[1,1,3]"},
       "(f32[T,1,B,3], f32[1,B,3]) if B == 1",
       {},
       two},
      {"GRU", {"f32[T,B,5]", "f32[1,9,5]", "f32[1,9,3]", "f32[1,9]", "f32[1,B,3]"}, "ValueError"},
  });
}

TEST_CASE("a recurrent layer of Lite's has a cost") {
  graph g;
  node_spec spec{.op = "GRU"};
  for (const char* const input : {"f32[7,2,5]", "f32[1,9,5]", "f32[1,9,3]", "f32[1,18]", "f32[1,2,3]"}) {
    spec.inputs.push_back(add_operand(g, input));
  }
  g.add_output(g.add_node(spec));
  CHECK(cost_of(g).macs == 7 * 2 * 9 * (5 + 3));
}

TEST_CASE("Lite's ops that move pixels") {
  check_nodes({
      {"DepthToSpace", {"f32[B,H,W,8]"}, "f32[B,2*H,2*W,2]", {{"block_size", 2}}},
      {"DepthToSpace", {"f32[B,H,W,6]"}, "ValueError", {{"block_size", 2}}},
      {"SpaceToDepth", {"f32[B,H,4,3]"}, "f32[B,H/2,2,12] if H % 2 == 0", {{"block_size", 2}}},
      {"SpaceToBatch", {"f32[B,5,4,3]"}, "f32[4*B,3,2,3]", {{"block_size", {2, 2}}, {"paddings", {0, 1, 0, 0}}}},
      {"SpaceToBatchND", {"f32[B,H,4,3]", "=2", "i32[2,2]{1,1,0,0}"}, "f32[2*B,H/2+1,4,3]"},
      {"SpaceToBatchND", {"f32[B,H,4,3]", "i32[2]", "i32[2,2]"}, "f32[?,?,?,3]"},
      {"BatchToSpace", {"f32[4*B,H,2,3]", "=(2, 2)", "i32[2,2]{0,1,0,0}"}, "f32[B,2*H-1,4,3]"},
      {"BatchToSpaceND", {"f32[6,2,2,3]"}, "ValueError", {{"block_shape", {2, 2}}, {"crops", {0, 0, 0, 0}}}},
      {"Crop", {"f32[1,H,9,3]", "f32[1,4,4,3]"}, "f32[1,4,4,3] if H >= 6", {{"axis", 1}, {"offsets", {2, 2, 0}}}},
      {"FormatTranspose", {"f32[B,H,W,3]"}, "f32[B,3,H,W]", {{"dst_format", 0}}},
      {"FormatTranspose", {"f32[B,3,H,W]"}, "f32[B,H,W,3]", {{"src_format", 0}}},
  });
}

TEST_CASE("Lite's ops for detection") {
  check_nodes({
      {"DetectionPostProcess",
       {"f32[1,9,4]", "f32[1,9,4]", "f32[9,4]"},
       "(f32[1,10,4], f32[1,10], f32[1,10], f32[1])",
       {{"num_classes", 3}, {"max_detections", 5}, {"max_classes_per_detection", 2}},
       four},
      {"DetectionPostProcess", {"f32[1,9,4]", "f32[1,9,4]", "f32[9,4]"}, "ValueError", {{"num_classes", 2}}},
      {"NonMaxSuppression", {"f32[1,9,4]", "f32[1,2,9]", "=3"}, "i32[_0{0..6},3]"},
      {"NonMaxSuppression", {"f32[9,4]", "f32[9]", "=3"}, "i32[_0{0..3}]"},
      {"PriorBox",
       {"f32[1,H,5,8]", "f32[1,64,64,3]"},
       "f32[1,80*H,1,2]",
       {{"min_sizes", 30}, {"max_sizes", 60}, {"aspect_ratios", dynamic_array<double>{1, 2, 0.5}}, {"flip", true}}},
      {"ROIPooling", {"f32[1,H,W,3]", "f32[R,5]"}, "f32[R,6,7,3]", {{"pooled_h", 6}, {"pooled_w", 7}}},
      {"CropAndResize", {"f32[B,H,W,3]", "f32[R,4]", "i32[R]", "=(6, 7)"}, "f32[R,6,7,3]"},
  });
}

TEST_CASE("Lite's ops for audio and text") {
  check_nodes({
      {"AudioSpectrogram", {"f32[16000,1]"}, "f32[1,98,129]", {{"window_size", 400}, {"stride", 160}}},
      {"AudioSpectrogram", {"f32[100,2]"}, "f32[2,0,257]", {{"window_size", 512}, {"stride", 160}}},
      {"Mfcc", {"f32[1,T,257]", "i32[1]"}, "f32[1,T,13]", {{"dct_coeff_num", 13}}},
      {"Rfft", {"f32[B,400]"}, "c64[B,257,2]", {{"fft_length", 512}}},
      {"FftReal", {"c64[B,257,2]"}, "f32[B,257]"},
      {"Splice",
       {"f32[1,T,2]"},
       "f32[1,2,4] if T >= 3",
       {{"context", {0, 1}}, {"forward_indexes", {0, 1, 1, 2}}, {"output_dim", 4}}},
      {"SkipGram", {"str[5]"}, "str[_0{0..}]"},
      {"CustomExtractFeatures", {"str[5]"}, "(i32[_0], f32[_0])", {}, two},
      {"CustomPredict", {"i32[5]", "i32[9]", "i32[9,2]", "f32[9,2]"}, "(i32[3], f32[3])", {{"output_num", 3}}, two},
      {"HashtableLookup", {"i32[B]", "i32[9]", "str[40]"}, "(str[_0{0..}], u8[B])", {}, two},
      {"LshProjection", {"f32[3,2]", "i32[5]"}, "i32[6]", {{"type", "dense"}}},
      {"LshProjection", {"f32[3,2]", "i32[5]"}, "i32[3]", {{"type", 1}}},
  });
}

TEST_CASE("Lite's ops that read and write by indices") {
  check_nodes({
      {"TopKFusion", {"f32[B,T]", "=5"}, "(f32[B,5], i32[B,5]) if T >= 5", {{"axis", -1}}, two},
      {"Gather", {"f32[5,3]", "f32[B]", "=0"}, "f32[B,3]"},
      {"GatherD", {"f32[4,9]", "=1", "i32[4,2]"}, "f32[4,2]"},
      {"GatherNd", {"f32[4,9,3]", "i32[B,2]"}, "f32[B,3]"},
      {"EmbeddingLookupFusion", {"f32[4,3]", "f32[5,3]", "=(8, 0)"}, "f32[2,3]"},
      {"EmbeddingLookupFusion", {"f32[4,3]", "f32[5,3]", "=9"}, "IndexError"},
      {"ScatterElements", {"f32[4,9]", "i32[4,2]", "f32[4,2]"}, "f32[4,9]", {{"axis", 1}}},
      {"ScatterNd", {"i32[B,1]", "f32[B,3]", "=(9, 3)"}, "f32[9,3]"},
      {"ScatterNdUpdate", {"f32[9,3]", "i32[B,1]", "f32[B,2]"}, "ValueError"},
      {"InvertPermutation", {"i32[T]"}, "i32[T]"},
      {"NonZero", {"bool[2,3]"}, "i32[2,_0{0..6}]"},
      {"Unique", {"f32[6]"}, "(f32[_0{0..6}], i32[6])", {}, two},
      {"UnsortedSegmentSum", {"f32[T,3]", "i32[T]", "=4"}, "f32[4,3]"},
      {"SparseSegmentSum", {"f32[9,3]", "i32[T]", "i32[T]"}, "f32[_0{0..},3]"},
      {"SparseToDense", {"i32[T,2]", "=(4, 5)", "f32[T]", "f32[]"}, "f32[4,5]"},
      {"SparseReshape", {"i32[T,2]", "i32[2]", "i32[3]"}, "(i32[T,3], i32[3])", {}, two},
      {"SparseFillEmptyRows",
       {"i32[T,2]", "f32[T]", "=(4, 5)", "f32[]"},
       "(i32[_0{0..},2], f32[_0{0..}], bool[4], i32[T])",
       {},
       four},
  });
}

TEST_CASE("positions that an op does not follow leave a lookup by them unproved") {
  graph g;
  const value_id zero = add_operand(g, "=0");
  const value_id table = add_operand(g, "f32[512,8]");
  const auto lookup_by_sums_of = [&](value_id steps) {
    const value_id sums = g.add_node({.op = "CumSum", .inputs = {steps, zero}});
    return g.add_node({.op = "Gather", .inputs = {table, sums, zero}});
  };
  const added_node by_data = lookup_by_sums_of(add_operand(g, "i32[T]"));
  const added_node by_sizes = lookup_by_sums_of(
      g.add_node({.op = "Range", .inputs = {zero, add_operand(g, "i32[]{T}"), add_operand(g, "=1")}}));
  CHECK(summary(infer(g), by_data) == "f32[T,8]");
  CHECK(summary(infer(g), by_sizes).starts_with("f32[T,8] if "));
}

TEST_CASE("Lite's other ops on axes, sizes and state") {
  check_nodes({
      {"SplitWithOverlap",
       {"f32[1,10]"},
       "(f32[1,5], f32[1,7])",
       {{"split_dim", 1}, {"ratio", {1, 2}}, {"extend_top", {0, 1}}, {"extend_bottom", {1, 0}}},
       two},
      {"ReverseV2", {"f32[B,3]"}, "IndexError", {{"axis", 2}}},
      {"ReverseSequence", {"f32[B,T]", "i32[2]"}, "f32[B,T] if B == 2", {{"seq_dim", 1}}},
      {"CumSum", {"f32[B,3]", "=2"}, "IndexError"},
      {"All", {"bool[B,3]", "=1"}, "bool[B]"},
      {"Triu", {"f32[T,T]", "=1"}, "f32[T,T]"},
      {"AllGather", {"f32[B,3]"}, "f32[4*B,3]", {{"rank_size", 4}}},
      {"ReduceScatter", {"f32[6,3]"}, "ValueError", {{"rank_size", 4}}},
      {"Rank", {"f32[B,3]"}, "f32[1]{2}"},
      {"Size", {"f32[B,3]"}, "i32[]{3*B}"},
      {"FillV2", {"=2", "i32[]{7}"}, "i32[2]{7,7}"},
      {"LinSpace", {"f32[]", "f32[]", "=5"}, "f32[5]"},
      {"RaggedRange", {"=(0, 2)", "=(3, 9)", "i32[]{2}"}, "(i32[3], i32[6])", {}, two},
      {"UniformReal", {"i32[2]{B,3}"}, "f32[B,3]"},
      {"AssignAdd", {"f32[2,3]", "f32[2,3]"}, "f32[2,3]"},
      {"Select", {"bool[]", "f32[B,3]", "f32[B,4]"}, "f32[B,?]"},
      {"TensorArray", {"=4"}, "f16[?,3]", {{"element_shape", {-1, 3}}, {"data_type", 42}}},
      {"TensorArrayRead", {"f16[2,3]", "=0", "f32[]"}, "f16[2,3]"},
      {"TensorArrayWrite", {"f16[?,3]", "=0", "f16[2,4]", "f32[]"}, "ValueError"},
      {"SwitchLayer", {"=0"}, "f32[2]", {}, "f32[2]"},
  });
}

}  // namespace
