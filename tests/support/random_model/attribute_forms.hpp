#pragma once

// The attributes that bear on shapes, and the ops that take each.

#include <string_view>

namespace support {

struct attribute_form {
  /// With numbers as in numbers.hpp.
  std::string_view pattern;
  /// Separated by spaces. `Op-9` has it up to opset 9, `Op!` requires it, and `Op*` is each op that begins so.
  std::string_view ops;
};

inline constexpr attribute_form attribute_forms[] = {
    {"allowzero=%b", "Reshape"},
    {"auto_pad='%(NOTSET|VALID|SAME_UPPER|SAME_LOWER)'", "AveragePool Conv* LpPool MaxPool QLinearConv"},
    {"axes=[%la]", "CenterCropPad MeanVar* ReduceL*-17 ReduceM*-17 ReduceProd-17 ReduceSum*-12 Resize Squeeze-12"},
    {"axes=[%la]", "Slice-9 Unsqueeze-12!"},
    {"axis=%a", "Add-6 ArgM* Compress Concat! ConcatFromSequence! DFT-19 DequantizeLinear Flatten Gather"},
    {"axis=%a", "GatherElements Hardmax LayerNormalization LogSoftmax LpNormalization OneHot Pow-6 QuantizeLinear"},
    {"axis=%a", "RMSNormalization Scatter ScatterElements Softmax Split* TensorScatter TopK Unique"},
    {"batch_axis=%b, time_axis=%b", "ReverseSequence"},
    {"batch_dims=%z", "GatherND"},
    {"block_size=%z", "DequantizeLinear QuantizeLinear"},
    {"blocksize=%p", "DepthToSpace! SpaceToDepth!"},
    {"broadcast=%b", "Add-6 And-6 Equal-6 Gemm-6 Pow-6"},
    {"cats_int64s=[%lp]", "CategoryMapper OneHotEncoder!"},
    {"ceil_mode=%b", "AveragePool LpPool MaxPool"},
    {"classlabels_int64s=[%lp]", "TreeEnsembleClassifier! ZipMap!"},
    {"classlabels_ints=[%lp]", "LinearClassifier! SVMClassifier!"},
    {"coefficients=[%Rf]", "LinearClassifier! LinearRegressor! SVM*"},
    {"dilations=[%kp]", "AveragePool Col2Im Conv* DeformConv LpPool MaxPool QLinearConv"},
    {"direction='%(LEFT|RIGHT)'", "BitShift!"},
    {"direction='%(forward|reverse|bidirectional)'", "GRU LSTM RNN"},
    {"dtype=%t", "Bernoulli EyeLike Multinomial Random* SequenceEmpty"},
    {"end=%n", "Shape"},
    {"equation='%(ij,jk->ik|...i,...i|ii->i|b...ij,jk|i...->...|abc->ca|i,j)'", "Einsum!"},
    {"exclusive=%b, reverse=%b", "Cum*"},
    {"fmod=%b", "Mod"},
    {"group=%p", "Conv* DeformConv QLinearConv"},
    {"height_scale=%f, width_scale=%f", "Upsample-6!"},
    {"hidden_size=%p", "GRU! LSTM! RNN!"},
    {"inputdimensions=[%lp]", "FeatureVectorizer!"},
    {"intercepts=[%lf]", "LinearClassifier LinearRegressor"},
    {"inverse=%b", "DFT"},
    {"k=%z", "EyeLike TopK-9!"},
    {"keep_aspect_ratio_policy='%(stretch|not_larger|not_smaller)'", "Resize"},
    {"keepdims=%b", "ArgM* Reduce* SplitToSequence"},
    {"kernel_shape=[%kp]", "AveragePool! Conv* DeformConv LpPool! MaxPool! MaxUnpool! QLinearConv"},
    {"keys_int64s=[%lp], values_floats=[%lf]", "LabelEncoder!"},
    {"layout=%b", "GRU LSTM RNN"},
    {"max_map=%p, map_form='%(DENSE|SPARSE)'", "CastMap"},
    {"maxsplit=%z", "StringSplit"},
    {"min=%f, max=%f", "Clip-10"},
    {"mode='%(constant|reflect|edge|wrap)'", "Pad"},
    {"mode='%(linear|circular)'", "TensorScatter"},
    {"mode='TF', ngram_indexes=[%lz]", "TfIdfVectorizer!"},
    {"n_targets=%p", "TreeEnsemble! TreeEnsembleRegressor!"},
    {"new_axis=%b", "ConcatFromSequence"},
    {"noop_with_empty_axes=%b", "Reduce*"},
    {"num_groups=%p", "GroupNormalization!"},
    {"num_heads=%p", "RotaryEmbedding"},
    {"num_outputs=%p", "Split"},
    {"offset_group=%p", "DeformConv"},
    {"onesided=%b", "DFT STFT"},
    {"output_datatype=%t", "BlackmanWindow HammingWindow HannWindow MelWeightMatrix"},
    {"output_dtype=%t", "DequantizeLinear QuantizeLinear"},
    {"output_height=%p, output_width=%p", "RoiAlign"},
    {"output_padding=[%kb]", "ConvTranspose"},
    {"output_shape=[%kn]", "ConvTranspose"},
    {"paddings=[%Rz]", "Pad-1!"},
    {"pads=[%Kz]", "AveragePool Col2Im Conv* DeformConv LpPool MaxPool MaxUnpool QLinearConv"},
    {"pads=[%Rn]", "Pad-10!"},
    {"perm=[%P]", "Transpose"},
    {"pooled_shape=[%kp]", "MaxRoiPool!"},
    {"prob_a=[%lf]", "SVMClassifier"},
    {"q_num_heads=%p, kv_num_heads=%p", "Attention LinearAttention!"},
    {"reduction='%(none|sum|mean)'", "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss"},
    {"rotary_embedding_dim=%z", "RotaryEmbedding"},
    {"sample_size=%p", "Multinomial"},
    {"scale=[%lf], offset=[%lf]", "Scaler!"},
    {"scales=[%rf]", "Upsample-8!"},
    {"shape=[%ln]", "RandomNormal! RandomUniform! Reshape-4!"},
    {"size=%p", "LRN!"},
    {"spatial=%b", "BatchNormalization-8"},
    {"split=[%lp]", "Split-12"},
    {"start=%n", "Shape"},
    {"starts=[%ln], ends=[%ln]", "Slice-9!"},
    {"strides=[%kp]", "AveragePool Col2Im Conv* DeformConv LpPool MaxPool MaxUnpool QLinearConv"},
    {"targets=%p", "LinearRegressor"},
    {"to=%t", "BitCast! Cast!"},
    {"transA=%b, transB=%b", "Gemm"},
    {"value=%(i64[1]{%n}|f32[1]{%f})", "ConstantOfShape"},
    {"%(value_int=%n|value_ints=[%ln]|value_float=%f|value=i64[2,1]{%n,%n})", "Constant!"},
};

}  // namespace support
