#pragma once

// Ops on quantized tensors, other than products and convolutions.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "foreshape/onnx/ops/microsoft/operands.hpp"
#include "foreshape/onnx/ops/quantization.hpp"
#include "foreshape/onnx/ops/reduction.hpp"
#include "foreshape/onnx/ops/slice.hpp"
#include "foreshape/rules/indexing.hpp"

namespace foreshape::detail::onnx::microsoft {

/// Requires that each of these inputs, a scale or a zero point, serves a whole tensor.
inline void require_per_tensor(op_call& call, std::initializer_list<std::size_t> positions) {
  for (const std::size_t position : positions) {
    require_count(call, position, 1, "a scale or a zero point must have one element");
  }
}

inline void infer_quantized_unary(op_call& call) {
  require_per_tensor(call, {1, 2, 3, 4});
  infer_like_input(call);
}

inline void infer_quantized_softmax(op_call& call) {
  if (call.input(0).has_rank()) call.check.axis(call.int_attribute("axis", -1), call.input(0).rank());
  infer_like_input(call);
}

inline shape broadcast_inputs(op_call& call, std::size_t left, std::size_t right) {
  return call.check.broadcast(call.input(left).dims, call.input(right).dims, "the operands must broadcast");
}

inline void infer_quantized_binary(op_call& call) {
  require_per_tensor(call, {1, 2, 4, 5, 6, 7});
  call.set_output({call.input(0).type, broadcast_inputs(call, 0, 3)});
}

inline void infer_quantized_where(op_call& call) {
  const shape choices = broadcast_inputs(call, 1, 4);
  call.set_output(
      {call.input(1).type, call.check.broadcast(call.input(0).dims, choices, "the operands must broadcast")});
}

/// After the result's scale and zero point, each operand comes with its own.
inline void infer_quantized_concat(op_call& call) {
  if (call.input_count() % 3 != 2) call.check.fail(error_kind::type, "each operand must have a scale and a zero point");
  dynamic_array<const tensor_info*> operands;
  for (std::size_t position = 2; position < call.input_count(); position += 3)
    operands.push_back(&call.input(position));
  call.set_output({call.input(1).type, rules::concat(call.check, call.int_attribute("axis"), operands).dims});
}

/// QLinearReduceMean, and ReduceSumInteger, which widens the dtype.
inline void infer_quantized_reduction(op_call& call) {
  call.infer_as(infer_reduce, 1, {&call.input(0)});
  dtype type = call.input(0).type;
  if (call.op() == "ReduceSumInteger" && type != dtype::unknown) type = type == dtype::u8 ? dtype::u32 : dtype::i32;
  call.set_output({type, call.output(0).dims});
}

/// A table of `u8` has several values of its last dim in each element.
inline void infer_quantized_gather(op_call& call) {
  const tensor_info& table = call.input(0);
  shape dims = rules::take(call.check, call.int_attribute("gather_axis", 0), table, call.input(1)).dims;
  if (dims.rank() > 0 && table.type == dtype::u8) dims.back() = dims.back() * (8 / count_attribute(call, "bits", 4));
  if (dims.rank() > 0 && table.type == dtype::unknown) dims.back() = dimension::unknown();
  call.set_output({call.input(2).type, moved(dims)});
}

/// The size of the blocks of floats is the device's secret. Their shape goes along as a tensor.
inline void infer_quantize_to_blocks(op_call& call) {
  const shape& dims = call.input(0).dims;
  tensor_info sizes{dtype::i64, shape::filled(1)};
  if (dims.has_rank()) sizes.dims[0] = static_cast<std::int64_t>(dims.rank());
  call.set_outputs({{dtype::u8, {call.check.data_dependent()}}, sizes, sizes});
  sizes.has_contents = dims.has_rank();
  for (const dimension& size : dims) sizes.elements.push_back(element::integer(size));
  call.set_output(1, moved(sizes));
}

inline void infer_dequantize_from_blocks(op_call& call) {
  const list_argument<dimension> sizes = call.dims(1);
  tensor_info result{call.dtype_attribute("dtype", dtype::f32)};
  if (sizes.is_known) result.dims = shape(sizes.items);
  set_sized_output(call, moved(result));
}

inline void infer_ordered_dequantize(op_call& call) {
  call.set_output({dtype_of_onnx_code(call.int_attribute("to")), call.input(0).dims});
}

inline constexpr adapter quantization_adapters[] = {
    {"DequantizeBFP", infer_dequantize_from_blocks, microsoft_domain},
    {"DequantizeLinear", [](op_call& call) { call.infer_as(infer_dequantize_linear, 19); }, microsoft_domain},
    {"DequantizeWithOrder", infer_ordered_dequantize, microsoft_domain},
    {"GatherBlockQuantized", infer_quantized_gather, microsoft_domain},
    {"MulInteger", [](op_call& call) { call.set_output({dtype::i32, broadcast_inputs(call, 0, 2)}); },
     microsoft_domain},
    {"QLinearAdd", infer_quantized_binary, microsoft_domain},
    {"QLinearConcat", infer_quantized_concat, microsoft_domain},
    {"QLinearLeakyRelu", infer_quantized_unary, microsoft_domain},
    {"QLinearMul", infer_quantized_binary, microsoft_domain},
    {"QLinearReduceMean", infer_quantized_reduction, microsoft_domain},
    {"QLinearSigmoid", infer_quantized_unary, microsoft_domain},
    {"QLinearSoftmax", infer_quantized_softmax, microsoft_domain},
    {"QLinearWhere", infer_quantized_where, microsoft_domain},
    {"QOrderedGelu", infer_like_input, microsoft_domain},
    {"QuantizeBFP", infer_quantize_to_blocks, microsoft_domain},
    {"QuantizeLinear", infer_quantize_linear, microsoft_domain},
    {"QuantizeWithOrder", [](op_call& call) { call.set_output({dtype::i8, call.input(0).dims}); }, microsoft_domain},
    {"ReduceSumInteger", infer_quantized_reduction, microsoft_domain},
};

}  // namespace foreshape::detail::onnx::microsoft
