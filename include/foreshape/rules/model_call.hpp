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
  constexpr model_call(rule_context& context, const contract& model) : pattern_match(context), model_(model) {}

  constexpr abstract run(array_view<abstract> operands) {
    take_operands(operands);
    if (model_.spends == effort::full) {
      for (const contract_line& line : model_.lines) {
        if (line.kind == line_kind::condition) check_condition(line);
      }
    } else {
      check_screened_conditions();
    }
    if (check_.failed()) return {};
    return outputs();
  }

  /// Decides those conditions on some lines that need no reasoning, as all do where the caller gives numbers.
  constexpr screened_lines screen(array_view<abstract> operands, screened_lines lines) {
    take_operands(operands);
    thrifty_algebra algebra(*this);
    for (std::size_t i = 0; i < lines.count && !check_.failed(); ++i) {
      const contract_line& line = model_.lines[lines.first + i];
      if (line.kind != line_kind::condition) continue;
      const condition asked = read_condition(check_, line, algebra);
      const bool is_decided = asked.left.is_number() && asked.right.is_number();
      if (check_.failed() || (is_decided && !asked.holds(asked.left.number(), asked.right.number()))) {
        lines.fail |= std::uint64_t{1} << i;
      } else if (is_decided || is_evident({}, asked.demands, asked.left, asked.right) ||
                 (asked.demands == relation::at_most &&
                  bounds(algebra.apply(operation::subtract, asked.right, asked.left)).lower >= 0)) {
        lines.hold |= std::uint64_t{1} << i;
      }
    }
    return lines;
  }

 private:
  constexpr void take_operands(array_view<abstract> operands) {
    for (const contract_line& line : model_.lines) {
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
    if (!wanted.is_tensor() || (line.kind == line_kind::optional_input && operand.kind() == abstract_kind::none))
      return;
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
    if (model_.leaves_ranges) return;
    const interval known = bounds(size);
    for (const bool is_lower : {true, false}) {
      if (is_lower ? token.lower == 0 || known.lower >= token.lower : known.upper <= token.upper) continue;
      const text wider = format_message("{}={}..", {name_of(token), is_lower ? 0 : token.lower});
      condition asked{relation::at_most, size, token.upper,
                      format_message("{} (unless imported with --dim {})", {model_.name, wider}), where};
      if (is_lower) {
        asked.left = token.lower;
        asked.right = size;
      }
      require(asked, format_message("{} of input {} is assumed to be at {} {} (to allow other sizes, import the model "
                                    "with --dim {} or, in CMake, DIMS {})",
                                    {token.spelling, quoted_name(input_at(where.argument).name),
                                     is_lower ? "least" : "most", is_lower ? token.lower : token.upper, wider, wider}));
    }
  }

  constexpr void check_screened_conditions() {
    condition_budget budget;
    const contract_line* skipped = nullptr;
    for (const screened_lines& lines : model_.screened) {
      for (std::size_t i = 0; i < lines.count; ++i) {
        const contract_line& line = model_.lines[lines.first + i];
        if (line.kind != line_kind::condition || (lines.hold >> i & 1) != 0) continue;
        if ((lines.fail >> i & 1) != 0) {
          thrifty_algebra algebra(*this);
          return refuse(line, read_condition(check_, line, algebra));
        }
        if (budget.affords(line)) {
          check_condition(line);
        } else if (skipped == nullptr) {
          skipped = &line;
        }
      }
    }
    if (skipped != nullptr) require(unexamined(*skipped, model_.name), "");
  }

  constexpr void check_condition(const contract_line& line) {
    if (check_.failed()) return;
    condition asked = read_condition(check_, line, *this);
    if (is_evident(check_.conditions(), asked.demands, asked.left, asked.right)) return;
    if (asked.left.is_number() && asked.right.is_number()) {
      if (!asked.holds(asked.left.number(), asked.right.number())) refuse(line, asked);
    } else if (!check_.proves(asked.demands, asked.left, asked.right)) {
      asked.op = origin_of(line, model_.name);
      require(asked, need_for(line));
    }
  }

  constexpr void refuse(const contract_line& line, const condition& broken) {
    text sentence =
        format_message("{}, but {}", {need_for(line), describe_breach(broken.demands, broken.left, broken.right)});
    if (model_.spends == effort::full) sentence += nearest_sizes(as_stored(line));
    check_.fail(error_kind::value, "{}", {sentence});
  }

  constexpr condition as_stored(const contract_line& line) {
    dim_algebra as_written;
    return read_condition(check_, line, as_written);
  }

  constexpr text need_for(const contract_line& line) {
    if (model_.spends != effort::full && !condition_budget().affords(line)) {
      // The stored text is canonical, if perhaps for an earlier release, so its names can be read as it stands.
      const dimension left = dim_access::borrowing(line.description.data(), line.description.size());
      const dimension right = dim_access::borrowing(line.right.data(), line.right.size());
      return format_message("node {} needs other sizes{}",
                            {quoted_name(line.name), values_of(collected_names(left, right))});
    }
    const condition stored = as_stored(line);
    return format_message("node {} needs {}{}", {quoted_name(line.name), to_string(stored),
                                                 values_of(collected_names(stored.left, stored.right))});
  }

  /// The nearest sizes that the model takes, if `broken` is about one name and that has a number.
  constexpr text nearest_sizes(const condition& broken) {
    const dynamic_array<name_token> tokens = collected_names(broken.left, broken.right);
    if (tokens.size() != 1 || !name(tokens[0]).is_number()) return {};
    condition_list stored;
    for (const contract_line& line : model_.lines) {
      if (line.kind == line_kind::condition) stored.push_back(as_stored(line));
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
    for (const contract_line& line : model_.lines) {
      if (line.kind != line_kind::output) continue;
      const std::size_t at = entries.size();
      entries.resize(at + 2);
      entries[at] = abstract::string_of(line.name);
      if (at > 0 && line.description == previous) {
        entries[at + 1] = entries[at - 1];
      } else if (model_.spends != effort::full && line.size() > longest_plain_output) {
        // The caller's dims go in at once, since spelling the stored formula anew may take all the steps.
        thrifty_algebra algebra(*this);
        entries[at + 1] = read_description(
            check_, line, model_.spends == effort::short_formulas ? static_cast<dim_algebra*>(&algebra) : this);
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
    for (const contract_line& line : model_.lines) {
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

  contract model_;
  dynamic_array<const contract_line*> inputs_;
};

constexpr abstract call_model(rule_context& check, const contract& model, array_view<abstract> operands) {
  return model_call(check, model).run(operands);
}

}  // namespace foreshape::detail::rules
