#pragma once

// The checks that are left for real sizes. The words of a refusal are prepared while compiling, and put together out of
// line, so that a call costs its comparisons and no more.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "foreshape/core/working_sizes.hpp"
#include "foreshape/data/leaves.hpp"

namespace foreshape::detail {

/// What `Make()` gives in a constant expression, kept for when the program runs.
template <auto Make>
inline constexpr fixed_text<Make().size() + 1> kept_text{Make().view()};

struct sized_name {
  text_view spelling;
  std::int64_t size;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_condition(error_kind kind, text_view call, text_view need,
                                                                    std::initializer_list<sized_name> sizes,
                                                                    const text& hint) {
  text sentence = format_message("{}{}, which is false", {call, need});
  const char* pattern = " for {} = {}";
  for (const sized_name& name : sizes) {
    sentence += format_message(pattern, {name.spelling, name.size});
    pattern = ", {} = {}";
  }
  throw_error({kind, sentence + hint});
}

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_clash(text_view call, text_view name, std::int64_t first,
                                                                std::int64_t second) {
  throw_error(
      {error_kind::value, format_message("{}{} is {} in one operand, but {} in another", {call, name, first, second})});
}

template <class Requirement>
struct compiled_condition;

/// Real sizes, but with another for the name `Changed`.
template <class Changed, class Sizes>
struct changed_sizes {
  const Sizes& others;
  std::int64_t size;

  template <class Name>
  [[nodiscard]] constexpr std::int64_t of() const {
    constexpr bool is_changed = Name::token.spelling == Changed::token.spelling;
    return is_changed ? size : Name::value(others);
  }
};

/// The sizes of `Name` near its real one that meet every condition, in words. It tries them one by one, since
/// `working_sizes` would bring all the arithmetic of formulas into the user's object code.
template <class Name, class... Requirements, class Sizes>
text nearest_sizes(mp11::mp_list<Requirements...>, const Sizes& sizes) {
  constexpr int most_tries = 1024;
  const auto first_working = [&](std::int64_t step, std::int64_t last) {
    changed_sizes<Name, Sizes> tried{sizes, Name::value(sizes)};
    for (int count = 0; count < most_tries && tried.size != last; ++count) {
      tried.size += step;
      if (((compiled_condition<Requirements>::holds(tried)) && ...)) return tried.size;
    }
    return std::int64_t{-1};
  };
  return describe_nearest(Name::token.spelling, first_working(-1, Name::token.lower),
                          first_working(1, Name::token.upper));
}

template <relation Demands, extent Left, extent Right, fixed_text Op, site Where>
struct compiled_condition<requirement<Demands, Left, Right, Op, Where>> {
  /// Only the rule can decide it, on the real shapes.
  static constexpr bool is_opaque =
      Left.formula[0] == '?' || Right.formula[0] == '?' || Demands == relation::shape_fits;

  static constexpr text need() {
    return format_message("{} needs {}",
                          {Op.view(), to_string(requirement<Demands, Left, Right, Op, Where>::describe())});
  }

  static constexpr bool holds(const auto& sizes) {
    return condition{.demands = Demands, .left{}, .right{}, .op{}, .where{}}.holds(term_t<Left>::value(sizes),
                                                                                   term_t<Right>::value(sizes));
  }

  /// `Heading()` gives the start of the sentence, and `Needed` has all the conditions of the result.
  template <auto Heading, class Needed, class... Names>
  [[noreturn, gnu::cold, gnu::noinline]] static void refuse(const auto& sizes, mp11::mp_list<Names...>) {
    text hint;
    // An equation of a name says the size itself. clang cannot destroy a temporary in an `if constexpr`.
    constexpr bool tells_size = Demands == relation::equal && is_name(borrow(Left));
    if constexpr (!tells_size) {
      (void)((hint = nearest_sizes<Names>(Needed{}, sizes)).empty() && ...);
    }
    refuse_condition(Where.kind, kept_text<Heading>, kept_text<&need>,
                     {{Names::token.spelling, Names::value(sizes)}...}, hint);
  }
};

template <class Requirement>
using is_opaque_condition = mp11::mp_bool<compiled_condition<Requirement>::is_opaque>;

/// Whether a condition is about the elements of indices or divisors, which the kernel of `Tag` checks as it reads them.
template <class Tag, class Requirement>
struct is_left_to_kernel : std::false_type {};

template <class Tag, relation Demands, extent Right, fixed_text Op, site Where>
struct is_left_to_kernel<Tag, requirement<Demands, unknown, Right, Op, Where>>
    : mp11::mp_bool<(Demands == relation::index_within && Right.formula[0] != '?') ||
                    (Demands == relation::not_equal && has_trait<Tag, tags::pointwise>)> {};

template <auto Heading, class Needed, class Requirement>
constexpr void check_condition(const auto& sizes) {
  if (!compiled_condition<Requirement>::holds(sizes)) [[unlikely]] {
    compiled_condition<Requirement>::template refuse<Heading, Needed>(sizes, names_t<Requirement>{});
  }
}

/// Checks those of the `Needed` conditions that are not known to hold.
template <auto Heading, class Needed, class... Unchecked>
constexpr void check_conditions(mp11::mp_list<Unchecked...>, [[maybe_unused]] const auto& sizes) {
  (check_condition<Heading, Needed, Unchecked>(sizes), ...);
}

/// Whether two names differ at most in their bounds.
template <class Name>
struct is_spelled_like {
  template <class Other>
  using fn = mp11::mp_bool<Other::token.spelling == Name::token.spelling>;
};

/// The sizes of several operands as one list, which has a name once for each that carries it.
template <class... Names>
constexpr auto pool_sizes(const named_sizes<Names>&... lists) {
  named_sizes<mp11::mp_append<mp11::mp_list<>, Names...>> all{};
  std::int64_t* next = all.values;
  [[maybe_unused]] const bool entered[] = {(next = lists.copy_to(next), true)...};
  return all;
}

/// For each name of a list, where its spelling first occurs.
template <class Names>
struct repeated_names;

template <class... Names>
struct repeated_names<mp11::mp_list<Names...>> {
  static constexpr std::size_t count = sizeof...(Names);
  static constexpr std::size_t first[count + 1] = {
      mp11::mp_find_if_q<mp11::mp_list<Names...>, is_spelled_like<Names>>::value..., count};
  static constexpr text_view spellings[count + 1] = {Names::token.spelling..., {}};

  static constexpr bool has_any() {
    for (std::size_t i = 0; i != count; ++i) {
      if (first[i] != i) return true;
    }
    return false;
  }

  /// Throws unless each repeat has the size of the first.
  static constexpr void check(text_view heading, const std::int64_t* sizes) {
    for (std::size_t i = 0; i != count; ++i) {
      if (sizes[first[i]] != sizes[i]) [[unlikely]] {
        refuse_clash(heading, spellings[i], sizes[first[i]], sizes[i]);
      }
    }
  }
};

}  // namespace foreshape::detail
