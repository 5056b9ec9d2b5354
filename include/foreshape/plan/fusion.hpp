#pragma once

// Writes the step for a group of fused calls: pointwise ops alone, or a product or a convolution with its epilogue.

#include "foreshape/plan/draft.hpp"

namespace foreshape::detail::plan {

template <tape_sizes Sizes>
class group_writer {
 public:
  constexpr group_writer(const recording& model, const analysis<Sizes>& notes, draft<Sizes>& plan, int last)
      : model_(model), notes_(notes), plan_(plan), last_(last), result_(*call_at(last).results[0]) {
    list_members();
  }

  constexpr void write() {
    const int kernel = notes_.steps[last_].kernel;
    if (kernel == no_step) return write_pointwise();
    const call_facts& call = call_at(kernel);
    const axis_order order = order_of_kernel(call.kind);
    const unsigned rows = ~(1U << axis_at(order, result_.rank, result_.rank - 1));
    for (input* next = inputs_; next != inputs_ + input_count_; ++next) {
      if (next->spans == 0) continue;
      next->given.value = plan_.dense(last_, next->given.value, (next->spans & rows) != 0 ? order : row_major);
    }

    const tape_step* const step = model_.tape.steps + kernel;
    const tape_operand* const operands = model_.tape.operands + step->first_operand;
    const bool is_product = call.kind == call_kind::product;
    const int x = is_product ? plan_.dense(last_, operands[0].value) : operands[0].value;
    const bool is_in_place = !is_product && !call.adds_padding && has_rows_in_place(plan_.values[x]);
    const bool packs = !is_product || (call.panel_bytes != 0 && plan_.values[operands[1].value].is_prepared);
    const int weight = plan_.dense(last_, operands[1].value);
    if (packs) pack(kernel, weight);
    const int bias =
        step[1].first_operand - step->first_operand == 3 ? plan_.dense(last_, operands[2].value) : no_value;

    open(order, !packs ? call.scratch : (is_in_place ? 0 : call.staging));
    plan_.pass(x);
    plan_.pass(packs ? plan_.values[weight].panels : plan_.values[weight].buffer,
               packs ? no_access_term : plan_.values[weight].access);
    if (bias != no_value) plan_.pass(bias);
    plan_.close(is_product ? term_kind::product_step : term_kind::convolution_step, call.key, pass_inputs(),
                is_in_place ? 1 : 0);
  }

 private:
  struct input {
    tape_operand given;
    unsigned spans = 0;
  };

  [[nodiscard]] constexpr const call_facts& call_at(int step) const {
    return *model_.calls[model_.tape.steps[step].call];
  }

  /// Finds the group's inputs, and writes the list of its ops.
  constexpr void list_members() {
    const int kernel = notes_.steps[last_].kernel;
    int made[most_fused + 1] = {kernel == no_step ? no_value : model_.tape.steps[kernel].first_result};
    int made_count = 1;
    for (int member = notes_.steps[last_].first_member; member != no_step; member = notes_.steps[member].next_member) {
      const tape_step* const step = model_.tape.steps + member;
      const call_facts& call = call_at(member);
      int arguments[most_arguments]{};
      for (int i = 0; i < step[1].first_operand - step->first_operand; ++i) {
        const tape_operand& given = model_.tape.operands[step->first_operand + i];
        int earlier = given.value == no_value ? made_count : 0;
        while (earlier < made_count && made[earlier] != given.value) ++earlier;
        arguments[i] = earlier < made_count ? -1 - earlier : input_count_;
        if (earlier == made_count) inputs_[input_count_++] = {given, call.spans[i]};
      }
      made[made_count++] = step->first_result;
      has_one_rank_ = has_one_rank_ && call.has_one_rank;
      ops_ = plan_.table.add(term_kind::list, nullptr, ops_,
                             plan_.table.add(term_kind::fused_op, call.key, arguments[0], arguments[1], arguments[2]));
    }
  }

