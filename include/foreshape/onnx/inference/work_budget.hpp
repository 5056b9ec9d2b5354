#pragma once

// Keeps the work of inference in proportion to the model. A node that takes too much gives up its long formulas, and
// only a model that still takes too much is refused. Work is counted and not timed, so every machine agrees.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/core/dim/work.hpp"
#include "foreshape/io/unusable.hpp"
#include "foreshape/onnx/inference/formula_memo.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/proto/messages.hpp"

namespace foreshape::detail::onnx {

/// Meters this thread for as long as it lives, and throws `unusable` when the steps are used up.
class work_budget final : public work_meter {
 public:
  explicit work_budget(std::size_t node_count)
      : limit_(spare_steps + steps_per_node * node_count), outer_(std::exchange(active_work_meter, this)) {}
  work_budget(const work_budget&) = delete;
  work_budget& operator=(const work_budget&) = delete;
  ~work_budget() { active_work_meter = outer_; }

  void spend(std::size_t steps) override {
    spent_ += steps;
    is_exhausted = spent_ > node_limit_;
    if (spent_ > limit_) give_up("the model's shapes take more than the limit of {} steps to infer", {limit_});
  }

  dimension answer(const question& asked) override { return memo_.answer(asked, *this); }

  [[nodiscard]] std::size_t spent() const { return spent_; }

  /// The budget of this thread, which must have one.
  static work_budget& active() { return static_cast<work_budget&>(*active_work_meter); }

  /// Gives a node its share, which is small once a model has taken a tenth of its limit.
  void start_node() {
    node_limit_ = spent_ + (spent_ < limit_ / 10 ? formula_steps_per_node : steps_per_node);
    is_exhausted = false;
  }

  /// What follows the nodes, such as writing the report, gives up nothing.
  void end_nodes() {
    node_limit_ = SIZE_MAX;
    is_exhausted = false;
  }

 private:
  std::size_t limit_;
  std::size_t node_limit_ = SIZE_MAX;
  std::size_t spent_ = 0;
  work_meter* outer_;
  formula_memo memo_;
};

/// The steps that it takes to look at a value, to copy it, or to print it in a report or an error.
inline std::size_t steps_for(const abstract& value) {
  constexpr std::size_t per_value = 16;
  constexpr std::size_t per_dim = 16;
  constexpr std::size_t per_element = 4;
  const auto characters = [](const dimension& size) {
    return size.is_symbolic() ? dim_access::formula(size).size() : 0;
  };
  std::size_t steps = per_value;
  for (const dimension& size : value.info().dims) {
    steps += per_dim + 4 * characters(size);
  }
  for (const element& item : value.info().elements) {
    steps += per_element + characters(item.numerator());
  }
  for (const abstract& item : value.items()) {
    steps += steps_for(item);
  }
  return steps;
}

/// Whether a size in `value` is unknown only because its formula was too long, or too costly.
inline bool has_lost_formula(const abstract& value) {
  const auto is_lost = [](const dimension& size) { return dim_access::fault(size) == dim_fault::too_complex; };
  return std::any_of(value.info().dims.begin(), value.info().dims.end(), is_lost) ||
         std::any_of(value.items().begin(), value.items().end(), has_lost_formula);
}

/// Whether arithmetic on known elements, one of them a long formula, gave an unknown one.
inline bool has_lost_element(array_view<const abstract*> inputs, const abstract& output) {
  const array_view<element> results = output.info().elements;
  // Contents of which no element is known are dropped.
  const auto is_lost = [](const element& item) { return item.is_unknown(); };
  if (output.info().has_contents && std::none_of(results.begin(), results.end(), is_lost)) return false;
  bool has_long_formula = false;
  for (const abstract* input : inputs) {
    if (!input->info().has_contents) return false;
    for (const element& item : input->info().elements) {
      if (item.is_unknown()) return false;
      const dimension& value = item.numerator();
      has_long_formula |= value.is_symbolic() && dim_access::formula(value).size() > always_affordable;
    }
  }
  return has_long_formula;
}

/// The steps that it takes to read a node again, as each run of a subgraph or a function does.
inline std::size_t steps_for(const node_message& node) {
  std::size_t steps = node.name.size() + node.op.size() + node.domain.size();
  for (const std::string_view input : node.inputs) {
    steps += 1 + input.size();
  }
  for (const attribute& setting : node.attributes) {
    steps += 1 + setting.string.size() + setting.integers.size() + setting.reals.size() + setting.strings.size();
  }
  return steps;
}

}  // namespace foreshape::detail::onnx
