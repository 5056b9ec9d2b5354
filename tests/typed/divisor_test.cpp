// A divisor that is 0 is refused, and one that may be leaves a condition.

#include <concepts>
#include <string>

#include "foreshape/foreshape.hpp"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor, support::summary;

constexpr auto P = fs::dim<"P", 0>;
constexpr auto T = fs::dim<"T">;

constexpr fs::tensor_info quotient_of_dims(fs::rule_context&, const fs::tensor_info& x) {
  return {x.type, {x.dims[0] / x.dims[1]}};
}

TEST_CASE("a dim's divisor is required not to be 0, wherever the dim enters a call") {
  constexpr tensor<f32, P> cache;
  static_assert(!fs::proven(fs::new_zeros<6 / P>(cache)));
  static_assert(!fs::proven(fs::roll<0, 6 % P>(cache)));
  static_assert(!fs::proven(fs::relu(tensor<f32, 6 / P>{})));
  static_assert(!fs::proven(fs::add(cache, fs::dim_c<6 / P>)));
  static_assert(!fs::proven(fs::op<"quotient", quotient_of_dims>{}(tensor<f32, T, P>{})));
  static_assert(fs::proven(fs::roll<0, 6 / T>(cache)) && fs::proven(fs::relu(tensor<f32, 6 / (P + 1)>{})));
  static_assert(!std::invocable<decltype(fs::roll<0, T / (P - P)>), decltype(cache)>);
  CHECK(summary(fs::roll<0, 6 / P>.try_call(cache)) == "f32[P{0..}] if P{0..} >= 1");
  CHECK(summary(fs::roll<0, 6 / (T / 2)>.try_call(cache)) == "f32[P{0..}] if T >= 2");
  CHECK(summary(fs::roll<0, 6 / (T - 3)>.try_call(cache)).ends_with("!= 0"));
  CHECK(summary(fs::with_dims(fs::roll<0, fs::unknown>, 6 / P).try_call(cache)) == "f32[P{0..}] if P{0..} >= 1");
  CHECK(summary(fs::zeros.try_call(fs::make_tuple(fs::dim_c<6 / P>), fs::type_c<f32>)).ends_with("if P{0..} >= 1"));
  CHECK(summary(fs::relu.try_call(fs::parse("f32['a/b'{0..}]"))) == "f32['a/b'{0..}]");
}

TEST_CASE("real sizes that make a divisor 0 are refused") {
  fs::bindings sizes;
  CHECK(!sizes.try_match(fs::roll<0, 6 / P>(tensor<f32, P>{}), {0}));
  CHECK(!sizes.try_match(tensor<f32, P, 6 / P>{}, {0, 6}));
  sizes.match(tensor<f32, P>{}, {0});
  CHECK(!sizes.try_get(6 / P));
}

TEST_CASE("an integer division requires a divisor that is not 0") {
  constexpr tensor<i64, T> ids;
  static_assert(!std::invocable<decltype(fs::floor_divide), decltype(ids), decltype(fs::int_c<0>)>);
  static_assert(!fs::proven(fs::remainder(ids, fs::dim_c<P>)) && fs::proven(fs::remainder(ids, fs::dim_c<T>)));
  static_assert(!fs::proven(ids % 2) && fs::proven(ids % fs::int_c<2>));
  static_assert(fs::proven(fs::floor_divide(tensor<f32, T>{}, 0)) && fs::proven(fs::floor_divide(ids, ids)));
  const auto divided_by = [&](const auto& divisor) { return summary(fs::floor_divide.try_call(ids, divisor)); };
  CHECK(divided_by(0) == "ValueError");
  CHECK(divided_by(-2) == "i64[T]");
  CHECK(divided_by(fs::arange<T>()) == "ValueError");
  CHECK(divided_by(fs::zeros_like(ids)) == "ValueError");
  CHECK(divided_by(fs::arange<1, T + 1>()) == "i64[T]");
  CHECK(divided_by(fs::arange<P, P + T>()) == "i64[T] if P{0..} >= 1");
  CHECK(divided_by(fs::arange<-T, 0>()) == "i64[T]");
  CHECK(divided_by(fs::arange<-1, T - 1>()) == "i64[T] if ? != 0");
  // Nothing is divided where there is no element.
  CHECK(summary(fs::remainder.try_call(fs::arange<P>(), fs::dim_c<P>)) == "i64[P{0..}]");
}

}  // namespace
