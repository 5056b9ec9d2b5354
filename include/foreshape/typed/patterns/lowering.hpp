#pragma once

// Patterns on real data. The plan that the rule follows becomes calls of the basic ops, so a backend needs no kernel
// for a pattern. The rule has judged the call by then, and so each op is `checked`.

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include "foreshape/rules/patterns/advanced_index.hpp"
#include "foreshape/typed/operators.hpp"
#include "foreshape/typed/ops/creation.hpp"
#include "foreshape/typed/ops/elementwise.hpp"
#include "foreshape/typed/ops/layout.hpp"
#include "foreshape/typed/ops/reduction.hpp"
#include "foreshape/typed/ops/structures.hpp"
#include "foreshape/typed/patterns/typed_plan.hpp"
#include "foreshape/typed/sizes.hpp"

namespace foreshape::detail {

template <class Tag>
struct shared_kernel;

// The three ops that only subscripts need.

template <std::int64_t... Axes>
inline constexpr builtin_op<tags::advanced_index, int_list<Axes...>{}> advanced_index{};

template <std::int64_t... Axes>
inline constexpr builtin_op<tags::advanced_index_put, int_list<Axes...>{}> advanced_index_put{};

template <std::int64_t Axis, extent Start, extent End, extent Step>
inline constexpr builtin_op<tags::slice_scatter, Axis, Start, End, Step> slice_scatter{};

template <rules::step_kind Kind, std::size_t Operand, std::int64_t... Axes, extent... Sizes>
constexpr auto op_of(typed_step<Kind, Operand, int_list<Axes...>, dim_list<Sizes...>>) {
  using kind = rules::step_kind;
  // clang-format off
  if constexpr (Kind == kind::select) return ops::select<Axes..., Sizes...>;
  else if constexpr (Kind == kind::slice) return ops::slice<Axes..., Sizes...>;
  else if constexpr (Kind == kind::unsqueeze) return ops::unsqueeze<Axes...>;
  else if constexpr (Kind == kind::unflatten) return ops::unflatten<Axes..., Sizes...>;
  else if constexpr (Kind == kind::flatten) return ops::flatten<Axes...>;
  else if constexpr (Kind == kind::permute) return ops::permute<Axes...>;
  else if constexpr (Kind == kind::expand) return ops::expand<Sizes...>;
  else if constexpr (Kind == kind::sum) return ops::sum<Axes...>;
  else if constexpr (Kind == kind::prod) return ops::prod<Axes...>;
  else if constexpr (Kind == kind::mean) return ops::mean<Axes...>;
  else if constexpr (Kind == kind::amax) return ops::amax<Axes...>;
  else if constexpr (Kind == kind::amin) return ops::amin<Axes...>;
  else if constexpr (Kind == kind::reduce_any) return ops::reduce_any<Axes...>;
  else if constexpr (Kind == kind::reduce_all) return ops::reduce_all<Axes...>;
  else return advanced_index<Axes...>;
  // clang-format on
}

template <class T>
inline constexpr std::size_t rank_of_type = describe_type<description_t<T>>().info().rank();

/// One call of a pattern. `Input` knows the sizes of all the call's names.
template <class Input, class... Operands>
class lowered_call {
 public:
  constexpr explicit lowered_call(Input input, const Operands&... operands)
      : input_(moved(input)), operands_(operands...) {}

  template <class... Steps, class... Indices>
  constexpr auto read(typed_plan<step_list<Steps...>, step_list<Indices...>>) const {
    if constexpr (sizeof...(Indices) == 0) {
      return follow(input_, Steps{}...);
    } else {
      return checked(advanced_index<Indices::axis...>)(follow(input_, Steps{}...), index_of(Indices{})...);
    }
  }

  /// The last operand is the value.
  template <class... Steps, class Indices>
  constexpr auto write(typed_plan<step_list<Steps...>, Indices>) const {
    return write_through(input_, Indices{}, Steps{}...);
  }

 private:
  /// An earlier step may have dropped the only dim that had a name.
  constexpr auto sized(const auto& part) const { return with_sizes_of(part, input_); }

  template <class Index>
  constexpr auto as_tensor(const Index& position) const {
    if constexpr (tensor_operand<Index>) {
      return position;
    } else {
      return new_full<>(with_sizes_of(new_arange<0>(input_), input_), position);
    }
  }

