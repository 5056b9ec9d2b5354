#pragma once

// Infers a body that runs many times, without following each trip. The carried values are widened until they describe
// every trip: a size that changes becomes a variable, whose growth is then summed over the trips, and a counter becomes
// a formula of the trip.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/graph/detail/pass.hpp"
#include "foreshape/onnx/inference/trip_formulas.hpp"
#include "foreshape/onnx/value_call.hpp"

namespace foreshape::detail::onnx {

/// The made-up names that do not reach a node from outside. Each stands for another size in each trip.
class local_names {
 public:
  explicit local_names(const node_visit& visit) {
    for (const value_id dependency : visit.source.dependencies(visit.node)) {
      note_outer(visit.pass.described(dependency));
    }
  }

  [[nodiscard]] bool occur_in(const dimension& size) const {
    dynamic_array<name_token> names;
    collect_names(size, names);
    for (const name_token& token : names) {
      if (is_made_up(token.spelling) && !outer_.contains(name_of(token))) return true;
    }
    return false;
  }

  /// `value` with `?` for whatever uses a local name.
  [[nodiscard]] abstract erased_from(abstract value) const {
    tensor_info& info = parts_of(value).info;
    for (dimension& size : info.dims) {
      if (occur_in(size)) size = dimension::unknown();
    }
    for (element& item : info.elements) {
      if (occur_in(item.numerator())) item = element();
    }
    for (abstract& item : parts_of(value).items) {
      item = erased_from(moved(item));
    }
    return value;
  }

  /// Makes those of a body's conditions that hold outside it the node's own.
  void keep_outer_conditions(rule_context& check, const body_result& body) const {
    for (const condition& claim : body.conditions) {
      if (!occur_in(claim.left) && !occur_in(claim.right)) keep_conditions(check, {&claim, 1});
    }
  }

 private:
  void note_outer(const abstract& value) {
    dynamic_array<name_token> names;
    for (const dimension& size : value.info().dims) {
      collect_names(size, names);
    }
    for (const element& item : value.info().elements) {
      collect_names(item.numerator(), names);
    }
    for (const name_token& token : names) {
      if (is_made_up(token.spelling)) outer_.insert(name_of(token));
    }
    for (const abstract& item : value.items()) {
      note_outer(item);
    }
  }

  std::set<std::string> outer_;
};

/// A tensor's dims. Of a sequence, its length, and its items' total on the axis that is ragged in `like`.
inline shape sizes_of(const abstract& value, const abstract& like) {
  if (!is_sequence(value)) return value.info().dims;
  shape sizes{sequence_length(value)};
  if (const std::optional<std::size_t> axis = ragged_axis(like)) sizes.push_back(total_along(value, *axis));
  return sizes;
}

/// The carried values of a loop. A body's outputs begin with their next values.
class iteration {
 public:
  /// Infers the body once, from the carried values.
  using trip = std::function<body_result(std::vector<abstract>)>;

  /// `number` is a made-up name for the trip, which counts from 0.
  iteration(value_call& call, std::vector<abstract> initial, const dimension& number)
      : call_(call),
        locals_(call.visit()),
        trip_(number),
        formulas_(call.check, number),
        initial_(initial),
        carried_(std::move(initial)),
        steps_(carried_.size(), 0) {}

  /// Infers the body until its result describes every trip. False if that fails, with the failure reported.
  bool settle(const trip& infer_trip, bool surely_runs) {
    for (bool is_first = true;; is_first = false) {
      last_ = infer_trip(carried_);
      if (!last_.succeeded) {
        if (last_.error) call_.leave_unchecked("its body fails if it runs often enough");
        call_.report(last_, "body", surely_runs && is_first);
        return false;
      }
      bool has_changed = false;
      for (std::size_t i = 0; i < carried_.size(); ++i) {
        std::optional<abstract> wider = counted(i);
        if (!wider) wider = widened(carried_[i], last_.outputs[i]);
        has_changed = has_changed || *wider != carried_[i];
        carried_[i] = std::move(*wider);
      }
      if (!has_changed || call_.check.failed()) break;
    }
    surely_runs_ = surely_runs;
    if (surely_runs) locals_.keep_outer_conditions(call_.check, last_);
    return !call_.check.failed();
  }

  /// Requires the body's other conditions of each of `trips`, which may be `?`. One that is a straight line in the
  /// trip holds in all if it does in the first and the last.
  void check_trips(const dimension& trips) const {
    if (trips == 0) return;
    rule_context running("", {.known = call_.check.conditions()});
    if (!trips.is_unknown()) running.at_most(1, trips, "");
    for (const condition& asked : last_.conditions) {
      if (surely_runs_ && !locals_.occur_in(asked.left) && !locals_.occur_in(asked.right)) continue;
      const condition claim{asked.demands, by_trip(asked.left), by_trip(asked.right), {}, {}};
      const std::optional<condition_list> ends = formulas_.at_both_ends(claim, trips);
      if (!ends) {
        call_.leave_unchecked("a condition of its body changes from trip to trip");
      } else if (surely_runs_) {
        keep_conditions(call_.check, *ends);
      } else {
        for (const condition& end : *ends) call_.check_if_run(running, end);
      }
    }
  }

  /// An output of the body that the node stacks must have one shape in all trips.
  void check_stacked(std::size_t position) const {
    const tensor_info each = each_output(position);
    const auto is_unknown = [](const dimension& size) { return size.is_unknown(); };
    if (!each.has_rank() || std::ranges::any_of(each.dims, is_unknown)) {
      call_.leave_unchecked("the results that it stacks may differ in shape from trip to trip");
    }
  }

