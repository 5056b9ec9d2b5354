#include <string>
#include <unordered_set>

#include "foreshape/typed/ops/values.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;

template <fixed_text Notation>
using typed_t = typename detail::lifted<detail::notation_source<Notation>>::type;

constexpr int neither = 0;
constexpr int both = 2;

/// On how many roads the comparison is true: on types while compiling, and on values at run time.
template <fixed_text Left, fixed_text Right, class Comparison>
int compared(Comparison compare) {
  constexpr bool on_types = Comparison{}(typed_t<Left>{}, typed_t<Right>{});
  return (on_types ? 1 : 0) + (compare(parse(Left.view()), parse(Right.view())) ? 1 : 0);
}

constexpr auto exactly = [](auto left, auto right) { return left == right; };
constexpr auto approximately = [](auto left, auto right) { return approx_equal(left, right); };
constexpr auto as_python = [](auto left, auto right) { return py_equal(left, right); };

TEST_CASE("Equal values have the same kind and width") {
  CHECK(compared<"i32(1)", "i32(1)">(exactly) == both);
  CHECK(compared<R"(refkey("w"))", R"(refkey("w"))">(exactly) == both);
  CHECK(compared<"none", "none">(exactly) == both);
  CHECK(compared<"type(f32)", "type(f32)">(exactly) == both);
  CHECK(compared<"any", "any">(exactly) == both);
  CHECK(compared<"i32(1)", "i64(1)">(exactly) == neither);
  CHECK(compared<"u8(1)", "i8(1)">(exactly) == neither);
  CHECK(compared<"true", "1">(exactly) == neither);
  CHECK(compared<"f32(1)", "f64(1)">(exactly) == neither);
  CHECK(compared<R"("w")", R"(refkey("w"))">(exactly) == neither);
  CHECK(compared<"any", "1">(exactly) == neither);
  CHECK(compared<"U", "IO">(exactly) == neither);
}

TEST_CASE("Floats are equal when their bits are") {
  CHECK(compared<"f32(inf)", "f32(inf)">(exactly) == both);
  CHECK(compared<"f32(nan)", "f32(nan)">(exactly) == both);
  CHECK(compared<"f32(0)", "f32(1e-7)">(exactly) == neither);
  CHECK(compared<"f32(0)", "f32(-0)">(exactly) == neither);
}

TEST_CASE("approx_equal allows less than an epsilon") {
  CHECK(compared<"f32(0)", "f32(1e-7)">(approximately) == both);
  CHECK(compared<"[f32(1e-7)]", "[f32(2e-7)]">(approximately) == both);
  CHECK(compared<"f32(0)", "f32(2e-7)">(approximately) == neither);
  CHECK(compared<"f64(0)", "f64(1e-7)">(approximately) == neither);
  CHECK(compared<"f32(inf)", "f32(inf)">(approximately) == neither);
}

TEST_CASE("Compound values are equal part by part, in order") {
  CHECK(compared<R"((1, ["a"]))", R"((1, ["a"]))">(exactly) == both);
  CHECK(compared<"i32[2]{7,7}", "i32[2]{7...}">(exactly) == both);
  CHECK(compared<"i32[0]{}", "i32[0]{7...}">(exactly) == both);
  CHECK(compared<"i32[2]{7,7}", "i32[2]{7,8}">(exactly) == neither);
  CHECK(compared<"(1, 2)", "[1, 2]">(exactly) == neither);
  CHECK(compared<R"(kw("a", 1))", R"(kw("b", 1))">(exactly) == neither);
  CHECK(compared<R"({"a": 1, "b": 2})", R"({"b": 2, "a": 1})">(exactly) == neither);
}

