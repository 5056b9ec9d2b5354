#pragma once

// A `window` as an op's attribute. A compiler prints every number of the struct wherever it names the op, so the
// op's type holds the short text instead.

#include <cstddef>
#include <cstdint>

#include "foreshape/core/fixed_text.hpp"
#include "foreshape/rules/window.hpp"
#include "foreshape/typed/attributes.hpp"

namespace foreshape::detail {

inline constexpr text_view same_padding = "padding=same";

/// Appends `name=2` or `name=3x1`, unless the field is left out.
constexpr void spell_field(text& out, const char* name, const per_axis& field) {
  if (field.count == 0) return;
  append_listed(out, name);
  for (std::size_t i = 0; i < field.count; ++i) {
    out.append_char(i == 0 ? '=' : 'x').append_number(field.values[i]);
  }
}

/// The fields that are set, as in "stride=2, padding=3x1".
constexpr text spell_window(const window& options) {
  text out;
  spell_field(out, "kernel", options.kernel);
  spell_field(out, "stride", options.stride);
  spell_field(out, "padding", options.padding);
  if (options.padding.is_same) append_listed(out, same_padding);
  spell_field(out, "dilation", options.dilation);
  if (options.groups != 1) spell_field(out, "groups", options.groups.value);
  spell_field(out, "output_padding", options.output_padding);
  if (options.ceil_mode) spell_field(out, "ceil_mode", 1);
  return out;
}

/// Reads the numbers of the field at `next`, and moves on to the field after it.
constexpr per_axis read_field(const char*& next) {
  per_axis field;
  while (*next != '=') ++next;
  while (*next == '=' || *next == 'x') {
    const std::int64_t sign = *++next == '-' ? -1 : 1;
    if (sign < 0) ++next;
    for (; *next >= '0' && *next <= '9'; ++next) {
      field.values[field.count] = field.values[field.count] * 10 + sign * (*next - '0');
    }
    ++field.count;
  }
  if (*next == ',') next += 2;
  return field;
}

/// The inverse of `spell_window`. The fields come in order, and each starts with a letter of its own.
constexpr window read_spelled_window(const char* next) {
  window options;
  if (*next == 'k') options.kernel = read_field(next);
  if (*next == 's') options.stride = read_field(next);
  if (*next == 'p' && next[same_padding.size() - 4] == 's') {
    options.padding.is_same = true;
    next += same_padding.size();
    if (*next == ',') next += 2;
  }
  if (*next == 'p') options.padding = read_field(next);
  if (*next == 'd') options.dilation = read_field(next);
  if (*next == 'g') options.groups = read_field(next).values[0];
  if (*next == 'o') options.output_padding = read_field(next);
  options.ceil_mode = *next == 'c';
  return options;
}

/// An attribute that reaches the rule as a `window`.
template <fixed_text Text>
struct window_text {
  constexpr operator const window&() const { return options; }
  constexpr operator text_view() const { return Text.view(); }

 private:
  static constexpr window options = read_spelled_window(Text.characters);
};

template <window Options>
inline constexpr fixed_text<spell_window(Options).size() + 1> spelled_window{spell_window(Options).view()};

template <window Options>
inline constexpr window_text<spelled_window<Options>> window_attribute{};

}  // namespace foreshape::detail
