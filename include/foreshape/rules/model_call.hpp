#pragma once

// A call of an imported model: give the model's names the caller's dims, check what the model needs of them, and put
// them into its outputs.

#include <cstddef>
#include <cstdint>

#include "foreshape/core/working_sizes.hpp"
#include "foreshape/rules/contract.hpp"
#include "foreshape/rules/model_names.hpp"

namespace foreshape::detail::rules {

enum class name_ranges : std::uint8_t { checked, left_to_caller };

class model_call {
 public:
  constexpr model_call(rule_context& check, text_view model, array_view<contract_line> lines,
                       name_ranges ranges = name_ranges::checked)
      : check_(check), model_(model), lines_(lines), ranges_(ranges) {}

  constexpr abstract run(array_view<abstract> operands) {
    take_operands(operands);
    if (check_.failed()) return {};
    bind_names();
    for (const equation& next : equations_) {
      check_equation(next);
    }
    for (const contract_line& line : lines_) {
      if (line.kind == line_kind::condition) check_condition(line);
    }
    if (check_.failed()) return {};
    return outputs();
  }

 private:
  /// A dim of an input, in the model's names, and the dim that the caller gives for it.
  struct equation {
    dimension wanted;
    dimension given;
    std::size_t line = 0;
    site where{};
    bool gave_a_name = false;
  };

  constexpr void take_operands(array_view<abstract> operands) {
    dynamic_array<std::size_t> inputs;
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (lines_[line].is_input()) inputs.push_back(line);
    }
    if (inputs.size() != operands.size()) return refuse_count(inputs, operands.size());
    for (std::size_t i = 0; i < inputs.size() && !check_.failed(); ++i) {
      // The layers of a cache repeat one description many times, and compilers limit the steps of one call.
      const contract_line& line = lines_[inputs[i]];
      if (i > 0 && line.kind == line_kind::input && lines_[inputs[i - 1]].kind == line.kind &&
          lines_[inputs[i - 1]].description == line.description && is_same_tensor(operands[i - 1], operands[i])) {
        continue;
      }
      take_operand(inputs[i], static_cast<int>(i), operands[i]);
    }
  }

  static constexpr bool is_same_tensor(const abstract& first, const abstract& second) {
    if (!first.is_tensor() || !second.is_tensor() || first.info().type != second.info().type) return false;
    // The condition that a `?` leaves is about one operand.
    for (const dimension& size : first.info().dims) {
      if (size.is_unknown()) return false;
    }
    return first.info().has_rank() && first.info().dims == second.info().dims;
  }

  constexpr void refuse_count(array_view<std::size_t> inputs, std::size_t given) {
    constexpr std::size_t most_named = 8;
    text listed;
    for (std::size_t i = 0; i < inputs.size() && i <= most_named; ++i) {
      listed += i == 0 ? " (" : ", ";
      listed += i < most_named ? quoted_name(lines_[inputs[i]].name).view() : text_view("...");
    }
    check_.fail(error_kind::type, "it takes {} input{}{}{}, not {}",
                {inputs.size(), inputs.size() == 1 ? "" : "s", listed, inputs.empty() ? "" : ")", given});
  }

  constexpr void take_operand(std::size_t line, int argument, const abstract& operand) {
    const abstract wanted = read_description(check_, lines_[line]);
    const line_kind kind = lines_[line].kind;
    if (!wanted.is_tensor() || (kind == line_kind::optional_input && operand.kind() == abstract_kind::none)) return;
    if (kind != line_kind::input && is_sequence(operand.kind())) {
      for (const abstract& item : operand.items()) {
        take_tensor(line, argument, wanted.info(), item);
      }
    } else if (kind == line_kind::sequence_input) {
      check_.fail(error_kind::type, "{}, not {}", {need_of(line), abbreviated(operand)});
    } else {
      take_tensor(line, argument, wanted.info(), operand);
    }
  }

  constexpr void take_tensor(std::size_t line, int argument, const tensor_info& wanted, const abstract& operand) {
    const tensor_info& given = operand.info();
    if (!operand.is_tensor()) {
      check_.fail(error_kind::type, "{}, not {}", {need_of(line), abbreviated(operand)});
    } else if (wanted.type != given.type && wanted.type != dtype::unknown && given.type != dtype::unknown) {
      check_.fail(error_kind::type, "{}, but its dtype is {}", {need_of(line), given.type});
    } else if (wanted.has_rank() && !given.has_rank()) {
      check_.unranked_fits({argument}, static_cast<std::int64_t>(wanted.rank()));
    } else if (wanted.has_rank() && wanted.rank() != given.rank()) {
      check_.fail(error_kind::value, "{}, but its rank is {}", {need_of(line), given.rank()});
    } else {
      for (std::size_t axis = 0; axis < wanted.rank(); ++axis) {
        if (wanted.dims[axis].is_unknown()) continue;
        equations_.push_back({wanted.dims[axis], given.dims[axis], line, {argument, static_cast<int>(axis)}});
      }
    }
  }

