// Formulas for contents against the machine's own arithmetic.

#include "foreshape/rules/contents/element_math.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "support/catch.hpp"

namespace {

namespace math = foreshape::detail::element_math;
using foreshape::dimension;
using foreshape::dtype;
using foreshape::element;

/// Gives every name one size.
class one_size : public foreshape::detail::dim_algebra {
 public:
  explicit one_size(std::int64_t size) : size_(size) {}
  dimension name(const foreshape::detail::name_token&) override { return size_; }

 private:
  std::int64_t size_;
};

/// An op on `x` and a constant, as the library describes it and as a runtime computes it.
template <class Number>
struct step {
  const char* name;
  math::binary_function described;
  Number (*computed)(Number, Number);
};

template <math::unary_function Apply>
element ignoring_right(const foreshape::rule_context& check, dtype type, const element& x, const element&) {
  return Apply(check, type, x);
}

template <math::binary_function Compare>
element as_number(const foreshape::rule_context& check, dtype type, const element& x, const element& y) {
  return math::convert(check, dtype::boolean, type, Compare(check, type, x, y));
}

element negated_if_less(const foreshape::rule_context& check, dtype type, const element& x, const element& y) {
  return math::select(check, type, math::less(check, type, x, y), math::negate(check, type, x), y);
}

template <dtype Other>
element through(const foreshape::rule_context& check, dtype type, const element& x, const element&) {
  return math::convert(check, Other, type, math::convert(check, type, Other, x));
}

template <class N>
std::vector<step<N>> steps_of() {
  std::vector<step<N>> steps = {
      {"add", math::add, [](N x, N y) -> N { return x + y; }},
      {"subtract", math::subtract, [](N x, N y) -> N { return x - y; }},
      {"multiply", math::multiply, [](N x, N y) -> N { return x * y; }},
      {"divide", math::divide, [](N x, N y) -> N { return x / y; }},
      {"minimum", math::minimum, [](N x, N y) -> N { return std::min(x, y); }},
      {"maximum", math::maximum, [](N x, N y) -> N { return std::max(x, y); }},
      {"absolute", ignoring_right<math::absolute>, [](N x, N) -> N { return std::abs(x); }},
      {"sign", ignoring_right<math::sign>, [](N x, N) -> N { return x < 0 ? N(-1) : N(x > 0); }},
      {"equal", as_number<math::equal>, [](N x, N y) -> N { return x == y; }},
      {"at least", as_number<math::greater_or_equal>, [](N x, N y) -> N { return x >= y; }},
      {"select", negated_if_less, [](N x, N y) -> N { return x < y ? -x : y; }},
      {"fmod", math::truncated_remainder, [](N x, N y) -> N { return static_cast<N>(std::fmod(x, y)); }},
  };
  if constexpr (std::is_integral_v<N>) {
    steps.push_back({"mod", math::floored_remainder, [](N x, N y) -> N { return (x % y + y) % y; }});
    steps.push_back({"i8", through<dtype::i8>, [](N x, N) -> N { return static_cast<std::int8_t>(x); }});
    steps.push_back({"u32", through<dtype::u32>, [](N x, N) -> N { return static_cast<std::uint32_t>(x); }});
  } else {
    steps.push_back({"floor", ignoring_right<math::floor>, [](N x, N) -> N { return std::floor(x); }});
    steps.push_back({"ceil", ignoring_right<math::ceil>, [](N x, N) -> N { return std::ceil(x); }});
    steps.push_back({"round", ignoring_right<math::round>, [](N x, N) -> N { return std::nearbyint(x); }});
    steps.push_back({"i64", through<dtype::i64>, [](N x, N) -> N { return std::trunc(x); }});
  }
  return steps;
}

/// Runs random chains of ops on a dim, and gives the number of them whose result, as an integer, was a formula.
template <class Number>
int check_chains(dtype type, const std::vector<Number>& constants) {
  const foreshape::rule_context check("test");
  const std::vector<step<Number>> steps = steps_of<Number>();
  std::mt19937 random(1);
  int formulas = 0;
  for (int chain = 0; chain < 1500; ++chain) {
    // Multiples of the denominators are where a rounding error shows.
    std::vector<std::int64_t> sizes = {1, 2, 3, 5, 7, 10, 14, 15, 30, 49, 50, 90, 210, 224, 490, 1000, 2100, 4095};
    std::vector<Number> values(sizes.begin(), sizes.end());
    element described = math::convert(check, dtype::i64, type, element::integer(dimension::named("H")));
    std::string history = "H";
    for (auto left = 1 + random() % 4; left > 0; --left) {
      const step<Number>& next = steps[random() % (random() % 2 == 0 ? 4 : steps.size())];
      const Number constant = constants[random() % constants.size()];
      element operand = element::real(static_cast<double>(constant));
      if (type == dtype::i64) operand = element::integer(static_cast<std::int64_t>(constant));
      described = next.described(check, type, described, operand);
      for (Number& value : values) {
        value = next.computed(value, constant);
      }
      history += std::string(", ") + next.name + " " + std::to_string(constant);
    }
    const dimension formula = math::convert(check, type, dtype::i64, described).as_dimension();
    if (formula.is_unknown()) continue;
    formulas += formula.is_symbolic() ? 1 : 0;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (one_size(sizes[i]).rewrite(formula) == static_cast<std::int64_t>(values[i])) continue;
      FAIL(history << " is " << values[i] << " for " << sizes[i] << ", but the formula is " << to_string(formula));
    }
  }
  return formulas;
}

