#pragma once

// Python's subscripts, as PyTorch has them: integers, slices and `None` act first, and then all the tensors together.

#include <cstddef>
#include <cstdint>

#include "foreshape/rules/patterns/advanced_index.hpp"
#include "foreshape/rules/patterns/plan.hpp"
#include "foreshape/rules/patterns/subscript_reader.hpp"

namespace foreshape::detail::rules {

/// Turns a subscript into steps. They are listed from the last axis to the first, so that each step, and its refusal,
/// counts axes as the input does.
class subscript_planner {
 public:
  constexpr subscript_planner(rule_context& check, const tensor_info& input, array_view<const tensor_info*> indices)
      : check_(check), input_(input), indices_(indices) {}

  /// False if the call is refused, or an unknown rank or dtype leaves the steps open.
  constexpr bool run(text_view subscript, array_view<dimension> values, pattern_plan& plan) {
    subscript_reader reader(subscript, values);
    const dynamic_array<subscript_item> items = reader.read_items();
    reader.expect_end();
    if (reader.failed()) return check_.fail(error_kind::value, "{}", {unreadable(subscript, reader).message});
    if (!admit(items)) return false;
    for (const subscript_item& item : items) add(item, plan);
    return !check_.failed();
  }

 private:
  constexpr bool admit(array_view<subscript_item> items) {
    std::size_t operands = 0;
    std::size_t taken = 0;
    for (const subscript_item& item : items) {
      if (item.kind == subscript_kind::operand) ++operands;
      if (item.kind == subscript_kind::slice) check_.at_most(1, item.values[2], "the step must be positive");
      if (!item.values.empty()) ++taken;
    }
    if (operands != indices_.size()) {
      return check_.fail(error_kind::type, "there must be an index operand for each @, but {} != {}",
                         {indices_.size(), operands});
    }
    bool is_known = input_.has_rank();
    for (const tensor_info* index : indices_) {
      check_.dtype_in(index->type, indices_or_mask, "an index");
      is_known = is_known && index->has_rank() && index->type != dtype::unknown;
      taken += axes_taken(*index);
    }
    if (!is_known) return check_.unranked_fits(), false;
    if (taken > input_.rank()) {
      check_.fail(error_kind::index, "the subscript takes {} axes, but the rank is {}", {taken, input_.rank()});
    }
    spare_axes_ = static_cast<std::int64_t>(input_.rank() - taken);
    return !check_.failed();
  }

  constexpr void add(const subscript_item& item, pattern_plan& plan) {
    switch (item.kind) {
      case subscript_kind::integer: return plan.steps.insert(0, {step_kind::select, {axis_++}, item.values});
      case subscript_kind::new_axis: return add_new_axis(plan), advance(0, 1);
      case subscript_kind::ellipsis: return advance(spare_axes_, spare_axes_);
      case subscript_kind::operand: return add_operand(plan);
      case subscript_kind::slice:
        if (item.values[0] != 0 || item.values[1] != int64_max || item.values[2] != 1) {
          plan.steps.insert(0, {step_kind::slice, {axis_}, item.values});
        }
        return advance(1, 1);
      default:
        for (const dimension& position : item.values) {
          const auto axis = static_cast<std::size_t>(axis_);
          require_index(check_, position, input_.dims[axis], axis);
        }
        plan.indices.push_back({step_kind::by_list, {sliced_axis_}, item.values});
        return advance(1, 1);
    }
  }

  constexpr void add_new_axis(pattern_plan& plan) const { plan.steps.insert(0, {step_kind::unsqueeze, {axis_}}); }

  /// An integer tensor of rank 0 acts as an integer. A mask of rank 0 picks from a new axis.
  constexpr void add_operand(pattern_plan& plan) {
    const tensor_info& index = *indices_[operand_];
    const auto taken = static_cast<std::int64_t>(axes_taken(index));
    if (index.rank() == 0 && taken == 1) {
      const auto axis = static_cast<std::size_t>(axis_);
      require_indices(check_, index, {&input_.dims[axis], 1}, axis);
      return plan.steps.insert(0, {step_kind::pick, {axis_++}, {}, operand_++});
    }
    if (taken == 0) add_new_axis(plan);
    plan.indices.push_back({step_kind::by_operand, {sliced_axis_}, {}, operand_++});
    advance(taken, taken == 0 ? 1 : taken);
  }

  constexpr void advance(std::int64_t taken, std::int64_t given) {
    axis_ += taken;
    sliced_axis_ += given;
  }

  rule_context& check_;
  const tensor_info& input_;
  array_view<const tensor_info*> indices_;
  std::size_t operand_ = 0;
  std::int64_t spare_axes_ = 0;   // those that the ellipsis stands for
  std::int64_t axis_ = 0;         // in the input
  std::int64_t sliced_axis_ = 0;  // in the result of the steps
};

/// The tensor that one of a plan's indices stands for.
constexpr tensor_info index_tensor(const pattern_step& index, array_view<const tensor_info*> operands) {
  if (index.kind == step_kind::by_list) return {dtype::i64, {static_cast<std::int64_t>(index.sizes.size())}};
  if (operands[index.operand]->rank() == 0) return {dtype::boolean, {1}};
  return *operands[index.operand];
}

/// The operands for the `@`s. An integer counts as a tensor of rank 0.
constexpr dynamic_array<tensor_info> index_operands(rule_context& check, array_view<abstract> operands) {
  dynamic_array<tensor_info> indices;
  for (const abstract& operand : operands) {
    const bool is_integer = operand.kind() == abstract_kind::scalar && dtypes::integers.contains(operand.info().type);
    if (!operand.is_tensor() && !is_integer) {
      check.fail(error_kind::type, "operand {} must be a tensor or an integer, not {}",
                 {indices.size() + 1, abbreviated(operand)});
    }
    indices.push_back(as_elements(operand));
  }
  return indices;
}

constexpr tensor_info index(rule_context& check, text_view subscript, array_view<dimension> values,
                            const tensor_info& input, array_view<abstract> given) {
  const dynamic_array<tensor_info> elements = index_operands(check, given);
  dynamic_array<const tensor_info*> operands;
  for (const tensor_info& next : elements) operands.push_back(&next);
  pattern_plan plan;
  if (!subscript_planner(check, input, operands).run(subscript, values, plan)) return {input.type};
  tensor_info sliced = apply_steps(check, plan, input);
  if (plan.indices.empty() || check.failed()) return sliced;
  dynamic_array<std::int64_t> axes;
  dynamic_array<tensor_info> tensors;
  for (const pattern_step& next : plan.indices) {
    axes.push_back(next.axes[0]);
    tensors.push_back(index_tensor(next, operands));
  }
  dynamic_array<const tensor_info*> indices;
  for (const tensor_info& next : tensors) indices.push_back(&next);
  return advanced_index(check, axes, sliced, indices);
}

/// The operands after `input` are the indices, and then the value.
constexpr tensor_info index_put(rule_context& check, text_view subscript, array_view<dimension> values,
                                const tensor_info& input, array_view<abstract> operands) {
  if (operands.empty()) return check.fail(error_kind::type, "the value to assign is missing"), tensor_info{};
  const std::size_t count = operands.size() - 1;
  require_assignable(check, index(check, subscript, values, input, {operands.begin(), count}), operands[count]);
  return {input.type, input.dims};
}

}  // namespace foreshape::detail::rules
