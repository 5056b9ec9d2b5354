// No conversion, and no function that is not an op, may lose what a result carries.

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "foreshape/foreshape.hpp"
#include "foreshape/patterns.hpp"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;
using fs::f16, fs::f32, fs::field, fs::i64, fs::int_c, fs::tensor;

constexpr auto T = fs::dim<"T">;
using hidden = tensor<f32, T, 8>;
using indices = tensor<i64, T>;
constexpr tensor<f32, 448, 8> table;

constexpr auto positions = fs::arange<T>();
constexpr auto embedded = fs::embedding(positions, table);

std::string summary(const auto& described) {
  return support::summary(fs::abstract(described));
}

template <class Plain>
struct holder {
  Plain member;
};

template <class Plain, class Given>
concept chooses = requires(Given given) { true ? given : Plain{}; };

template <class Plain, class Given>
concept initialises_member = requires(Given given) { holder<Plain>{given}; };

template <class Plain, class Given>
concept fills_vector = requires(std::vector<Plain> items, Given given) { items.push_back(given); };

/// In how many of eight ways a `Given` becomes a `Plain`.
template <class Plain, class Given>
constexpr int ways_to(const Given&) {
  return int{std::is_convertible_v<Given, Plain>} + int{std::is_convertible_v<Given&, Plain&>} +
         int{std::is_convertible_v<Given, const Plain&>} + int{std::is_convertible_v<Given*, Plain*>} +
         int{std::is_assignable_v<Plain&, Given>} + int{chooses<Plain, Given>} + int{initialises_member<Plain, Given>} +
         int{fills_vector<Plain, Given>};
}

TEST_CASE("A result converts to its plain type only if it carries nothing") {
  static_assert(ways_to<hidden>(fs::relu(hidden{})) == 8);
  static_assert(ways_to<hidden>(fs::ref_tensor<"w", hidden>{}) == 8);

  static_assert(ways_to<hidden>(embedded) == 0);
  static_assert(ways_to<indices>(positions) == 0);
  static_assert(ways_to<tensor<i64, 4>>(fs::narrow<0, 0, 4>(positions)) == 0);
  static_assert(ways_to<tensor<i64, 1>>(fs::constant_tensor<tensor<i64, 1>, 1000>{}) == 0);
  static_assert(ways_to<fs::unranked<f32>>(fs::with_sizes_of(fs::unranked<f32>{}, embedded)) == 0);
  static_assert(ways_to<hidden>(fs::with_sizes_of(fs::ref_tensor<"w", hidden>{}, embedded)) == 0);
  static_assert(ways_to<fs::tuple<hidden>>(fs::make_tuple(embedded)) == 0);
  static_assert(ways_to<fs::list<indices>>(fs::make_list(positions)) == 0);
  static_assert(ways_to<fs::dict<field<"x", hidden>>>(fs::dict_of(fs::kw<"x">(embedded))) == 0);
  static_assert(ways_to<fs::scalar<i64>>(fs::get<0>(fs::make_tuple(1, embedded))) == 0);
  static_assert(ways_to<fs::constant<i64, 1>>(fs::len(fs::make_tuple(embedded))) == 0);
}

TEST_CASE("A variable takes no result with other conditions or elements than its type has") {
  using variable = std::remove_const_t<decltype(embedded)>;
  static_assert(std::is_assignable_v<variable&, decltype(fs::relu(embedded))>);
  static_assert(!std::is_assignable_v<variable&, decltype(embedded + fs::narrow<0, 0, T>(tensor<f32, 64, 8>{}))>);
  static_assert(!std::is_assignable_v<decltype(fs::arange<T>())&, decltype(positions + int_c<1>)>);
  static_assert(!std::is_assignable_v<decltype(fs::arange<T>())&, indices>);
  static_assert(std::is_assignable_v<decltype(fs::arange<T>())&, decltype(positions)>);
}

TEST_CASE("A constant with conditions still gives its number") {
  constexpr auto length = fs::len(fs::make_tuple(embedded));
  static_assert(length == 1 && decltype(length)::value == 1 && !fs::proven(length));
}

TEST_CASE("assume gives the plain type") {
  static_assert(std::same_as<decltype(fs::assume(embedded)), hidden>);
  static_assert(std::same_as<decltype(fs::assume(fs::make_tuple(positions, embedded))), fs::tuple<indices, hidden>>);
  const fs::abstract pair = fs::assume(fs::abstract(fs::make_tuple(positions, embedded)));
  CHECK(summary(fs::embedding(fs::get<0>(pair), table)) == "f32[T,8]");
}

template <fs::extent Rows>
constexpr fs::extent rows_of(tensor<f32, Rows, 8>) {
  return Rows;
}

template <class Given>
concept has_rows = requires(Given given) { rows_of(given); };

