#include <concepts>
#include <string>

#include "foreshape/foreshape.hpp"
#include "support/catch.hpp"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor;
using namespace fs::literals;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto D = fs::dim<"D">;

// One dim, one type.
static_assert(std::same_as<tensor<f32, (T + 1) * 2 - T>, tensor<f32, 2UL + T>>);
static_assert(std::same_as<tensor<f32, min(T, B* T), max(T, 1)>, tensor<f32, T, T>>);
static_assert(tensor<fs::bf16, fs::dim<"P", 0, 9>, T % 4>{} == "bf16[P{0..9}, T%4]"_abs);
static_assert(fs::size_of<-1>(tensor<f32, B, T>{}) == T && fs::rank_of(tensor<f32, B, T>{}) == 2);

static_assert(std::same_as<decltype(fs::relu(tensor<f32, B, 0, T / 2>{})), tensor<f32, B, 0, T / 2>>);

template <fs::extent... Dims>
concept is_a_shape = requires { tensor<f32, Dims...>{}; };

constexpr std::int64_t huge = std::int64_t{1} << 40;
static_assert(is_a_shape<T - 5> && is_a_shape<huge, huge, 0> && is_a_shape<fs::unknown>);
static_assert(!is_a_shape<-1> && !is_a_shape<-T> && !is_a_shape<T / 0> && !is_a_shape<~0ULL>);
static_assert(!is_a_shape<huge, huge> && !is_a_shape<B, huge, huge> && !is_a_shape<fs::extent{huge} * huge>);

// Conditions travel with a result, and are knowledge for the next op.
constexpr auto heads = fs::reshape<B, 12, -1>(tensor<f32, B, D>{});
static_assert(heads == tensor<f32, B, 12, D / 12>{} && !fs::proven(heads));
static_assert(fs::flatten<1>(heads) == tensor<f32, B, D>{});
static_assert(std::same_as<decltype(fs::add(heads, heads)), std::remove_const_t<decltype(heads)>>);
static_assert(std::same_as<decltype(fs::assume(heads)), tensor<f32, B, 12, D / 12>>);
static_assert(!fs::proven(fs::expect(heads, tensor<f32, B, 12, (D + 11) / 12>{})));

// A plain call refuses what a checked one carries; `?` is always carried.
static_assert(!std::invocable<decltype(fs::add), tensor<f32, B>, tensor<f32, T>>);
static_assert(to_string(fs::conditions(fs::checked(fs::add)(tensor<f32, B>{}, tensor<f32, T>{}))[0]) ==
              "B broadcasts with T");
static_assert(!fs::proven(fs::add(tensor<f32, fs::unknown>{}, tensor<f32, 3>{})));
static_assert(!std::invocable<decltype(fs::checked(fs::add)), tensor<f32, 2>, tensor<f32, 3>>);

static_assert(!std::invocable<decltype(fs::relu), const char*>);
static_assert(!std::invocable<decltype(fs::add), fs::abstract, const char*>);

// More than the first try at a result has room for.
static_assert(fs::unbind<0>(tensor<f32, 7, B>{}) == "(f32[B], f32[B], f32[B], f32[B], f32[B], f32[B], f32[B])"_abs);
static_assert(fs::lift<[] { return fs::abstract(fs::tensor_info{fs::dtype::f32, fs::shape::filled(32, 1)}); }>() ==
              "f32[1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]"_abs);

TEST_CASE("The run-time form gives what the checked typed form gives") {
  constexpr auto typed = fs::checked(fs::matmul)(heads, tensor<f32, T, 4>{});
  const fs::abstract dynamic = fs::matmul(fs::abstract{heads}, tensor<f32, T, 4>{});
  CHECK(dynamic == typed);
  CHECK(fs::conditions(dynamic).size() == 2);
  CHECK(fs::conditions(dynamic) == fs::conditions(typed));
  CHECK(fs::proven(fs::assume(dynamic)));
}

TEST_CASE("A run-time refusal throws, or comes back from try_call") {
  const auto answer = fs::matmul.try_call(fs::parse("f32[2,3]"), tensor<f32, 4, 5>{});
  REQUIRE(!answer);
  CHECK(answer.error().kind == fs::error_kind::value);
  CHECK(answer.error().message.view().starts_with("matmul(f32[2,3], f32[4,5]): "));
  CHECK_THROWS_AS(fs::matmul(fs::parse("f32[2,3]"), tensor<f32, 4, 5>{}), fs::error);
}

TEST_CASE("Operands are counted first, then their kinds are checked") {
  CHECK(support::complaint(fs::matmul, {"none"}) == "TypeError: matmul(none): it takes 2 operands, not 1");
  CHECK(support::complaint(fs::linear, {}) == "TypeError: linear(): it takes 2 to 3 operands, not 0");
  CHECK(support::complaint(fs::matmul, {"f32[2]", "()"}) ==
        "TypeError: matmul(f32[2], ()): operand 1 must be a tensor, not ()");
  CHECK(support::infer(fs::linear, {"f32[2]", "f32[3,2]", "none"}) == "f32[3]");
}

TEST_CASE("Operands whose conditions contradict each other are refused") {
  const fs::abstract two = fs::matmul(fs::parse("f32[B]"), tensor<f32, 2>{});
  const fs::abstract three = fs::matmul(fs::parse("f32[B]"), tensor<f32, 3>{});
  CHECK(fs::add.try_call(two, three).error().message ==
        "add(f32[], f32[]): the conditions of the operands must hold together, but B != 3 given B == 2");
}

TEST_CASE("expect says what differs") {
  CHECK(support::complaint(fs::expect, {"f32[B,9]", "f32[B,10]"}) ==
        "ValueError: expect(f32[B,9], f32[B,10]): expected 10 on axis 1, but got 9");
  CHECK(support::complaint(fs::expect, {"(f32[2], f16[2])", "(f32[2], f32[2])"}) ==
        "TypeError: expect((f32[2], f16[2]), (f32[2], f32[2])): expected f32[2], but got f16[2]");
  CHECK(support::infer(fs::expect, {"f32[?]", "f32[3]"}) == "ValueError");
}

}  // namespace
