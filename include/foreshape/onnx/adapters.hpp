#pragma once

// Every family of tensor ops. A new family adds its include and its table.

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/ops/constant.hpp"

namespace foreshape::detail::onnx {

inline constexpr adapter_table adapter_tables[] = {
    constant_adapters,
};

}  // namespace foreshape::detail::onnx
