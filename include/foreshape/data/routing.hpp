#pragma once

// Most ops on containers only move their members about. To learn where each goes, the op's own rule is run once more,
// on containers whose leaves are labelled with where they come from.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "foreshape/data/attached.hpp"

namespace foreshape::detail {

template <std::size_t Operand, std::size_t Position>
using leaf_label = tensor<unknown_dtype, Operand, Position>;

template <class T>
struct label_parts {
  static constexpr bool is_label = false;
};

template <extent Operand, extent Position>
struct label_parts<tensor<unknown_dtype, Operand, Position>> {
  static constexpr bool is_label = Operand.formula[0] == '\0' && Position.formula[0] == '\0';
  static constexpr auto operand = static_cast<std::size_t>(Operand.number);
  static constexpr auto position = static_cast<std::size_t>(Position.number);
};

template <class T>
using is_label = mp11::mp_bool<label_parts<T>::is_label>;

/// `T` with a label for each leaf, counted from `First`.
template <class T, std::size_t Operand, std::size_t First, class Positions = std::make_index_sequence<member_count<T>>>
struct labelled;

template <class T, std::size_t Operand, std::size_t First, std::size_t... Positions>
struct labelled<T, Operand, First, std::index_sequence<Positions...>> {
  using type = typename container_parts<T>::template with<
      typename labelled<member_t<T, Positions>, Operand, First + offsets_in<T>.before[Positions]>::type...>;
};

template <leaf T, std::size_t Operand, std::size_t First>
struct labelled<T, Operand, First, std::index_sequence<>> {
  using type = leaf_label<Operand, First>;
};

/// Whether an operand only says which member is meant, and so must reach the rule as it is.
template <class Op, std::size_t Operand>
inline constexpr bool is_selector = Operand == 1 && std::is_same_v<typename Op::tag, tags::get_grad>;

template <class Op, class Positions, class... Descriptions>
struct route;

template <class Op, std::size_t... Positions, class... Descriptions>
struct route<Op, std::index_sequence<Positions...>, Descriptions...> {
  using labels = leaves_t<typename Op::template answer_type<
      mp11::mp_if_c<is_selector<Op, Positions>, Descriptions, typename labelled<Descriptions, Positions, 0>::type>...>>;

  /// Whether each leaf of `Result` comes from one place. After a `join`, it does not.
  template <class Result>
  static constexpr bool leads_to = mp11::mp_size<labels>::value == leaf_count<Result> && every_leaf<labels, is_label>;

  template <class Result, class Backend, class... Data>
  static constexpr data_t<Result, Backend> follow(const Data&... data) {
    return gather<data_t<Result, Backend>>(labels{}, hana::basic_tuple<const Data*...>(&data...));
  }

 private:
  template <class Gathered, class... Labels>
  static constexpr Gathered gather(mp11::mp_list<Labels...>, const auto& data) {
    return Gathered(leaf_at<mp11::mp_at_c<mp11::mp_list<Descriptions...>, label_parts<Labels>::operand>,
                            label_parts<Labels>::position>(*hana::at_c<label_parts<Labels>::operand>(data))...);
  }
};

template <class Op, class... Operands>
using route_t = route<Op, std::index_sequence_for<Operands...>, described_t<Operands>...>;

}  // namespace foreshape::detail
