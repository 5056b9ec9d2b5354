#pragma once

// Every family of tensor ops. A new family adds its include and its table.

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/ops/attention.hpp"
#include "foreshape/onnx/ops/binary.hpp"
#include "foreshape/onnx/ops/constant.hpp"
#include "foreshape/onnx/ops/convolution.hpp"
#include "foreshape/onnx/ops/indexing.hpp"
#include "foreshape/onnx/ops/loss.hpp"
#include "foreshape/onnx/ops/matmul.hpp"
#include "foreshape/onnx/ops/ml.hpp"
#include "foreshape/onnx/ops/normalization.hpp"
#include "foreshape/onnx/ops/pooling.hpp"
#include "foreshape/onnx/ops/quantization.hpp"
#include "foreshape/onnx/ops/random.hpp"
#include "foreshape/onnx/ops/rearrange.hpp"
#include "foreshape/onnx/ops/recurrent.hpp"
#include "foreshape/onnx/ops/reduction.hpp"
#include "foreshape/onnx/ops/reshape.hpp"
#include "foreshape/onnx/ops/resize.hpp"
#include "foreshape/onnx/ops/signal.hpp"
#include "foreshape/onnx/ops/slice.hpp"
#include "foreshape/onnx/ops/text.hpp"
#include "foreshape/onnx/ops/training.hpp"
#include "foreshape/onnx/ops/unary.hpp"
#include "foreshape/onnx/ops/vision.hpp"

namespace foreshape::detail::onnx {

inline constexpr adapter_table adapter_tables[] = {
    constant_adapters,     indexing_adapters,    rearrange_adapters, reshape_adapters,       slice_adapters,
    attention_adapters,    convolution_adapters, matmul_adapters,    normalization_adapters, pooling_adapters,
    recurrent_adapters,    resize_adapters,      unary_adapters,     binary_adapters,        reduction_adapters,
    quantization_adapters, random_adapters,      loss_adapters,      signal_adapters,        text_adapters,
    vision_adapters,       ml_adapters,          training_adapters,
};

}  // namespace foreshape::detail::onnx
