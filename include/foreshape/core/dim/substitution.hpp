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

/// Finds the next name in canonical text from `position`, and moves past it. False if there is none.
constexpr bool next_name(text_view formula, std::size_t& position, name_token& token) {
  count_work(4);
  while (position < formula.size()) {
    const char next = formula[position];
    if (next != '\'' && (is_digit(next) || !is_name_character(next))) {
      ++position;
      continue;
    }
    formula_scanner scanner(formula, position);
    token = scanner.read_name();
    position = scanner.position();
    if (position == formula.size() || formula[position] != '(') return true;
  }
  return false;
}

/// Appends the names in `value` that `names` lacks. The tokens view the text of `value`.
constexpr void collect_names(const dimension& value, dynamic_array<name_token>& names) {
  if (!value.is_symbolic()) return;
  name_token token;
  for (std::size_t position = 0; next_name(dim_access::formula(value), position, token);) {
    bool is_new = true;
    for (const name_token& known : names) is_new = is_new && known.whole != token.whole;
    if (is_new) names.push_back(token);
  }
}

/// Whether `value` uses the name spelled `spelling`, with whatever bounds.
constexpr bool mentions(const dimension& value, text_view spelling) {
  if (!value.is_symbolic()) return false;
  name_token token;
  for (std::size_t position = 0; next_name(dim_access::formula(value), position, token);) {
    if (token.spelling == spelling) return true;
  }
  return false;
}

/// Whether `value` uses a name that the canonical text `formula` uses.
constexpr bool shares_a_name(text_view formula, const dimension& value) {
  name_token token;
  for (std::size_t position = 0; value.is_symbolic() && next_name(formula, position, token);) {
    if (mentions(value, token.spelling)) return true;
  }
  return false;
}

}  // namespace foreshape::detail