TEST_CASE("A function template deduces only from a plain tensor, and described_by takes the others") {
  static_assert(rows_of(fs::relu(hidden{})) == T && rows_of(fs::assume(embedded)) == T);
  static_assert(has_rows<hidden> && !has_rows<decltype(embedded)>);

  static_assert(fs::described_by<decltype(embedded), hidden> && fs::described_by<decltype(positions)&, indices>);
  static_assert(fs::described_by<decltype(embedded), tensor<f32, fs::unknown, 8>>);
  static_assert(fs::described_by<decltype(fs::make_tuple(embedded)), fs::tuple<fs::unranked<f32>>>);
  static_assert(!fs::described_by<decltype(embedded), tensor<f32, fs::dim<"B">, 8>>);
  static_assert(!fs::described_by<decltype(embedded), tensor<f16, fs::unknown, 8>>);
  static_assert(!fs::described_by<tensor<f32, fs::unknown, 8>, hidden>);
  static_assert(!fs::described_by<int, hidden> && !fs::described_by<fs::abstract, hidden>);
}

TEST_CASE("type_as keeps the conditions of both operands") {
  constexpr tensor<f16, 3> small;
  CHECK(summary(fs::type_as(small, embedded)) == "f32[3] if T <= 448");
  CHECK(summary(fs::type_as(embedded, small)) == "f16[T,8] if T <= 448");
  CHECK(summary(fs::type_as(fs::abstract(small), embedded)) == "f32[3] if T <= 448");
  CHECK(summary(fs::type_as(small, fs::abstract(embedded))) == "f32[3] if T <= 448");
  CHECK(summary(fs::type_as(fs::narrow<0, 0, 2>(indices{}), embedded)).starts_with("f32[2] if "));
  static_assert(fs::conditions(fs::type_as(fs::narrow<0, 0, 2>(indices{}), embedded)).size() == 2);
}

TEST_CASE("The functions that are no ops keep conditions") {
  const auto [first, second] = fs::make_tuple(table, embedded);
  CHECK(summary(first) == "f32[448,8] if T <= 448");
  CHECK(summary(-second) == "f32[T,8] if T <= 448");
  CHECK(summary(hidden{} * embedded) == "f32[T,8] if T <= 448");
  CHECK(summary(fs::get<"w">(fs::dict_of(fs::kw<"w">(table), fs::kw<"x">(embedded)))) == "f32[448,8] if T <= 448");
  CHECK(summary(fs::get<0>(fs::abstract(fs::make_tuple(table, embedded)))) == "f32[448,8] if T <= 448");
  CHECK(summary(fs::with_dims(fs::reshape<>, -1)(embedded)) == "f32[8*T] if T <= 448");
  CHECK(summary(fs::index_put<":">(hidden{}, embedded)) == "f32[T,8] if T <= 448");
  CHECK(summary(fs::rearrange<"t d -> d t">(embedded)) == "f32[8,T] if T <= 448");

  constexpr auto ignores = fs::signature<"f32[t,d] -> f32[_,d]">([](auto) { return table; });
  CHECK(summary(ignores(embedded)) == "f32[448,8] if T <= 448");

  fs::abstract total(hidden{});
  total += embedded;
  CHECK(summary(total) == "f32[T,8] if T <= 448");
}

TEST_CASE("A run-time tuple or list takes over the conditions of its items") {
  const fs::abstract item(embedded);
  const fs::abstract items = fs::abstract::tuple_of({fs::abstract(table), item, item});
  CHECK(summary(fs::get<0>(items)) == "f32[448,8] if T <= 448");
  CHECK(fs::conditions(items).size() == 1);
  CHECK_FALSE(fs::proven(fs::abstract::list_of({item})));
}

TEST_CASE("A loop keeps conditions around a body that takes a plain tensor") {
  constexpr auto plain = [](hidden x) { return x + embedded; };
  CHECK(summary(fs::iterate<3>(plain, hidden{})) == "f32[T,8] if T <= 448");
  CHECK(summary(fs::iterate<2>([](hidden x, auto) { return x; }, embedded)) == "f32[T,8] if T <= 448");
  CHECK(summary(fs::iterate<1>([](hidden x) { return fs::abstract(x); }, embedded)) == "f32[T,8] if T <= 448");
  CHECK(summary(fs::fixed_point(embedded, [](hidden x) { return x; })) == "f32[T,8] if T <= 448");
}

TEST_CASE("fixed_point proves no lookup by indices that grow in each round") {
  constexpr auto step = [](auto ids) { return fs::with_sizes_of(ids + int_c<1>, fs::embedding(ids, table)); };
  static_assert(fs::proven(step(fs::arange<4>())));
  static_assert(!fs::proven(fs::fixed_point(fs::arange<4>(), step)));
  CHECK_FALSE(fs::proven(fs::fixed_point(fs::abstract(fs::arange<4>()), step)));
}

template <class Given>
concept always_holds = requires(Given given) { fs::always(given); };

TEST_CASE("always refuses a result with conditions, and lists them") {
  static_assert(always_holds<hidden> && !always_holds<decltype(embedded)>);
  static_assert(std::same_as<decltype(fs::always(positions)), decltype(fs::arange<T>())>);
  CHECK(fs::always(fs::abstract(table)) == table);
  CHECK_THROWS_WITH(fs::always(fs::abstract(fs::narrow<0, 0, 2>(embedded))),
                    "ValueError: always(f32[2,8]): it holds only if T <= 448 (from embedding), T >= 2 (from narrow)");
}

TEST_CASE("An item of a run-time container cannot be assigned to") {
  static_assert(std::is_assignable_v<fs::abstract&, fs::abstract>);
  static_assert(!std::is_assignable_v<decltype(fs::get<0>(std::declval<fs::abstract&>())), fs::abstract>);
}

}  // namespace
