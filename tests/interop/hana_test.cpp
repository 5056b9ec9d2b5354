#include <type_traits>

#include "foreshape/interop/hana.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;
namespace hana = boost::hana;

constexpr auto row = tensor<f32, 2>{};
constexpr auto grid = tensor<i32, 2, 3>{};
constexpr auto mixed = make_tuple(int_c<1>, row, grid);
constexpr auto table = dict_of(kw<"w">(grid), kw<"b">(row), make_tuple(int_c<7>, none_c));
constexpr auto key_w = hana::string_c<'w'>;

TEST_CASE("Tuples and lists are Hana sequences") {
  STATIC_REQUIRE(hana::Sequence<decltype(mixed)>::value);
  STATIC_REQUIRE(hana::length(mixed) == hana::size_c<3>);
  STATIC_REQUIRE(hana::at(mixed, int_c<1>) == row);
  STATIC_REQUIRE(hana::reverse(mixed) == make_tuple(grid, row, int_c<1>));
  STATIC_REQUIRE(hana::drop_front(mixed, hana::size_c<5>) == make_tuple());
  STATIC_REQUIRE(hana::concat(make_list(row), make_list(grid)) == make_list(row, grid));
  STATIC_REQUIRE(hana::transform(make_list(row, grid), unsqueeze<0>) == "[f32[1,2], i32[1,2,3]]"_abs);
  STATIC_REQUIRE(hana::fold_left(make_tuple(row, row), make_list(), append) == make_list(row, row));
  STATIC_REQUIRE(hana::zip(make_tuple(row), make_tuple(grid)) == make_tuple(make_tuple(row, grid)));
  STATIC_REQUIRE(hana::sort(make_list(int_c<3>, int_c<1>, int_c<2>)) == "[1, 2, 3]"_abs);
}

TEST_CASE("Predicates answer Hana while compiling") {
  STATIC_REQUIRE(hana::filter(mixed, is_kind<abstract_kind::tensor>) == make_tuple(row, grid));
  STATIC_REQUIRE(hana::remove_if(mixed, has_dtype<f32>) == make_tuple(int_c<1>, grid));
  STATIC_REQUIRE(hana::find_if(mixed, has_rank<2>).value() == grid);
  STATIC_REQUIRE(hana::filter(mixed, hana::equal.to(row)) == make_tuple(row));
  STATIC_REQUIRE(decltype(hana::contains(mixed, grid))::value);
  STATIC_REQUIRE_FALSE(decltype(hana::all_of(mixed, has_rank<1>))::value);
}

TEST_CASE("A Hana algorithm that makes run-time values keeps them") {
  int count = 0;
  const auto numbered = hana::transform(mixed, [&](auto) { return ++count; });
  CHECK(hana::sum<int>(numbered) == 6);
}

TEST_CASE("Hana algorithms keep the conditions of a sequence") {
  constexpr auto equated = checked(add)(tensor<f32, dim<"B">>{}, tensor<f32, 4>{});
  constexpr auto reversed = hana::reverse(make_tuple(equated, row));
  STATIC_REQUIRE(reversed == make_tuple(row, equated));
  CHECK(conditions(reversed) == conditions(equated));
  CHECK(conditions(hana::at_key(dict_of(kw<"w">(row), kw<"b">(equated)), key_w)) == conditions(equated));
}

TEST_CASE("A dict is searchable and foldable") {
  STATIC_REQUIRE(hana::at_key(table, key_w) == grid);
  STATIC_REQUIRE(hana::find(table, hana::int_c<7>).value() == none_c);
  STATIC_REQUIRE(hana::is_nothing(hana::find(table, str_c<"x">)));
  STATIC_REQUIRE(hana::contains(table, str_c<"b">));
  STATIC_REQUIRE(hana::any_of(table, has_dtype<i64>));
  STATIC_REQUIRE(hana::find_if(table, hana::equal.to(str_c<"b">)).value() == row);
  STATIC_REQUIRE(hana::keys(table) == dict_keys(table));
  STATIC_REQUIRE(hana::length(table) == hana::size_c<3>);
  constexpr auto append_value = [](auto values, auto pair) { return append(values, hana::second(pair)); };
  STATIC_REQUIRE(hana::fold_left(table, make_list(), append_value) == make_list(grid, row, none_c));
}

TEST_CASE("Containers convert to and from Hana's own") {
  constexpr auto as_hana = hana::to_tuple(mixed);
  STATIC_REQUIRE(
      std::is_same_v<decltype(as_hana), const hana::tuple<constant<i64, 1>, tensor<f32, 2>, tensor<i32, 2, 3>>>);
  STATIC_REQUIRE(hana::to<tuple_tag>(as_hana) == mixed);
  STATIC_REQUIRE(hana::to<list_tag>(hana::make_tuple(hana::int_c<1>, key_w)) == R"([1, "w"])"_abs);

  constexpr auto as_map = hana::to_map(table);
  STATIC_REQUIRE(as_map[key_w] == grid);
  STATIC_REQUIRE(as_map[str_c<"b">] == row);
  STATIC_REQUIRE(as_map[hana::int_c<7>] == none_c);
  STATIC_REQUIRE(hana::to<dict_tag>(hana::make_map(hana::make_pair(key_w, row))) == R"({"w": f32[2]})"_abs);
  CHECK(py_equal(hana::to<dict_tag>(as_map), table));
}

TEST_CASE("Hana's strings and integral constants are keys and indices") {
  STATIC_REQUIRE(getitem(mixed, hana::size_c<2>) == grid);
  STATIC_REQUIRE(tuple_setitem(mixed, hana::int_c<-1>, row) == make_tuple(int_c<1>, row, row));
  STATIC_REQUIRE(dict_getitem(table, key_w) == grid);
  STATIC_REQUIRE(dict_getitem(table, hana::uint_c<7>) == none_c);
  STATIC_REQUIRE_FALSE(std::is_invocable_v<decltype(getitem), decltype(mixed), hana::size_t<3>>);
  CHECK(dict_getitem(abstract{table}, key_w) == grid);
}

}  // namespace
