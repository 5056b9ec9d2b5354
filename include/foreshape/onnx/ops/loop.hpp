#pragma once

// Loop's inputs are (trip count, condition, carried...), its body's are (trip, condition, carried...), and the body
// gives (condition, carried..., scanned...).

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "foreshape/onnx/inference/iteration.hpp"
#include "foreshape/onnx/value_call.hpp"
#include "foreshape/rules/concat.hpp"

namespace foreshape::detail::onnx {

class loop_inference {
 public:
  explicit loop_inference(value_call& call) : call_(call), initial_(call.values(2, call.input_count())) {
    if (call.has_input(0)) {
      call.check.dtype_in(call.tensor(0).type, dtype::i64, "the trip count");
      most_trips_ = call.scalar(0).as_dimension();
    }
    if (call.has_input(1)) {
      call.check.dtype_in(call.tensor(1).type, dtype::boolean, "the condition");
      starts_ = truth_of(call.check, call.value(1));
    }
    if (starts_ == false) most_trips_ = 0;
  }

  void infer() {
    if (!unroll() && !call_.check.failed()) generalize();
  }

 private:
  /// Infers one trip. The body's condition is taken off its outputs and put in `goes_on_`.
  body_result infer_trip(const dimension& trip, std::vector<abstract> carried, node_visit& knowing) {
    const std::size_t least_outputs = 1 + std::max(carried.size(), call_.output_count());
    carried.insert(carried.begin(), {known_scalar(dtype::i64, trip), known_scalar(dtype::boolean, 1)});
    body_result result = call_.infer_body("body", std::move(carried), least_outputs, knowing);
    if (!result.succeeded) return result;
    goes_on_ = truth_of(knowing.check, result.outputs[0]);
    result.outputs.erase(result.outputs.begin());
    return result;
  }

  /// Follows the loop trip by trip. False if that cannot be done to its end.
  bool unroll() {
    const bool is_short = most_trips_.is_number() && most_trips_.number() <= max_unrolled_trips;
    const bool may_stop_itself = call_.has_input(1) && (most_trips_.is_number() || !call_.has_input(0));
    if (starts_ != true || (!is_short && !may_stop_itself)) return false;

    node_visit knowing = call_.visit();
    std::vector<body_result> trips;
    std::vector<abstract> carried = initial_;
    for (std::int64_t trip = 0; !most_trips_.is_number() || trip < most_trips_.number(); ++trip) {
      if (trip == max_unrolled_trips || !call_.host().may_unroll()) return false;
      const body_result& result = trips.emplace_back(infer_trip(trip, carried, knowing));
      if (!result.succeeded) return call_.report(result, "body", true), result.error.has_value();
      keep_conditions(knowing.check, result.conditions);
      std::copy_n(result.outputs.begin(), carried.size(), carried.begin());
      if (most_trips_ == trip + 1 || (goes_on_ == false && call_.has_input(1))) break;
      if (goes_on_ != true) return false;
    }
    if (!trips.empty()) set_unrolled_outputs(trips);
    return !trips.empty();
  }

  void set_unrolled_outputs(const std::vector<body_result>& trips) {
    for (const body_result& trip : trips) {
      keep_conditions(call_.check, trip.conditions);
    }
    for (std::size_t position = 0; position < call_.output_count(); ++position) {
      if (position < initial_.size()) {
        call_.set_value(position, trips.back().outputs[position]);
        continue;
      }
      std::vector<tensor_info> slices;
      dynamic_array<const tensor_info*> operands;
      slices.reserve(trips.size());
      for (const body_result& trip : trips) {
        operands.push_back(&slices.emplace_back(tensor_within(trip.outputs[position])));
      }
      call_.set_output(position, rules::stack(call_.check, 0, operands));
    }
  }

  void generalize() {
    rule_context& check = call_.check;
    const dimension trip = check.data_dependent();
    node_visit knowing = call_.visit();
    if (!knowing.check.at_most(trip + 1, most_trips_, "")) knowing.check = check;
    const bool surely_runs =
        starts_ == true && (!call_.has_input(0) || check.proves(relation::at_most, 1, most_trips_));

    iteration loop(call_, initial_);
    const auto each_trip = [&](std::vector<abstract> carried) { return infer_trip(trip, std::move(carried), knowing); };
    if (!loop.settle(each_trip, surely_runs)) return;

    // The standard ignores the body's condition if the node has none, and ONNX Runtime does not. Only a true one is
    // sure.
    dimension trips = check.simplify(max(most_trips_, 0));
    if (trips != 0 && (trips.is_unknown() || starts_ != true || goes_on_ != true)) {
      trips = check.data_dependent(surely_runs ? 1 : 0);
    }
    for (std::size_t position = 0; position < call_.output_count(); ++position) {
      if (position < initial_.size()) {
        call_.set_value(position, call_.with_named_sizes(loop.final_value(position, trips)));
        continue;
      }
      tensor_info scanned = loop.each_output(position);
      if (scanned.has_rank()) scanned.dims.insert(0, trips);
      call_.set_value(position, call_.with_named_sizes(abstract(std::move(scanned))));
    }
  }

  value_call& call_;
  std::vector<abstract> initial_;
  dimension most_trips_ = dimension::unknown();
  std::optional<bool> starts_ = true;
  std::optional<bool> goes_on_;
};

inline void infer_loop(value_call& call) {
  loop_inference(call).infer();
}

inline constexpr value_adapter loop_adapters[] = {
    {"Loop", infer_loop},
};

}  // namespace foreshape::detail::onnx
