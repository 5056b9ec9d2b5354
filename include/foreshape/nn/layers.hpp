#pragma once

// The modules that are one op on their weights. Each refuses as that op does, with its sentence.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include <boost/mp11/algorithm.hpp>

#include "foreshape/foreshape.hpp"

namespace foreshape {
namespace detail {

/// An operand that `Lookup` takes from a module's weights.
template <const auto& Lookup, fixed_text Key>
struct module_entry {
  template <class Module>
  using answer = typename std::remove_cvref_t<decltype(Lookup)>::template answer_type<Module, string_constant<Key>>;

  static constexpr auto read(const auto& weights) { return Lookup(weights, str_c<Key>); }
};

template <fixed_text Key>
using needed_entry = module_entry<ops::dict_getitem, Key>;

template <fixed_text Key>
using optional_entry = module_entry<ops::dict_get, Key>;

/// A setting that stays at its default.
struct skipped_setting {
  template <class>
  using answer = none_type;

  static constexpr none_type read(const auto&) { return {}; }
};

/// Whether typed weights have an entry.
template <class Module, fixed_text Key>
concept has_key = typed_abstract<Module> &&
                  !std::is_void_v<typename pack_rule<path_tag, plain_t<known_t<Module>>, string_constant<Key>>::type>;

/// `answer_t` behind a class, since g++ 12 cannot expand two packs within that alias.
template <class Op, class... Operands>
struct module_answer {
  using type = answer_t<Op, Operands...>;
};

/// `Op` on an input and the entries of the weights, as a call spells them out.
template <class Op, class... Entries>
struct module_call {
  template <class Input, class Module, class... Settings>
  using answer = typename module_answer<Op, Input, typename result<typename Entries::template answer<Module>>::type...,
                                        Settings...>::type;

  static constexpr auto run(const auto& input, const auto& weights, const auto&... settings) {
    return Op{}(input, Entries::read(weights)..., settings...);
  }
};

/// How many operands are left without the `none`s at the end. A call of tensors alone compiles faster.
constexpr std::size_t given_count(std::initializer_list<bool> are_none) {
  std::size_t count = are_none.size();
  while (count != 0 && are_none.begin()[count - 1]) --count;
  return count;
}

/// `Op` on an input, then `Entries` of the weights, then any settings.
template <class Op, class... Entries>
struct module_op {
  template <class Module, bool HasSettings>
  struct call
      : boost::mp11::mp_take_c<module_call<Op, Entries...>,
                               1 + given_count(
                                       {!HasSettings &&
                                        std::is_same_v<typename Entries::template answer<Module>, none_type>...})> {};

  template <class Input, class Module, class... Settings, class Call = call<Module, sizeof...(Settings) != 0>>
  [[nodiscard]] constexpr auto operator()(const Input& input, const Module& weights, const Settings&... settings) const
      -> typename result<typename Call::template answer<Input, Module, Settings...>>::type {
    using answer = typename Call::template answer<Input, Module, Settings...>;
    if constexpr (std::is_empty_v<answer>) {
      return {};
    } else {
      return Call::run(input, weights, settings...);
    }
  }
};

template <class Op, class... Entries>
struct checked_form<module_op<Op, Entries...>> {
  using type = module_op<typename checked_form<Op>::type, Entries...>;
};

template <class Op, class... Entries>
using module_of = module_op<std::remove_const_t<Op>, Entries...>;

template <class Op>
using weighted_module = module_of<Op, needed_entry<"weight">, optional_entry<"bias">>;

template <class Op>
using affine_module = module_of<Op, optional_entry<"weight">, optional_entry<"bias">>;

}  // namespace detail

namespace nn {

/// `nn::linear(x, p)` takes "weight" and, if there is one, "bias" from the dict `p`.
inline constexpr detail::weighted_module<decltype(ops::linear)> linear{};

/// `nn::conv<window{...}>(x, p)`, for any number of spatial dims.
template <window Options = window{}>
inline constexpr detail::weighted_module<decltype(ops::conv<Options>)> conv{};

/// `nn::conv_transpose<window{...}>(x, p)`.
template <window Options = window{}>
inline constexpr detail::weighted_module<decltype(ops::conv_transpose<Options>)> conv_transpose{};

/// `nn::embedding(ids, p)`.
inline constexpr detail::module_of<decltype(ops::embedding), detail::needed_entry<"weight">> embedding{};

/// `nn::layer_norm(x, p, eps = 1e-5)`, over the dims of the weight.
inline constexpr detail::weighted_module<decltype(ops::layer_norm<>)> layer_norm{};

/// `nn::rms_norm(x, p, eps?)`, over the dims of the weight.
inline constexpr detail::module_of<decltype(ops::rms_norm<>), detail::needed_entry<"weight">> rms_norm{};

/// `nn::group_norm<32>(x, p, eps = 1e-5)`.
template <std::int64_t Groups>
inline constexpr detail::affine_module<decltype(ops::group_norm<Groups>)> group_norm{};

/// `nn::batch_norm(x, p, eps = 1e-5)`, as after `eval()`: by the running statistics, if the module keeps any.
inline constexpr detail::module_of<decltype(ops::batch_norm), detail::optional_entry<"running_mean">,
                                   detail::optional_entry<"running_var">, detail::optional_entry<"weight">,
                                   detail::optional_entry<"bias">, detail::skipped_setting, detail::skipped_setting>
    batch_norm{};

/// `nn::instance_norm(x, p, eps = 1e-5)`, as after `eval()`: by the running statistics, if the module keeps any.
template <class Module>
[[nodiscard]] constexpr auto instance_norm(const auto& input, const Module& weights, const auto&... eps) {
  if constexpr (detail::has_key<Module, "running_mean">) {
    return batch_norm(input, weights, eps...);
  } else {
    return detail::affine_module<decltype(ops::instance_norm)>{}(input, weights, eps...);
  }
}

}  // namespace nn
}  // namespace foreshape