  constexpr void open(axis_order order, index scratch) {
    const int result = model_.tape.steps[last_].first_result;
    plan_.make(result, result_, order, false);
    plan_.open(last_, &result_, false, scratch);
    plan_.pass(result);
  }

  /// Gives the term of the fused ops.
  constexpr int pass_inputs() {
    int listed = empty_list_term;
    for (const input* next = inputs_; next != inputs_ + input_count_; ++next) {
      const bool is_number = next->given.value == no_value;
      plan_.pass_buffer(is_number ? no_buffer : plan_.values[next->given.value].buffer, next->given.whole,
                        next->given.real);
      const int access = is_number ? no_access_term : plan_.values[next->given.value].access;
      listed = plan_.table.add(term_kind::list, nullptr, listed,
                               plan_.table.add(term_kind::fused_input, nullptr, access, next->spans));
    }
    return plan_.table.add(term_kind::fused, nullptr, ops_, listed);
  }

  /// Whether each row of an image has the channels of its places side by side.
  static constexpr bool has_rows_in_place(const placed_value& image) {
    const layout wanted = image.facts->dense[channels_last];
    const int width = image.facts->rank - 1;
    return inside(image.known, 1) == inside(wanted, 1) && inside(image.known, width) == inside(wanted, width);
  }

  constexpr void pack(int kernel, int value) {
    placed_value& weight = plan_.values[value];
    const call_facts& call = call_at(kernel);
    if (weight.panels_for == &call) return;
    weight.panels_for = &call;
    weight.panels = plan_.add_buffer(weight.is_prepared ? region::prepared : region::arena, call.panel_bytes);
    plan_.open(kernel, weight.facts, weight.is_prepared);
    plan_.pass(weight.panels, no_access_term);
    plan_.pass(value);
    plan_.close(term_kind::packing_step, call.key);
  }

  /// What an input has inside one of the result's axes, in terms of the result's.
  [[nodiscard]] constexpr int inside_of(const input& read, int along) const {
    const placed_value& given = plan_.values[read.given.value];
    const int added = result_.rank - given.facts->rank;
    const int inner = inside(given.known, along - added);
    return inner >= whole_axis(0) ? inner + added : inner;
  }

  /// Whether, in every input, `outer` goes on from where `inner` ends.
  [[nodiscard]] constexpr bool are_merged(int outer, int inner) const {
    for (const input* next = inputs_; next != inputs_ + input_count_; ++next) {
      const unsigned runs = next->spans >> outer & 1U;
      if (runs != (next->spans >> inner & 1U) || (runs != 0 && inside_of(*next, outer) != whole_axis(inner)))
        return false;
    }
    return true;
  }

  constexpr void write_pointwise() {
    axis_order order = row_major;
    for (const input* next = inputs_; has_one_rank_ && next != inputs_ + input_count_; ++next) {
      if (next->spans == result_.spans && next->spans != 0 && plan_.has_channels_last(next->given.value))
        order = channels_last;
    }
    int merged = 0;
    for (int inner = no_axis; merged < result_.rank; ++merged) {
      const int along = axis_at(order, result_.rank, result_.rank - 1 - merged);
      if ((result_.units >> along & 1U) != 0) continue;
      if (inner != no_axis && !are_merged(along, inner)) break;
      // Packs are read along the innermost axis.
      for (input* next = inputs_; inner == no_axis && next != inputs_ + input_count_; ++next) {
        if ((next->spans >> along & 1U) == 0 || inside_of(*next, along) == element) continue;
        next->given.value = plan_.dense(last_, next->given.value, order);
      }
      inner = along;
    }
    open(order, 0);
    plan_.close(term_kind::pointwise_step, nullptr, pass_inputs(), merged);
  }

  const recording& model_;
  const analysis<Sizes>& notes_;
  draft<Sizes>& plan_;
  int last_;
  const tensor_facts& result_;
  input inputs_[most_fused * most_arguments]{};
  int input_count_ = 0;
  int ops_ = empty_list_term;
  bool has_one_rank_ = true;
};

}  // namespace foreshape::detail::plan
