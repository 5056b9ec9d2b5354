#include "foreshape/onnx/ops/loss.hpp"
#include "foreshape/onnx/ops/ml.hpp"
#include "foreshape/onnx/ops/random.hpp"
#include "foreshape/onnx/ops/signal.hpp"
#include "foreshape/onnx/ops/text.hpp"
#include "foreshape/onnx/ops/training.hpp"
#include "foreshape/onnx/ops/vision.hpp"
#include "foreshape/onnx/signatures.hpp"
#include "support/run_node.hpp"

namespace {

namespace adapters = foreshape::detail::onnx;
using support::check_nodes;

// clang-format off
TEST_CASE("ONNX random ops and losses") {
  check_nodes(adapters::random_adapters, {
      {"RandomNormal<shape=[2,3]>()", "f32[2,3]"},
      {"RandomUniform<shape=[-1]>()", "ValueError"},
      {"RandomUniformLike<dtype=11>(i64[B])", "f64[B]"},
      {"Bernoulli(f16[B])", "f16[B]"},
      {"Multinomial<sample_size=5>(f32[B,10])", "i32[B,5]"},
      {"Multinomial(f32[10])", "ValueError: the input must have rank 2"},
  });
  check_nodes(adapters::loss_adapters, {
      {"NegativeLogLikelihoodLoss(f32[B,5], i64[B], f32[5])", "f32[]"},
      {"NegativeLogLikelihoodLoss<reduction='none'>(f32[*], i64[B,T])", "f32[B,T]"},
      {"NegativeLogLikelihoodLoss(f32[B,5], i64[B], f32[4])", "ValueError: there must be one weight"},
      {"SoftmaxCrossEntropyLoss<reduction='none'>(f32[B,5,T], i64[B,?]) -> 2", "f32[B,T], f32[B,5,T]"},
      {"SoftmaxCrossEntropyLoss(f32[2,5], i64[3])", "ValueError: there must be one label"},
  });
}

TEST_CASE("ONNX signal ops") {
  check_nodes(adapters::signal_adapters, {
      {"DFT-17(f32[B,N,M,1], i64[]{8})", "f32[B,8,M,2]"},
      {"DFT-20<onesided=1>(f32[B,N,M,1])", "f32[B,N,M/2+1,2]"},
      {"DFT-20<onesided=1, inverse=1>(f32[B,N,2], _, i64[]{1})", "f32[B,2*N-2,1]"},
      {"DFT-20(f32[B,N,2], _, i64[])", "f32[B,N,2]"},
      {"DFT-20(f32[B,N,2], i64[]{8}, i64[])", "f32[?,?,2]"},
      {"DFT-17<axis=-1>(f32[B,N,2])", "IndexError"},
      {"DFT(f32[B,N,3])", "ValueError: the last dim"},
      {"STFT(f32[B,N,1], i64[]{160}, f32[400])", "f32[B,(N+80)/160-2,201,2] if N >= 400"},
      {"STFT<onesided=0>(f32[B,128], i64[]{8}, _, i64[]{16})", "f32[B,15,16,2]"},
      {"STFT(f32[B,128,1], i64[], f32[16])", "f32[B,?,9,2]"},
      {"STFT(f32[B,128,1], i64[]{0}, f32[16])", "ValueError: frame_step must be positive"},
      {"HannWindow<output_datatype=11>(i64[]{N})", "f64[N]"},
      {"MelWeightMatrix(i64[]{80}, i64[]{400}, i64[], f32[], f32[])", "f32[201,80]"},
  });
}

TEST_CASE("ONNX ops on strings, images and boxes") {
  check_nodes(adapters::text_adapters, {
      {"RegexFullMatch(str[B])", "bool[B]"},
      {"StringNormalizer(str[1,C])", "str[1,C]"},
      {"StringNormalizer<stopwords=['a']>(str[4])", "str[_0{1..4}]"},
      {"StringNormalizer(str[2,4])", "ValueError: the input must have one row"},
      {"StringSplit<maxsplit=2>(str[B]) -> 2", "str[B,_0{0..3}], i64[B]"},
      {"StringSplit(str[0]) -> 2", "str[0,0], i64[0]"},
      {"TfIdfVectorizer<ngram_indexes=[0,6,2]>(i64[B,T])", "f32[B,7]"},
      {"TfIdfVectorizer<ngram_indexes=[0]>(i64[])", "ValueError: the input must have rank 1 or 2"},
  });
  check_nodes(adapters::vision_adapters, {
      {"ImageDecoder<pixel_format='Grayscale'>(u8[N])", "u8[_0{0..},_0_1{0..},1]"},
      {"NonMaxSuppression(f32[2,N,4], f32[2,3,N], i64[1]{10})", "i64[_0{0..60},3]"},
      {"NonMaxSuppression(f32[2,N,4], f32[2,3,N], i64[1]{9223372036854775807})", "i64[_0{0..},3]"},
      {"NonMaxSuppression(f32[2,N,4], f32[2,3,N])", "i64[0,3]"},
      {"NonMaxSuppression(f32[1,6,4], f32[1,3,5])", "ValueError: there must be one score"},
  });
}

TEST_CASE("ONNX training ops give new parameters and states") {
  check_nodes(adapters::training_adapters, {
      {"ai.onnx.preview.training.Momentum-1(f32[], i64[], f32[A], f64[3], f32[A], f64[3], f32[A], f64[3]) -> 4",
       "f32[A], f64[3], f32[A], f64[3]"},
      {"ai.onnx.preview.training.Adam-1(f32[], i64[], f32[A], f32[A], f32[A], f32[]) -> 3", "f32[A], f32[A], f32[A]"},
      {"ai.onnx.preview.training.Adagrad-1(f32[], i64[], f32[A], f32[A]) -> 2", "TypeError: it must have a rate"},
      {"ai.onnx.preview.training.Gradient-1(f32[A], f32[3], i64[B]) -> 2", "f32[A], f32[3]"},
  });
}

TEST_CASE("ai.onnx.ml encoders") {
  check_nodes(adapters::ml_adapters, {
      {"ai.onnx.ml.ArrayFeatureExtractor-1(str[5], i64[B,2])", "str[1,2*B]"},
      {"ai.onnx.ml.ArrayFeatureExtractor-1(f32[B,5], i64[])", "f32[B,1]"},
      {"ai.onnx.ml.Binarizer-1(i64[1]{7})", "i64[1]"},
      {"ai.onnx.ml.CastMap-1<cast_to='TO_INT64', map_form='SPARSE', max_map=5>(?[*])", "i64[1,5]"},
      {"ai.onnx.ml.CategoryMapper-1(str[B])", "i64[B]"},
      {"ai.onnx.ml.DictVectorizer-1<int64_vocabulary=[1,2,3]>(?[*])", "?[1,3]"},
      {"ai.onnx.ml.FeatureVectorizer-1<inputdimensions=[3,7]>(i64[B,3], i64[B,4])", "f32[B,10]"},
      {"ai.onnx.ml.LabelEncoder-1(i64[B])", "str[B]"},
      {"ai.onnx.ml.LabelEncoder-4<keys_strings=['a','b'], values_tensor=i16[2]>(str[B])", "i16[B]"},
      {"ai.onnx.ml.LabelEncoder-2<keys_strings=['a'], values_floats=[1.0]>(i64[B])", "TypeError"},
      {"ai.onnx.ml.Normalizer-1(f64[B,3])", "f32[B,3]"},
      {"ai.onnx.ml.OneHotEncoder-1<cats_int64s=[1,2,4]>(i64[B,1])", "f32[B,1,3]"},
      {"ai.onnx.ml.OneHotEncoder-1(i64[B])", "ValueError: the attribute cats_strings or cats_int64s"},
      {"ai.onnx.ml.Scaler-1<scale=[1.0,2.0]>(i64[B,F])", "f32[B,F] if F == 2"},
      {"ai.onnx.ml.ZipMap-1<classlabels_int64s=[0,1]>(f32[B,3])", "ValueError: there must be one column"},
  });
}

TEST_CASE("ai.onnx.ml models") {
  check_nodes(adapters::ml_adapters, {
      {"ai.onnx.ml.LinearClassifier-1<coefficients=[1.0,1.0], intercepts=[0.0], classlabels_ints=[0,1]>(f32[B,2]) -> 2",
       "i64[B], f32[B,2]"},
      {"ai.onnx.ml.LinearRegressor-1<coefficients=[1.0,1.0], targets=2>(f32[1])", "f32[1,2]"},
      {"ai.onnx.ml.LinearRegressor-1<coefficients=[1.0,1.0]>(f32[B,3])", "ValueError: there must be one coefficient"},
      {"ai.onnx.ml.SVMClassifier-1<support_vectors=[1.0], classlabels_ints=[0,1,2,3]>(f32[B,1]) -> 2",
       "i64[B], f32[B,6]"},
      {"ai.onnx.ml.SVMClassifier-1<support_vectors=[1.0], prob_a=[1.0], classlabels_ints=[0,1,2,3]>(f32[B,1]) -> 2",
       "i64[B], f32[B,4]"},
      {"ai.onnx.ml.SVMRegressor-1(f64[B,3])", "f32[B,1]"},
      {"ai.onnx.ml.SVMRegressor-1<coefficients=[1.0,1.0]>(f32[B,F])", "f32[B,1] if F == 2"},
      {"ai.onnx.ml.SVMRegressor-1<support_vectors=[1.0,1.0,1.0,1.0], n_supports=2>(f32[B,F])", "f32[B,1] if F == 2"},
      {"ai.onnx.ml.SVMClassifier-1<support_vectors=[1.0,1.0], vectors_per_class=[1,1], classlabels_ints=[0,1]>(f32[B,2])",
       "ValueError: each support vector must have a value for each feature"},
      {"ai.onnx.ml.SVMClassifier-1<coefficients=[1.0,1.0,1.0,1.0], classlabels_ints=[0,1]>(f32[B,F])",
       "i64[B] if F == 2"},
      {"ai.onnx.ml.TreeEnsembleClassifier-3<nodes_featureids=[4,0], classlabels_int64s=[0,1]>(f32[B,4])",
       "ValueError: the input must have a column for each feature that the trees read"},
      {"ai.onnx.ml.TreeEnsembleRegressor-3<nodes_featureids=[0,6], n_targets=1>(f32[B,F])", "f32[B,1] if F >= 7"},
      {"ai.onnx.ml.TreeEnsemble-5<nodes_featureids=[3], n_targets=1>(f32[B,4])", "f32[B,1]"},
      {"ai.onnx.ml.Imputer-1<imputed_value_floats=[1.0,2.0]>(f32[B,F])", "f32[B,F] if F == 2"},
      {"ai.onnx.ml.ArrayFeatureExtractor-1(f32[B,F], i64[2]{0,5})", "f32[B,2] if F >= 6"},
      {"ai.onnx.ml.TreeEnsembleClassifier-3<classlabels_strings=['a','b']>(f32[B,4]) -> 2", "str[B], f32[B,2]"},
      {"ai.onnx.ml.TreeEnsembleRegressor-3<n_targets=2>(f64[B,4])", "f32[B,2]"},
      {"ai.onnx.ml.TreeEnsemble-5<n_targets=2>(f64[B,4])", "f64[B,2]"},
  });
}
// clang-format on

/// Checks the signature and nothing else. The attribute `to` stands for the dtype that an adapter gave.
void check_only_signature(adapters::op_call& call) {
  const adapters::signature& expected = *adapters::find_signature(call.domain(), call.op(), call.opset());
  const foreshape::abstract output(foreshape::tensor_info{call.dtype_attribute("to", foreshape::dtype::unknown)});
  if (adapters::check_signature(expected, call)) adapters::check_output_dtypes(expected, call, {&output, 1});
}

TEST_CASE("a node is checked against the signature of its opset") {
  static constexpr adapters::adapter table[] = {
      {"Add", check_only_signature},  {"Cast", check_only_signature},
      {"Clip", check_only_signature}, {"Concat", check_only_signature},
      {"TopK", check_only_signature}, {"Binarizer", check_only_signature, adapters::ml_domain}};
  // clang-format off
  check_nodes(table, {
      {"Add-14(u8[1], ?[1])", "any"},
      {"Add-13(bf16[1], bf16[1])", "any"},
      {"Add-7(bf16[1], bf16[1])",
       "TypeError: at opset 7, input 0 must have dtype i32, i64, u32, u64, f16, f32 or f64, not bf16"},
      {"Add-13(u8[1], u8[1])", "TypeError: at opset 13, input 0"},
      {"Add(f32[1])", "TypeError: it must have 2 inputs, not 1"},
      {"Add(f32[1], _)", "TypeError: input 1 is required"},
      {"Clip-11(f32[1], _, f32[])", "any"},
      {"Clip-6(f32[1], f32[])", "TypeError: it must have 1 input, not 2"},
      {"Concat(?[1], i64[1], i64[1], i32[1])", "TypeError: inputs 1 and 3 must have the same dtype, but i64 != i32"},
      {"Concat()", "TypeError: it must have at least 1 input, not 0"},
      {"TopK(f32[1], i64[1])", "TypeError: it must have 2 outputs, not 1"},
      {"Cast-19<to=17>(f32[1])", "any"},
      {"Cast-18<to=17>(f32[1])", "TypeError: at opset 18, output 0"},
      {"ai.onnx.ml.Binarizer-1(f16[1])", "TypeError"},
  });
  // clang-format on
}

TEST_CASE("an op has a signature only under its whole name, in its domain and from its first opset") {
  CHECK(adapters::find_signature("", "Gelu", 20) != nullptr);
  CHECK(adapters::find_signature("", "Gelu", 19) == nullptr);
  CHECK(adapters::find_signature("", "Sin", 7) != adapters::find_signature("", "Sinh", 9));
  CHECK(adapters::find_signature("", "Reduce", 27) == nullptr);
  CHECK(adapters::find_signature("", "Add Div", 27) == nullptr);
  CHECK(adapters::find_signature("", "", 27) == nullptr);
  CHECK(adapters::find_signature("com.example", "Add", 27) == nullptr);
}

}  // namespace
