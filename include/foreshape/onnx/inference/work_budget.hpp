#pragma once

// Ends an inference whose work is out of all proportion to the model. Work is counted and not timed, so a model is
// refused on every machine or on none.

#include <cstddef>
#include <utility>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/core/dim/work.hpp"
#include "foreshape/onnx/limits.hpp"
#include "foreshape/onnx/proto/messages.hpp"
#include "foreshape/onnx/unusable.hpp"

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
    if (spent_ > limit_) give_up("the model's shapes take more than the limit of {} steps to infer", {limit_});
  }

 private:
  std::size_t limit_;
  std::size_t spent_ = 0;
  work_meter* outer_;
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
