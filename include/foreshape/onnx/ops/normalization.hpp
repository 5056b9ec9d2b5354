#pragma once

#include <cstddef>
#include <cstdint>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/rules/normalization.hpp"

namespace foreshape::detail::onnx {

/// In training, the further outputs are means and variances in turn.
inline void infer_batch_normalization(op_call& call) {
  const tensor_info& input = call.input(0);
  // A vector is a batch of one channel, and before opset 9 the parameters may vary with the position too.
  const bool is_per_channel = input.rank() != 1 && call.bool_attribute("spatial", true);
  if (is_per_channel) {
    call.set_output({input.type, rules::channel_norm_shape(call.check, input.dims, call.inputs(1))});
  } else {
    call.set_output({input.type, input.dims});
  }
  for (std::size_t output = 1; output < call.output_count(); ++output) {
    const tensor_info& statistic = call.input(output % 2 == 1 ? 3 : 4);
    call.set_output(output, {statistic.type, statistic.dims});
  }
}

inline void infer_instance_normalization(op_call& call) {
  call.set_output(rules::instance_norm(call.check, call.input(0), &call.input(1), &call.input(2)));
}

inline void infer_group_normalization(op_call& call) {
  const std::int64_t groups = call.int_attribute("num_groups");
  const tensor_info& input = call.input(0);
  if (call.opset() >= 21) {
    return call.set_output(rules::group_norm(call.check, groups, input, &call.input(1), &call.input(2)));
  }
  rules::require_channel_groups(call.check, input.dims, groups);
  rules::vector_length(call.check, call.input(1).dims, groups, "the scale must have one value per group", 1);
  rules::vector_length(call.check, call.input(2).dims, groups, "the bias must have one value per group", 2);
  call.set_output({input.type, input.dims});
}

/// Checks a norm over the dims from `axis` on, and gives the position of that axis. Unlike PyTorch's, its parameters
/// broadcast.
inline std::size_t check_trailing_norm(op_call& call) {
  const shape& dims = call.input(0).dims;
  const std::size_t first = dims.has_rank() ? call.check.axis(call.int_attribute("axis", -1), dims.rank()) : 0;
  rules::require_stretches_to(call.check, call.input(1).dims, dims, "the scale must broadcast to the input", 1);
  if (call.has_input(2)) {
    rules::require_stretches_to(call.check, call.input(2).dims, dims, "the bias must broadcast to the input", 2);
  }
  return first;
}

inline void infer_layer_normalization(op_call& call) {
  const tensor_info& input = call.input(0);
  const std::size_t first = check_trailing_norm(call);
  call.set_output({input.type, input.dims});
  if (call.output_count() == 1) return;
  tensor_info statistic{call.dtype_attribute("stash_type", dtype::f32), input.dims};
  for (std::size_t axis = first; axis < input.rank(); ++axis) {
    statistic.dims[axis] = 1;
  }
  call.set_output(1, statistic);
  call.set_output(2, moved(statistic));
}

inline void infer_rms_normalization(op_call& call) {
  check_trailing_norm(call);
  call.set_output({call.input(1).type, call.input(0).dims});
}

inline void infer_lp_normalization(op_call& call) {
  const tensor_info& input = call.input(0);
  if (input.has_rank()) call.check.axis(call.int_attribute("axis", -1), input.rank());
  call.set_output({input.type, input.dims});
}

inline void infer_mean_variance_normalization(op_call& call) {
  call.set_output({call.input(0).type, call.input(0).dims});
}

inline void infer_lrn(op_call& call) {
  call.check.at_most(1, call.int_attribute("size"), "size must be positive");
  call.set_output({call.input(0).type, rules::channel_norm_shape(call.check, call.input(0).dims, {})});
}

inline constexpr adapter normalization_adapters[] = {
    {"BatchNormalization", infer_batch_normalization},
    {"GroupNormalization", infer_group_normalization},
    {"InstanceNormalization", infer_instance_normalization},
    {"LRN", infer_lrn},
    {"LayerNormalization", infer_layer_normalization},
    {"LpNormalization", infer_lp_normalization},
    {"MeanVarianceNormalization", infer_mean_variance_normalization},
    {"RMSNormalization", infer_rms_normalization},
};

}  // namespace foreshape::detail::onnx
