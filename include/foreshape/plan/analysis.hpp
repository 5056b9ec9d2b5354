#pragma once

// The first pass over a tape: which steps are needed, which are done once with the weights, which are fused, and how
// each tensor of the state is kept.

#include <cstdint>

#include "foreshape/plan/facts.hpp"

namespace foreshape::detail::plan {

enum class role : std::uint8_t { input, state, weight };

/// One tensor among the model's operands.
struct given_tensor {
  role is = role::input;
  const tensor_facts* facts = nullptr;
  /// Of a state: a bit for each axis whose dim is a name that no input has.
  unsigned growing_axes = 0;
};

/// Bits for the names whose sizes are found in the data.
struct found_name_bits {
  unsigned in_call = 0;
  unsigned in_result = 0;
};

/// All that a plan is made from.
struct recording {
  tape_view tape;
  /// For each distinct call.
  const call_facts* const* calls;
  const found_name_bits* found_names;
  const given_tensor* given;
  int given_count;
  /// The model's last results are the next state.
  int state_count;

  [[nodiscard]] constexpr int output_count() const { return tape.sizes.outputs - state_count; }
};

inline constexpr int no_step = -1;

struct step_notes {
  bool is_needed = false;
  /// Whether it follows from the weights and constants alone, and so is done once.
  bool is_prepared = false;
  /// The last step of those that it is fused with, where they all run. `no_step` if it is not of a kind that fuses.
  int group = no_step;
  int next_member = no_step;
  /// The value of the state that it appends to in place, or `no_value`.
  int appends_to = no_value;

  // Of the last step of a group.
  int first_member = no_step;
  int member_count = 0;
  /// The product or the convolution that the others are the epilogue of.
  int kernel = no_step;
  bool can_follow[2]{};
};

/// A `plain` state is copied in after each call. A `growing` one has room for what is appended. A `ring` is the tail of
/// itself and the new samples.
enum class state_form : std::uint8_t { plain, growing, ring };

struct value_notes {
  static constexpr int unused = -1;
  static constexpr int shared = -2;

  int producer = no_step;
  /// The group that alone reads it.
  int reader = unused;
  bool is_prepared = false;
  state_form form = state_form::plain;
  /// Of a state that is not plain: the step that appends to it.
  int join = no_step;
};

/// Longer chains would not stay in registers.
inline constexpr int most_fused = 16;

constexpr axis_order order_of_kernel(call_kind kind) {
  return kind == call_kind::convolution ? channels_last : row_major;
}

template <tape_sizes Sizes>
struct analysis {
  room_for<step_notes, Sizes.steps> steps{};
  room_for<value_notes, Sizes.values> values{};

  static constexpr analysis of(const recording& model) {
    analysis found;
    found.find_prepared(model);
    found.find_needed_and_fused(model);
    const int* next_state = model.tape.outputs + model.output_count();
    for (int value = 0; value < model.given_count; ++value) {
      if (model.given[value].is == role::state) found.find_state_form(model, value, *next_state++);
    }
    return found;
  }

 private:
  constexpr void find_prepared(const recording& model) {
    for (int value = 0; value < model.given_count; ++value)
      values[value].is_prepared = model.given[value].is == role::weight;
    for (int now = 0; now < Sizes.steps; ++now) {
      const tape_step* const step = model.tape.steps + now;
      const call_facts& call = *model.calls[step->call];
      bool is_prepared = call.is_fixed;
      for (int i = step->first_operand + (call.skips_first ? 1 : 0); is_prepared && i < step[1].first_operand; ++i) {
        is_prepared = model.tape.operands[i].value == no_value || values[model.tape.operands[i].value].is_prepared;
      }
      steps[now].is_prepared = is_prepared;
      for (int value = step->first_result; value < step[1].first_result; ++value) {
        values[value].producer = now;
        values[value].is_prepared = is_prepared;
      }
    }
  }

  constexpr void find_needed_and_fused(const recording& model) {
    for (int i = 0; i < Sizes.outputs; ++i) values[model.tape.outputs[i]].reader = value_notes::shared;
    for (int now = Sizes.steps; now-- > 0;) {
      const tape_step* const step = model.tape.steps + now;
      const call_facts& call = *model.calls[step->call];
      step_notes& notes = steps[now];
      notes.is_needed = call.names_size;
      for (int value = step->first_result; value < step[1].first_result; ++value) {
        notes.is_needed = notes.is_needed || values[value].reader != value_notes::unused;
      }
      if (!notes.is_needed) continue;
      if (!notes.is_prepared && call.kind >= call_kind::pointwise) fuse(model, now, values[step->first_result].reader);
      const int reader = !notes.is_prepared && call.kind == call_kind::pointwise ? notes.group : value_notes::shared;
      for (int i = step->first_operand + (call.skips_first ? 1 : 0); i < step[1].first_operand; ++i) {
        const int value = model.tape.operands[i].value;
        if (value == no_value) continue;
        int& known = values[value].reader;
        known = known == value_notes::unused || known == reader ? reader : value_notes::shared;
      }
    }
  }

  /// Whether a call can be part of the group that alone reads its result.
  [[nodiscard]] constexpr bool can_join(const recording& model, const call_facts& call, int last) const {
    const step_notes& group = steps[last];
    if (model.calls[model.tape.steps[last].call]->results[0] != call.results[0]) return false;
    if (call.kind != call_kind::pointwise)
      return group.kernel == no_step && group.can_follow[order_of_kernel(call.kind)];
    return group.member_count < most_fused &&
           (group.kernel == no_step ||
            call.can_follow[order_of_kernel(model.calls[model.tape.steps[group.kernel].call]->kind)]);
  }

  constexpr void fuse(const recording& model, int now, int reader) {
    const call_facts& call = *model.calls[model.tape.steps[now].call];
    const bool joins = reader >= 0 && can_join(model, call, reader);
    step_notes& group = steps[steps[now].group = joins ? reader : now];
    if (call.kind != call_kind::pointwise) {
      group.kernel = now;
      return;
    }
    steps[now].next_member = group.first_member;
    group.first_member = now;
    ++group.member_count;
    group.can_follow[row_major] = call.can_follow[row_major] && (!joins || group.can_follow[row_major]);
    group.can_follow[channels_last] = call.can_follow[channels_last] && (!joins || group.can_follow[channels_last]);
  }

  constexpr void find_state_form(const recording& model, int state, int next) {
    const auto call_at = [&](int step) -> const call_facts& { return *model.calls[model.tape.steps[step].call]; };
    const auto first_operand = [&](int step) {
      return model.tape.operands[model.tape.steps[step].first_operand].value;
    };
    const int last = values[next].producer;
    if (last == no_step) return;
    const bool is_tail = call_at(last).takes_end;
    const int join = is_tail ? values[first_operand(last)].producer : last;
    if (join == no_step || call_at(join).kind != call_kind::join || first_operand(join) != state) return;
    const int along = call_at(join).axis;
    const int parts = model.tape.steps[join + 1].first_operand - model.tape.steps[join].first_operand;
    if (is_tail ? along != call_at(last).axis || parts != 2 || call_at(last).results[0] != model.given[state].facts
                : (model.given[state].growing_axes >> along & 1U) == 0) {
      return;
    }
    values[state].form = is_tail ? state_form::ring : state_form::growing;
    values[state].join = join;
    steps[join].appends_to = state;
  }
};

}  // namespace foreshape::detail::plan
