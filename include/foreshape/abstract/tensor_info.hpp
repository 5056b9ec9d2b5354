#pragma once

#include <cstddef>
#include <cstdint>

#include "foreshape/core/array.hpp"
#include "foreshape/core/dim.hpp"
#include "foreshape/core/dtype.hpp"
#include "foreshape/core/shape.hpp"

namespace foreshape {

/// A scalar's value, or one element of a tensor, as far as it is known. The dtype beside it says how wide it is.
class element {
 public:
  /// An element of which nothing is known.
  constexpr element() = default;

  /// An integer or a bool (0 or 1): a number, a formula or unknown.
  [[nodiscard]] static constexpr element integer(dimension value) { return {form::integer, detail::moved(value), 0}; }

  /// A `u64`, which may be above the range of a dim.
  [[nodiscard]] static constexpr element unsigned_integer(std::uint64_t value) {
    if (value <= detail::int64_max) return integer(static_cast<std::int64_t>(value));
    return {form::large_unsigned, dimension::unknown(), value};
  }

  /// A floating-point constant, already rounded to its dtype. All NaNs are one value.
  [[nodiscard]] static constexpr element real(double value) {
    constexpr std::uint64_t quiet_nan = 0x7ff8000000000000;
    return {form::real, dimension::unknown(),
            __builtin_isnan(value) != 0 ? quiet_nan : __builtin_bit_cast(std::uint64_t, value)};
  }

  /// A floating-point value that a graph computed from symbolic dims: `numerator / denominator`, with a positive
  /// denominator.
  [[nodiscard]] static constexpr element ratio(dimension numerator, std::int64_t denominator) {
    if (numerator.is_unknown()) return {};
    return {form::ratio, detail::moved(numerator), static_cast<std::uint64_t>(denominator)};
  }

  [[nodiscard]] constexpr bool is_unknown() const { return form_ == form::integer && value_.is_unknown(); }
  [[nodiscard]] constexpr bool is_real() const { return form_ == form::real; }
  [[nodiscard]] constexpr bool is_ratio() const { return form_ == form::ratio; }
  [[nodiscard]] constexpr bool is_large_unsigned() const { return form_ == form::large_unsigned; }
  /// Whether it is one definite number, and not a formula or unknown.
  [[nodiscard]] constexpr bool is_constant() const {
    return form_ == form::integer ? value_.is_number() : form_ != form::ratio;
  }

  /// The integer; unknown for any other form.
  [[nodiscard]] constexpr dimension as_dimension() const {
    if (form_ == form::integer) return value_;
    return dimension::unknown();
  }
  /// The value of an element that `is_real()`.
  [[nodiscard]] constexpr double as_real() const { return __builtin_bit_cast(double, bits_); }
  /// The value of a constant `u64`.
  [[nodiscard]] constexpr std::uint64_t as_unsigned() const {
    return form_ == form::large_unsigned ? bits_ : static_cast<std::uint64_t>(value_.number());
  }
  /// The two halves of an element that `is_ratio()`.
  [[nodiscard]] constexpr const dimension& numerator() const { return value_; }
  [[nodiscard]] constexpr std::int64_t denominator() const { return static_cast<std::int64_t>(bits_); }

  /// Compares descriptions; floats by their bits.
  friend constexpr bool operator==(const element& left, const element& right) {
    return left.form_ == right.form_ && left.bits_ == right.bits_ && left.value_ == right.value_;
  }

 private:
  enum class form : std::uint8_t { integer, large_unsigned, real, ratio };

  constexpr element(form kind, dimension value, std::uint64_t bits)
      : value_(detail::moved(value)), bits_(bits), form_(kind) {}

  dimension value_ = dimension::unknown();
  std::uint64_t bits_ = 0;
  form form_ = form::integer;
};

namespace detail {

/// What the values of an `element_range` say of the elements.
enum class range_kind : std::uint8_t {
  exact,    ///< They account for every element that is not data.
  partial,  ///< Those that are known do occur, but other elements may lie beyond them.
  outer,    ///< No element lies beyond them, but they need not occur.
  // The last two only note where elements came from, and a plain type may forget that.
  filler,  ///< Nothing. The tensor is filled with an unknown integer, or is floats or bools that follow from constants.
  mask,    ///< They are 0 and 1: the elements are data that were bools.
};

/// What is known of elements that follow from sizes and constants, as those of `arange<T>` do. A tensor without one is
/// data. `rules/element_range.hpp` states and reads it. It is no part of a description's text or of its equality.
struct element_range {
  /// One value is the formula of every element, in terms of its position. Two are the least element and the greatest.
  /// More are such pairs for each column, which is a position on the last axis.
  dynamic_array<element> values{};
  /// Whether the rule that is running stated it.
  bool is_stated = false;
  range_kind kind = range_kind::exact;

  /// Says that the elements do not come from data, though nothing else is known. A lookup by them stays unproved.
  constexpr void lose(range_kind left = range_kind::partial) {
    *this = {dynamic_array<element>(left == range_kind::filler ? 1 : 2, element()), true, left};
  }

  /// For a result that has the very elements that `source` is the range of.
  constexpr void keep(const element_range& source) { *this = {source.values, !source.values.empty(), source.kind}; }

  [[nodiscard]] constexpr bool is_data() const { return values.empty() || kind == range_kind::mask; }

  /// Whether there is one, and it is more than a note of where the elements came from.
  [[nodiscard]] constexpr bool is_binding() const { return !values.empty() && kind < range_kind::filler; }

  /// Whether it is binding, and more than a number that fills the tensor at every size.
  [[nodiscard]] constexpr bool varies() const {
    return is_binding() && (values.size() > 1 || !values[0].is_constant());
  }

  /// For a rule's result. A rule that hands back a copy of its operand means only its dtype and shape.
  constexpr void drop_unless_stated() {
    if (!is_stated && !values.empty()) *this = {};
    is_stated = false;
  }
};

}  // namespace detail

/// What a rule knows of a tensor: `tensor_info{x.type, {batch, 10}}`.
struct tensor_info {
  dtype type = dtype::unknown;
  shape dims = shape::unranked();
  /// Whether `elements` describes the contents. Only a numeric shape has any.
  bool has_contents = false;
  /// The contents in row-major order, or a single element that fills the whole tensor.
  dynamic_array<element> elements{};
  /// For the library's own use.
  detail::element_range range{};

  [[nodiscard]] constexpr bool has_rank() const { return dims.has_rank(); }
  [[nodiscard]] constexpr std::size_t rank() const { return dims.rank(); }

  /// The element at a row-major `position` of a tensor that `has_contents`.
  [[nodiscard]] constexpr const element& at(std::size_t position) const {
    return elements[elements.size() == 1 ? 0 : position];
  }

  /// Compares descriptions, contents included.
  friend constexpr bool operator==(const tensor_info& left, const tensor_info& right) {
    if (left.type != right.type || left.has_contents != right.has_contents || left.dims != right.dims) return false;
    if (!left.has_contents || left.dims.element_count() == 0) return true;
    const std::size_t count = left.elements.size() > 1 ? left.elements.size() : right.elements.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (left.at(i) != right.at(i)) return false;
    }
    return true;
  }
};

namespace detail {

/// Whether one element fills a tensor that has contents, however they are stored.
constexpr bool is_filled(const tensor_info& tensor) {
  for (const element& next : tensor.elements) {
    if (next != tensor.elements[0]) return false;
  }
  return !tensor.elements.empty();
}

}  // namespace detail
}  // namespace foreshape