  [[nodiscard]] constexpr text need_of(std::size_t line) const {
    const line_kind kind = lines_[line].kind;
    const char* const frame = kind == line_kind::sequence_input ? "a sequence of " : "";
    return format_message("input {} must be {}{}{}", {quoted_name(lines_[line].name), frame, lines_[line].description,
                                                      kind == line_kind::optional_input ? " or none" : ""});
  }

  /// A name takes a number if an input has one for it, else a formula, else what a formula of names leaves for it.
  constexpr void bind_names() {
    for (const bool takes_formulas : {false, true}) {
      for (equation& next : equations_) {
        if (!(takes_formulas ? next.given.is_symbolic() : next.given.is_number()) || !is_name(next.wanted)) continue;
        const name_token token = token_of(next.wanted);
        if (!names_.name(token).is_unknown()) continue;
        next.gave_a_name = true;
        bind(token, next.given, next);
      }
    }
    for (std::size_t i = 0; i < equations_.size() && !check_.failed();) {
      i = solve(equations_[i]) ? 0 : i + 1;
    }
  }

  /// Binds the one name of a formula that has no value yet, if the formula is linear in it.
  constexpr bool solve(const equation& asked) {
    if (!asked.wanted.is_symbolic() || asked.given.is_unknown() || is_name(asked.wanted)) return false;
    dynamic_array<name_token> tokens;
    collect_names(asked.wanted, tokens);
    for (const name_token& token : tokens) {
      if (!names_.name(token).is_unknown()) continue;
      const dimension slope = next_value(token.spelling).rewrite(asked.wanted) - asked.wanted;
      if (bounds(slope).lower < 1 && bounds(slope).upper > -1) return false;
      // Any name without a value, this one too, makes the answer `?`. `check_equation` sees that it divides evenly.
      const dimension value =
          (asked.given - names_.rewrite(asked.wanted - slope * dim_of(token))) / names_.rewrite(slope);
      if (value.is_unknown()) return false;
      require({relation::at_most, 0, value, text(model_), asked.where},
              format_message("{}, where {} cannot be negative", {need_of(asked.line), token.spelling}));
      bind(token, value, asked);
      return true;
    }
    return false;
  }

  constexpr void bind(const name_token& token, const dimension& value, const equation& source) {
    names_.bind(token, value);
    if (ranges_ == name_ranges::checked) check_range(token, value, source);
  }

  /// The model's formulas were simplified for the range of each name, and say nothing outside it.
  constexpr void check_range(const name_token& token, const dimension& value, const equation& source) {
    const interval known = bounds(value);
    for (const bool is_lower : {true, false}) {
      if (is_lower ? token.lower == 0 || known.lower >= token.lower : known.upper <= token.upper) continue;
      const text wider = format_message("{}={}..", {name_of(token), is_lower ? 0 : token.lower});
      condition asked{relation::at_most, value, token.upper,
                      format_message("{} (unless imported with --dim {})", {model_, wider}), source.where};
      if (is_lower) {
        asked.left = token.lower;
        asked.right = value;
      }
      require(asked, format_message("{} of input {} is assumed to be at {} {} (to allow other sizes, import the model "
                                    "with --dim {} or, in CMake, DIMS {})",
                                    {token.spelling, quoted_name(lines_[source.line].name), is_lower ? "least" : "most",
                                     is_lower ? token.lower : token.upper, wider, wider}));
    }
  }

  constexpr void check_equation(const equation& asked) {
    if (asked.gave_a_name || check_.failed()) return;
    const dimension wanted = names_.rewrite(asked.wanted);
    if (wanted == asked.given && !wanted.is_unknown()) return;
    text need = need_of(asked.line);
    if (wanted.is_unknown() && !asked.given.is_unknown()) {
      // The names stay unknown, but their ranges still rule out some sizes.
      const interval range = bounds(asked.wanted);
      if (range.lower > 0) require({relation::at_most, range.lower, asked.given, text(model_), asked.where}, need);
      require({relation::at_most, asked.given, range.upper, text(model_), asked.where}, need);
    } else if (!wanted.is_unknown()) {
      need += names_.values_of(collected_names(asked.wanted));
    }
    check_.equal(asked.given, wanted, need.c_str(), asked.where);
  }

