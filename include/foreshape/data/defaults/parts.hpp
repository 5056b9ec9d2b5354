#pragma once

// What the defaults are written with. A default runs after its op's rule has accepted the call, so none of its own
// calls may be refused: where two operands meet, it uses the `checked` form.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "foreshape/data/data_call.hpp"
#include "foreshape/foreshape.hpp"

namespace foreshape::detail::defaults {

inline constexpr auto plus = checked(ops::add);
inline constexpr auto minus = checked(ops::sub);
inline constexpr auto times = checked(ops::mul);
inline constexpr auto over = checked(ops::div);
inline constexpr auto either = checked(ops::where);

template <class Value>
using tensor_in = tensor_of<described_t<std::remove_cvref_t<Value>>>;

template <class Value>
using backend_in = typename operand_parts<std::remove_cvref_t<Value>>::backend;

template <class Value>
inline constexpr bool is_given = !std::is_same_v<std::remove_cvref_t<Value>, none_type>;

template <class Value>
inline constexpr std::size_t rank_in = rank_of(tensor_in<Value>{});

template <class Value, std::int64_t Axis>
inline constexpr extent dim_in = size_of<Axis>(tensor_in<Value>{});

/// The product of the sizes of the axes from `First` up to `Last`, as an operand: a number, or while a model is
/// recorded a dim.
template <std::size_t First = 0, std::size_t Last = max_rank, class Value>
constexpr auto count_in([[maybe_unused]] const Value& x) {
  if constexpr (symbolic_backend<backend_in<Value>>) {
    constexpr std::size_t last = Last < rank_in<Value> ? Last : rank_in<Value>;
    return dim_c<extent(tensor_in<Value>::describe().info().dims.product(First, last))>;
  } else {
    std::int64_t count = 1;
    std::size_t along = 0;
    for (const auto size : backend_in<Value>::sizes_of(x.data())) {
      if (along >= First && along < Last) count *= static_cast<std::int64_t>(size);
      ++along;
    }
    return count;
  }
}

/// While a model is recorded it counts as having some, and an op that needs one then leaves that as a condition.
template <class Value>
constexpr bool has_elements([[maybe_unused]] const Value& x) {
  if constexpr (symbolic_backend<backend_in<Value>>) {
    return true;
  } else {
    return count_in(x) != 0;
  }
}

/// The data of a call's result, from a value that has its elements.
template <class Call, class Value>
constexpr auto as_result(const Call&, const Value& value) {
  constexpr dtype wanted = Call::result_dtype;
  if constexpr (wanted == dtype::unknown || wanted == leaf_dtype<tensor_in<Value>>) {
    return data_t<typename Call::result, backend_in<Value>>(value.data());
  } else {
    return data_t<typename Call::result, backend_in<Value>>(ops::cast<dtype_type<wanted>>(value).data());
  }
}

template <class Operand>
constexpr decltype(auto) as_f32_at_least(const Operand& operand) {
  constexpr dtype type = leaf_dtype<described_t<Operand>>;
  if constexpr (holds_data<Operand> && (type == dtype::f16 || type == dtype::bf16)) {
    return ops::cast<f32>(operand);
  } else {
    return (operand);
  }
}

/// A default that computes 16-bit floats as `f32` and rounds once, as PyTorch does.
template <class Default>
struct rounded_once {
  constexpr explicit rounded_once(Default) {}

  constexpr auto operator()(const auto& call, const auto&... operands) const {
    return Default{}(call, defaults::as_f32_at_least(operands)...);
  }
};

/// A vector, shaped so that it broadcasts along axis 1 of a tensor of `Rank`.
template <std::size_t Rank>
constexpr auto along_channels(const auto& vector) {
  return [&]<std::size_t... Later>(std::index_sequence<Later...>) {
    return ops::reshape<-1, extent(Later * 0 + 1)...>(vector);
  }(std::make_index_sequence<(Rank > 2 ? Rank - 2 : 0)>{});
}

/// A name that no model uses.
template <std::size_t Operand, std::size_t Axis>
inline constexpr char spare_spelling[] = {'#', static_cast<char>('0' + Operand), static_cast<char>('0' + Axis), '\0'};

/// `x`, with a name for each `?` from axis `First` on, so that all its dims can be template arguments.
template <std::size_t Operand, std::size_t First = 0, class Value>
constexpr auto with_named_dims(const Value& x) {
  if constexpr (First == rank_in<Value>) {
    return x;
  } else if constexpr (is_open(dim_in<Value, First>)) {
    return with_named_dims<Operand, First + 1>(
        checked(ops::name_dim<First, dim<spare_spelling<Operand, First>, 0>>)(x));
  } else {
    return with_named_dims<Operand, First + 1>(x);
  }
}

}  // namespace foreshape::detail::defaults
