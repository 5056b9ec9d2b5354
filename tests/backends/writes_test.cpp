// Real data is never dropped, and a write either changes what it names or does not compile.

#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>

#include "support/catch.hpp"
#include "support/toy_backend.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor, support::toy;

constexpr auto T = fs::dim<"T">;
using row = tensor<f32, T>;
using real_row = fs::attached<row, support::toy_backend<0>>;

real_row filled_with(float value) {
  return fs::attach(row{}, toy({5}, value));
}

template <class Target>
concept takes_sum = requires(real_row value) { std::declval<Target>() += value; };

template <class Items>
concept binds_members = requires { std::declval<Items>().template get<0>(); };

template <class Left, class Right>
concept compares =
    requires(Left left, Right right) { left == right; } || requires(Left left, Right right) { left != right; };

template <class Given>
concept always_holds = requires(Given given) { fs::always(given); };

TEST_CASE("Real data does not convert to its description") {
  using pair = decltype(fs::make_tuple(filled_with(1), filled_with(2)));
  static_assert(!std::is_convertible_v<real_row, row> && !std::is_convertible_v<real_row&, row&>);
  static_assert(!std::is_convertible_v<real_row, const row&> && !std::is_assignable_v<row&, real_row>);
  static_assert(!std::is_convertible_v<pair, fs::tuple<row, row>>);

  const auto twice = [](fs::described_by<tensor<f32, fs::unknown>> auto x) { return x + x; };
  CHECK(twice(filled_with(2)).data().first() == 4);
}

TEST_CASE("On real data, always sees the conditions that were met, and assume keeps the data") {
  const auto head = fs::narrow<0, 0, 3>(filled_with(1));
  static_assert(always_holds<real_row> && !always_holds<decltype(head)>);
  CHECK_FALSE(fs::proven(head));
  CHECK(to_string(fs::conditions(head)[0]) == "T >= 3");
  CHECK(fs::always(fs::assume(head)).data().values == head.data().values);
  static_assert(!fs::proven(decltype(fs::type_as(row{}, head)){}));
}

TEST_CASE("A result or a member with data cannot be written to") {
  auto cache = fs::make_tuple(filled_with(1), filled_with(2));
  auto weights = fs::dict_of(fs::kw<"w">(filled_with(1)));
  static_assert(std::is_assignable_v<real_row&, real_row> && takes_sum<real_row&>);
  static_assert(!std::is_assignable_v<real_row, real_row> && !takes_sum<real_row>);

  auto&& item = fs::get<0>(cache);
  auto&& weight = fs::get<"w">(weights);
  static_assert(!std::is_assignable_v<decltype((item)), real_row> && !takes_sum<decltype((item))>);
  static_assert(!std::is_assignable_v<decltype((weight)), real_row> && !takes_sum<decltype((weight))>);

  static_assert(binds_members<decltype(cache)> && binds_members<const decltype(cache)&>);
  static_assert(!binds_members<decltype(cache)&>);
  static_assert(!std::is_reference_v<decltype(fs::get<0>(cache).data())>);
}

TEST_CASE("A write to a variable, a reference to it or a bound copy changes just that") {
  auto x = filled_with(1);
  [](auto& target) { target += target; }(x);
  CHECK(x.data().first() == 2);

  auto cache = fs::make_tuple(x, x);
  auto [keys, values] = cache;
  keys += values;
  CHECK((keys.data().first() == 4 && fs::get<0>(cache).data().first() == 2));
  cache = fs::tuple_setitem(cache, fs::int_c<0>, keys);
  CHECK(fs::get<0>(cache).data().first() == 4);
}

constexpr auto add_if_alike(const auto& x, const auto& y) {
  if constexpr (fs::same_description<decltype(x), decltype(y)>) {
    return x + y;
  } else {
    return y;
  }
}

TEST_CASE("== is refused on real data, and same_description compares shapes") {
  static_assert(compares<row, row> && compares<fs::abstract, row>);
  static_assert(!compares<real_row, real_row> && !compares<real_row, row> && !compares<row, real_row>);
  static_assert(!compares<fs::abstract, real_row> && !compares<real_row, fs::abstract>);

  static_assert(add_if_alike(row{}, row{}) == row{} && add_if_alike(row{}, tensor<f32, 3>{}) == tensor<f32, 3>{});
  CHECK(add_if_alike(filled_with(1), filled_with(2)).data().first() == 3);
  CHECK(add_if_alike(filled_with(1), fs::attach(tensor<f32, 3>{}, toy({3}, 2))).data().first() == 2);
}

}  // namespace
