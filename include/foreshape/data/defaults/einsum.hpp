#pragma once

// The default of `einsum`. It takes the operands in from left to right, and each step is one batch of matrix products.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "foreshape/data/defaults/parts.hpp"

namespace foreshape::detail {
namespace defaults {

/// The label of an axis of a tensor of `rank`: its letter, or under an ellipsis its place from that one's end, below 0.
/// The term after those of the operands is the result's.
constexpr int label_at(text_view equation, std::size_t position, std::size_t rank, std::size_t along) {
  rule_context check("einsum");
  const rules::einsum_equation read = rules::read_einsum(check, equation);
  const rules::einsum_term& term = position < read.inputs.size() ? read.inputs[position] : read.output;
  const std::size_t unnamed = rank - term.labels.size();
  if (along < term.leading) return term.labels.view()[along];
  if (along >= term.leading + unnamed) return term.labels.view()[along - unnamed];
  return -static_cast<int>(term.leading + unnamed - along);
}

template <auto Equation, std::size_t Position, std::size_t... Axes>
mp11::mp_list<mp11::mp_int<label_at(Equation, Position, sizeof...(Axes), Axes)>...> labels_at(
    std::index_sequence<Axes...>);

template <auto Equation, std::size_t Position, class Value>
using labels_t = decltype(labels_at<Equation, Position>(std::make_index_sequence<rank_in<Value>>{}));

template <class Labels, class Label>
inline constexpr auto axis_of = static_cast<std::int64_t>(mp11::mp_find<Labels, Label>::value);

/// A tensor with a label for each axis.
template <class Labels, class Value>
struct einsum_operand {
  using labels = Labels;
  Value value;

  /// 1 for a label that it lacks.
  template <class Label>
  static constexpr extent size() {
    if constexpr (mp11::mp_contains<Labels, Label>::value) return dim_in<Value, axis_of<Labels, Label>>;
    return 1;
  }

  template <class... Order>
  [[nodiscard]] constexpr auto arranged(mp11::mp_list<Order...>) const {
    return ops::permute<axis_of<Labels, Order>...>(value);
  }
};

template <class Labels, class Value>
constexpr einsum_operand<Labels, Value> labelled_as(Value value) {
  return {std::move(value)};
}

/// Keeps one axis for each label: of those that share one, the diagonal.
template <class Labels, std::size_t Later = 0>
constexpr auto diagonal_of(const auto& x) {
  if constexpr (Later == mp11::mp_size<Labels>::value) {
    return labelled_as<Labels>(x);
  } else if constexpr (constexpr std::int64_t first = axis_of<Labels, mp11::mp_at_c<Labels, Later>>; first == Later) {
    return diagonal_of<Labels, Later + 1>(x);
  } else {
    const auto ones = ops::ones_like(ops::sum<Later, ops::keepdim>(ops::cast<bool>(x)));
    const auto picked = checked(ops::gather<Later>)(x, minus(ops::cumsum<first>(ones), 1));
    return diagonal_of<mp11::mp_erase_c<Labels, Later, Later + 1>, Later>(ops::select<Later, 0>(picked));
  }
}

/// The size of a label once two operands are broadcast.
template <class Left, class Right, class Label>
constexpr extent joint_size() {
  const extent left = Left::template size<Label>();
  const extent right = Right::template size<Label>();
  if (left == right || right == extent(1)) return left;
  if (left == extent(1)) return right;
  return max(left, right) * min(min(left, right), 1);
}

template <class Left, class Right, class... Labels>
constexpr extent joint_count(mp11::mp_list<Labels...>) {
  return (extent(1) * ... * joint_size<Left, Right, Labels>());
}

/// `own` as `[batch, rows, columns]`, each of which merges a list of labels.
template <class Batch, class Rows, class Columns, class Own, class Other>
constexpr auto as_matrices(const Own& own, const Other& other) {
  const auto whole = [&]<class... Order>(mp11::mp_list<Order...> order) {
    const auto arranged = ops::with_sizes_of(own.arranged(order), other.value);
    return checked(ops::expand<joint_size<Own, Other, Order>()...>)(arranged);
  }(mp11::mp_append<Batch, Rows, Columns>{});
  return checked(ops::reshape<joint_count<Own, Other>(Batch{}), joint_count<Own, Other>(Rows{}),
                              joint_count<Own, Other>(Columns{})>)(whole);
}

/// The product of two operands, summed over the labels that they share and that are not `Needed`.
template <class Needed, class Left, class Right>
constexpr auto contracted(const Left& left, const Right& right) {
  using shared = mp11::mp_set_intersection<typename Left::labels, typename Right::labels>;
  using batch = mp11::mp_set_intersection<shared, Needed>;
  using inner = mp11::mp_set_difference<shared, Needed>;
  using rows = mp11::mp_set_difference<typename Left::labels, shared>;
  using columns = mp11::mp_set_difference<typename Right::labels, shared>;
  const auto product = checked(ops::matmul)(as_matrices<batch, rows, inner>(left, right),
                                            as_matrices<batch, inner, columns>(right, left));
  return [&]<class... Kept>(mp11::mp_list<Kept...>) {
    return labelled_as<mp11::mp_list<Kept...>>(checked(ops::reshape<joint_size<Left, Right, Kept>()...>)(
        ops::with_sizes_of(product, left.value, right.value)));
  }(mp11::mp_append<batch, rows, columns>{});
}

/// Sums over the labels that are not `Needed`. A product with ones does that in the operand's own dtype.
template <class Needed, class Operand>
constexpr auto summed(const Operand& operand) {
  return [&]<class... Spare>(mp11::mp_list<Spare...>) {
    if constexpr (sizeof...(Spare) == 0) {
      return operand;
    } else {
      const auto ones = ops::new_ones<Operand::template size<Spare>()...>(operand.value);
      return contracted<Needed>(operand, labelled_as<mp11::mp_list<Spare...>>(ones));
    }
  }(mp11::mp_set_difference<typename Operand::labels, Needed>{});
}

template <class Wanted>
constexpr auto multiplied(const auto& last) {
  return summed<Wanted>(last).arranged(Wanted{});
}

template <class Wanted, class Left, class Right, class... Later>
constexpr auto multiplied(const Left& left, const Right& right, const Later&... later) {
  using needed = united<Wanted, typename Later::labels...>;
  return multiplied<Wanted>(contracted<needed>(summed<united<needed, typename Right::labels>>(left),
                                               summed<united<needed, typename Left::labels>>(right)),
                            later...);
}

template <auto Equation, class Result, std::size_t... Positions, class... Operands>
constexpr auto evaluated(std::index_sequence<Positions...>, const Operands&... operands) {
  return multiplied<labels_t<Equation, sizeof...(Operands), Result>>(
      diagonal_of<labels_t<Equation, Positions, Operands>>(with_named_dims<Positions>(operands))...);
}

}  // namespace defaults

template <>
inline constexpr auto op_default<tags::einsum> =
    defaults::rounded_once([]<class Call>(const Call& call, const auto&... operands) {
      return defaults::as_result(call, defaults::evaluated<Call::template attribute<0>, typename Call::result>(
                                           std::make_index_sequence<sizeof...(operands)>{}, operands...));
    });

}  // namespace foreshape::detail
