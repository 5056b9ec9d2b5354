// Refusals that point at the likely mistake, and the `checked` form of `expect`.

#include <concepts>
#include <string>

#include "foreshape/foreshape.hpp"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::field, fs::tensor;
using support::complaint, support::infer;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

TEST_CASE("Operands are called transposed only if one swap makes them fit") {
  CHECK(complaint(fs::add, {"f32[B,3,4]", "f32[4,3]"}).ends_with("transpose<0, 1> of [4,3] would fit"));
  CHECK(complaint(fs::mul, {"f32[3,7,4]", "f32[2,4,1,3]"}).ends_with("transpose<1, 3> of [2,4,1,3] would fit"));
  CHECK(complaint(fs::add, {"f32[3,4]", "f32[4,5]"}).ends_with("neither is 1"));
  CHECK(complaint(fs::add, {"f32[2,3,4]", "f32[5,4,3]"}).ends_with("neither is 1"));
}

TEST_CASE("A product says so if the other dim of its right operand would fit") {
  CHECK(complaint(fs::matmul, {"f32[B,3,4]", "f32[B,5,4]"}).ends_with("transpose<-2, -1> of [B,5,4] would fit"));
  CHECK(complaint(fs::matmul, {"f32[2,3,4]", "f32[7,5,4]"}).ends_with("4 != 5"));
  CHECK(complaint(fs::matmul, {"f32[3,4]", "f32[5,3]"}).ends_with("4 != 5"));
  CHECK(complaint(fs::matmul, {"f32[3,4]", "f16[5,4]"}).ends_with("f32 != f16"));
}

TEST_CASE("A weight whose other dim would fit may be the wrong one, and so is not called transposed") {
  CHECK(complaint(fs::linear, {"f32[B,4]", "f32[4,5]"})
            .ends_with("4 != 5; as [out, in], operand 1 takes 5 features and gives 4"));
  CHECK(complaint(fs::matmul, {"f32[B,4]", "f32[5,4]"})
            .ends_with("4 != 5; as [in, out], operand 1 takes 5 features and gives 4"));
}

TEST_CASE("A wrong axis is not offered checked") {
  const std::string said = fs::concat<0>.answer({fs::parse("f32[8,P]"), fs::parse("f32[8,T]")}, true).error().message;
  CHECK(said.ends_with("P and T are not known to be equal"));
}

TEST_CASE("A missing key names the nearest") {
  const char* const table = R"({1: 0, "layers.11.weight": 0, "layers.1.weight": 0, "layers.1.bias": 0})";
  CHECK(complaint(fs::dict_getitem, {table, R"("layers.1.wieght")"}).ends_with(R"(the nearest is "layers.1.weight")"));
  CHECK(complaint(fs::dict_getitem, {table, R"("layer.1.bias")"}).ends_with(R"(the nearest is "layers.1.bias")"));
  CHECK(complaint(fs::dict_getitem, {table, R"("x")"}).ends_with(R"(there is no key "x")"));
  CHECK(complaint(fs::dict_getitem, {table, "2"}).ends_with("there is no key i64(2)"));
}

struct named_weights : fs::dict<field<"weight", tensor<f32, 3, 2>>> {};
static_assert(fs::get<"weight">(named_weights{}) == tensor<f32, 3, 2>{});
static_assert(fs::len(named_weights{}) == fs::int_c<1>);

constexpr auto hope = fs::checked(fs::expect);
static_assert(!std::invocable<decltype(fs::expect), tensor<f32, B>, tensor<f32, T>>);
static_assert(!fs::proven(hope(tensor<f32, B>{}, tensor<f32, T>{})));
static_assert(fs::proven(hope(tensor<f32, B>{}, tensor<f32, B>{})));

TEST_CASE("checked(expect) carries what it cannot prove") {
  CHECK(infer(hope, {"f32[B,T]", "f32[B,8]"}) == "f32[B,8] if T == 8");
  CHECK(infer(hope, {"(f32[T], 1)", "(f32[8], 1)"}) == "(f32[8], i64(1)) if T == 8");
  CHECK(infer(hope, {"f32[?]", "f32[3]"}).starts_with("f32[3] if "));
  CHECK(infer(hope, {"f32[B,7]", "f32[B,8]"}) == "ValueError");
  CHECK(infer(hope, {"f32[B]", "f32[B,1]"}) == "ValueError");
  CHECK(infer(hope, {"f32[B]", "f16[B]"}) == "TypeError");
  CHECK(infer(hope, {"(f32[T], 1)", "(f32[T], 2)"}) == "ValueError");
  CHECK(infer(hope, {"(f32[T], 1)", "(f32[T],)"}) == "ValueError");
  CHECK(infer(fs::expect, {"f32[B]", "f32[T]"}) == "ValueError");
}

}  // namespace
