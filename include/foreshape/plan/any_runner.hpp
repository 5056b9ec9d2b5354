#pragma once

// A runner whose type does not name its model.

#include <memory>
#include <type_traits>
#include <utility>

#include "foreshape/plan/runner.hpp"

namespace foreshape {

/// Holds a `runner` of any plan that takes the tensors of `Inputs` and gives those of `Outputs`. Each is a description,
/// such as a tuple. A header can declare one, and only the source file that makes it then compiles the model.
template <class Inputs, class Outputs>
class any_runner : public detail::plan::buffer_calls<any_runner<Inputs, Outputs>, detail::leaves_t<Inputs>,
                                                     detail::leaves_t<Outputs>> {
  using names = typename any_runner::sizes_type::names;

 public:
  template <class Plan>
  any_runner(runner<Plan> given) : held_(std::make_unique<holder<Plan>>(std::move(given))) {
    static_assert(std::is_same_v<typename Plan::program::input_leaves, detail::leaves_t<Inputs>>,
                  "any_runner: the plan's inputs have other descriptions");
    static_assert(std::is_same_v<typename Plan::program::outputs, detail::leaves_t<Outputs>>,
                  "any_runner: the plan's outputs have other descriptions");
  }

  /// As the runner's own.
  void reset() { held_->reset(); }

 private:
  friend class any_runner::buffer_calls;

  struct runnable {
    virtual ~runnable() = default;
    virtual void run(const detail::plan::real_buffer* buffers, names& written, detail::cpu::fault& failed) = 0;
    virtual void reset() = 0;
  };

  template <class Plan>
  struct holder final : runnable {
    explicit holder(runner<Plan> given) : held(std::move(given)) {}
    void run(const detail::plan::real_buffer* buffers, names& written, detail::cpu::fault& failed) override {
      held.run(buffers, written, failed);
    }
    void reset() override { held.reset(); }

    runner<Plan> held;
  };

  void run(const detail::plan::real_buffer* buffers, names& written, detail::cpu::fault& failed) {
    held_->run(buffers, written, failed);
  }

  std::unique_ptr<runnable> held_;
};

}  // namespace foreshape
