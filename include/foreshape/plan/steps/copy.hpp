#pragma once

// The steps that only move elements: into another layout, into a `concat`, and into the state.

#include <cstddef>
#include <utility>

#include "foreshape/kernels/copy.hpp"
#include "foreshape/plan/frame.hpp"

namespace foreshape::detail::plan {

/// They have the same sizes, and do not overlap. Between equal layouts without gaps it comes down to one `memcpy`.
template <class To, class From, std::size_t Rank>
[[gnu::always_inline]] inline void copy_tensor(const strided<To, Rank>& to, const strided<From, Rank>& from) {
  bool are_alike = true;
  index reach = 1;
#pragma GCC unroll 8
  for (std::size_t along = 0; along != Rank; ++along) {
    are_alike = are_alike && (from.sizes[along] == 1 || to.strides[along] == from.strides[along]);
    reach += (from.sizes[along] - 1) * to.strides[along];
  }
  if (are_alike && reach == from.count()) return kernels::copy_bytes(to.first, from.first, reach * index{sizeof(To)});
  kernels::copy_strided<index{sizeof(To)}>(from.sizes, to.first, to.strides, from.first, from.strides);
}

template <class Accesses>
struct copy_step;

template <class To, class From>
struct copy_step<mp11::mp_list<To, From>> {
  [[gnu::always_inline]] static bool run(const auto& frame, const slot* slots) {
    copy_tensor(frame.template get<To>(slots[1]), frame.template get<From>(slots[2]));
    return true;
  }
};

template <class Call>
struct call_form<Call, tags::concat> {
  template <class Operand>
  using has_other_rank = mp11::mp_bool<rank_in<Operand> != rank_in<typename Call::result>>;

  static constexpr void describe(call_facts& facts) {
    constexpr int rank = rank_in<typename Call::result>;
    if (rank > most_axes || any_leaf<operand_leaves<Call>, has_other_rank>) return;
    facts.kind = call_kind::join;
    facts.axis = static_cast<int>(attribute_in<Call, 0> < 0 ? attribute_in<Call, 0> + rank : attribute_in<Call, 0>);
  }
};

/// Copies the parts to the end of the result's `Axis`. What comes before them is a state that is there already.
template <class Accesses, int Axis>
struct join_step;

template <class To, class... Parts, int Axis>
struct join_step<mp11::mp_list<To, Parts...>, Axis> {
  [[gnu::always_inline]] static bool run(const auto& frame, const slot* slots) {
    constexpr auto along = static_cast<std::size_t>(Axis);
    const auto whole = frame.template get<To>(slots[1]);
    index next = whole.sizes[along];
    for (const index length : {index{0}, real_dims(typename Parts::description{}, frame.names)[along]...})
      next -= length;
    [[maybe_unused]] const auto add = [&](const auto& part) {
      copy_tensor(whole.part(along, next, part.sizes[along]), part);
      next += part.sizes[along];
      return true;
    };
    slots += 2;
    [[maybe_unused]] const bool added[] = {true, add(frame.template get<Parts>(*slots++))...};
    return true;
  }
};

/// Writes new samples at the end of a ring's window, and those past the period again a period before. The old tail is
/// not touched.
template <class Accesses>
struct ring_step;

template <class Window, class Samples>
struct ring_step<mp11::mp_list<Window, Samples>> {
  [[gnu::always_inline]] static bool run(const auto& frame, const slot* slots) {
    constexpr std::size_t along = Window::axis;
    const auto whole = frame.template get<Window>(slots[1]);
    const auto samples = frame.template get<Samples>(slots[2]);
    const index count = samples.sizes[along];
    const index tail = whole.sizes[along] - count;
    const index position = Window::start(frame.at(slots[1])) + tail;
    const index early = kernels::lesser(kernels::greater(Window::period - position, 0), count);
    copy_tensor(whole.part(along, tail, count), samples);
    if (const index late = count - early; late != 0) {
      copy_tensor(whole.part(along, tail + early - Window::period, late), whole.part(along, tail + early, late));
    }
    return true;
  }
};

/// Moves a ring's window on, until only its last `Tail` positions are left.
template <class Accesses, int Tail>
struct slide_step;

template <class Window, int Tail>
struct slide_step<mp11::mp_list<Window>, Tail> {
  [[gnu::always_inline]] static bool run(const auto& frame, const slot* slots) {
    index& start = Window::start(frame.at(slots[1]));
    start += real_dims(typename Window::description{}, frame.names)[Window::axis] - Tail;
    if (start >= Window::period) start -= Window::period;
    return true;
  }
};

}  // namespace foreshape::detail::plan
