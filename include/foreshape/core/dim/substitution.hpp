#pragma once

// Reading a formula back into a dim: as written, or with other dims in place of its names.

#include <cstdint>

#include "foreshape/core/dim/choice.hpp"
#include "foreshape/core/dim/division.hpp"
#include "foreshape/core/dim/formula_reader.hpp"

namespace foreshape::detail {

/// Builds the dim that a formula stands for. Derive from it to replace names or to watch operations.
class dim_algebra {
 public:
  using value = dimension;

  static constexpr dimension number(std::int64_t exact) { return exact; }
  static constexpr dimension unknown() { return dimension::unknown(); }

  constexpr virtual dimension name(const name_token& token) {
    return dimension::named(name_of(token), token.lower, token.upper);
  }

  constexpr virtual dimension apply(operation applied, const dimension& left, const dimension& right) {
    switch (applied) {
      case operation::add: return left + right;
      case operation::subtract: return left - right;
      case operation::multiply: return left * right;
      case operation::divide: return left / right;
      case operation::modulo: return left % right;
      default: return choose(applied, left, right);
    }
  }

  /// `original` rebuilt through this algebra.
  constexpr dimension rewrite(const dimension& original) {
    if (original.is_symbolic()) return fold_formula(dim_access::formula(original), *this);
    return original;
  }

  // g++ 12 cannot run a defaulted virtual destructor in a constant expression, and none is deleted through this base.
};

/// The name that `token` stands for, where the token is canonical already.
constexpr dimension dim_of(const name_token& token) {
  return dim_access::from_canonical(text(token.whole));
}

/// Appends the names in `value` that `names` lacks. The tokens view the text of `value`.
constexpr void collect_names(const dimension& value, dynamic_array<name_token>& names) {
  if (!value.is_symbolic()) return;
  const text_view formula = dim_access::formula(value);
  for (std::size_t position = 0; position < formula.size(); ++position) {
    const char next = formula[position];
    if (next != '\'' && (!is_name_character(next) || is_digit(next))) continue;
    formula_scanner scanner(formula, position);
    const name_token token = scanner.read_name();
    position = scanner.position() - 1;
    bool is_new = operation_called(token.whole) == operation::none;
    for (const name_token& known : names) {
      is_new = is_new && known.whole != token.whole;
    }
    if (is_new) names.push_back(token);
  }
}

/// Whether `value` uses the name spelled `spelling`, with whatever bounds.
constexpr bool mentions(const dimension& value, text_view spelling) {
  dynamic_array<name_token> names;
  collect_names(value, names);
  for (const name_token& token : names) {
    if (token.spelling == spelling) return true;
  }
  return false;
}

}  // namespace foreshape::detail