  template <class Step>
  constexpr auto apply(Step step, const auto& part) const {
    if constexpr (Step::kind == rules::step_kind::pick) {
      return op_of(step)(part, as_tensor(std::get<Step::operand>(operands_)));
    } else if constexpr (Step::has_names) {
      return checked(op_of(step))(sized(part));
    } else {
      return checked(op_of(step))(part);
    }
  }

  constexpr auto follow(const auto& part) const { return part; }
  constexpr auto follow(const auto& part, auto step, auto... later) const {
    return follow(apply(step, part), later...);
  }

  template <rules::step_kind Kind, std::size_t Operand, class Axes, extent... Items>
  constexpr auto index_of(typed_step<Kind, Operand, Axes, dim_list<Items...>>) const {
    if constexpr (Kind == rules::step_kind::by_list) {
      return concat<0>(new_arange<Items, Items + 1>(input_)...);
    } else if constexpr (rank_of_type<std::tuple_element_t<Operand, std::tuple<Operands...>>> == 0) {
      return unsqueeze<0>(std::get<Operand>(operands_));
    } else {
      return std::get<Operand>(operands_);
    }
  }

  /// Without the dims of 1 that it has in front, beyond `Rank`.
  template <std::size_t Rank, class Value>
  static constexpr auto within_rank(const Value& value) {
    if constexpr (rank_of_type<Value> > Rank) {
      return within_rank<Rank>(ops::select<0, 0>(value));
    } else {
      return value;
    }
  }

  template <class... Indices>
  constexpr auto write_through(const auto& part, step_list<Indices...>) const {
    const auto& value = std::get<sizeof...(Operands) - 1>(operands_);
    if constexpr (sizeof...(Indices) > 0) {
      using written = decltype(checked(advanced_index<Indices::axis...>)(part, index_of(Indices{})...));
      return checked(advanced_index_put<Indices::axis...>)(part, within_rank<rank_of_type<written>>(value),
                                                           index_of(Indices{})...);
    } else if constexpr (tensor_operand<std::remove_cvref_t<decltype(value)>>) {
      constexpr std::size_t rank = rank_of_type<decltype(part)>;
      return checked(where)(ones_like(cast<bool>(part)), within_rank<rank>(value), part);
    } else {
      return full_like(part, value);
    }
  }

  /// Writes into what the first step gives, and puts that back in its place.
  template <rules::step_kind Kind, std::size_t Operand, std::int64_t Axis, extent... Sizes>
  constexpr auto write_through(const auto& whole, auto indices,
                               typed_step<Kind, Operand, int_list<Axis>, dim_list<Sizes...>> step,
                               auto... later) const {
    const auto part = write_through(apply(step, whole), indices, later...);
    if constexpr (Kind == rules::step_kind::unsqueeze) {
      return ops::select<Axis, 0>(part);
    } else if constexpr (Kind == rules::step_kind::slice) {
      return checked(slice_scatter<Axis, Sizes...>)(sized(whole), part);
    } else if constexpr (Kind == rules::step_kind::select) {
      return checked(advanced_index_put<Axis>)(whole, part,
                                               ops::select<0, 0>(new_arange<Sizes..., (Sizes + 1)...>(input_)));
    } else {
      return checked(advanced_index_put<Axis>)(whole, part, as_tensor(std::get<Operand>(operands_)));
    }
  }

  Input input_;
  std::tuple<const Operands&...> operands_;
};

template <class T>
inline constexpr bool is_ranked_or_number = describe_type<T>().info().has_rank();

/// The base of a pattern's `shared_kernel`. `Planner<Call, Operands...>::plan()` gives the steps.
template <template <class...> class Planner, bool Writes>
struct pattern_kernel {
  template <class...>
  static constexpr bool applies = true;

  template <class Backend, class Call, class Input, class... Operands>
  static constexpr auto run(const Call&, const Input& input, const Operands&... operands) {
    static_assert((is_ranked_or_number<Input> && ... && is_ranked_or_number<Operands>),
                  "on real data, a pattern needs operands whose rank is known");
    using plan = typed_plan_t<Planner<typename Call::op, description_t<Input>, description_t<Operands>...>>;
    const lowered_call call(with_sizes_of(input, operands...), operands...);
    if constexpr (Writes) {
      return call.write(plan{}).data();
    } else {
      return call.read(plan{}).data();
    }
  }
};

}  // namespace foreshape::detail
