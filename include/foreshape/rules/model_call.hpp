#pragma once

// A call of an imported model: give the model's names the caller's dims, check what the model needs of them, and put
// them into its outputs.

#include <cstddef>
#include <cstdint>

#include "foreshape/core/working_sizes.hpp"
#include "foreshape/rules/contract.hpp"
#include "foreshape/rules/pattern_match.hpp"

namespace foreshape::detail::rules {

class model_call final : public pattern_match {
 public:
  constexpr model_call(rule_context& context, const contract& model)
      : pattern_match(context), model_(model.name), lines_(model.lines), leaves_ranges_(model.leaves_ranges) {}

  constexpr abstract run(array_view<abstract> operands) {
    take_operands(operands);
    for (const contract_line& line : lines_) {
      if (line.kind == line_kind::condition) check_condition(line);
    }
    if (check_.failed()) return {};
    return outputs();
  }

 private:
  constexpr void take_operands(array_view<abstract> operands) {
    for (const contract_line& line : lines_) {
      if (line.is_input()) inputs_.push_back(&line);
    }
    if (inputs_.size() != operands.size()) return refuse_count(operands.size());
    for (std::size_t i = 0; i < inputs_.size() && !check_.failed(); ++i) {
      // The layers of a cache repeat one description many times, and compilers limit the steps of one call.
      const contract_line& line = *inputs_[i];
      if (i > 0 && line.kind == line_kind::input && inputs_[i - 1]->kind == line.kind &&
          inputs_[i - 1]->description == line.description && is_same_tensor(operands[i - 1], operands[i])) {
        continue;
      }
      take_operand(line, static_cast<int>(i), operands[i]);
    }
    solve();
  }

  static constexpr bool is_same_tensor(const abstract& first, const abstract& second) {
    if (!first.is_tensor() || !second.is_tensor() || first.info().type != second.info().type) return false;
    // The condition that a `?` leaves is about one operand.
    for (const dimension& size : first.info().dims) {
      if (size.is_unknown()) return false;
    }
    return first.info().has_rank() && first.info().dims == second.info().dims;
  }

  constexpr void refuse_count(std::size_t given) {
    constexpr std::size_t most_named = 8;
    text listed;
    for (std::size_t i = 0; i < inputs_.size() && i <= most_named; ++i) {
      listed += i == 0 ? " (" : ", ";
      listed += i < most_named ? quoted_name(inputs_[i]->name).view() : text_view("...");
    }
    check_.fail(error_kind::type, "it takes {} input{}{}{}, not {}",
                {inputs_.size(), inputs_.size() == 1 ? "" : "s", listed, inputs_.empty() ? "" : ")", given});
  }

  constexpr void take_operand(const contract_line& line, int argument, const abstract& operand) {
    const abstract wanted = read_description(check_, line);
    if (!wanted.is_tensor() || (line.kind == line_kind::optional_input && operand.kind() == abstract_kind::none)) return;
    if (line.kind != line_kind::input && is_sequence(operand.kind())) {
      for (const abstract& item : operand.items()) take(wanted.info(), item, argument);
    } else if (line.kind == line_kind::sequence_input) {
      check_.fail(error_kind::type, "{}, not {}", {need_of(argument), abbreviated(operand)});
    } else {
      take(wanted.info(), operand, argument);
    }
  }

  [[nodiscard]] constexpr const contract_line& input_at(int argument) const {
    return *inputs_[static_cast<std::size_t>(argument)];
  }

  [[nodiscard]] constexpr text need_of(int argument) const override {
    const contract_line& line = input_at(argument);
    const char* const frame = line.kind == line_kind::sequence_input ? "a sequence of " : "";
    return format_message("input {} must be {}{}{}", {quoted_name(line.name), frame, line.description,
                                                      line.kind == line_kind::optional_input ? " or none" : ""});
  }

  /// The model's formulas were simplified for the range of each name, and say nothing outside it.
  constexpr void require_range(const name_token& token, const dimension& size, site where) override {
    if (leaves_ranges_) return;
    const interval known = bounds(size);
    for (const bool is_lower : {true, false}) {
      if (is_lower ? token.lower == 0 || known.lower >= token.lower : known.upper <= token.upper) continue;
      const text wider = format_message("{}={}..", {name_of(token), is_lower ? 0 : token.lower});
      condition asked{relation::at_most, size, token.upper,
                      format_message("{} (unless imported with --dim {})", {model_, wider}), where};
      if (is_lower) {
        asked.left = token.lower;
        asked.right = size;
      }
      require(asked, format_message("{} of input {} is assumed to be at {} {} (to allow other sizes, import the model "
                                    "with --dim {} or, in CMake, DIMS {})",
                                    {token.spelling, quoted_name(input_at(where.argument).name), is_lower ? "least" : "most",
                                     is_lower ? token.lower : token.upper, wider, wider}));
    }
  }

  constexpr void check_condition(const contract_line& line) {
    if (check_.failed()) return;
    const condition stored = read_condition(check_, model_, line);
    condition asked = stored;
    asked.left = rewrite(stored.left);
    asked.right = rewrite(stored.right);
    if (is_evident(check_.conditions(), asked.demands, asked.left, asked.right)) return;
    if (asked.left.is_number() && asked.right.is_number()) {
      if (asked.holds(asked.left.number(), asked.right.number())) return;
      check_.fail(
          asked.where.kind, "{}, but {}{}",
          {need_for(line, stored), describe_breach(asked.demands, asked.left, asked.right), nearest_sizes(stored)});
    } else if (!check_.proves(asked.demands, asked.left, asked.right)) {
      require(asked, need_for(line, stored));
    }
  }

  constexpr text need_for(const contract_line& line, const condition& stored) {
    return format_message("node {} needs {}{}", {quoted_name(line.name), to_string(stored),
                                                 values_of(collected_names(stored.left, stored.right))});
  }

  /// The nearest sizes that the model takes, if `broken` is about one name and that has a number.
  constexpr text nearest_sizes(const condition& broken) {
    const dynamic_array<name_token> tokens = collected_names(broken.left, broken.right);
    if (tokens.size() != 1 || !name(tokens[0]).is_number()) return {};
    condition_list stored;
    for (const contract_line& line : lines_) {
      if (line.kind == line_kind::condition) stored.push_back(read_condition(check_, model_, line));
    }
    const size_set sizes = working_sizes(stored, dim_of(tokens[0]));
    return describe_nearest(sizes, tokens[0].spelling, name(tokens[0]).number());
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
    dimension replaced = rewrite(size);
    if (!replaced.is_unknown()) return replaced;
    // An input may give `past + seq` without giving either name.
    for (const dim_equation& next : equations_) {
      if (next.wanted == size && !next.given.is_unknown()) return next.given;
    }
    return replaced;
  }

  text_view model_;
  array_view<contract_line> lines_;
  dynamic_array<const contract_line*> inputs_;
  bool leaves_ranges_;
};

constexpr abstract call_model(rule_context& check, const contract& model, array_view<abstract> operands) {
  return model_call(check, model).run(operands);
}

}  // namespace foreshape::detail::rules
