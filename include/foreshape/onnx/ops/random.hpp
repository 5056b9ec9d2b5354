#pragma once

// Ops that draw random numbers.

#include <cstdint>

#include "foreshape/onnx/op_call.hpp"

namespace foreshape::detail::onnx {

inline void infer_random(op_call& call) {
  tensor_info result{call.dtype_attribute("dtype", dtype::f32), shape()};
  call.require_attribute("shape");
  for (const std::int64_t size : call.ints_attribute("shape")) {
    result.dims.push_back(size);
  }
  call.set_output(moved(result));
}

inline void infer_random_like(op_call& call) {
  call.set_output({call.dtype_attribute("dtype", call.input(0).type), call.input(0).dims});
}

inline void infer_multinomial(op_call& call) {
  const shape dims = call.check.dims_of_rank(call.input(0).dims, 2, "the input", 0);
  call.set_output({call.dtype_attribute("dtype", dtype::i32), {dims[0], call.int_attribute("sample_size", 1)}});
}

inline constexpr adapter random_adapters[] = {
    {"Bernoulli", infer_random_like}, {"Multinomial", infer_multinomial},
    {"RandomNormal", infer_random},   {"RandomNormalLike", infer_random_like},
    {"RandomUniform", infer_random},  {"RandomUniformLike", infer_random_like},
};

}  // namespace foreshape::detail::onnx