TEST_CASE("py_equal compares numbers by their exact value") {
  CHECK(compared<"1", "f64(1)">(as_python) == both);
  CHECK(compared<"true", "u8(1)">(as_python) == both);
  CHECK(compared<"f32(0)", "f32(-0)">(as_python) == both);
  CHECK(compared<"u64(9223372036854775808)", "f32(9223372036854775808)">(as_python) == both);
  CHECK(compared<R"({"a": 1, "b": 2})", R"({"b": 2, "a": true})">(as_python) == both);
  CHECK(compared<"1", R"("1")">(as_python) == neither);
  CHECK(compared<"i8(-1)", "u8(255)">(as_python) == neither);
  CHECK(compared<"f32(0.1)", "f64(0.1)">(as_python) == neither);
  CHECK(compared<"9007199254740993", "f64(9007199254740992)">(as_python) == neither);
  CHECK(compared<"f32(nan)", "f32(nan)">(as_python) == neither);
  CHECK(compared<"(1,)", "[1]">(as_python) == neither);
}

TEST_CASE("Abstracts are equal as descriptions") {
  CHECK(compared<"f32[?]", "f32[?]">(exactly) == both);
  CHECK(compared<"f32[B]", "f32[?]">(exactly) == neither);
  CHECK(compared<"f32(?)", "f32[]">(exactly) == neither);
  CHECK(compared<R"(ref("a", f32[2]))", R"(ref("b", f32[2]))">(exactly) == neither);
  CHECK(compared<"()", "tuple<...>">(exactly) == neither);
}

TEST_CASE("The hash is the same while compiling and at run time") {
  constexpr auto compiled = hash("slice(1, 5, 2)"_abs);
  CHECK(compiled == hash(parse("slice(1, 5, 2)")));
  CHECK(compiled != hash(parse("slice(5, 1, 2)")));
  CHECK(std::unordered_set<abstract>{parse("i32[2]{7,7}"), parse("i32[2]{7...}"), parse("1")}.size() == 2);
}

template <fixed_text Notation>
void check_texts(const std::string& plain, const std::string& dump) {
  CHECK(plain_text(typed_t<Notation>{}).c_str() == plain);
  CHECK(plain_text(parse(Notation.view())).c_str() == plain);
  CHECK(dump_text(typed_t<Notation>{}).c_str() == dump);
  CHECK(dump_text(parse(Notation.view())).c_str() == dump);
}

TEST_CASE("Values have MindSpore's plain and dump texts") {
  STATIC_REQUIRE(plain_text(constant<f32, 1.5F>{}) == "1.500000");
  check_texts<"true">("true", "Bool(1)");
  check_texts<"i64(3)">("3", "I64(3)");
  check_texts<"u8(65)">("65", "U8(65)");
  check_texts<"f32(1.5)">("1.500000", "F32(1.5)");
  check_texts<"f64(1.5)">("1.500000", "F64(1.5)");
  check_texts<R"("a")">("a", R"("a")");
  check_texts<R"(refkey("w"))">("RefKey[w]", R"(RefKey["w"])");
  check_texts<R"((1, "a"))">("(1, a)", R"((I64(1), "a"))");
  check_texts<"[1]">("[1]", "[I64(1)]");
  check_texts<"(1,)">("(1)", "(I64(1))");
  check_texts<"slice(1, 5, 2)">("Slice[1 : 5 : 2]", "Slice[1 : 5 : 2]");
  check_texts<R"(kw("k", 3))">("KeywordArg[key : k, value : 3]", "KeywordArg[key : k, value : 3]");
  check_texts<R"({"a": 1, "b": 2})">("dict: {keys: (a, b), values: (1, 2)}", "dict: {keys: (a, b), values: (1, 2)}");
  check_texts<"[U, IO, none, any, type(f32)]">("[U, IO, None, AnyValue, Float32]", "[U, IO, None, AnyValue, Float32]");
}

TEST_CASE("A shape has an integer form") {
  CHECK(to_string(shape::from_ints({-1, 3}).value()) == "[?,3]");
  CHECK(to_string(shape::from_ints({-2}).value()) == "[*]");
  CHECK(shape::from_ints({-2, 3}).error().kind == error_kind::value);
  CHECK(shape::from_ints({-3}).error().kind == error_kind::value);
}

}  // namespace
