#pragma once

// The ops that run a body once for each slice of a tensor or each item of a sequence.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "foreshape/onnx/inference/iteration.hpp"
#include "foreshape/onnx/value_call.hpp"

namespace foreshape::detail::onnx {

/// `whole` without `axis`, whose dim must equal `shared`.
inline tensor_info without_shared_axis(rule_context& check, const tensor_info& whole, std::int64_t axis,
                                       dimension& shared, const char* need) {
  tensor_info slice{whole.type, whole.dims};
  if (!whole.has_rank()) return slice;
  const std::size_t position = check.axis(axis, whole.rank());
  if (check.failed()) return slice;
  shared = shared.is_unknown() ? whole.dims[position] : check.merge(shared, whole.dims[position], need);
  slice.dims.erase(position);
  return slice;
}

inline tensor_info with_new_axis(rule_context& check, tensor_info slice, std::int64_t axis, const dimension& size) {
  tensor_info whole{slice.type, std::move(slice.dims)};
  if (whole.has_rank()) whole.dims.insert(check.axis(axis, whole.rank() + 1), size);
  return whole;
}

/// The axis of scanned value `position` in the attribute `name`, which defaults to 0.
inline std::int64_t scan_axis(op_call& call, std::string_view name, std::size_t position) {
  const array_view<std::int64_t> axes = call.ints_attribute(name);
  if (position < axes.size()) return axes[position];
  if (!axes.empty()) call.check.fail(error_kind::value, "{} must have an axis for each scanned value", {name});
  return 0;
}

/// At opset 8 the first input is the sequence lengths, and all the others have a batch axis in front.
inline void infer_scan(value_call& call) {
  rule_context& check = call.check;
  const bool is_batched = call.opset() < 9;
  const std::size_t first = is_batched ? 1 : 0;
  const std::int64_t scanned_count = call.int_attribute("num_scan_inputs");
  if (scanned_count < 1 || first + static_cast<std::size_t>(scanned_count) > call.input_count()) {
    check.fail(error_kind::value, "num_scan_inputs is {}, with {} inputs", {scanned_count, call.input_count()});
    return;
  }
  const std::size_t state_count = call.input_count() - first - static_cast<std::size_t>(scanned_count);

  dimension batch = dimension::unknown();
  dimension length = dimension::unknown();
  std::vector<abstract> states;
  std::vector<abstract> slices;
  for (std::size_t i = 0; first + i < call.input_count(); ++i) {
    tensor_info given = call.tensor(first + i);
    if (is_batched) given = without_shared_axis(check, given, 0, batch, "the batch sizes must be equal");
    if (i >= state_count) {
      const std::int64_t axis = scan_axis(call, "scan_input_axes", i - state_count);
      given = without_shared_axis(check, given, axis, length, "the scanned inputs must have one length");
    }
    if (follows_from_sizes(call.value(first + i)) && !given.has_contents) given.range.lose();
    (i < state_count ? states : slices).emplace_back(std::move(given));
  }

  iteration scan(call, std::move(states), check.data_dependent());
  const auto each_trip = [&](std::vector<abstract> carried) {
    carried.insert(carried.end(), slices.begin(), slices.end());
    return call.infer_body("body", std::move(carried), std::max(state_count, call.output_count()));
  };
  if (!scan.settle(each_trip, check.proves(relation::at_most, 1, length))) return;
  scan.check_trips(length);
  call.host().note_runs(1, length * (is_batched ? batch : dimension(1)));
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    tensor_info result;
    if (i < state_count) {
      result = tensor_within(scan.final_value(i, length));
    } else {
      scan.check_stacked(i);
      result = with_new_axis(check, scan.each_output(i), scan_axis(call, "scan_output_axes", i - state_count), length);
    }
    if (is_batched) result = with_new_axis(check, std::move(result), 0, batch);
    call.set_value(i, call.with_named_sizes(abstract(std::move(result))));
  }
}

/// SequenceMap's inputs for one run of its body: of each sequence, item `place` if it is listed, and else any.
inline std::vector<abstract> mapped_inputs(value_call& call, std::size_t place) {
  std::vector<abstract> inputs = call.values(0, call.input_count());
  for (abstract& input : inputs) {
    if (!is_sequence(input)) continue;
    const bool is_listed = input.kind() == abstract_kind::list && place < input.items().size();
    input = is_listed ? abstract(input.items()[place]) : call.with_named_sizes(any_item(input));
  }
  return inputs;
}

inline void map_listed_items(value_call& call, std::size_t count) {
  std::vector<dynamic_array<abstract>> results(call.output_count());
  for (std::size_t place = 0; place < count; ++place) {
    const body_result body = call.infer_body("body", mapped_inputs(call, place), call.output_count());
    if (!body.succeeded) return call.report(body, "body", true);
    keep_conditions(call.check, body.conditions);
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i].push_back(abstract(tensor_within(body.outputs[i])));
    }
  }
  call.host().note_runs(count, 1);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const dtype type = results[i][0].info().type;
    call.set_value(i, listed_sequence(type, std::move(results[i])));
  }
}

inline void infer_sequence_map(value_call& call) {
  dimension length = sequence_length(call.sequence(0));
  for (std::size_t i = 1; i < call.input_count(); ++i) {
    if (!is_sequence(call.value(i))) continue;
    length = call.check.merge(length, sequence_length(call.value(i)), "the sequences must have one length");
  }
  if (call.sequence(0).kind() == abstract_kind::list && length != 0) {
    return map_listed_items(call, call.sequence(0).items().size());
  }
  iteration map(call, {}, call.check.data_dependent());
  const auto each_item = [&](const std::vector<abstract>&) {
    return call.infer_body("body", mapped_inputs(call, max_listed_items), call.output_count());
  };
  if (!map.settle(each_item, call.check.proves(relation::at_most, 1, length))) return;
  map.check_trips(length);
  call.host().note_runs(1, length);
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    call.set_value(i, uniform_sequence(abstract(map.each_output(i)), length));
  }
}

inline constexpr value_adapter scan_adapters[] = {
    {"Scan", infer_scan},
    {"SequenceMap", infer_sequence_map},
};

}  // namespace foreshape::detail::onnx
