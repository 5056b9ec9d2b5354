#pragma once

// Text and names as C++ source.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "foreshape/core/message.hpp"

namespace foreshape::detail {

/// A string literal with exactly these bytes. It is printable ASCII, so no source encoding or warning can touch it.
inline std::string cpp_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const char character : bytes) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < 0x20 || byte >= 0x7f) {
      // Octal, since a hexadecimal escape would take in the digits that follow it.
      literal += '\\';
      for (const int shift : {6, 3, 0}) {
        literal += static_cast<char>('0' + (byte >> shift & 7));
      }
      continue;
    }
    const bool starts_trigraph = character == '?' && literal.back() == '?';
    if (character == '"' || character == '\\' || starts_trigraph) literal += '\\';
    literal += character;
  }
  return literal + '"';
}

/// The keywords, and the names that a program with the header has already. Each stands between spaces.
inline constexpr std::string_view reserved_cpp_names =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline"
    " int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq foreshape main std ";

/// Why an object cannot be called `name`, which may have namespaces; empty if it can.
inline text why_no_cpp_name(std::string_view name) {
  const auto is_letter_or_digit = [](char next) { return is_name_character(next) && (next & 0x80) == 0; };
  for (std::size_t start = 0; start <= name.size();) {
    const std::string part(name.substr(start, name.find("::", start) - start));
    if (part.empty() || is_digit(part[0]) || !std::all_of(part.begin(), part.end(), is_letter_or_digit)) {
      return format_message("the name {} is no C++ name such as resnet or models::resnet", {cpp_literal(name)});
    }
    if (reserved_cpp_names.find(' ' + part + ' ') != std::string_view::npos) {
      return format_message("the name \"{}\" is reserved in C++", {part});
    }
    start += part.size() + 2;
  }
  return {};
}

/// `name` without its namespaces.
inline std::string_view unqualified(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

/// `declarations` inside the namespaces of `name`, if it has any.
inline std::string in_namespace_of(std::string_view name, const text& declarations) {
  const std::size_t colons = name.rfind("::");
  if (colons == std::string_view::npos) return declarations;
  const std::string_view scope = name.substr(0, colons);
  return format_message("namespace {} {\n\n{}\n}  // namespace {}\n", {scope, declarations, scope});
}

}  // namespace foreshape::detail
