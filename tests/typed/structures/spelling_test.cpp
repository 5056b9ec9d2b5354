#include <type_traits>

#include "foreshape/foreshape.hpp"
#include "support/catch.hpp"
#include "support/rule_checks.hpp"

namespace {

using namespace foreshape;

constexpr auto B = dim<"B">;
using row = tensor<f32, 2>;

template <class Tensor, auto... Values>
constexpr bool has_constant_tensor = requires { typename constant_tensor<Tensor, Values...>; };

TEST_CASE("Every kind has a C++ spelling") {
  STATIC_REQUIRE(tuple<scalar<i32>, scalar<str>, constant<u8, 3>, constant<f32, 1.5F>>{} ==
                 "(i32(?), str(?), u8(3), f32(1.5))"_abs);
  STATIC_REQUIRE(make_list(int_c<3>, bool_c<true>, str_c<"a">, type_c<f32>) == R"([3, true, "a", type(f32)])"_abs);
  STATIC_REQUIRE(make_list(dim_c<B + 1>, dim_c<3>, dim_c<unknown>) == "[B+1, 3, i64(?)]"_abs);
  STATIC_REQUIRE(make_list(none_c, any_c, memory_monad{}, io_monad{}) == "[none, any, U, IO]"_abs);
  STATIC_REQUIRE(list<ref_key<"w">, unknown_ref_key>{} == R"([refkey("w"), refkey(?)])"_abs);
  STATIC_REQUIRE(list<ref_tensor<"w", row>, unknown_ref<row>>{} == R"([ref("w", f32[2]), ref(?, f32[2])])"_abs);
  STATIC_REQUIRE(list<dynamic_tuple<row>, dynamic_list<>>{} == "[tuple<f32[2]...>, list<...>]"_abs);
  STATIC_REQUIRE(keyword<"k", slice_of<none_type, none_type, scalar<i64>>>{} ==
                 R"(kw("k", slice(none, none, i64(?))))"_abs);
  STATIC_REQUIRE(dict<field<"w", row>, entry<none_type, row>>{} == R"({"w": f32[2], none: f32[2]})"_abs);
}

TEST_CASE("The contents of a constant tensor must fit it") {
  STATIC_REQUIRE(constant_tensor<tensor<i32, 2>, 4, 5>{} == "i32[2]{4,5}"_abs);
  STATIC_REQUIRE(constant_tensor<row, 0.1>{} == "f32[2]{0.1,0.1}"_abs);
  STATIC_REQUIRE(constant_tensor<tensor<bool, 1>, true>{} == "bool[1]{true}"_abs);
  STATIC_REQUIRE_FALSE(has_constant_tensor<row, 1, 2, 3>);
  STATIC_REQUIRE_FALSE(has_constant_tensor<tensor<u8, 1>, 256>);
}

TEST_CASE("A constant converts to its value") {
  STATIC_REQUIRE(len(make_tuple(row{}, row{})) == 2);
  STATIC_REQUIRE(dict_contains(dict<field<"w", row>>{}, str_c<"w">));
}

TEST_CASE("Structured bindings read a tuple, and work in a static_assert") {
  const auto [first, second] = make_tuple(int_c<1>, row{});
  STATIC_REQUIRE(first == int_c<1>);
  STATIC_REQUIRE(relu(second) == row{});
  STATIC_REQUIRE(get<1>(make_list(first, second)) == row{});
  STATIC_REQUIRE(get<"w">(dict_of(kw<"w">(second))) == row{});
}

TEST_CASE("Conditions move to the container, and come back with each member") {
  constexpr auto equated = checked(merge)(tensor<f32, B>{}, row{});
  constexpr auto nested = dict_of(kw<"pair">(make_tuple(equated, equated)), kw<"other">(none_c));
  CHECK(support::summary(abstract{nested}) == R"({"pair": (f32[2], f32[2]), "other": none} if B == 2)");
  CHECK(conditions(get<"other">(nested)) == conditions(equated));
  const auto [first, second] = get<"pair">(nested);
  CHECK(conditions(second) == conditions(equated));
  CHECK(conditions(make_tuple(abstract{equated}, first)) == conditions(equated));
  CHECK(proven(make_tuple(abstract{equated}).items()[0]));

  constexpr auto clashing = checked(merge)(tensor<f32, B>{}, tensor<f32, 3>{});
  STATIC_REQUIRE_FALSE(std::is_invocable_v<decltype(make_tuple), decltype(equated), decltype(clashing)>);
}

TEST_CASE("A plain typed call refuses named dims that it cannot prove equal") {
  using pair = tuple<tensor<f32, B>, row>;
  STATIC_REQUIRE_FALSE(std::is_invocable_v<decltype(getitem), pair, int>);
  CHECK(support::summary(abstract{checked(getitem)(pair{}, 0)}) == "f32[2] if B == 2");
}

TEST_CASE("A structure op's refusal names the op, the operands and the offender") {
  CHECK(support::complaint(getitem, {"(1, 2)", "2"}) ==
        "IndexError: getitem((i64(1), i64(2)), i64(2)): index 2 is out of range for length 2");
  CHECK(support::complaint(to_dynamic_length, {"[f32[2], f32[3]]"}) ==
        "TypeError: to_dynamic_length([f32[2], f32[3]]): item 1 must have the shape of the items before it, but on "
        "axis 0, 2 != 3");
}

}  // namespace
