#pragma once

// What the dim_params of a file mean. One is a number, a formula of other names, a placeholder for "any size", or else
// a name, whatever characters it has.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "foreshape/onnx/report.hpp"
#include "foreshape/onnx/values.hpp"

namespace foreshape::detail::onnx {

/// Rebuilds a formula with what a function gives for each name.
class name_replacer : public dim_algebra {
 public:
  using function = std::function<dimension(const std::string&, const name_token&)>;

  explicit name_replacer(function replace) : replace_(std::move(replace)) {}

  dimension name(const name_token& token) override { return replace_(name_of(token), token); }

 private:
  function replace_;
};

class dim_names {
 public:
  /// Says that `param` stands on an input, before any is read. A formula of such params is surely meant as one.
  void announce(std::string_view param) { announced_.emplace(param); }

  /// Lets `name` stand for `size`, unless it has a meaning already.
  void define(const std::string& name, const dimension& size) { meanings_.try_emplace(name, size); }

  [[nodiscard]] bool is_announced(std::string_view name) const { return announced_.contains(name); }

  /// The dim that `name` stands for. A new name is at least `lower`.
  const dimension& named(const std::string& name, std::int64_t lower = 1, std::int64_t upper = int64_max) {
    used_.insert(name);
    const auto found = meanings_.find(name);
    if (found != meanings_.end()) return found->second;
    return meanings_[name] = dimension::named(unlike_made_up(name), lower, upper);
  }

  /// A name like `wish` that nothing else has.
  std::string unused_name(std::string_view wish) {
    std::string name = python_identifier(wish);
    while (announced_.contains(name) || used_.contains(name)) {
      name += '_';
    }
    return name;
  }

  /// The dim of an input's dim_param.
  dimension read_input(std::string_view param) {
    if (is_placeholder(param)) return dimension::unknown();
    if (!is_formula(param)) return named(std::string(param));
    return evaluate(param, [this](const std::string& name, const name_token&) { return named(name); });
  }

  /// The dim of any other dim_param; `?` unless the inputs have all its names.
  dimension read_declared(std::string_view param) {
    if (const auto found = declared_.find(param); found != declared_.end()) return found->second;
    const auto look_up = [this](const std::string& name, const name_token&) {
      if (!used_.contains(name)) return dimension::unknown();
      return meanings_[name];
    };
    const bool is_one_name = meanings_.contains(param) || !is_formula(param);
    return declared_[std::string(param)] = is_one_name ? look_up(std::string(param), {}) : evaluate(param, look_up);
  }

  /// Like `read_declared`, but a new name stands for a size of its own, which may be 0.
  dimension adopt_declared(std::string_view param) {
    dimension size = read_declared(param);
    if (!size.is_unknown() || is_placeholder(param) || is_formula(param) || is_made_up(param)) return size;
    return dimension::named(param, 0);
  }

  /// Every name that the inputs use, even if it was given a size.
  [[nodiscard]] const std::set<std::string, std::less<>>& used() const { return used_; }

  /// Exporters write these on every open dim, so two of them are not the same size.
  static bool is_placeholder(std::string_view param) {
    return param.empty() || param == "?" || param == "*" || param == "None" || param == "-1";
  }

  /// `name`, changed if inference might make it up too.
  static std::string unlike_made_up(const std::string& name) { return is_made_up(name) ? "dim" + name : name; }

 private:
  static dimension evaluate(std::string_view formula, name_replacer::function replace) {
    name_replacer replacer(std::move(replace));
    const outcome<dimension> size = read_dimension(formula, replacer);
    if (!size) return dimension::unknown();
    return size.value();
  }

  /// "batch-size" and "input/dim" are names, unless their parts are dims too.
  [[nodiscard]] bool is_formula(std::string_view param) const {
    if (param.find_first_of("'{?") != std::string_view::npos || !needs_quotes(param)) return false;
    bool has_new_name = false;
    const dimension size = evaluate(param, [&](const std::string& name, const name_token&) {
      has_new_name = has_new_name || name == param || !announced_.contains(name);
      return dimension::named(name);
    });
    const bool is_plainly_arithmetic =
        param.find_first_of("+*% (") != std::string_view::npos || param.find("//") != std::string_view::npos;
    return !size.is_unknown() && (!has_new_name || is_plainly_arithmetic);
  }

  std::set<std::string, std::less<>> announced_;
  std::set<std::string, std::less<>> used_;
  std::map<std::string, dimension, std::less<>> meanings_;
  std::map<std::string, dimension, std::less<>> declared_;
};

}  // namespace foreshape::detail::onnx
