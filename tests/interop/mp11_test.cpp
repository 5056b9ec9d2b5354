#include <string>
#include <type_traits>

#include "foreshape/interop/mp11.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;
using namespace boost::mp11;

using input = tensor<f32, dim<"B">, 4>;
using weights = list<tensor<f32, 4, 8>, tensor<f32, 8, 2>>;
using table = dict<field<"w", input>, entry<constant<i64, 1>, none_type>>;

TEST_CASE("Containers are Mp11 lists, and a dict is an Mp11 map") {
  STATIC_REQUIRE(mp_size<weights>::value == 2);
  STATIC_REQUIRE(mp_push_front<tuple<input>, none_type>{} == "(none, f32[B,4])"_abs);
  STATIC_REQUIRE(mp_rename<mp_reverse<weights>, tuple>{} == "(f32[8,2], f32[4,8])"_abs);
  STATIC_REQUIRE(mp_is_map<table>::value);
  STATIC_REQUIRE(std::is_same_v<mp_second<mp_map_find<table, string_constant<"w">>>, input>);
  STATIC_REQUIRE(mp_map_erase<table, string_constant<"w">>{} == "{1: none}"_abs);
}

TEST_CASE("Ops work with mp_transform, mp_fold and mp_valid") {
  STATIC_REQUIRE(mp_transform<type_op<transpose<0, 1>>::fn, weights>{} == "[f32[8,4], f32[2,8]]"_abs);
  STATIC_REQUIRE(mp_fold_q<weights, input, type_op<matmul>>{} == "f32[B,2]"_abs);
  STATIC_REQUIRE(mp_valid<type_op<matmul>::fn, input, mp_first<weights>>::value);
  STATIC_REQUIRE_FALSE(mp_valid<type_op<matmul>::fn, input, mp_second<weights>>::value);
  STATIC_REQUIRE(std::is_same_v<result_t<getitem, weights, mp_int<-1>>, tensor<f32, 8, 2>>);
  STATIC_REQUIRE_FALSE(mp_valid_q<type_op<getitem>, weights, mp_size_t<2>>::value);
}

TEST_CASE("Results with conditions go into a container through make_tuple") {
  using results =
      mp_transform_q<mp_bind_back<type_op<checked(matmul)>::fn, tensor<f32, 3, 2>>, mp_list<tensor<f32, 1, dim<"K">>>>;
  using hoisted = mp_apply_q<type_op<make_tuple>, results>;
  STATIC_REQUIRE_FALSE(proven(hoisted{}));
  STATIC_REQUIRE_FALSE(visit_at(hoisted{}, 0, [](auto item) { return proven(item); }));
  STATIC_REQUIRE(std::is_same_v<assume_t<hoisted>, tuple<tensor<f32, 1, 2>>>);
}

TEST_CASE("A run-time index visits an item with its own type") {
  const auto mixed = make_tuple(int_c<1>, input{}, none_c);
  const auto spelled = [](auto item) -> std::string { return to_string(decltype(item){}); };
  CHECK(visit_at(mixed, 1, spelled) == "f32[B,4]");
  CHECK(visit_at(mixed, -1, spelled) == "none");
  CHECK(try_visit_at(mixed, 0U, spelled).value() == "i64(1)");
  CHECK_THROWS_WITH(visit_at(mixed, 3, spelled), Catch::Matchers::EndsWith("index 3 is out of range for length 3"));

  int visits = 0;
  CHECK(try_visit_at(mixed, 2, [&](auto) { ++visits; }).has_value());
  CHECK(try_visit_at(mixed, -4, [&](auto) { ++visits; }).error().kind == error_kind::index);
  CHECK(visits == 1);
}

}  // namespace
