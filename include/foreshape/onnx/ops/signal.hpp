#pragma once

// Fourier transforms and their windows. A last dim of 1 holds real numbers, and one of 2 complex ones.

#include <cstddef>
#include <cstdint>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/axes.hpp"
#include "foreshape/rules/signal.hpp"

namespace foreshape::detail::onnx {

/// The length that the scalar input at `position` holds, which must be at least `least`.
inline dimension length_input(op_call& call, std::size_t position, std::int64_t least, const char* need) {
  const dimension length = call.scalar(position).as_dimension();
  if (!length.is_unknown()) call.check.at_most(least, length, need, {static_cast<int>(position)});
  return length;
}

inline void check_signal_components(op_call& call, const dimension& count) {
  call.check.require(relation::expands_to, count, 2, "the last dim must be 1 for a real signal or 2 for a complex one");
}

inline void infer_dft(op_call& call) {
  const tensor_info& signal = call.input(0);
  tensor_info result{signal.type, signal.dims};
  if (!rules::has_rank_at_least(call.check, signal.dims, 2, "the signal", 0)) return call.set_output(moved(result));
  const bool is_onesided = call.bool_attribute("onesided");
  const bool gives_real = is_onesided && call.bool_attribute("inverse");
  check_signal_components(call, signal.dims.back());
  if (gives_real) call.check.equal(signal.dims.back(), 2, "a one-sided inverse must have a complex input");
  result.dims.back() = gives_real ? 1 : 2;

  dimension given_axis = call.opset() < 20 ? call.int_attribute("axis", 1) : -2;
  if (call.opset() >= 20 && call.has_input(2)) given_axis = call.scalar(2).as_dimension();
  if (!given_axis.is_number()) {
    for (std::size_t axis = 0; axis + 1 < result.rank() && (is_onesided || call.has_input(1)); ++axis) {
      result.dims[axis] = dimension::unknown();
    }
    return call.set_output(moved(result));
  }
  const std::size_t axis = call.check.axis(given_axis.number(), signal.rank());
  if (axis + 1 == signal.rank()) call.check.fail(error_kind::index, "the last axis is no axis of the signal");
  dimension& length = result.dims[axis];
  if (call.has_input(1)) {
    length = length_input(call, 1, 1, "dft_length must be positive");
  } else if (gives_real) {
    length = 2 * (length - 1);
    rules::require_size(call.check, length, "the signal must not be empty");
  }
  if (is_onesided && !gives_real) length = length / 2 + 1;
  call.set_output(moved(result));
}

inline void infer_stft(op_call& call) {
  const tensor_info& signal = call.input(0);
  // PyTorch exports a real signal without its last dim, and runtimes take it.
  shape dims = signal.dims;
  if (dims.rank() == 2) dims.push_back(1);
  dims = call.check.dims_of_rank(dims, 3, "the signal", 0);
  check_signal_components(call, dims[2]);
  const dimension step = length_input(call, 1, 1, "frame_step must be positive");

  dimension frame = dimension::unknown();
  if (call.has_input(3)) frame = length_input(call, 3, 1, "frame_length must be positive");
  if (call.has_input(2) && !call.has_input(3)) {
    frame = call.check.dims_of_rank(call.input(2).dims, 1, "the window", 2)[0];
  } else if (call.has_input(2)) {
    frame = rules::vector_length(call.check, call.input(2).dims, frame, "the window must be as long as a frame", 2);
  } else if (!call.has_input(3)) {
    frame = dims[1];
  }
  const shape spectrum =
      rules::spectrogram_shape(call.check, dims[1], frame, step, call.bool_attribute("onesided", true));
  call.set_output({signal.type, {dims[0], spectrum[1], spectrum[0], 2}});
}

inline void infer_window_function(op_call& call) {
  const dimension size = length_input(call, 0, 0, "the size must not be negative");
  call.set_output({call.dtype_attribute("output_datatype", dtype::f32), {size}});
}

inline void infer_mel_weight_matrix(op_call& call) {
  const dimension bands = length_input(call, 0, 0, "num_mel_bins must not be negative");
  const dimension length = length_input(call, 1, 0, "dft_length must not be negative");
  call.set_output({call.dtype_attribute("output_datatype", dtype::f32), {length / 2 + 1, bands}});
}

inline constexpr adapter signal_adapters[] = {
    {"BlackmanWindow", infer_window_function},    {"DFT", infer_dft},
    {"HammingWindow", infer_window_function},     {"HannWindow", infer_window_function},
    {"MelWeightMatrix", infer_mel_weight_matrix}, {"STFT", infer_stft},
};

}  // namespace foreshape::detail::onnx
