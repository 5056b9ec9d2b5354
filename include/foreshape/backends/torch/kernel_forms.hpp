#pragma once

// The forms that libtorch's kernels take. Most are one plain function, which is compiled once however it is called.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "foreshape/backends/torch/backend.hpp"

namespace foreshape::detail::aten {

using maybe_tensor = std::optional<at::Tensor>;

/// An operand as a plain function takes it.
template <class Given>
constexpr decltype(auto) lowered([[maybe_unused]] const Given& given) {
  if constexpr (std::is_same_v<Given, none_type>) {
    return std::nullopt_t(std::nullopt);
  } else if constexpr (std::is_same_v<Given, text_view>) {
    return std::string_view(given.data(), given.size());
  } else {
    return (given);
  }
}

/// A function of the attributes and the operands. Those that are `none` reach it as `std::nullopt`.
template <class Function>
struct plain {
  constexpr explicit plain(Function) {}

  [[gnu::always_inline]] auto operator()(const auto&, const auto&... given) const {
    return Function{}(aten::lowered(given)...);
  }
};

template <at::Tensor (*Function)(const at::Tensor&)>
struct unary {
  at::Tensor operator()(const auto&, const at::Tensor& input) const { return Function(input); }
};

/// A function of two tensors, either of which may be a number. libtorch has a faster form for most numbers on the
/// right. Any other is wrapped as Python's are, so that it takes the dtype and the device of the tensor.
template <at::Tensor (*OfTensors)(const at::Tensor&, const at::Tensor&),
          at::Tensor (*OfNumber)(const at::Tensor&, const at::Scalar&) = nullptr>
struct binary {
  template <class Left, class Right>
  at::Tensor operator()(const auto&, const Left& left, const Right& right) const {
    if constexpr (std::is_arithmetic_v<Left>) {
      return OfTensors(at::native::wrapped_scalar_tensor(left), right);
    } else if constexpr (!std::is_arithmetic_v<Right>) {
      return OfTensors(left, right);
    } else if constexpr (std::is_same_v<binary, binary<OfTensors>>) {
      return OfTensors(left, at::native::wrapped_scalar_tensor(right));
    } else {
      return OfNumber(left, right);
    }
  }
};

/// An operand that is a tensor or a number. It lives only as long as the call.
struct tensor_or_number {
  const at::Tensor* tensor = nullptr;
  at::Scalar number;

  tensor_or_number(const at::Tensor& given) : tensor(&given) {}

  template <class Number>
    requires std::is_arithmetic_v<Number>
  tensor_or_number(Number given) : number(given) {}

  [[nodiscard]] at::Tensor as_tensor(const at::TensorOptions& options) const {
    return tensor != nullptr ? *tensor : at::scalar_tensor(number, options);
  }

  /// Writes it throughout `target`. A tensor has one element.
  [[nodiscard]] at::Tensor filling(const at::Tensor& target) const {
    return tensor != nullptr ? target.fill_(*tensor) : target.fill_(number);
  }
};

/// The operands of an op that takes any number, or one sequence of dynamic length.
template <class... Tensors>
auto listed(const Tensors&... tensors) {
  return std::array<at::Tensor, sizeof...(Tensors)>{tensors...};
}

inline at::TensorList listed(const std::vector<at::Tensor>& tensors) {
  return tensors;
}

inline at::Tensor as_dtype(at::Tensor input, at::ScalarType type) {
  if (input.scalar_type() == type) return input;
  return input.to(type);
}

inline at::TensorOptions index_options(const at::Tensor& beside) {
  return at::TensorOptions(at::kLong).device(beside.device());
}

/// The position of `word` among `words`. The rule has refused any other.
inline std::int64_t choice(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) - words.begin();
}

}  // namespace foreshape::detail::aten
