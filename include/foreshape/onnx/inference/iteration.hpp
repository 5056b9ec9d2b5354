#pragma once

// Infers a body that runs many times, without following each trip. The carried values are widened until they describe
// every trip: a size that changes becomes a variable, and one that then grows by a constant has a closed form.

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/graph/detail/pass.hpp"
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

/// A tensor's dims, or a sequence's length as the one dim.
inline shape sizes_of(const abstract& value) {
  if (is_sequence(value)) return {sequence_length(value)};
  return value.info().dims;
}

/// The carried values of a loop. A body's outputs begin with their next values.
class iteration {
 public:
  /// Infers the body once, from the carried values.
  using trip = std::function<body_result(std::vector<abstract>)>;

  iteration(value_call& call, std::vector<abstract> initial)
      : call_(call), locals_(call.visit()), initial_(initial), carried_(std::move(initial)) {}

  /// Infers the body until its result describes every trip. False if that fails, with the failure reported.
  bool settle(const trip& infer_trip, bool surely_runs) {
    for (bool is_first = true;; is_first = false) {
      last_ = infer_trip(carried_);
      if (!last_.succeeded) return call_.report(last_, "body", surely_runs && is_first), false;
      bool has_changed = false;
      for (std::size_t i = 0; i < carried_.size(); ++i) {
        abstract wider = widened(carried_[i], last_.outputs[i]);
        has_changed = has_changed || wider != carried_[i];
        carried_[i] = std::move(wider);
      }
      if (!has_changed || call_.check.failed()) break;
    }
    surely_runs_ = surely_runs;
    if (surely_runs) locals_.keep_outer_conditions(call_.check, last_);
    return !call_.check.failed();
  }

  /// A carried value after `trips`, which may be `?`.
  [[nodiscard]] abstract final_value(std::size_t position, const dimension& trips) const {
    if (trips == 0) return initial_[position];
    const abstract& after = last_.outputs[position];
    const bool prefers_output = surely_runs_ && after.kind() != abstract_kind::any;
    abstract result = locals_.erased_from(prefers_output ? after : carried_[position]);
    shape& sizes = parts_of(result).info.dims;
    const shape first = sizes_of(initial_[position]);
    const shape before = sizes_of(carried_[position]);
    const shape next = sizes_of(after);
    if (sizes.rank() != first.rank() || sizes.rank() != before.rank() || sizes.rank() != next.rank()) return result;
    for (std::size_t axis = 0; axis < sizes.rank(); ++axis) {
      const dimension growth = next[axis] - before[axis];
      if (!sizes[axis].is_unknown() || growth.is_unknown() || locals_.occur_in(growth)) continue;
      sizes[axis] = first[axis] + (growth == 0 ? growth : growth * trips);
    }
    return result;
  }

  /// What an output of the body is in every trip.
  [[nodiscard]] tensor_info each_output(std::size_t position) const {
    const tensor_info each = tensor_within(locals_.erased_from(last_.outputs[position]));
    return {each.type, each.dims};
  }

 private:
  abstract widened(const abstract& before, const abstract& after) {
    if (before == after) return before;
    if (before.is_tensor() && after.kind() == abstract_kind::any) return abstract(tensor_info{before.info().type});
    abstract wider = join_values(before, locals_.erased_from(after));
    if (wider.is_tensor()) parts_of(wider).info.type = call_.check.same_dtype(before.info().type, after.info().type);
    shape& sizes = parts_of(wider).info.dims;
    const shape old_sizes = sizes_of(before);
    const shape new_sizes = sizes_of(after);
    for (std::size_t axis = 0; axis < sizes.rank(); ++axis) {
      const dimension& old_size = old_sizes[axis];
      const bool stays = old_size.is_unknown() || locals_.occur_in(old_size) ||
                         call_.check.proves(relation::equal, old_size, new_sizes[axis]);
      sizes[axis] = stays ? old_size : call_.check.data_dependent();
    }
    return wider;
  }

  value_call& call_;
  local_names locals_;
  std::vector<abstract> initial_;
  std::vector<abstract> carried_;
  body_result last_;
  bool surely_runs_ = false;
};

}  // namespace foreshape::detail::onnx
