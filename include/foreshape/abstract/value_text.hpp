#pragma once

// MindSpore's two text forms of a value. Neither can be read back; `to_string` can.

#include <cstddef>
#include <cstdint>

#include "foreshape/abstract/notation/writer.hpp"

namespace foreshape {
namespace detail {

enum class value_style : std::uint8_t { plain, dump };

/// "Float32" for `f32`. The dtypes that MindSpore's values lack keep their own names.
constexpr text long_dtype_name(dtype type) {
  if (type == dtype::boolean) return "Bool";
  if (type == dtype::str) return "String";
  if (!dtypes::numbers.contains(type)) return to_string(type);
  text name = type == dtype::bf16 ? "BFloat" : "Float";
  if (dtypes::integers.contains(type)) name = dtypes::signed_integers.contains(type) ? "Int" : "UInt";
  return name.append_number(bit_width(type));
}

/// As printf's %f does for the plain style, and its %g for the dump.
constexpr void append_printed_real(text& out, double value, value_style style) {
  constexpr int precision = 6;
  if (!append_sign_or_special(out, value)) return;
  const binary_float parts = split_float(value);
  decimal exact;
  if (parts.mantissa != 0) exact = decimal::of(parts.mantissa, parts.exponent);
  if (style == value_style::plain) return append_fixed(out, exact.rounded(exact.point + precision), precision);
  append_general(out, exact.rounded(precision), precision, 2);
}

constexpr void append_scalar_value(text& out, dtype type, const element& value, value_style style) {
  if (style == value_style::dump) {
    const char* const letter = value.is_real() ? "F" : (dtypes::signed_integers.contains(type) ? "I" : "U");
    if (type == dtype::boolean) {
      out += "Bool(";
    } else {
      out += format_message("{}{}(", {letter, bit_width(type)});
    }
  }
  if (value.is_real()) {
    append_printed_real(out, value.as_real(), style);
  } else {
    append_element(out, style == value_style::dump ? dtype::i64 : type, value);
  }
  if (style == value_style::dump) out += ')';
}

constexpr text value_text(const abstract& whole, value_style style);

/// Every `step`-th member from `first` on.
constexpr text members_text(const abstract& whole, value_style style, std::size_t first = 0, std::size_t step = 1) {
  text out;
  for (std::size_t i = first; i < whole.items().size(); i += step) {
    if (i > first) out += ", ";
    out += value_text(whole.items()[i], style);
  }
  return out;
}

constexpr text value_text(const abstract& whole, value_style style) {
  constexpr value_style plain = value_style::plain;
  const dynamic_array<abstract>& items = whole.items();
  switch (whole.kind()) {
    case abstract_kind::none: return "None";
    case abstract_kind::type: return long_dtype_name(whole.info().type);
    case abstract_kind::tuple: return "(" + members_text(whole, style) + ")";
    case abstract_kind::list: return "[" + members_text(whole, style) + "]";
    case abstract_kind::keyword:
      return format_message("KeywordArg[key : {}, value : {}]", {whole.name(), value_text(items[0], plain)});
    case abstract_kind::slice:
      return format_message("Slice[{} : {} : {}]",
                            {value_text(items[0], plain), value_text(items[1], plain), value_text(items[2], plain)});
    case abstract_kind::dict:
      return format_message("dict: {keys: ({}), values: ({})}",
                            {members_text(whole, plain, 0, 2), members_text(whole, plain, 1, 2)});
    default: break;
  }
  if (!is_value(whole)) return "AnyValue";
  text out;
  if (whole.kind() == abstract_kind::scalar) {
    append_scalar_value(out, whole.info().type, whole.scalar_value(), style);
  } else if (!whole.has_name()) {
    out = to_string(whole);
  } else if (style == plain) {
    out = whole.name();
  } else {
    append_quoted(out, whole.name());
  }
  if (whole.kind() == abstract_kind::ref_key) return "RefKey[" + out + "]";
  return out;
}

}  // namespace detail

/// A value as MindSpore's `ToString` writes it: `(1, a)`. A part that is not constant is `AnyValue`.
template <detail::any_abstract Abstract>
constexpr text plain_text(const Abstract& whole) {
  return detail::value_text(abstract(whole), detail::value_style::plain);
}

/// A value as MindSpore's `DumpText` writes it: `(I64(1), "a")`.
template <detail::any_abstract Abstract>
constexpr text dump_text(const Abstract& whole) {
  return detail::value_text(abstract(whole), detail::value_style::dump);
}

}  // namespace foreshape
