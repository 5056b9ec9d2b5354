#pragma once

// Dims and conditions as Python expressions, for programs that read a report and for the dim_params of a written model.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>

#include "foreshape/core/condition.hpp"
#include "foreshape/io/utf8.hpp"

namespace foreshape::detail::onnx {

/// Whether Python takes the character in a variable, and does not rewrite it. Outside ASCII, only the plain letters of
/// the commonest scripts are known to qualify.
inline bool is_python_letter(char32_t code) {
  static constexpr char32_t letters[][2] = {{0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x131},    {0x134, 0x13e},
                                            {0x141, 0x148},   {0x14a, 0x17e},   {0x391, 0x3a1},   {0x3a3, 0x3ce},
                                            {0x400, 0x481},   {0x5d0, 0x5ea},   {0x621, 0x64a},   {0x3041, 0x3096},
                                            {0x30a1, 0x30fa}, {0x30fc, 0x30fc}, {0x4e00, 0x9fa5}, {0xac00, 0xd7a3}};
  if (code < 0x80) return is_name_character(static_cast<char>(code));
  return std::any_of(std::begin(letters), std::end(letters),
                     [&](const auto& range) { return code >= range[0] && code <= range[1]; });
}

/// `name` if Python takes it as a variable, and otherwise something like it that Python does.
inline std::string python_identifier(std::string_view name) {
  static constexpr std::string_view reserved[] = {
      "False",  "None",      "True",      "and",          "as",        "assert", "async",    "await",    "break",
      "class",  "def",       "del",       "elif",         "else",      "except", "finally",  "for",      "from",
      "global", "if",        "in",        "import",       "is",        "lambda", "nonlocal", "not",      "or",
      "pass",   "raise",     "return",    "try",          "while",     "with",   "yield",    "continue", "min",
      "max",    "broadcast", "__debug__", "__builtins__", "_unchecked"};
  std::string identifier(name.empty() || is_digit(name[0]) ? "dim_" : "");
  for (std::string_view rest = name; !rest.empty();) {
    const utf8_character next = take_character(rest);
    identifier += next.is_valid && is_python_letter(next.code) ? next.bytes : "_";
  }
  if (std::find(std::begin(reserved), std::end(reserved), name) != std::end(reserved)) identifier += '_';
  return identifier;
}

/// Prints with the identifier that `rename` gives for each name.
class python_printer {
 public:
  /// An expression, and how tightly its outermost operator binds.
  struct value {
    std::string code;
    int binding = atom_binding;
  };

  explicit python_printer(std::function<std::string(std::string_view)> rename) : rename_(moved(rename)) {}

  /// `size` must not be `?`.
  std::string print(const dimension& size) { return expression(size).code; }

  std::string print(const condition& claim) {
    if (claim.is_opaque()) return "_unchecked";
    const std::string left = print(claim.left);
    const std::string right = print(claim.right);
    switch (claim.demands) {
      case relation::at_most: return claim.left.is_number() ? right + " >= " + left : left + " <= " + right;
      case relation::not_equal: return left + " != " + right;
      case relation::expands_to: return left + " == 1 or " + left + " == " + right;
      case relation::broadcastable: return left + " == 1 or " + right + " == 1 or " + left + " == " + right;
      case relation::index_within: return print(-claim.right) + " <= " + left + " < " + right;
      case relation::divisible:
        return apply(operation::modulo, expression(claim.left), expression(claim.right)).code + " == 0";
      default: return left + " == " + right;
    }
  }

  // The algebra that `fold_formula` asks for.

  static value number(std::int64_t exact) { return {std::to_string(exact), exact < 0 ? sum_binding : atom_binding}; }
  static value unknown() { return {"None"}; }

  [[nodiscard]] value name(const name_token& token) const {
    const text plain = name_of(token);
    return {rename_({plain.data(), plain.size()})};
  }

  static value apply(operation applied, const value& left, const value& right) {
    switch (applied) {
      case operation::add: return infix(left, " + ", right, sum_binding);
      case operation::subtract:
        if (left.code == "0") return {"-" + operand(right, atom_binding), product_binding};
        return infix(left, " - ", right, sum_binding);
      case operation::multiply: return infix(left, " * ", right, product_binding);
      case operation::divide: return infix(left, " // ", right, quotient_binding);
      case operation::modulo: return infix(left, " % ", right, quotient_binding);
      case operation::minimum: return {"min(" + left.code + ", " + right.code + ")"};
      case operation::maximum: return {"max(" + left.code + ", " + right.code + ")"};
      default: return {"broadcast(" + left.code + ", " + right.code + ")"};
    }
  }

 private:
  static constexpr int sum_binding = 0;
  // Python has these two on one level, but `(a // 4) * b` reads better than `a // 4 * b`.
  static constexpr int quotient_binding = 1;
  static constexpr int product_binding = 2;
  static constexpr int atom_binding = 3;

  value expression(const dimension& size) {
    if (size.is_number()) return number(size.number());
    const text formula = to_string(size);
    return fold_formula(formula, *this);
  }

  static std::string operand(const value& inner, int least_binding) {
    return inner.binding < least_binding ? "(" + inner.code + ")" : inner.code;
  }

  static value infix(const value& left, const char* sign, const value& right, int binding) {
    const int right_binding = binding == sum_binding ? quotient_binding : atom_binding;
    return {operand(left, binding) + sign + operand(right, right_binding), binding};
  }

  std::function<std::string(std::string_view)> rename_;
};

}  // namespace foreshape::detail::onnx
