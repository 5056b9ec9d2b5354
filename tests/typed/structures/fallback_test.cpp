#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "foreshape/foreshape.hpp"
#include "support/catch.hpp"
#include "support/rule_checks.hpp"

namespace {

using namespace foreshape;
using Catch::Matchers::EndsWith;
using sizes_t = std::vector<std::int64_t>;
using shapes_t = std::vector<sizes_t>;

constexpr auto B = dim<"B">;
constexpr auto T = dim<"T">;

template <class Result>
std::string sentence(const outcome<Result>& answer) {
  if (answer) return "accepted";
  return to_string(answer.error());
}

TEST_CASE("A plain index gives the common type, and is checked when it runs") {
  constexpr auto pair = "(1, 2)"_abs;
  STATIC_REQUIRE(std::is_same_v<decltype(getitem(pair, 0)), scalar<i64>>);
  STATIC_REQUIRE(list_setitem("[1, 2]"_abs, -2, int_c<5>) == "[i64(?), i64(?)]"_abs);
  STATIC_REQUIRE_FALSE(std::is_invocable_v<decltype(getitem), decltype(R"((1, "a"))"_abs), int>);
  STATIC_REQUIRE_FALSE(std::is_invocable_v<decltype(getitem), decltype(pair), double>);
  CHECK_THROWS_WITH(getitem(pair, 2), EndsWith("index 2 is out of range for length 2"));
  CHECK_THROWS_WITH(tuple_setitem(pair, -3, 5), EndsWith("index -3 is out of range for length 2"));
  CHECK_THROWS_WITH(getitem(pair, UINT64_MAX), EndsWith("index 18446744073709551615 is out of range for length 2"));
  CHECK(getitem.try_call(pair, 2).error().kind == error_kind::index);
  STATIC_REQUIRE_FALSE(proven(getitem(dynamic_list<scalar<i64>>{}, 0)));
}

TEST_CASE("The run-time form answers exactly for the real index or key") {
  CHECK(getitem(abstract{R"((1, "a"))"_abs}, 1) == str_c<"a">);
  CHECK(dict_getitem(abstract{R"({"a": 1})"_abs}, std::string("a")) == int_c<1>);
  CHECK(dict_getitem.try_call(R"({"a": 1})"_abs, "b").error().kind == error_kind::key);
  STATIC_REQUIRE_FALSE(std::is_invocable_v<decltype(dict_getitem), decltype(R"({"a": 1})"_abs), std::string>);
}

TEST_CASE("A dynamic-length sequence matches a range of shapes, and then has a length") {
  constexpr dynamic_list<tensor<f32, B, unknown>> batch{};
  bindings sizes;
  CHECK(sentence(sizes.try_match(batch, shapes_t{{2, 3}, {4, 3}})) ==
        "ValueError: match(list<f32[B,?]...>, [f32[2,3], f32[4,3]]): in item 1, on axis 0, B is 2 already, not 4");
  CHECK_THAT(sentence(sizes.try_match(batch, shapes_t{{2, 3}, {2, 4}})), EndsWith("on axis 1, 3 != 4"));
  CHECK_THAT(sentence(sizes.try_match(batch, shapes_t{{2, -3}})), EndsWith("has a negative dim"));
  CHECK_FALSE(sizes.try_get(B).has_value());
  CHECK(sizes.resolve(batch, shapes_t{}) == list<>{});
  const abstract exact = sizes.resolve(batch, shapes_t{{5, 3}, {5, 3}});
  CHECK(exact == "[f32[5,3], f32[5,3]]"_abs);
  CHECK(sizes[B] == 5);
  CHECK(getitem.try_call(exact, 2).error().kind == error_kind::index);
  CHECK(sizes.resolve(dynamic_tuple<scalar<u8>>{}, sizes_t{1, 2}) == "(u8(1), u8(2))"_abs);
  CHECK(sizes.try_match(dynamic_tuple<scalar<u8>>{}, sizes_t{256}).error().kind == error_kind::type);
  CHECK_FALSE(sizes.try_match(dynamic_list<>{}, shapes_t{{1}}).has_value());
}

TEST_CASE("Matching a sequence checks the conditions of its element") {
  constexpr auto batch = checked(make_mutable)(tuple<tensor<f32, B>, tensor<f32, T>>{}, bool_c<true>);
  bindings sizes;
  sizes.match(tensor<f32, T>{}, {4});
  CHECK_THAT(sentence(sizes.try_match(batch, shapes_t{{3}})), EndsWith("which is false for T = 4, B = 3"));
  CHECK(sentence(sizes.try_match(batch, shapes_t{{4}})) == "accepted");
}

TEST_CASE("Tuples and dicts match with names shared across their members") {
  constexpr auto pair = make_tuple(tensor<f32, B, 2>{}, dim_c<B + T>, str_c<"mean">);
  bindings sizes;
  sizes.match(pair, std::tuple{sizes_t{3, 2}, 10, "mean"});
  CHECK(sizes[T] == 7);
  CHECK_THAT(sentence(sizes.try_match(pair, shapes_t{{3, 2}})), EndsWith("the length must be 3, not 1"));

  using named = std::map<std::string, sizes_t>;
  constexpr dict<field<"x", tensor<f32, B, T>>, field<"mask", tensor<bool, T>>> inputs{};
  CHECK(sizes.resolve(inputs, named{{"mask", {7}}, {"x", {3, 7}}}) == R"({"x": f32[3,7], "mask": bool[7]})"_abs);
  CHECK_THAT(sentence(sizes.try_match(inputs, named{{"mask", {8}}, {"x", {3, 7}}})),
             EndsWith(R"(in "mask", on axis 0, T is 7 already, not 8)"));
  CHECK_THAT(sentence(sizes.try_match(inputs, named{{"x", {3, 7}}})), EndsWith(R"(the key "mask" is missing)"));
  CHECK(sizes.try_match(inputs, named{{"mask", {7}}, {"x", {3, 7}}, {"y", {}}}).error().kind == error_kind::key);
  CHECK(sizes.try_match(inputs, shapes_t{{3, 7}, {7}}).error().kind == error_kind::type);
}

TEST_CASE("A run-time abstract is checked back into a type") {
  const abstract real = parse("(f32[3,2], 1)");
  const auto typed = as_typed(real, tuple<tensor<f32, 3, unknown>, scalar<i64>>{});
  STATIC_REQUIRE(get<0>(typed) == tensor<f32, 3, unknown>{});
  CHECK(try_as_typed(real, "(f16[3,2], 1)"_abs).error().kind == error_kind::type);
  CHECK(try_as_typed(real, "(f32[3,2], 2)"_abs).error().kind == error_kind::value);
  CHECK_THROWS_AS(as_typed(parse("f32[?]"), tensor<f32, 3>{}), foreshape::error);
  CHECK_FALSE(try_as_typed(parse("f32[*]"), tensor<f32, unknown>{}).has_value());
  CHECK(try_as_typed(parse("f32[B]"), tensor<f32, B>{}).has_value());
}

TEST_CASE("Only bindings let as_typed give a name a value or drop a condition") {
  const abstract equated = merge(parse("f32[B]"), parse("f32[4]"));
  CHECK_THAT(sentence(try_as_typed(parse("f32[3]"), tensor<f32, B>{})),
             EndsWith("pass bindings to give it that value"));
  CHECK_THAT(sentence(try_as_typed(equated, tensor<f32, 4>{})), EndsWith("pass bindings to check it, or assume it"));
  bindings sizes;
  as_typed(parse("f32[3]"), tensor<f32, B>{}, sizes);
  CHECK(sizes[B] == 3);
  CHECK_THAT(sentence(try_as_typed(equated, tensor<f32, 4>{}, sizes)), EndsWith("which is false for B = 3"));
}

TEST_CASE("A state that grows each round ends with an unknown length") {
  constexpr auto grow = [](auto cache) { return concat<1>(cache, tensor<f32, B, 1>{}); };
  STATIC_REQUIRE(fixed_point(tensor<f32, B, 0>{}, grow) == tensor<f32, B, unknown>{});
  CHECK(fixed_point(parse("f32[B,0]"), grow) == tensor<f32, B, unknown>{});

  constexpr auto collect = [](auto rows) { return append(rows, tensor<f32, B>{}); };
  STATIC_REQUIRE(fixed_point(list<>{}, collect) == dynamic_list<tensor<f32, B>>{});
  CHECK(fixed_point(parse("[]"), collect) == dynamic_list<tensor<f32, B>>{});
  STATIC_REQUIRE(fixed_point(tensor<f32, B>{}, relu) == tensor<f32, B>{});
}

TEST_CASE("A change that takes several rounds to spread is followed to its end") {
  constexpr auto shift = [](auto state) {
    return make_tuple(int_c<1>, getitem(state, int_c<0>), getitem(state, int_c<1>));
  };
  STATIC_REQUIRE(fixed_point("(0, 0, 0)"_abs, shift) == "(i64(?), i64(?), i64(?))"_abs);
  CHECK(fixed_point(parse("(0, 0, 0)"), shift) == "(i64(?), i64(?), i64(?))"_abs);
}

template <class State, class Body>
constexpr bool settles = requires(State state, Body body) { fixed_point(state, body); };

TEST_CASE("A loop whose state has no one description is refused") {
  STATIC_REQUIRE_FALSE(settles<tensor<f32, 2>, decltype(cast<i32>)>);
  CHECK(try_fixed_point(tensor<f32, 2>{}, cast<i32>).error().kind == error_kind::type);
  CHECK(sentence(try_fixed_point(list<>{}, make_list)) ==
        "ValueError: fixed_point: the state still changes after 32 rounds");
  const auto refusing = [](const abstract& state) { return getitem.try_call(state, 5); };
  CHECK(try_fixed_point(parse("(1,)"), refusing).error().kind == error_kind::index);
}

}  // namespace
