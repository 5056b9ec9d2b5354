#pragma once

#include <cstddef>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/einsum.hpp"
#include "foreshape/rules/matmul.hpp"

namespace foreshape::detail::onnx {

inline void infer_matmul(op_call& call) {
  call.set_output(rules::matmul(call.check, call.input(0), call.input(1)));
}

inline void infer_matmul_integer(op_call& call) {
  call.set_output({dtype::i32, rules::matmul_shape(call.check, call.input(0).dims, call.input(1).dims)});
}

inline void infer_qlinear_matmul(op_call& call) {
  call.set_output({call.input(7).type, rules::matmul_shape(call.check, call.input(0).dims, call.input(3).dims)});
}

inline tensor_info gemm_operand(op_call& call, std::size_t position, const char* name, const char* transposed) {
  const tensor_info& operand = call.input(position);
  shape dims = call.check.dims_of_rank(operand.dims, 2, name, static_cast<int>(position));
  if (call.bool_attribute(transposed)) return {operand.type, {dims[1], dims[0]}};
  return {operand.type, moved(dims)};
}

inline void infer_gemm(op_call& call) {
  const tensor_info left = gemm_operand(call, 0, "A", "transA");
  tensor_info product = rules::matmul(call.check, left, gemm_operand(call, 1, "B", "transB"));
  if (call.has_input(2)) {
    rules::require_stretches_to(call.check, call.input(2).dims, product.dims, "C must broadcast to the product", 2);
  }
  call.set_output(moved(product));
}

inline void infer_einsum(op_call& call) {
  call.require_attribute("equation");
  call.set_output(rules::einsum(call.check, call.string_attribute("equation"), call.inputs()));
}

inline constexpr adapter matmul_adapters[] = {
    {"Einsum", infer_einsum},
    {"Gemm", infer_gemm},
    {"MatMul", infer_matmul},
    {"MatMulInteger", infer_matmul_integer},
    {"QLinearMatMul", infer_qlinear_matmul},
};

}  // namespace foreshape::detail::onnx