  /// A carried value after `trips`, which may be `?`.
  [[nodiscard]] abstract final_value(std::size_t position, const dimension& trips) const {
    if (trips == 0) return initial_[position];
    const abstract& after = last_.outputs[position];
    const bool prefers_output = surely_runs_ && after.kind() != abstract_kind::any;
    abstract result = locals_.erased_from(prefers_output ? after : carried_[position]);
    if (steps_[position] != 0)
      return with_integer(initial_[position], formulas_.at(sole_integer(carried_[position]), trips));
    if (ragged_axis(result) && result.info().rank() == 1) set_ragged_total(result, dimension::unknown());
    const shape first = sizes_of(initial_[position], result);
    const shape before = sizes_of(carried_[position], result);
    const shape next = sizes_of(after, result);
    shape& sizes = parts_of(result).info.dims;
    if (sizes.rank() != first.rank() || sizes.rank() != before.rank() || sizes.rank() != next.rank()) return result;
    for (std::size_t axis = 0; axis < sizes.rank(); ++axis) {
      if (!sizes[axis].is_unknown()) continue;
      const dimension growth = by_trip(next[axis] - before[axis]);
      sizes[axis] = first[axis] + (growth == 0 ? growth : formulas_.sum(growth, trips));
    }
    return result;
  }

  /// A size in the body as a formula of the trip and of what is outside the loop, or else `?`.
  [[nodiscard]] dimension by_trip(const dimension& size) const {
    name_replacer replacer([this](const std::string&, const name_token& token) {
      const dimension name = dim_of(token);
      return name == trip_ || !locals_.occur_in(name) ? name : variable_by_trip(name);
    });
    return replacer.rewrite(size);
  }

  /// What an output of the body is in every trip.
  [[nodiscard]] tensor_info each_output(std::size_t position) const {
    const tensor_info each = tensor_within(locals_.erased_from(last_.outputs[position]));
    tensor_info result{each.type, each.dims};
    if (follows_from_sizes(last_.outputs[position])) result.range.lose();
    return result;
  }

 private:
  static abstract with_integer(abstract like, const dimension& value) {
    parts_of(like).info.elements = {element::integer(value)};
    return like;
  }

  /// The formula of a carried size that grows by a constant, or `?`.
  [[nodiscard]] dimension variable_by_trip(const dimension& variable) const {
    for (std::size_t i = 0; i < carried_.size(); ++i) {
      const shape first = sizes_of(initial_[i], carried_[i]);
      const shape before = sizes_of(carried_[i], carried_[i]);
      const shape next = sizes_of(last_.outputs[i], carried_[i]);
      for (std::size_t axis = 0; axis < first.rank() && axis < before.rank() && axis < next.rank(); ++axis) {
        if (before[axis] != variable || locals_.occur_in(next[axis] - variable)) continue;
        return first[axis] + (next[axis] - variable) * trip_;
      }
    }
    return dimension::unknown();
  }

  /// A carried integer as a counter, if it may be one. Its first change is taken for its step, and each later inference
  /// of the body must bear that out.
  std::optional<abstract> counted(std::size_t position) {
    const abstract& before = carried_[position];
    const abstract& after = last_.outputs[position];
    const dimension old_step = std::exchange(steps_[position], 0);
    const dimension step = sole_integer(after) - sole_integer(before);
    const bool is_alike = before.info().type == after.info().type && before.info().dims == after.info().dims;
    if (!is_alike || !dtypes::indices.contains(before.info().type) || step.is_unknown() || locals_.occur_in(step)) {
      return std::nullopt;
    }
    if (old_step != 0 && step != old_step) {
      tensor_info uneven{before.info().type, before.info().dims};
      uneven.range.lose();
      return abstract(std::move(uneven));
    }
    steps_[position] = step;
    return with_integer(before, sole_integer(initial_[position]) + step * trip_);
  }

  abstract widened(const abstract& before, const abstract& after) {
    if (before == after) return before;
    if (before.is_tensor() && after.kind() == abstract_kind::any) return abstract(tensor_info{before.info().type});
    abstract wider = join_values(before, locals_.erased_from(after));
    if (follows_from_sizes(before) && follows_from_sizes(after)) parts_of(wider).info.range.lose();
    if (wider.is_tensor()) parts_of(wider).info.type = call_.check.same_dtype(before.info().type, after.info().type);
    const shape old_sizes = sizes_of(before, wider);
    const shape new_sizes = sizes_of(after, wider);
    shape& sizes = parts_of(wider).info.dims;
    if (wider.kind() == abstract_kind::dynamic_list) sizes = old_sizes;
    for (std::size_t axis = 0; axis < sizes.rank(); ++axis) {
      const dimension& old_size = old_sizes[axis];
      // A total that `before` lacks may use the variable for its length, and is no variable itself.
      bool stays = axis < before.info().rank();
      if (!locals_.occur_in(old_size)) {
        stays = old_size.is_unknown() || call_.check.proves(relation::equal, old_size, new_sizes[axis]);
      }
      sizes[axis] = stays ? old_size : call_.check.data_dependent();
    }
    return wider;
  }

  value_call& call_;
  local_names locals_;
  dimension trip_;
  trip_formulas formulas_;
  std::vector<abstract> initial_;
  std::vector<abstract> carried_;
  /// For each carried value, its step if it is a counter, and otherwise 0.
  std::vector<dimension> steps_;
  body_result last_;
  bool surely_runs_ = false;
};

}  // namespace foreshape::detail::onnx
