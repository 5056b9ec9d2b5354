#pragma once

// General ops on tensors. Several were here before the standard had them.

#include <cstddef>
#include <cstdint>

#include "foreshape/onnx/ops/indexing.hpp"
#include "foreshape/onnx/ops/microsoft/by_signature.hpp"
#include "foreshape/onnx/ops/rearrange.hpp"
#include "foreshape/onnx/ops/reshape.hpp"
#include "foreshape/rules/window.hpp"

namespace foreshape::detail::onnx::microsoft {

inline void infer_range_from(op_call& call) {
  const dtype type = call.input(0).type;
  tensor_info step{type, {}, true, {element::integer(1)}};
  if (element_math::is_float(type)) step.elements[0] = element::real(1);
  call.infer_as(infer_range, newest_opset,
                {&call.input(0), &call.input(1), call.has_input(2) ? &call.input(2) : &step});
}

inline void infer_first_unique(op_call& call) {
  const tensor_info input{call.input(0).type, ranked(call, 0, 1, "the input")};
  const dimension count = call.check.data_dependent(0, bounds(input.dims[0]).upper);
  call.set_outputs({{input.type, {count}}, {dtype::i64, input.dims}, {dtype::i64, {count}}});
}

/// PyTorch's `Tensor.unfold`.
inline void infer_unfold_tensor(op_call& call) {
  shape dims = call.input(0).dims;
  const dimension size = count_attribute(call, "size");
  const std::int64_t step = count_attribute(call, "step", 1).number();
  if (rules::has_rank_at_least(call.check, dims, 1, "the input", 0)) {
    const std::size_t axis = call.check.axis(call.int_attribute("dim", -1), dims.rank());
    const rules::window_geometry geometry{.stride = {&step, 1}};
    dims[axis] = rules::window_count(call.check, geometry, rules::window_along(call.check, geometry, 0, 1), size,
                                     dims[axis], axis);
    dims.push_back(size);
  }
  call.set_output({call.input(0).type, moved(dims)});
}

/// Each string becomes as many tokens as the longest has. An empty tensor gains no dim.
inline void infer_tokenizer(op_call& call) {
  shape dims = call.input(0).dims;
  if (dims.has_rank()) dims = ranked(call, 0, dims.rank() == 1 ? 1 : 2, "an input that is not of rank 1");
  if (call.check.proves(relation::at_most, 1, dims.element_count())) {
    dims.push_back(call.check.data_dependent());
  } else if (dims.element_count() == 0) {
    dims.back() = 0;
  } else {
    dims = shape::unranked();
  }
  call.set_output({dtype::str, moved(dims)});
}

inline void infer_hash(op_call& call) {
  call.set_output({call.bool_attribute("positive", true) ? dtype::u32 : dtype::i32, call.input(0).dims});
}

inline constexpr adapter tensors_adapters[] = {
    {"ExpandDims", [](op_call& call) { call.infer_as(infer_unsqueeze, newest_opset); }, microsoft_domain, true},
    {"GatherND", infer_gather_nd, microsoft_domain},
    {"Inverse", [](op_call& call) { match(call, "T[*b,n,n] -> T[*b,n,n]"); }, microsoft_domain},
    {"Irfft", [](op_call& call) { match(call, "T[*b,n,2] -> T[*b,2*n-2]"); }, microsoft_domain},
    {"IsAllFinite", [](op_call& call) { call.set_output({dtype::boolean, shape()}); }, microsoft_domain},
    {"MurmurHash3", infer_hash, microsoft_domain},
    {"Pad", [](op_call& call) { call.infer_as(infer_pad, newest_opset); }, microsoft_domain},
    {"Range", infer_range_from, microsoft_domain},
    {"Rfft", [](op_call& call) { match(call, "T[*b,n] -> T[*b,n/2+1,2]"); }, microsoft_domain},
    {"Tokenizer", infer_tokenizer, microsoft_domain},
    {"TorchEmbedding",
     [](op_call& call) { call.set_output(rules::embedding(call.check, call.input(1), call.input(0))); },
     microsoft_domain},
    {"Trilu", infer_trilu, microsoft_domain},
    {"UnfoldTensor", infer_unfold_tensor, microsoft_domain},
    {"Unique", infer_first_unique, microsoft_domain},
};

}  // namespace foreshape::detail::onnx::microsoft
