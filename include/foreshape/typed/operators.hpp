#pragma once

// Operators on tensors. Each is the named op, and refuses with that op's sentence. `==` compares descriptions, so the
// comparison of elements is `eq`.

#include <type_traits>

#include "foreshape/typed/ops/elementwise.hpp"
#include "foreshape/typed/scalar.hpp"
#include "foreshape/typed/sizes.hpp"

namespace foreshape {
namespace detail {

template <class T>
concept tensor_operand = is_run_time_operand<T> || requires { typename tensor_of<T>; };

/// Beside a tensor, a dim from `dims_of` stands for its `dim_c`, so that `x / t` reads as in Python.
template <class T>
constexpr const T& as_operand(const T& operand) {
  return operand;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the operator's full expression
}

template <extent Size>
constexpr auto as_operand(const dim_constant<Size>&) {
  return dim_c<Size>;
}

template <class T>
struct operand_type {
  using type = T;
};

template <extent Size>
struct operand_type<dim_constant<Size>> : std::remove_const<decltype(dim_c<Size>)> {};

template <class T>
using operand_t = typename operand_type<T>::type;

/// Two scalars are left to C++, since a `constant` converts to its value.
template <class Left, class Right>
concept tensor_operands =
    (tensor_operand<Left> && is_operand<operand_t<Right>>) || (tensor_operand<Right> && is_operand<operand_t<Left>>);

/// clang works out an operator's result before it checks the constraints, and would run a rule for `size + 1` or
/// `out << x`.
template <bool HasTensor>
struct operator_gate {};

template <>
struct operator_gate<true> {
  template <class Op, class... Operands>
  using answer = answer_t<std::remove_const_t<Op>, operand_t<Operands>...>;
};

/// What the op object of type `Op` answers. Naming the answer, and not the call, keeps a refusal's sentence in view.
template <class Op, class... Operands>
using answer_from = typename operator_gate<(tensor_operand<Operands> || ...) &&
                                           (is_operand<operand_t<Operands>> && ...)>::template answer<Op, Operands...>;

}  // namespace detail

/// `ids == 0` is always refused. The compiler quotes the declaration, and so its advice.
template <detail::tensor_operand Left, class Right>
  requires std::is_arithmetic_v<Right>
bool operator==(const Left&, Right) = delete;  // == and != compare descriptions; eq and ne compare elements

/// `add`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator+(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(add), Left, Right>>::type {
  return add(detail::as_operand(left), detail::as_operand(right));
}

/// `sub`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator-(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(sub), Left, Right>>::type {
  return sub(detail::as_operand(left), detail::as_operand(right));
}

/// `mul`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator*(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(mul), Left, Right>>::type {
  return mul(detail::as_operand(left), detail::as_operand(right));
}

/// `div`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator/(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(div), Left, Right>>::type {
  return div(detail::as_operand(left), detail::as_operand(right));
}

/// `remainder`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator%(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(remainder), Left, Right>>::type {
  return remainder(detail::as_operand(left), detail::as_operand(right));
}

/// `lt`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator<(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(lt), Left, Right>>::type {
  return lt(detail::as_operand(left), detail::as_operand(right));
}

/// `le`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator<=(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(le), Left, Right>>::type {
  return le(detail::as_operand(left), detail::as_operand(right));
}

/// `gt`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator>(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(gt), Left, Right>>::type {
  return gt(detail::as_operand(left), detail::as_operand(right));
}

/// `ge`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator>=(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(ge), Left, Right>>::type {
  return ge(detail::as_operand(left), detail::as_operand(right));
}

/// `bitwise_and`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator&(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(bitwise_and), Left, Right>>::type {
  return bitwise_and(detail::as_operand(left), detail::as_operand(right));
}

/// `bitwise_or`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator|(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(bitwise_or), Left, Right>>::type {
  return bitwise_or(detail::as_operand(left), detail::as_operand(right));
}

/// `bitwise_xor`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator^(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(bitwise_xor), Left, Right>>::type {
  return bitwise_xor(detail::as_operand(left), detail::as_operand(right));
}

/// `bitwise_left_shift`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator<<(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(bitwise_left_shift), Left, Right>>::type {
  return bitwise_left_shift(detail::as_operand(left), detail::as_operand(right));
}

/// `bitwise_right_shift`.
template <class Left, class Right>
  requires detail::tensor_operands<Left, Right>
[[nodiscard]] constexpr auto operator>>(const Left& left, const Right& right) ->
    typename detail::result<detail::answer_from<decltype(bitwise_right_shift), Left, Right>>::type {
  return bitwise_right_shift(detail::as_operand(left), detail::as_operand(right));
}

/// `neg`.
template <detail::tensor_operand Input>
[[nodiscard]] constexpr auto operator-(const Input& input) ->
    typename detail::result<detail::answer_from<decltype(neg), Input>>::type {
  return neg(input);
}

/// `bitwise_not`.
template <detail::tensor_operand Input>
[[nodiscard]] constexpr auto operator~(const Input& input) ->
    typename detail::result<detail::answer_from<decltype(bitwise_not), Input>>::type {
  return bitwise_not(input);
}

}  // namespace foreshape
