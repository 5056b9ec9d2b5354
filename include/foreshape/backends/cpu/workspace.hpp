#pragma once

// An adapter serves a call op by op, and the same call as a step of a plan. A step allocates nothing and throws nothing
// that depends on the data, so an adapter gets its results, its scratch space and its way of failing from here.

#include <array>
#include <cstddef>
#include <cstdint>

#include "foreshape/backends/cpu/data.hpp"
#include "foreshape/core/message.hpp"
#include "foreshape/data/builtin_kernel.hpp"
#include "foreshape/kernels/scratch.hpp"

namespace foreshape::detail::cpu {

/// A refusal whose sentence is not put together yet. It reads "SUBJECT: PATTERN", with a number for each `{}`.
struct fault {
  error_kind kind = error_kind::value;
  text_view subject;
  /// Null if there is no fault.
  const char* pattern = nullptr;
  std::int64_t first = 0;
  std::int64_t second = 0;

  [[nodiscard, gnu::cold]] refusal spelled() const {
    return {kind, text(subject) + ": " + format_message(pattern, {first, second})};
  }
};

/// What a plan lends to a step. Op by op it is empty.
struct workspace {
  std::byte* scratch = nullptr;
  std::int64_t scratch_bytes = 0;
  fault* failed = nullptr;
};

/// A `kernel_call` of a plan.
template <class Call>
concept planned_call = requires(const Call& call) { call.lent; };

template <class Call>
workspace workspace_of([[maybe_unused]] const Call& call) {
  if constexpr (planned_call<Call>) {
    return call.lent;
  } else {
    return {};
  }
}

/// Op by op it throws. In a plan it returns, and the adapter must then do no more.
[[gnu::cold, gnu::noinline]] inline void report(const workspace& lent, const fault& found) {
  if (lent.failed == nullptr) throw_error(found.spelled());
  *lent.failed = found;
}

/// The result at `position` among those of a call, with elements that are not set yet.
template <class Element, class Call, std::size_t Rank>
cpu_data<Element, Rank> new_result([[maybe_unused]] const Call& call, [[maybe_unused]] std::size_t position,
                                   const std::array<std::int64_t, Rank>& sizes) {
  if constexpr (planned_call<Call>) {
    return {static_cast<const Element*>(call.places[position]), sizes, keeper()};
  } else {
    return cpu_data<Element, Rank>(sizes);
  }
}

/// Whether an op's adapter asks `strides_of` its operands. A plan then hands it any whose rows are contiguous.
template <class Tag>
inline constexpr bool takes_strides = false;

template <class Call, class Element, std::size_t Rank>
kernels::per_axis strides_of([[maybe_unused]] const Call& call, [[maybe_unused]] std::size_t position,
                             [[maybe_unused]] const cpu_data<Element, Rank>& operand) {
  if constexpr (planned_call<Call>) {
    return call.strides[position];
  } else {
    return kernels::row_major_strides(operand.sizes());
  }
}

/// All the scratch space of one call. `kernels::scratch_space::take` cuts it up.
class working_space {
 public:
  working_space(const workspace& lent, std::int64_t bytes)
      : own_(bytes > lent.scratch_bytes ? bytes : 0), first_(bytes > lent.scratch_bytes ? own_.data() : lent.scratch) {}

  operator kernels::scratch_space() const { return {first_}; }

 private:
  scratch<std::byte> own_;
  std::byte* first_;
};

/// The bytes of `working_space` that an op's adapter takes, which a plan asks while the program compiles. The function
/// gets a `view` of the first result, and then what the adapter gets, each tensor as a `view`. The views have sizes but
/// no elements, and plain numbers are 0. Smaller sizes must need no more.
template <class Tag>
inline constexpr auto scratch_need = no_kernel{};

}  // namespace foreshape::detail::cpu
