#pragma once

// Each operation on formulas is bounded, but a file can ask for any number of them. Its reader counts them here.

#include <cstddef>

namespace foreshape::detail {

/// Is told of the work that its thread does on formulas, and may throw to end it.
class work_meter {
 public:
  /// A step is about the work of reading one character of a formula.
  virtual void spend(std::size_t steps) = 0;

 protected:
  ~work_meter() = default;
};

inline thread_local work_meter* active_work_meter = nullptr;

constexpr void count_work(std::size_t steps) {
  if (!__builtin_is_constant_evaluated() && active_work_meter != nullptr) active_work_meter->spend(steps);
}

}  // namespace foreshape::detail
