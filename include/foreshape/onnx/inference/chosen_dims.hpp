#pragma once

// What a caller's options say of named dims, gathered by name.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "foreshape/io/unusable.hpp"
#include "foreshape/onnx/options.hpp"

namespace foreshape::detail::onnx {

class chosen_dims {
 public:
  /// Throws `unusable` for options that conflict.
  explicit chosen_dims(const foreshape::onnx::options& chosen) {
    for (const foreshape::onnx::dim_range& range : chosen.dims) {
      limit(range.name, {range.lower, range.upper});
    }
    for (const foreshape::onnx::dim_formula& formula : chosen.formulas) {
      equate(formula.name, formula.size);
    }
    for (const foreshape::onnx::input_choice& choice : chosen.inputs) {
      for (const dimension& size : choice.info.dims) {
        limit_names_in(size);
      }
      for (const element& item : choice.info.elements) {
        limit_names_in(item.as_dimension());
      }
    }
    for (const auto& [name, size] : formulas_) {
      pass_range_on(name, size);
    }
  }

  /// Null if no option gives one, like `formula_of`.
  [[nodiscard]] const interval* range_of(std::string_view name) const {
    const auto found = ranges_.find(name);
    return found == ranges_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] const dimension* formula_of(std::string_view name) const {
    const auto found = formulas_.find(name);
    return found == formulas_.end() ? nullptr : &found->second;
  }

  /// Says that `size` stands where the file has `name`, and so is within its range. `input` is the one that says so.
  void pass_range_on(const std::string& name, const dimension& size, std::string_view input = {}) {
    const interval* const range = range_of(name);
    if (range == nullptr || size.is_unknown()) return;
    if (is_name(size)) {
      const std::string heir = name_of(token_of(size));
      limit(heir, *range);
      if (const dimension* next = formula_of(heir); next != nullptr && !is_name(*next)) pass_range_on(heir, *next);
      return;
    }
    const interval reach = bounds(size);
    if (reach.lower < range->lower || reach.upper > range->upper) refuse(name, spelled(*range), to_string(size), input);
  }

  /// Refuses two sizes for one dim. `input`, if any, is the one that gives the second.
  [[noreturn]] static void refuse(std::string_view name, const text& first, const text& second,
                                  std::string_view input = {}) {
    give_up("the options conflict: the dim \"{}\" is given as {}, and as {}{}",
            {name, first, second, input.empty() ? text() : format_message(" by the input \"{}\"", {input})});
  }

 private:
  static text spelled(const interval& range) {
    if (range.upper == int64_max) return format_message("{}..", {range.lower});
    if (range.lower == range.upper) return format_message("{}", {range.lower});
    return format_message("{}..{}", {range.lower, range.upper});
  }

  /// Ranges that overlap leave what they share.
  void limit(const std::string& name, interval range) {
    if (range.lower < 0 || range.lower > range.upper) {
      give_up("the dim \"{}\" cannot range from {} to {}", {name, range.lower, range.upper});
    }
    interval& known = ranges_.try_emplace(name, range).first->second;
    if (range.lower > known.upper || range.upper < known.lower) refuse(name, spelled(known), spelled(range));
    known = {std::max(known.lower, range.lower), std::min(known.upper, range.upper)};
  }

  void limit_names_in(const dimension& size) {
    dynamic_array<name_token> names;
    collect_names(size, names);
    for (const name_token& token : names) {
      if (token.whole != token.spelling) limit(name_of(token), {token.lower, token.upper});
    }
  }

  void equate(const std::string& name, const dimension& size) {
    if (size.is_unknown()) return;
    if (size.is_number()) return limit(name, {size.number(), size.number()});
    limit_names_in(size);
    if (is_name(size) && std::string(name_of(token_of(size))) == name) return;
    const dimension& known = formulas_.try_emplace(name, size).first->second;
    if (known != size) refuse(name, to_string(known), to_string(size));
    const interval* const range = range_of(name);
    if (range != nullptr && range->lower == range->upper) refuse(name, spelled(*range), to_string(size));
  }

  std::map<std::string, interval, std::less<>> ranges_;
  std::map<std::string, dimension, std::less<>> formulas_;
};

}  // namespace foreshape::detail::onnx
