#pragma once

// An example, written once, is run on typed abstracts and on run-time ones. Both must give the expected result, error
// kind and conditions.

#include <string>
#include <type_traits>

#include "foreshape/foreshape.hpp"
#include "support/catch.hpp"
#include "support/rule_checks.hpp"

namespace support {

template <foreshape::fixed_text Operands>
struct operands_source {
  static constexpr foreshape::outcome<foreshape::abstract> answer() {
    return foreshape::try_parse("[" + foreshape::text(Operands.view()) + "]");
  }
};

/// What the typed road gave: a description, or the sentence of its refusal.
struct typed_answer {
  foreshape::abstract (*describe)();
  const char* sentence;
};

template <class Answer>
inline constexpr typed_answer typed_answer_of{&Answer::describe, nullptr};

template <auto First, auto... Rest>
inline constexpr typed_answer typed_answer_of<foreshape::detail::refused<First, Rest...>>{nullptr, First.words};

template <class Op, class Operands>
struct typed_road;

template <class Op, class... Operands>
struct typed_road<Op, foreshape::list<Operands...>> {
  static auto answer() {
    if constexpr (requires { Op{}(Operands{}...); }) {
      return decltype(Op{}(Operands{}...)){};
    } else {
      return foreshape::detail::answer_t<Op, Operands...>{};
    }
  }
  using type = decltype(answer());
};

/// Writes the result in `expected` as `to_string` does, so that examples may abbreviate.
inline std::string unabbreviated(const std::string& expected) {
  if (expected.ends_with("Error")) return expected;
  const std::size_t conditions_start = expected.find(" if ");
  const std::string result = to_string(foreshape::parse(expected.substr(0, conditions_start)));
  return conditions_start == std::string::npos ? result : result + expected.substr(conditions_start);
}

inline void compare_roads(foreshape::text_view op, run_time_op answer, foreshape::text_view operands,
                          typed_answer typed, const char* expected) {
  INFO(foreshape::text(op) << "(" << foreshape::text(operands) << ")");
  const foreshape::abstract parsed = foreshape::parse("[" + foreshape::text(operands) + "]");
  const foreshape::outcome<foreshape::abstract> at_run_time = answer(parsed.items(), false);
  CHECK(summary(at_run_time) == unabbreviated(expected));
  if (at_run_time) check_conditions_arrive(answer, parsed.items());
  if (typed.describe == nullptr) {
    const std::string sentence = typed.sentence;
    CHECK(sentence.substr(0, sentence.find(':')) == expected);
    return;
  }
  const foreshape::abstract lifted = typed.describe();
  CHECK(summary(lifted) == unabbreviated(expected));
  const bool same_conditions = at_run_time && conditions(lifted) == conditions(at_run_time.value());
  CHECK(same_conditions);
}

/// `example<"(1, 2), -1">(getitem, "2")`. `expected` is an abstract, "abstract if conditions", or an error kind.
template <foreshape::fixed_text Operands, class Op>
void example(Op, const char* expected) {
  using checked_op = decltype(foreshape::checked(Op{}));
  using operands = typename foreshape::detail::lifted<operands_source<Operands>>::type;
  compare_roads(Op::name(), &checked_op::answer, Operands.view(),
                typed_answer_of<typename typed_road<checked_op, operands>::type>, expected);
}

}  // namespace support
