#pragma once

// The shapes that a user's own function takes and gives, so that a wrong call is refused where it is written.

#include <type_traits>

#include "foreshape/rules/signature.hpp"
#include "foreshape/typed/op.hpp"
#include "foreshape/typed/patterns/quoted_text.hpp"
#include "foreshape/typed/scalar.hpp"

namespace foreshape {
namespace detail {

template <fixed_text Pattern>
struct pattern_fault {
  static constexpr outcome<abstract> answer() {
    const outcome<tensor_pattern> read = read_tensor_pattern(Pattern.view());
    if (read) return abstract();
    return read.error();
  }
};

/// A malformed pattern is a hard error, since otherwise nothing would be like it and nobody would be told.
template <fixed_text Pattern>
struct well_formed : result<typename lifted<pattern_fault<Pattern>>::type>::type {
  using type = op<"like", rules::like, in_quotes<Pattern>>;
};

template <class T, fixed_text Pattern>
using likeness_t = typename lifted<typed_call<typename well_formed<Pattern>::type, T>>::type;

/// `answer_t` behind a class, since g++ 12 cannot expand a pack twice within that alias.
template <class Op, class... Operands>
struct deferred_answer {
  using type = answer_t<Op, Operands...>;
};

template <bool IsStrict, fixed_text Signature, class Function>
class signed_function {
  using call_op =
      basic_op<IsStrict, definition<"signature", rules::signature_call, tags::redescribes>, in_quotes<Signature>>;
  using result_op =
      basic_op<IsStrict, definition<"signature_result", rules::signature_result, tags::redescribes, tags::hands_on>,
               in_quotes<Signature>>;

  template <class... Operands>
  using returned = std::remove_cvref_t<std::invoke_result_t<const Function&, const Operands&...>>;

 public:
  constexpr explicit signed_function(Function function) : function_(moved(function)) {}

  /// The operands are judged first, so that the function's body is not compiled for wrong ones.
  template <class... Operands, class = typename result<answer_t<call_op, Operands...>>::type>
  [[nodiscard]] constexpr auto operator()(const Operands&... operands) const ->
      typename result<typename deferred_answer<result_op, returned<Operands...>, Operands...>::type>::type {
    (void)call_op{}(operands...);
    return result_op{}(function_(operands...), operands...);
  }

  [[nodiscard]] constexpr const Function& function() const { return function_; }

 private:
  Function function_;
};

}  // namespace detail

/// Whether a typed tensor is proved to fit a pattern: `auto last(like<"f32[b,t,d]"> auto x)`. The pattern's names are
/// its own, and `*` or `*b` stands for any number of dims.
template <class T, fixed_text Pattern>
concept like =
    std::is_class_v<typename detail::well_formed<Pattern>::type> && detail::typed_abstract<std::remove_cvref_t<T>> &&
    std::is_class_v<typename detail::result<detail::likeness_t<std::remove_cvref_t<T>, Pattern>>::type>;

/// `signature<"f32[*b,d], f32[e,d] -> f32[*b,e]">(function)`: the function, but its operands and its result must fit.
/// It refuses as an op does, in the typed form, in the run-time form and on real data.
template <fixed_text Signature, class Function>
constexpr detail::signed_function<true, Signature, Function> signature(Function function) {
  return detail::signed_function<true, Signature, Function>(detail::moved(function));
}

/// The function with a signature that carries an equality of named dims that it cannot prove as a condition.
template <fixed_text Signature, class Function>
constexpr auto checked(const detail::signed_function<true, Signature, Function>& strict) {
  return detail::signed_function<false, Signature, Function>(strict.function());
}

}  // namespace foreshape
