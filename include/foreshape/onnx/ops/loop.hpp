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
    std::ranges::for_each(carried, blur_range);
    carried.insert(carried.begin(), {known_scalar(dtype::i64, trip), known_scalar(dtype::boolean, 1)});
    body_result result = call_.infer_body("body", std::move(carried), least_outputs, knowing);
    if (!result.succeeded) return result;
    goes_on_ = truth_of(knowing.check, result.outputs[0]);
    goes_on_if_ = result.flag_claims;
    result.outputs.erase(result.outputs.begin());
    std::ranges::for_each(result.outputs, blur_range);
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
    call_.host().note_runs(trips.size(), 1);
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
    const bool surely_runs =
        starts_ == true && (!call_.has_input(0) || check.proves(relation::at_most, 1, most_trips_));

    iteration loop(call_, initial_, trip);
    if (!settle(loop, trip, {}, surely_runs)) return;
    const dimension counted = check.simplify(count_trips(loop, trip_formulas(check, trip)));
    const dimension trips = counted.is_unknown() ? check.data_dependent(surely_runs ? 1 : 0) : counted;
    std::vector<abstract> results = results_of(loop, trips);

    // The loop's own test may be what keeps a slice in its body inside the axis.
    std::optional<iteration> tested;
    if (std::any_of(results.begin(), results.end(), has_unknown_size) && call_.host().may_unroll()) {
      if (const condition_list passed = tests_passed_before(loop, trip); !passed.empty()) {
        if (!settle(tested.emplace(call_, initial_, trip), trip, passed, surely_runs)) return;
        results = results_of(*tested, trips);
      }
    }
    const iteration& settled = tested ? *tested : loop;
    settled.check_trips(counted);
    for (std::size_t position = initial_.size(); position < results.size(); ++position) {
      settled.check_stacked(position);
    }
    call_.host().note_runs(1, counted);
    for (std::size_t position = 0; position < results.size(); ++position) {
      call_.set_value(position, call_.with_named_sizes(std::move(results[position])));
    }
  }

  /// Settles `loop`, knowing that `given` holds in each trip.
  bool settle(iteration& loop, const dimension& trip, array_view<condition> given, bool surely_runs) {
    node_visit knowing = call_.visit();
    knowing.check.at_most(trip + 1, most_trips_, "");
    keep_conditions(knowing.check, given);
    if (knowing.check.failed()) knowing.check = call_.check;
    const auto each_trip = [&](std::vector<abstract> carried) { return infer_trip(trip, std::move(carried), knowing); };
    return loop.settle(each_trip, surely_runs);
  }

  /// What the body's condition said before `trip`, as far as the first trip is known to start on the same terms.
  [[nodiscard]] condition_list tests_passed_before(const iteration& loop, const dimension& trip) const {
    if (!call_.has_input(1) || !goes_on_if_) return {};
    rule_context started("", {.known = call_.check.conditions()});
    keep_conditions(started, call_.claims_of(1, true).value_or(condition_list()));
    const trip_formulas formulas(call_.check, trip);
    condition_list passed;
    for (const condition& claim : *goes_on_if_) {
      const auto after = [&](const dimension& earlier) {
        const auto side = [&](const dimension& size) { return formulas.at(loop.by_trip(size), earlier); };
        return condition{claim.demands, side(claim.left), side(claim.right), {}, {}};
      };
      const condition first = after(-1);
      if (first.is_opaque() || started.failed() || !started.proves(first.demands, first.left, first.right)) continue;
      passed.push_back(first);
      passed.push_back(after(trip - 1));
    }
    return passed;
  }

  [[nodiscard]] std::vector<abstract> results_of(const iteration& loop, const dimension& trips) const {
    std::vector<abstract> results;
    for (std::size_t position = 0; position < call_.output_count(); ++position) {
      if (position < initial_.size()) {
        results.push_back(loop.final_value(position, trips));
        continue;
      }
      tensor_info scanned = loop.each_output(position);
      if (scanned.has_rank()) scanned.dims.insert(0, trips);
      results.emplace_back(std::move(scanned));
    }
    return results;
  }

  static bool has_unknown_size(const abstract& value) {
    const auto is_unknown = [](const dimension& size) { return size.is_unknown(); };
    return std::any_of(value.info().dims.begin(), value.info().dims.end(), is_unknown) ||
           std::any_of(value.items().begin(), value.items().end(), has_unknown_size);
  }

  /// How often the body runs, or `?`.
  [[nodiscard]] dimension count_trips(const iteration& loop, const trip_formulas& formulas) const {
    dimension allowed = max(most_trips_, 0);
    if (allowed == 0 || (starts_ == true && goes_on_ == true)) return allowed;
    // The standard ignores the body's condition if the node has none, and ONNX Runtime does not.
    if (!call_.has_input(1)) return dimension::unknown();
    if (goes_on_ == true) return sole_integer(call_.value(1)) * allowed;
    dimension wanted = count_by_condition(loop, formulas);
    // Exporters write the greatest count for none.
    if (!call_.has_input(0) || most_trips_ == int64_max) return wanted;
    return min(wanted, allowed);
  }

  /// How often the body runs until it gives a false condition, or `?`.
  [[nodiscard]] dimension count_by_condition(const iteration& loop, const trip_formulas& formulas) const {
    dimension starts = starts_ == true ? 1 : sole_integer(call_.value(1));
    if (goes_on_ == false) return starts;
    if (!goes_on_if_) return dimension::unknown();
    std::optional<dimension> count;
    for (const condition& claim : *goes_on_if_) {
      const condition by_trip{claim.demands, loop.by_trip(claim.left), loop.by_trip(claim.right), {}, {}};
      const dimension until = formulas.first_breach(by_trip) + 1;
      count = count ? min(*count, until) : until;
    }
    if (!count || count->is_unknown()) return dimension::unknown();
    if (starts_ != true && starts_just_if_positive(*count)) return max(*count, 0);
    return starts * max(*count, 1);
  }

  /// Whether the loop starts just when `count` is at least 1, as it does if its first test is like the later ones.
  [[nodiscard]] bool starts_just_if_positive(const dimension& count) const {
    const std::optional<condition_list> claims = call_.claims_of(1, true);
    if (!claims) return false;
    rule_context started("", {.known = call_.check.conditions()});
    rule_context positive = started;
    keep_conditions(started, *claims);
    positive.at_most(1, count, "");
    const auto follows = [&](const condition& claim) {
      return positive.proves(claim.demands, claim.left, claim.right);
    };
    return started.proves(relation::at_most, 1, count) && std::all_of(claims->begin(), claims->end(), follows);
  }

  value_call& call_;
  std::vector<abstract> initial_;
  dimension most_trips_ = dimension::unknown();
  std::optional<bool> starts_ = true;
  std::optional<bool> goes_on_;
  std::optional<condition_list> goes_on_if_;
};

inline void infer_loop(value_call& call) {
  loop_inference(call).infer();
}

inline constexpr value_adapter loop_adapters[] = {
    {"Loop", infer_loop},
};

}  // namespace foreshape::detail::onnx
