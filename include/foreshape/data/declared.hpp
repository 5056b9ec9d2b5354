#pragma once

// A call of a function that is no template, and so can be compiled in a source file of its own. Its parameters have
// names of their own, which stand for the caller's dims as those of an imported model do.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "foreshape/data/attach.hpp"
#include "foreshape/rules/model_call.hpp"

namespace foreshape {
namespace detail {
namespace rules {

struct declaration {
  describer parameters;
  describer result;
};

/// The tensors of a call, each with what is declared for it.
struct declared_tensors {
  dynamic_array<text> positions;
  dynamic_array<text> wanted;
  dynamic_array<abstract> given;

  constexpr void add(rule_context& check, std::size_t position, const abstract& parameter, const abstract& operand) {
    if (parameter.is_tensor()) {
      positions.push_back(format_message("{}", {position}));
      wanted.push_back(to_string(parameter));
      given.push_back(as_member(operand));
    } else if (parameter.kind() != operand.kind() || parameter.items().size() != operand.items().size() ||
               (parameter.items().empty() && parameter != operand)) {
      check.fail(error_kind::type, "operand {} must have {} where it has {}",
                 {position, abbreviated(parameter), abbreviated(operand)});
    } else {
      for (std::size_t i = 0; i < parameter.items().size(); ++i) {
        add(check, position, parameter.items()[i], operand.items()[i]);
      }
    }
  }
};

constexpr abstract call_declared(rule_context& check, const declaration& function, array_view<abstract> operands) {
  const abstract parameters = function.parameters();
  declared_tensors tensors;
  for (std::size_t i = 0; i < operands.size(); ++i) tensors.add(check, i, parameters.items()[i], operands[i]);
  if (check.failed()) return {};
  dynamic_array<contract_line> lines;
  for (std::size_t i = 0; i < tensors.given.size(); ++i) {
    lines.push_back({line_kind::input, tensors.positions[i], tensors.wanted[i]});
  }
  const text result = to_string(function.result());
  lines.push_back({line_kind::output, "", result});
  return call_model(check, {.name = "declared", .lines = lines, .leaves_ranges = true}, tensors.given);
}

}  // namespace rules

template <class Parameters, class Result>
struct declaration_of {
  constexpr operator rules::declaration() const { return {&Parameters::describe, &Result::describe}; }
};

/// Any other parameter, such as a number or a dict of weights, takes its operand as C++ does.
template <class Parameter>
concept takes_renamed =
    holds_data<Parameter> && !(is_dict<described_t<Parameter>> && mp11::mp_empty<carried_names<Parameter>>::value);

template <class Value>
using declared_t = mp11::mp_if_c<holds_data<Value>, described_t<Value>, none_type>;

template <auto Function, class Signature = decltype(Function)>
struct declared_function;

template <auto Function, class Result, class... Parameters, bool IsNoexcept>
struct declared_function<Function, Result (*)(Parameters...) noexcept(IsNoexcept)> {
 private:
  template <class Parameter, class Operand>
  using compared_t = mp11::mp_if_c<takes_renamed<std::remove_cvref_t<Parameter>>, Operand, none_type>;

  using parameters = tuple<declared_t<compared_t<Parameters, std::remove_cvref_t<Parameters>>>...>;
  using call_op = op<"declared", rules::call_declared, declaration_of<parameters, declared_t<Result>>{}>;
  using backends = backends_in<compared_t<Parameters, std::remove_cvref_t<Parameters>>...>;
  static_assert(mp11::mp_size<backends>::value == 1,
                "declared: the function must take attached tensors, of one backend");
  using backend = mp11::mp_front<backends>;

  template <class Parameter>
  static constexpr decltype(auto) compared([[maybe_unused]] const auto& operand) {
    if constexpr (takes_renamed<std::remove_cvref_t<Parameter>>) {
      return (operand);
    } else {
      return none_type{};
    }
  }

  template <class Parameter, std::size_t Position, class Operand>
  static decltype(auto) argument([[maybe_unused]] const auto& renamed, [[maybe_unused]] Operand&& operand) {
    if constexpr (takes_renamed<std::remove_cvref_t<Parameter>>) {
      return std::remove_cvref_t<Parameter>(ops::getitem(renamed, int_c<Position>));
    } else {
      return std::forward<Operand>(operand);
    }
  }

  template <std::size_t... Positions, class... Operands>
  static Result call(std::index_sequence<Positions...>, Operands&&... operands) {
    const auto renamed = attach_as<backend>(parameters{}, ops::make_tuple(compared<Parameters>(operands)...));
    return Function(argument<Parameters, Positions>(renamed, std::forward<Operands>(operands))...);
  }

  static constexpr outcome<abstract> wrong_count() {
    return refusal{error_kind::type,
                   format_message("declared: the function takes {} operands", {sizeof...(Parameters)})};
  }

  static constexpr outcome<abstract> wrong_backend() {
    return refusal{error_kind::type,
                   format_message("declared: the body cannot be proved or recorded, so the operands must hold data of "
                                  "the {} backend",
                                  {backend::name})};
  }

  template <class... Operands>
  static auto admit() {
    if constexpr (sizeof...(Operands) != sizeof...(Parameters)) {
      return refusal_t<&wrong_count>{};
    } else if constexpr (!std::is_same_v<backends_in<compared_t<Parameters, Operands>...>, backends>) {
      return refusal_t<&wrong_backend>{};
    } else {
      return admit_data<call_op, compared_t<Parameters, Operands>...>();
    }
  }

 public:
  template <class... Operands,
            class Accepted = typename result<typename decltype(admit<std::remove_cvref_t<Operands>...>())::type>::type>
  [[nodiscard]] auto operator()(Operands&&... operands) const {
    if constexpr (holds_data<Result>) {
      const auto compute = [&](const auto& known, const auto&...) {
        auto made = call(std::index_sequence_for<Parameters...>{}, std::forward<Operands>(operands)...).data();
        // The type that it returns does not bind the function to give a name the size that it came with.
        require_as_described<typename Accepted::result, backend>("declared", result_position, made, known.names);
        return made;
      };
      return Accepted::run_with(compute, compared<Parameters>(operands)...);
    } else {
      return call(std::index_sequence_for<Parameters...>{}, std::forward<Operands>(operands)...);
    }
  }
};

}  // namespace detail

/// `declared<encode>(x, weights)` calls a function whose parameters and result are `attached` types, as a header
/// declares it. The names in those types stand for the caller's dims, and the result comes back in the caller's names.
template <auto Function>
inline constexpr detail::declared_function<Function> declared{};

}  // namespace foreshape
