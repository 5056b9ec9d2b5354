#pragma once

// The backend that records a model for a plan. It writes down what the CPU backend would run, so an op that has only a
// default there appears as the ops that this is written in.

#include <cstddef>
#include <type_traits>

#include "foreshape/backends/cpu.hpp"
#include "foreshape/plan/facts.hpp"

namespace foreshape::detail::plan {

/// With given statistics, a batch norm is a factor and an addend for each channel. Those follow from the weights alone,
/// and the rest then fuses into the convolution before.
template <class Input, class Weight, class Bias>
constexpr traced folded_batch_norm(const Input& x, const auto& center, const auto& variance,
                                   [[maybe_unused]] const Weight& weight, [[maybe_unused]] const Bias& bias,
                                   double eps) {
  constexpr std::size_t rank = defaults::rank_in<Input>;
  const auto factor = defaults::weighted(ops::rsqrt(defaults::plus(variance, eps)), weight);
  const auto scaled = defaults::times(x, defaults::along_channels<rank>(factor));
  if constexpr (std::is_same_v<Bias, none_type>) {
    return defaults::minus(scaled, defaults::along_channels<rank>(defaults::times(center, factor))).data();
  } else {
    const auto addend = defaults::minus(bias, defaults::times(center, factor));
    return defaults::plus(scaled, defaults::along_channels<rank>(addend)).data();
  }
}

struct plan_recorder : recorder<plan_recorder> {
  static constexpr text_view name = cpu_backend::name;

  template <class Tag>
  static constexpr kernel_source source =
      source_of<cpu_backend, Tag>() == kernel_source::builtin || source_of<cpu_backend, Tag>() == kernel_source::named
          ? kernel_source::recorded
          : source_of<cpu_backend, Tag>();

  template <class Conditions>
  static constexpr void rely_on(const auto&... operands) {
    detail::tape_among(operands...).add_conditions(keyed<Conditions>::key);
  }

  /// A name for a `?` is a step, since its size is found only then.
  template <class Call, class Operand>
    requires(std::is_same_v<typename Call::op::tag, tags::name_dim> &&
             rank_if_open(static_cast<const described_t<Operand>*>(nullptr)) != 0)
  static constexpr traced redescribe(const Call& call, const Operand& operand) {
    return recorder::record(call, operand);
  }

  template <class Call, class... Operands>
  static constexpr data_t<typename Call::result, plan_recorder> record(const Call& call, const Operands&... operands) {
    static_assert(!(lacks_data<Operands>::value || ...),
                  "compile: an operand is only a description; pass it to the model, as an input or with as_weights");
    using tag = typename Call::op::tag;
    const auto as_written = [&] { return recorder::record(call, operands...); };
    if constexpr (std::is_same_v<tag, tags::dropout>) {
      return with_all_operands<plan_recorder>(
          [&](const auto& x, double rate, bool training) {
            return training || rate < 0 || rate > 1 ? as_written() : x.data();
          },
          call, operands...);
    } else if constexpr (std::is_same_v<tag, tags::batch_norm>) {
      const auto folded = [&]<class Center>(const auto& x, const Center& center, const auto& variance,
                                            const auto& weight, const auto& bias, bool training, double, double eps) {
        if constexpr (holds_data<Center> && of_lanes<typename Call::result>) {
          if (!training) return folded_batch_norm(x, center, variance, weight, bias, eps);
        }
        return as_written();
      };
      return with_all_operands<plan_recorder>(folded, call, operands...);
    } else {
      return as_written();
    }
  }
};

}  // namespace foreshape::detail::plan
