#include "foreshape/onnx/ops/binary.hpp"
#include "foreshape/onnx/ops/quantization.hpp"
#include "foreshape/onnx/ops/reduction.hpp"
#include "foreshape/onnx/ops/unary.hpp"
#include "support/run_node.hpp"

namespace {

namespace adapters = foreshape::detail::onnx;
using support::check_nodes;

// clang-format off
TEST_CASE("ONNX unary ops keep the shape") {
  check_nodes(adapters::unary_adapters, {
      {"Gelu(f16[B,?])", "f16[B,?]"},
      {"Exp(f32[1]{0})", "f32[1]"},
      {"IsNaN(f32[*])", "bool[*]"},
      {"PRelu(f32[B,8,H], f32[8,1])", "f32[B,8,H]"},
      {"PRelu(f32[B,8,5], f32[8])", "ValueError: the shapes must broadcast"},
      {"PRelu(f32[3,1], f32[3,4])", "f32[3,4]"},
      {"PRelu-6(f32[B,8,5], f32[8])", "f32[B,8,5]"},
      {"Dropout-12(f32[B]) -> 2", "f32[B], bool[B]"},
      {"Dropout-7(f32[B]) -> 2", "f32[B], f32[B]"},
      {"Clip(f32[B], _, f32[1])", "f32[B]"},
      {"Clip(f32[B], f32[2])", "ValueError: a limit must have one element"},
      {"Clip-6<min=2.0>(?[*])", "?[*]"},
      {"Cast<to=17>(f32[B])", "f8e4m3fn[B]"},
      {"Cast-1<to='INT64'>(f32[B])", "i64[B]"},
      {"Cast(f32[B])", "ValueError: the attribute 'to' is missing"},
      {"CastLike(f32[B], f16[3])", "f16[B]"},
      {"BitCast<to=6>(f32[1]{1})", "i32[1]"},
      {"BitCast<to=7>(f32[B])", "TypeError: the dtypes must have the same width"},
  });
}

TEST_CASE("ONNX unary ops compute contents") {
  check_nodes(adapters::unary_adapters, {
      {"Neg(i64[3]{T,-2,?})", "i64[3]{-T,2,?}"},
      {"Neg(i8[2]{-128,1})", "i8[2]{?,-1}"},
      {"Abs(i64[3]{-T,-2,T})", "i64[3]{T,2,T}"},
      {"Sign(i64[3]{T,-5,P{0..}})", "i64[3]{1,-1,min(P{0..},1)}"},
      {"Relu(i64[2]{T-3,-1})", "i64[2]{max(T-3,0),0}"},
      {"Not(bool[2]{true,false})", "bool[2]{false,true}"},
      {"Round(f32[4]{0.5,1.5,-2.5,2.6})", "f32[4]{0,2,-2,3}"},
      {"Floor(f32[3]{-0.5,2.5,inf})", "f32[3]{-1,2,?}"},
      {"Sqrt(f32[3]{196,2,-4})", "f32[3]{14,?,?}"},
      {"Reciprocal(f32[2]{4,0})", "f32[2]{0.25,?}"},
      {"Clip(i64[2]{T,-4}, i64[]{0}, i64[]{512})", "i64[2]{min(T,512),0}"},
      {"Clip(i64[1]{4}, i64[])", "i64[1]"},
      {"Clip-6<min=1.0, max=2.0>(f32[2]{0,3})", "f32[2]{1,2}"},
  });
}

TEST_CASE("ONNX Cast converts contents as a runtime does") {
  check_nodes(adapters::unary_adapters, {
      {"Cast<to=6>(i64[3]{768*B*T,4294967301,-1})", "i32[3]{768*B*T,5,-1}"},
      {"Cast<to=2>(i64[2]{T,-1})", "u8[2]{T%256,255}"},
      {"Cast<to=9>(i64[3]{T,0,P{0..}})", "bool[3]{true,false,min(P{0..},1)}"},
      {"Cast<to=7>(f32[4]{-1.5,2.9,1e30,nan})", "i64[4]{-1,2,?,?}"},
      {"Cast<to=1>(i64[2]{16777217,T})", "f32[2]{16777216,ratio(T,1)}"},
      {"Cast<to=10>(i64[3]{2048,2049,T})", "f16[3]{2048,?,?}"},
      {"Cast<to=8>(i64[1]{1})", "str[1]"},
  });
}

TEST_CASE("ONNX binary ops broadcast, in the old way before opset 7") {
  check_nodes(adapters::binary_adapters, {
      {"Add(f32[B,1,3], f32[T,1])", "f32[B,T,3]"},
      {"Add(f32[2], f16[2])", "TypeError"},
      {"Less(f32[2], f32[3])", "ValueError: the shapes must broadcast"},
      {"Pow(f32[B,1], i64[T])", "f32[B,T]"},
      {"StringConcat(str[B], str[])", "str[B]"},
      {"Mod(f32[2], f32[2])", "TypeError: without the attribute fmod"},
      {"BitShift<direction='LEFT'>(u8[B], u8[1])", "u8[B]"},
      {"BitShift(u8[B], u8[1])", "ValueError"},
      {"Mean(f32[B,1,1], f32[T,1], f32[3])", "f32[B,T,3]"},
      {"Max-6(f32[3], f32[1])", "ValueError: before opset 8"},
      {"Where(bool[B,1], str[T], str[])", "str[B,T]"},
      {"Add-6<broadcast=1, axis=1>(f32[B,3,4,5], f32[3,4])", "f32[B,3,4,5]"},
      {"Add-6<broadcast=1, axis=0>(i64[2,2]{1,2,3,4}, i64[2]{10,20})", "i64[2,2]{11,12,23,24}"},
      {"Add-6<broadcast=1, axis=3>(f32[B,3,4,5], f32[3,4])", "ValueError"},
      {"Greater-1<broadcast=1>(f32[B,5], f32[5])", "bool[B,5]"},
      {"Mul-6(f32[2,5], f32[5])", "ValueError: without the attribute broadcast"},
  });
}

TEST_CASE("ONNX binary ops compute contents") {
  check_nodes(adapters::binary_adapters, {
      {"Add(i64[2,1]{T,1}, i64[2]{1,?})", "i64[2,2]{T+1,?,2,?}"},
      {"Div(i64[4]{T,-7,-T,6*T}, i64[]{2})", "i64[4]{T/2,-3,-(T/2),3*T}"},
      {"Div(i64[2]{B*T,1}, i64[2]{T,?})", "i64[2]{B,?}"},
      {"Div(i64[2], i64[2]{T,0})", "ValueError: the divisor must not be 0"},
      {"Mod(i64[2]{-7,T}, i64[]{3})", "i64[2]{2,T%3}"},
      {"Mod<fmod=1>(i64[1]{-7}, i64[]{3})", "i64[1]{-1}"},
      {"Pow(i64[3]{T,2,3}, f32[3]{2,10,40})", "i64[3]{T*T,1024,?}"},
      {"Pow(i64[1]{4*T*T}, f32[]{0.5})", "i64[1]{2*T}"},
      {"Div(f32[1]{1}, f32[1]{3})", "f32[1]{0.33333334}"},
      {"Equal(i64[3]{T,-1,?}, i64[]{-1})", "bool[3]{false,true,?}"},
      {"Greater(i64[2]{T,T}, i64[2]{0,1})", "bool[2]{true,min(T-1,1)}"},
      {"LessOrEqual(f32[2]{nan,1}, f32[]{1})", "bool[2]{false,true}"},
      {"And(bool[2]{true,false}, bool[2])", "bool[2]{?,false}"},
      {"And(bool[1]{1-min(T-1,1)}, bool[1]{(T-1)%2})", "bool[1]{false}"},
      {"Or(bool[2], bool[2]{true,false})", "bool[2]{true,?}"},
      {"Xor(bool[2]{true,false}, bool[]{true})", "bool[2]{false,true}"},
      {"Min(i64[1]{T}, i64[1]{9}, i64[1]{T+1})", "i64[1]{min(T,9)}"},
      {"Max(i64[1]{max(A,B,C,D)}, i64[2]{max(E,F,G),max(E,F,G,H)})", "i64[2]{max(A,B,C,D,E,F,G),?}"},
      {"Where(bool[2]{true,false}, i64[2]{1,2}, i64[2])", "i64[2]{1,?}"},
      {"Where(bool[1]{min(max(T-9,0),1)}, i64[1]{9}, i64[1]{T})", "i64[1]{min(T,9)}"},
  });
}

TEST_CASE("contents that overflow their dtype are unknown, and the model is not refused") {
  check_nodes(adapters::binary_adapters, {
      {"Add(i64[3]{1,T,0}, i64[]{9223372036854775807})", "i64[3]{?,?,9223372036854775807}"},
      {"Mul(i32[3]{65536,T,2}, i32[]{65536})", "i32[3]{?,?,131072}"},
      {"Sub(u32[2]{T,T}, u32[2]{1,2})", "u32[2]{T-1,?}"},
      {"Add(u8[2]{T{1..100},T{1..100}}, u8[2]{100,200})", "u8[2]{T{1..100}+100,?}"},
      {"Div(i64[1]{-9223372036854775808}, i64[]{-1})", "i64[1]"},
      {"Mul(f32[1]{1e30}, f32[]{1e30})", "f32[1]"},
  });
}

TEST_CASE("contents of huge tensors take no time") {
  check_nodes(adapters::binary_adapters, {
      {"Add(i64[1099511627776]{1...}, i64[]{2})", "i64[1099511627776]{3...}"},
      {"Add(i64[1099511627776,1]{1...}, i64[2]{1,2})", "i64[1099511627776,2]"},
  });
  check_nodes(adapters::reduction_adapters, {
      {"ReduceSum(i64[1099511627776]{1...})", "i64[1]"},
      {"ReduceSum(i64[1099511627776,0]{}, i64[1]{1})", "i64[1099511627776,1]{0...}"},
  });
}

TEST_CASE("ONNX reductions take axes from an attribute or an input") {
  check_nodes(adapters::reduction_adapters, {
      {"ReduceMean-17<axes=[1,-1], keepdims=0>(f32[B,T])", "f32[B]"},
      {"ReduceMean-18(f32[B,T], i64[1]{-1})", "f32[B,1]"},
      {"ReduceSum-13<keepdims=0>(f32[B,T], i64[1]{0})", "f32[T]"},
      {"ReduceL2<keepdims=0>(f32[*])", "f32[]"},
      {"ReduceL1(f32[B,T], i64[0])", "f32[1,1]"},
      {"ReduceL1<noop_with_empty_axes=1>(f32[B,T], i64[0])", "f32[B,T]"},
      {"ReduceMax(f32[B,0], i64[1]{1})", "f32[B,1]"},
      {"ReduceMax(f32[B,1], i64[1])", "f32[?,1]"},
      {"ReduceMax<keepdims=0>(f32[B,T,3], i64[1])", "f32[?,?]"},
      {"ReduceMax<keepdims=0>(f32[B,T,3], i64[2])", "f32[*]"},  // the two axes may be the same
      {"ReduceMax<keepdims=0>(f32[B,T], i64[?])", "f32[*]"},
      {"ReduceMin(f32[B], i64[1]{1})", "IndexError"},
      {"ArgMax(f32[B,T])", "i64[1,T]"},
      {"ArgMin<axis=-1, keepdims=0>(f32[B,0])", "ValueError: a reduced axis must not be empty"},
      {"Softmax-13(f32[B])", "f32[B]"},
      {"Softmax-11(f32[B])", "IndexError"},
      {"Det(f32[B,N,3])", "f32[B] if N == 3"},
      {"TopK-1<k=2, axis=0>(f32[5,T]) -> 2", "f32[2,T], i64[2,T]"},
      {"TopK(f32[T], i64[1]{min(T,100)}) -> 2", "f32[min(T,100)], i64[min(T,100)]"},
      {"TopK(f32[9], i64[1]) -> 2", "f32[_0{0..9}], i64[_0{0..9}]"},
      {"TopK(f32[9], i64[1]{10}) -> 2", "ValueError"},
  });
}

TEST_CASE("ONNX reductions and scans compute contents") {
  check_nodes(adapters::reduction_adapters, {
      {"ReduceProd<keepdims=0>(i64[3]{B,T,4})", "i64[]{4*B*T}"},
      {"ReduceProd(i64[0]{})", "i64[1]{1}"},
      {"ReduceSum(i64[2,2]{1,2,T,?}, i64[1]{0})", "i64[1,2]{T+1,?}"},
      {"ReduceMax<keepdims=0>(i64[2,2]{-1,-2,H,W}, i64[1]{1})", "i64[2]{-1,max(H,W)}"},
      {"ReduceMin(bool[2]{true,false})", "bool[1]{false}"},
      {"ReduceSum(f32[3]{1,16777216,-16777216})", "f32[1]"},
      {"CumSum(i64[3]{1,T,2}, i64[]{0})", "i64[3]{1,T+1,T+3}"},
      {"CumSum<exclusive=1, reverse=1>(i64[2,2]{1,2,3,4}, i64[]{-2})", "i64[2,2]{3,4,0,0}"},
      {"CumProd(i64[3]{2,T,3}, i64[]{0})", "i64[3]{2,2*T,6*T}"},
      {"CumSum(i64[2]{1,2}, i64[])", "i64[2]"},
  });
}

TEST_CASE("ONNX quantization checks the scale against the input") {
  check_nodes(adapters::quantization_adapters, {
      {"QuantizeLinear(f32[B], f32[1])", "u8[B]"},
      {"QuantizeLinear(f32[B,3], f32[3], i8[3])", "i8[B,3]"},
      {"QuantizeLinear<output_dtype=22>(f32[B], f32[])", "i4[B]"},
      {"QuantizeLinear<output_dtype=22>(f32[B], f32[], u8[])", "TypeError"},
      {"QuantizeLinear(f32[B,3], f32[4])", "ValueError: there must be one scale"},
      {"DequantizeLinear<block_size=3>(i4[2,5], f16[2,2])", "f16[2,5]"},
      {"DequantizeLinear<block_size=3>(i4[2,7], f16[2,2])", "ValueError: there must be one scale for each block"},
      {"DequantizeLinear<output_dtype=16>(u8[B], f32[])", "bf16[B]"},
      {"DynamicQuantizeLinear(f32[B]) -> 3", "u8[B], f32[], u8[]"},
  });
}
// clang-format on

}  // namespace
