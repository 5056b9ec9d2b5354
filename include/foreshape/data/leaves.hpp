#pragma once

// The leaves of a description are the parts that stand for something real: tensors, variable scalars and sequences of
// dynamic length. A container holds the data of its leaves in one flat tuple.

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <boost/hana/basic_tuple.hpp>

#include "foreshape/data/formula.hpp"
#include "foreshape/typed/ops/structures.hpp"

namespace foreshape::detail {

namespace hana = boost::hana;

template <class T>
concept tensor_leaf = requires { typename tensor_of<T>; };

template <class T>
inline constexpr dtype leaf_dtype = dtype::unknown;

template <tensor_leaf Tensor>
inline constexpr dtype leaf_dtype<Tensor> = leaf_dtype<tensor_of<Tensor>>;

template <class Dtype, extent... Dims>
inline constexpr dtype leaf_dtype<tensor<Dtype, Dims...>> = dtype_of<Dtype>;

template <class Dtype>
inline constexpr dtype leaf_dtype<unranked<Dtype>> = dtype_of<Dtype>;

template <class T>
inline constexpr bool is_scalar_leaf = false;

template <class Dtype>
inline constexpr bool is_scalar_leaf<scalar<Dtype>> = true;

/// A sequence of dynamic length that has an element.
template <class T>
inline constexpr bool is_sequence_leaf = false;

template <class Element>
inline constexpr bool is_sequence_leaf<dynamic_tuple<Element>> = true;

template <class Element>
inline constexpr bool is_sequence_leaf<dynamic_list<Element>> = true;

template <class T>
concept leaf = tensor_leaf<T> || is_scalar_leaf<T> || is_sequence_leaf<T>;

/// The `members` of a container of fixed length, and the same container `with` others.
template <class T>
struct container_parts {
  using members = mp11::mp_list<>;
  template <class...>
  using with = T;
};

template <template <class...> class Sequence, class... Items>
struct sequence_parts {
  using members = mp11::mp_list<Items...>;
  template <class... Others>
  using with = Sequence<Others...>;
};

template <class... Items>
struct container_parts<tuple<Items...>> : sequence_parts<tuple, Items...> {};

template <class... Items>
struct container_parts<list<Items...>> : sequence_parts<list, Items...> {};

template <class... Keys, class... Values>
struct container_parts<dict<entry<Keys, Values>...>> {
  using members = mp11::mp_list<Values...>;
  template <class... Others>
  using with = dict<entry<Keys, Others>...>;
};

template <named_container Named>
struct container_parts<Named> : container_parts<unnamed_t<Named>> {};

template <fixed_text Name, class Payload>
struct container_parts<keyword<Name, Payload>> {
  using members = mp11::mp_list<Payload>;
  template <class... Other>
  using with = keyword<Name, mp11::mp_front<mp11::mp_list<Other...>>>;
};

template <class T>
using members_t = typename container_parts<T>::members;

template <class T, std::size_t Position>
using member_t = mp11::mp_at_c<members_t<T>, Position>;

template <class T>
inline constexpr std::size_t member_count = mp11::mp_size<members_t<T>>::value;

template <class T, class Members = members_t<T>>
struct leaves_of;

template <class T>
using leaves_t = typename leaves_of<T>::type;

template <class T, class... Members>
struct leaves_of<T, mp11::mp_list<Members...>> {
  using type = mp11::mp_if_c<leaf<T>, mp11::mp_list<T>, mp11::mp_append<mp11::mp_list<>, leaves_t<Members>...>>;
};

template <class T>
inline constexpr std::size_t leaf_count = mp11::mp_size<leaves_t<T>>::value;

// mp_any_of, mp_all_of and mp_find_if are fold expressions in Boost 1.74, and clang stops those at 256 items.
template <class Leaves, template <class...> class Test>
inline constexpr bool any_leaf = !mp11::mp_empty<mp11::mp_copy_if<Leaves, Test>>::value;

template <class Leaves, template <class...> class Test>
inline constexpr bool every_leaf = mp11::mp_empty<mp11::mp_remove_if<Leaves, Test>>::value;

/// How many leaves come before each member.
template <class Members>
struct leaf_offsets;

template <class... Members>
struct leaf_offsets<mp11::mp_list<Members...>> {
  std::size_t before[sizeof...(Members) + 1] = {0, leaf_count<Members>...};

  constexpr leaf_offsets() {
    for (std::size_t i = 0; i != sizeof...(Members); ++i) before[i + 1] += before[i];
  }

