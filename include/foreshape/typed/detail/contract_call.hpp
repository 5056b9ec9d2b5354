#pragma once

// A typed call of an imported model, within the compilers' limits however large its header is. The conditions are
// screened a few lines at a time, each lot in a constant expression of its own, and the call reasons only about some
// short ones. A small header gets the full effort first.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "foreshape/rules/model_call.hpp"
#include "foreshape/typed/op.hpp"

namespace foreshape::detail {

/// Conditions of more characters than this are not tried in one constant expression, which g++ gives up only late.
inline constexpr std::size_t most_condition_characters = 600;

/// The characters that one constant expression screens, unless a single line has more.
inline constexpr std::size_t most_screened_characters = 2000;

constexpr effort first_effort_for(array_view<contract_line> lines) {
  std::size_t characters = 0;
  for (const contract_line& line : lines) characters += line.kind == line_kind::condition ? line.size() : 0;
  return characters <= most_condition_characters ? effort::full : effort::short_conditions;
}

/// The lot of lines at `position`. Past the last one it has no lines.
constexpr screened_lines lot_at(array_view<contract_line> lines, std::size_t position) {
  screened_lines lot;
  for (std::size_t passed = 0; passed <= position; ++passed) {
    lot = {lot.first + lot.count};
    for (std::size_t characters = 0; lot.first + lot.count < lines.size() && lot.count < 64; ++lot.count) {
      characters += lines[lot.first + lot.count].size();
      if (lot.count > 0 && characters > most_screened_characters) break;
    }
  }
  return lot;
}

constexpr std::size_t lot_count(array_view<contract_line> lines) {
  std::size_t count = 0;
  for (; !lines.empty(); ++count) lines = lines.from(lot_at(lines, 0).count);
  return count;
}

/// The attribute that hands a stored contract to the rule.
template <fixed_text Name, class Stored>
struct contract_of {
  static constexpr array_view<contract_line> lines{Stored::lines, sizeof(Stored::lines) / sizeof(contract_line)};
  static constexpr effort first_effort = first_effort_for(lines);

  constexpr operator contract() const { return {Name.view(), lines}; }
};

template <class Contract, std::size_t Position, class... Operands>
struct screening {
  std::size_t position = Position;

  [[nodiscard]] constexpr screened_lines run() const {
    rule_context check("");
    return rules::model_call(check, Contract{})
        .screen({describe_type<Operands>()...}, lot_at(Contract::lines, position));
  }
  static constexpr screened_lines give_up() { return lot_at(Contract::lines, Position); }
};

/// The contract, with what screening finds for these operands.
template <class Contract, effort Spends, class Lots, class... Operands>
struct screened_contract;

template <class Contract, effort Spends, std::size_t... Lots, class... Operands>
struct screened_contract<Contract, Spends, std::index_sequence<Lots...>, Operands...> {
  static constexpr screened_lines lots[] = {within_step_limit<screening<Contract, Lots, Operands...>>(0)...};

  constexpr operator contract() const {
    contract model = Contract{};
    model.spends = Spends;
    model.screened = {lots, sizeof...(Lots)};
    return model;
  }
};

template <bool IsStrict, class Tag, auto Contract, class... Operands>
  requires(is_operand<Operands> && ...) && requires { decltype(Contract)::first_effort; }
struct typed_call<basic_op<IsStrict, Tag, Contract>, Operands...> {
  using stored = std::remove_const_t<decltype(Contract)>;

  static constexpr outcome<abstract> answer() { return answer_with<stored::first_effort>(); }
  static constexpr outcome<abstract> answer_past_limit() { return answer_with<effort::short_formulas>(); }

  template <effort Spends>
  static constexpr outcome<abstract> answer_with() {
    if constexpr (Spends == effort::full) {
      return basic_op<IsStrict, Tag, Contract>::answer({describe_type<Operands>()...}, IsStrict);
    } else {
      using screened =
          screened_contract<stored, Spends, std::make_index_sequence<lot_count(stored::lines)>, Operands...>;
      return basic_op<IsStrict, Tag, screened{}>::answer({describe_type<Operands>()...}, IsStrict);
    }
  }
};

}  // namespace foreshape::detail
