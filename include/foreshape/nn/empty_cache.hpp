#pragma once

#include <cstddef>
#include <type_traits>

#include "foreshape/foreshape.hpp"

namespace foreshape {
namespace detail {

/// Makes 0 of each name that may be 0, unless the tensor `beside` has it.
class emptying : public dim_algebra {
 public:
  constexpr explicit emptying(const abstract& beside) : dims_(beside.info().dims) {}

  constexpr dimension name(const name_token& token) override {
    dynamic_array<name_token> known;
    for (const dimension& size : dims_) collect_names(size, known);
    for (const name_token& other : known) {
      if (other.spelling == token.spelling) return dim_of(token);
    }
    if (token.lower == 0) return 0;
    return dim_of(token);
  }

 private:
  shape dims_;
};

template <class Cache, class Beside>
struct emptied {
  using type = Cache;
};

template <class Dtype, extent... Dims, class Beside>
struct emptied<tensor<Dtype, Dims...>, Beside> {
  using type = tensor<Dtype, extent(emptying(Beside::describe()).rewrite(borrow(Dims)))...>;
};

template <template <class...> class Container, class... Members, class Beside>
  requires(!named_container<Container<Members...>>)
struct emptied<Container<Members...>, Beside> {
  using type = Container<typename emptied<Members, Beside>::type...>;
};

template <named_container Named, class Beside>
struct emptied<Named, Beside> : emptied<unnamed_t<Named>, Beside> {};

/// It keeps its name, for the sake of errors.
template <std::size_t Count, class Item, class Beside>
  requires named_container<repeated<Count, Item>>
struct emptied<repeated<Count, Item>, Beside> {
  using type = repeated<Count, typename emptied<Item, Beside>::type>;
};

template <class Cache>
struct zeros_for {
  static constexpr Cache beside(const auto&) { return {}; }
};

template <class Dtype, extent... Dims>
struct zeros_for<tensor<Dtype, Dims...>> {
  static constexpr auto beside(const auto& other) { return assume(ops::cast<Dtype>(ops::new_zeros<Dims...>(other))); }
};

template <named_container Named>
struct zeros_for<Named> : zeros_for<unnamed_t<Named>> {};

template <class... Items>
struct zeros_for<tuple<Items...>> {
  static constexpr auto beside(const auto& other) { return ops::make_tuple(zeros_for<Items>::beside(other)...); }
};

template <class... Items>
struct zeros_for<list<Items...>> {
  static constexpr auto beside(const auto& other) { return ops::make_list(zeros_for<Items>::beside(other)...); }
};

template <class... Keys, class... Values>
struct zeros_for<dict<entry<Keys, Values>...>> {
  static constexpr auto beside(const auto& other) {
    return ops::make_dict(tuple<Keys...>{}, zeros_for<tuple<Values...>>::beside(other));
  }
};

template <class Value>
concept has_real_sizes = holds_data<Value> && !requires { requires Value::backend_type::is_symbolic; };

}  // namespace detail

namespace nn {

/// `nn::empty_cache(cache<P>{}, ids)`: a cache or a state before the first step, on the backend and the device of the
/// tensor `beside`. That gives the sizes of its own names, any other name is 0, and any element is 0. On real data the
/// result has the description `Cache`, so that the next cache can be assigned to it.
template <class Cache, class Beside>
[[nodiscard]] constexpr auto empty_cache([[maybe_unused]] const Cache& description, const Beside& beside) {
  using empty = typename detail::emptied<Cache, detail::tensor_of<Beside>>::type;
  static_assert(empty{} != Cache{} || typename detail::emptied<Cache, tensor<f32>>::type{} == Cache{},
                "ValueError: empty_cache: the tensor has a size for the cache's length; pass one that lacks that name");
  if constexpr (detail::has_real_sizes<Beside>) {
    return attach(description, detail::zeros_for<empty>::beside(beside));
  } else if constexpr (detail::holds_data<Beside>) {
    return detail::zeros_for<empty>::beside(beside);
  } else {
    return empty{};
  }
}

}  // namespace nn
}  // namespace foreshape