TEST_CASE("a formula of integer ops gives what the machine computes") {
  CHECK(check_chains<std::int64_t>(dtype::i64, {1, -1, 2, -2, 3, 7, -7, 10, 100}) > 1000);
}

TEST_CASE("a formula of float ops gives what the machine computes") {
  const std::vector<double> constants = {1,   -1,  2,   3,   -3,  7,   10,  49,      1000,    0.5,  1.5,
                                         0.1, 0.2, 0.3, 0.6, 0.7, 1.1, 1.2, 1.0 / 3, 1.0 / 7, -0.25};
  CHECK(check_chains<double>(dtype::f64, constants) > 500);
  CHECK(check_chains<float>(dtype::f32, {constants.begin(), constants.end()}) > 500);
}

TEST_CASE("a float detour gives a formula only where rounding cannot matter") {
  const foreshape::rule_context check("test");
  const auto floor_after = [&](std::initializer_list<std::pair<math::binary_function, float>> chain) {
    element value = math::convert(check, dtype::i64, dtype::f32, element::integer(dimension::named("H")));
    for (const auto& [apply, constant] : chain) {
      value = apply(check, dtype::f32, value, element::real(constant));
    }
    return std::string(to_string(math::integer_of(math::floor(check, dtype::f32, value))).c_str());
  };
  CHECK(floor_after({{math::subtract, 3.0F}, {math::divide, 7.0F}, {math::add, 1.0F}}) == "(H+4)/7");
  CHECK(floor_after({{math::multiply, 0.1F}}) == "H/10");
  CHECK(floor_after({{math::multiply, 0.3F}}) == "?");
  CHECK(floor_after({{math::divide, 49.0F}, {math::multiply, 49.0F}}) == "?");
  CHECK(floor_after({{math::multiply, 1023.0F}}) == "1023*H");
  CHECK(floor_after({{math::multiply, 1024.0F}}) == "?");
}

TEST_CASE("what a graph required earlier decides a comparison") {
  const element size = element::integer(dimension::named("H"));
  const element three = element::integer(3);
  foreshape::rule_context check("test");
  CHECK(math::less(check, dtype::i64, size, three).as_dimension().is_symbolic());
  check.at_most(7, size.as_dimension(), "");
  CHECK(math::less(check, dtype::i64, size, three) == element::integer(0));
  CHECK(math::minimum(check, dtype::i64, size, three) == three);
}

constexpr bool halves_while_compiling() {
  const foreshape::rule_context check("test");
  const dimension size = dimension::named("H");
  const element half = math::multiply(
      check, dtype::f32, math::convert(check, dtype::i64, dtype::f32, element::integer(size)), element::real(0.5));
  return math::convert(check, dtype::f32, dtype::i64, math::ceil(check, dtype::f32, half)).as_dimension() ==
         (size + 1) / 2;
}
static_assert(halves_while_compiling());

}  // namespace
