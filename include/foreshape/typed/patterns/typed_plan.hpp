#pragma once

// A pattern's plan as a type. What a constant expression allocates cannot outlive it, so the plan is copied into plain
// arrays first.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "foreshape/rules/patterns/plan.hpp"
#include "foreshape/typed/attributes.hpp"
#include "foreshape/typed/detail/flat.hpp"

namespace foreshape::detail {

template <rules::step_kind Kind, std::size_t Operand, class Axes, class Sizes>
struct typed_step;

template <rules::step_kind Kind, std::size_t Operand, std::int64_t... Axes, extent... Sizes>
struct typed_step<Kind, Operand, int_list<Axes...>, dim_list<Sizes...>> {
  static constexpr rules::step_kind kind = Kind;
  static constexpr std::size_t operand = Operand;
  /// Of an index, which has just one.
  static constexpr std::int64_t axis = (Axes + ... + 0);
  static constexpr bool has_names = (borrow(Sizes).is_symbolic() || ...);
};

/// Not Mp11's list, so that patterns, and the module that exports them, need no other package.
template <class... Steps>
struct step_list {};

/// Two lists of `typed_step`, as in `pattern_plan`.
template <class Steps, class Indices>
struct typed_plan {};

struct plan_counts {
  std::size_t steps = 0;
  std::size_t indices = 0;
  std::size_t axes = 0;
  std::size_t sizes = 0;
};

constexpr plan_counts counts_of(const rules::pattern_plan& plan) {
  plan_counts counts{plan.steps.size(), plan.indices.size()};
  for (const auto* steps : {&plan.steps, &plan.indices}) {
    for (const rules::pattern_step& step : *steps) {
      counts.axes += step.axes.size();
      counts.sizes += step.sizes.size();
    }
  }
  return counts;
}

struct flat_step {
  rules::step_kind kind;
  std::size_t operand;
  flat_range axes;
  flat_range sizes;
};

/// The indices follow the steps. Each array has a spare item, since it may not be empty.
template <plan_counts Counts>
struct flat_plan {
  static constexpr plan_counts counts = Counts;

  flat_step steps[Counts.steps + Counts.indices + 1]{};
  std::int64_t axes[Counts.axes + 1]{};
  extent sizes[Counts.sizes + 1]{};

  constexpr explicit flat_plan(const rules::pattern_plan& plan) {
    plan_counts used;
    for (const auto* listed : {&plan.steps, &plan.indices}) {
      for (const rules::pattern_step& step : *listed) {
        steps[used.steps++] = {step.kind, step.operand, {used.axes, step.axes.size()}, {used.sizes, step.sizes.size()}};
        for (const std::int64_t position : step.axes) axes[used.axes++] = position;
        for (const dimension& size : step.sizes) sizes[used.sizes++] = extent(size);
      }
    }
  }
};

template <class Planner>
inline constexpr flat_plan<counts_of(Planner::plan())> flat_plan_of{Planner::plan()};

template <const auto& Plan, std::size_t Step, class Axes = std::make_index_sequence<Plan.steps[Step].axes.count>,
          class Sizes = std::make_index_sequence<Plan.steps[Step].sizes.count>>
struct lift_step;

template <const auto& Plan, std::size_t Step, std::size_t... Axes, std::size_t... Sizes>
struct lift_step<Plan, Step, std::index_sequence<Axes...>, std::index_sequence<Sizes...>> {
  static constexpr flat_step step = Plan.steps[Step];
  using type = typed_step<step.kind, step.operand, int_list<Plan.axes[step.axes.first + Axes]...>,
                          dim_list<extent(borrow(Plan.sizes[step.sizes.first + Sizes]))...>>;
};

template <const auto& Plan, std::size_t... Steps, std::size_t... Indices>
typed_plan<step_list<typename lift_step<Plan, Steps>::type...>,
           step_list<typename lift_step<Plan, sizeof...(Steps) + Indices>::type...>>
    lift_plan(std::index_sequence<Steps...>, std::index_sequence<Indices...>);

/// The plan that `Planner::plan()` gives in a constant expression.
template <class Planner>
using typed_plan_t =
    decltype(lift_plan<flat_plan_of<Planner>>(std::make_index_sequence<flat_plan_of<Planner>.counts.steps>{},
                                              std::make_index_sequence<flat_plan_of<Planner>.counts.indices>{}));

}  // namespace foreshape::detail