  /// The member that a leaf is in.
  [[nodiscard]] constexpr std::size_t owner(std::size_t position) const {
    std::size_t member = 0;
    while (before[member + 1] <= position) ++member;
    return member;
  }
};

template <class Container>
inline constexpr leaf_offsets<members_t<Container>> offsets_in{};

/// The names whose sizes a value with this description carries.
template <class T>
struct names_of;

template <class T>
using names_t = typename names_of<T>::type;

template <class T>
struct names_of {
  using type = mp11::mp_apply<united, mp11::mp_transform<names_t, members_t<T>>>;
};

template <tensor_leaf Tensor>
struct names_of<Tensor> : names_of<tensor_of<Tensor>> {};

template <class Dtype>
struct names_of<unranked<Dtype>> : mp11::mp_identity<mp11::mp_list<>> {};

template <class Dtype, extent... Dims>
struct names_of<tensor<Dtype, Dims...>> : mp11::mp_identity<names_in<Dims...>> {};

template <class Dtype, extent Size>
struct names_of<symbolic_scalar<Dtype, Size>> : mp11::mp_identity<names_in<Size>> {};

template <class Element>
struct names_of<dynamic_tuple<Element>> : names_of<Element> {};

template <class Element>
struct names_of<dynamic_list<Element>> : names_of<Element> {};

template <relation Demands, extent Left, extent Right, fixed_text Op, site Where>
struct names_of<requirement<Demands, Left, Right, Op, Where>> : mp11::mp_identity<names_in<Left, Right>> {};

template <fixed_text Text>
struct names_of<size_name<Text>> : mp11::mp_identity<mp11::mp_list<size_name<Text>>> {};

template <class T, class Backend>
struct data_of;

/// What a value with the description `T` holds.
template <class T, class Backend>
using data_t = typename data_of<T, Backend>::type;

template <class Backend, class... Leaves>
hana::basic_tuple<data_t<Leaves, Backend>...> leaf_data(mp11::mp_list<Leaves...>);

template <class T, class Backend>
struct data_of {
  using type = decltype(detail::leaf_data<Backend>(leaves_t<T>{}));
};

template <tensor_leaf Tensor, class Backend>
struct data_of<Tensor, Backend> {
  using type = typename Backend::template data<tensor_of<Tensor>>;
};

template <class Dtype, class Backend>
struct data_of<scalar<Dtype>, Backend> : native_value<Dtype> {};

template <class Backend>
struct data_of<scalar<str>, Backend> : mp11::mp_identity<std::string> {};

template <class Sequence, class Backend>
  requires is_sequence_leaf<Sequence>
struct data_of<Sequence, Backend> {
  using type = std::vector<data_t<mp11::mp_front<Sequence>, Backend>>;
};

/// The data of one leaf, from that of the whole.
template <class T, std::size_t Position>
constexpr const auto& leaf_at(const auto& data) {
  if constexpr (leaf<T>) {
    return data;
  } else {
    return hana::at_c<Position>(data);
  }
}

/// The data of one member, from that of its container.
template <class Container, std::size_t Position, class Backend>
constexpr data_t<member_t<Container, Position>, Backend> member_data([[maybe_unused]] const auto& data) {
  using member = member_t<Container, Position>;
  return [&]<std::size_t... Leaves>(std::index_sequence<Leaves...>) {
    return data_t<member, Backend>(hana::at_c<offsets_in<Container>.before[Position] + Leaves>(data)...);
  }(std::make_index_sequence<leaf_count<member>>{});
}

template <class Container, std::size_t Position>
constexpr const auto& leaf_among(const auto& members) {
  constexpr std::size_t owner = offsets_in<Container>.owner(Position);
  return leaf_at<member_t<Container, owner>, Position - offsets_in<Container>.before[owner]>(
      hana::at_c<owner>(members).first);
}

/// The data of a container. `make(position)`, with a constant position, gives that of each member in turn.
template <class Container, class Backend>
constexpr data_t<Container, Backend> container_data([[maybe_unused]] const auto& make) {
  [[maybe_unused]] const auto members = [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
    // In a pair with a number, since Hana cannot tell the members of nested empty tuples apart.
    return hana::basic_tuple<std::pair<data_t<member_t<Container, Positions>, Backend>, int>...>{
        std::pair(make(mp11::mp_size_t<Positions>{}), 0)...};
  }(std::make_index_sequence<member_count<Container>>{});
  return [&]<std::size_t... Leaves>(std::index_sequence<Leaves...>) {
    return data_t<Container, Backend>(leaf_among<Container, Leaves>(members)...);
  }(std::make_index_sequence<leaf_count<Container>>{});
}

}  // namespace foreshape::detail