  constexpr void check_condition(const contract_line& line) {
    if (check_.failed()) return;
    const condition stored = read_condition(check_, model_, line);
    condition asked = stored;
    asked.left = names_.rewrite(stored.left);
    asked.right = names_.rewrite(stored.right);
    if (is_evident(check_.conditions(), asked.demands, asked.left, asked.right)) return;
    if (asked.left.is_number() && asked.right.is_number()) {
      if (asked.holds(asked.left.number(), asked.right.number())) return;
      check_.fail(
          asked.where.kind, "{}, but {}{}",
          {need_of(line, stored), describe_breach(asked.demands, asked.left, asked.right), nearest_sizes(stored)});
    } else if (!check_.proves(asked.demands, asked.left, asked.right)) {
      require(asked, need_of(line, stored));
    }
  }

  constexpr text need_of(const contract_line& line, const condition& stored) {
    return format_message("node {} needs {}{}", {quoted_name(line.name), to_string(stored),
                                                 names_.values_of(collected_names(stored.left, stored.right))});
  }

  /// The nearest sizes that the model takes, if `broken` is about one name and that has a number.
  constexpr text nearest_sizes(const condition& broken) {
    const dynamic_array<name_token> tokens = collected_names(broken.left, broken.right);
    if (tokens.size() != 1 || !names_.name(tokens[0]).is_number()) return {};
    condition_list stored;
    for (const contract_line& line : lines_) {
      if (line.kind == line_kind::condition) stored.push_back(read_condition(check_, model_, line));
    }
    const size_set sizes = working_sizes(stored, dim_of(tokens[0]));
    return describe_nearest(sizes, tokens[0].spelling, names_.name(tokens[0]).number());
  }

  /// `rule_context::require`, but a condition that stays open keeps the origin that `asked` gives it.
  constexpr void require(const condition& asked, const text& need) {
    rule_context attempt = check_;
    if (!attempt.require(asked.demands, asked.left, asked.right, need.c_str(), asked.where)) {
      check_ = moved(attempt);
    } else if (attempt.added_conditions().size() > check_.added_conditions().size()) {
      condition open = attempt.added_conditions().back();
      open.op = asked.op;
      check_.adopt({&open, 1});
    }
  }

  constexpr abstract outputs() {
    dynamic_array<abstract> entries;
    entries.reserve(2 * output_count());
    text_view previous;
    for (const contract_line& line : lines_) {
      if (line.kind != line_kind::output) continue;
      const std::size_t at = entries.size();
      entries.resize(at + 2);
      entries[at] = abstract::string_of(line.name);
      if (at > 0 && line.description == previous) {
        entries[at + 1] = entries[at - 1];
      } else {
        entries[at + 1] = read_description(check_, line);
        substitute(parts_of(entries[at + 1]));
      }
      previous = line.description;
    }
    if (entries.size() == 2) return moved(entries[1]);
    return of_kind(abstract_kind::dict, moved(entries));
  }

  [[nodiscard]] constexpr std::size_t output_count() const {
    std::size_t count = 0;
    for (const contract_line& line : lines_) {
      if (line.kind == line_kind::output) ++count;
    }
    return count;
  }

  constexpr void substitute(abstract_parts& described) {
    for (dimension& size : described.info.dims) {
      if (size.is_symbolic()) size = in_callers_names(size);
    }
    for (abstract& item : described.items) {
      substitute(parts_of(item));
    }
  }

  constexpr dimension in_callers_names(const dimension& size) {
    dimension replaced = names_.rewrite(size);
    if (!replaced.is_unknown()) return replaced;
    // An input may give `past + seq` without giving either name.
    for (const equation& next : equations_) {
      if (next.wanted == size && !next.given.is_unknown()) return next.given;
    }
    return replaced;
  }

  rule_context& check_;
  text_view model_;
  array_view<contract_line> lines_;
  name_ranges ranges_;
  dynamic_array<equation> equations_;
  model_names names_;
};

constexpr abstract call_model(rule_context& check, const contract& model, array_view<abstract> operands) {
  return model_call(check, model.name, model.lines).run(operands);
}

}  // namespace foreshape::detail::rules
