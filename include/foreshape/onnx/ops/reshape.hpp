#pragma once

// The ops that read a shape, or change one and leave the elements in their order.

#include <cstddef>
#include <cstdint>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/ops/computed_sizes.hpp"
#include "foreshape/rules/contents/layout.hpp"
#include "foreshape/rules/graph_reshapes.hpp"
#include "foreshape/rules/reshape_target.hpp"

namespace foreshape::detail::onnx {

inline void infer_shape(op_call& call) {
  const tensor_info& input = call.input(0);
  const std::int64_t start = call.int_attribute("start", 0);
  const std::int64_t end = call.int_attribute("end", int64_max);
  if (!input.has_rank()) return call.set_output({dtype::i64, shape::filled(1)});
  const auto position = [&](std::int64_t bound) {
    const auto rank = static_cast<std::int64_t>(input.rank());
    return static_cast<std::size_t>(rules::locate_bound(call.check, bound, rank).position.number());
  };
  call.set_output(rules::vector_of_dims(input.dims.part(position(start), position(end))));
}

inline void infer_size(op_call& call) {
  tensor_info result{dtype::i64, shape()};
  rules::set_filled(result, element::integer(call.input(0).dims.element_count()));
  call.set_output(moved(result));
}

/// Sets an output that has the elements of the first input, in their order.
inline void set_reshaped_output(op_call& call, shape dims) {
  tensor_info result = rules::with_shape(call.check, moved(dims), call.input(0));
  if (!call.check.failed()) rules::carry_reshaped(result, call.input(0));
  set_sized_output(call, moved(result));
}

inline void infer_reshape(op_call& call) {
  const tensor_info& input = call.input(0);
  const auto target = call.dims("shape", 1, 5);
  if (!target.is_known) return call.set_output({input.type});
  const bool zero_copies = !call.bool_attribute("allowzero");
  set_reshaped_output(call, rules::reshaped_by_contents(call.check, target.items, zero_copies, input.dims));
}

inline void infer_flatten(op_call& call) {
  set_reshaped_output(call, rules::flattened_to_matrix(call.check, call.int_attribute("axis", 1), call.input(0).dims));
}

/// Requires that at least `count` of `dims` are 1.
inline void require_ones(rule_context& check, const dimension& count, const shape& dims) {
  dimension ones = 0;
  for (const dimension& size : dims) {
    const dimension is_other = element_math::indicator_of_unequal(check, size, 1);
    ones = ones + 1;
    if (!is_other.is_unknown()) ones = ones - is_other;
  }
  if (!count.is_unknown()) check.at_most(count, ones, "each squeezed axis needs a dim of 1", {1});
}

inline void infer_squeeze(op_call& call) {
  const tensor_info& input = call.input(0);
  auto axes = call.integers("axes", 1, 13);
  if (!input.has_rank()) return call.set_output({input.type});
  if (axes.is_absent) return set_reshaped_output(call, rules::squeezed_everywhere(call.check, input.dims));
  if (axes.items.empty()) {
    const dynamic_array<std::int64_t> candidates = rules::squeezable_axes(call.check, input.dims);
    if (axes.is_known) {
      // Runtimes differ on whether an empty list means no axis or all.
      if (!candidates.empty()) return call.set_output({input.type});
    } else {
      const std::size_t count = call.dims(1).items.size();
      require_ones(call.check, call.input(1).dims.element_count(), input.dims);
      if (count == 0 || call.check.failed()) return call.set_output({input.type});
      if (count < candidates.size()) return set_reshaped_output(call, shape::filled(input.rank() - count));
    }
    axes.items = candidates;
  }
  set_reshaped_output(call, rules::squeezed_on(call.check, axes.items, input.dims));
}

inline void infer_unsqueeze(op_call& call) {
  const tensor_info& input = call.input(0);
  const auto axes = call.integers("axes", 1, 13);
  if (axes.is_absent) call.check.fail(error_kind::value, "axes must be given");
  if (axes.is_known)
    return set_reshaped_output(call, rules::unsqueeze(call.check, axes.items, {input.type, input.dims}).dims);
  const auto unknown_axes = call.dims(1);
  if (!unknown_axes.is_known || !input.has_rank()) return call.set_output({input.type});
  shape dims = shape::filled(input.rank() + unknown_axes.items.size());
  if (input.dims.element_count() == 1) dims = shape::filled(dims.rank(), 1);
  set_reshaped_output(call, dims);
}

inline constexpr adapter reshape_adapters[] = {
    {.op = "Flatten", .infer = infer_flatten, .renames_axes = true},
    {.op = "Reshape", .infer = infer_reshape, .renames_axes = true},
    {"Shape", infer_shape},
    {"Size", infer_size},
    {.op = "Squeeze", .infer = infer_squeeze, .renames_axes = true},
    {.op = "Unsqueeze", .infer = infer_unsqueeze, .renames_axes = true},
};

}  // namespace foreshape::detail::onnx
