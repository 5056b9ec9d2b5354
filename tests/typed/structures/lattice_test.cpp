#include "foreshape/foreshape.hpp"
#include "support/both_roads.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;
using support::example;

TEST_CASE("Two shapes match, clash, or leave a condition") {
  example<"f32[2,3], f32[2,3]">(merge, "f32[2,3]");
  example<"f32[B,3], f32[B,3]">(merge, "f32[B,3]");
  example<"f32[0], f32[0]">(merge, "f32[0]");
  example<"f32[2,3], f32[2,4]">(merge, "ValueError");
  example<"f32[B,3], f32[B,4]">(merge, "ValueError");
  example<"f32[?], f32[?,?]">(merge, "ValueError");
  example<"f32[B,B], f32[2,3]">(merge, "ValueError");
  example<"f32[?], f32[3]">(merge, "f32[3] if ? == 3");
  example<"f32[?], f32[?]">(merge, "f32[?] if ? == ?");
  example<"f32[?], f32[B]">(merge, "f32[B] if ? == B");
  example<"f32[B], f32[3]">(merge, "f32[3] if B == 3");
  example<"f32[B], f32[C]">(merge, "f32[B] if C == B");
  example<"f32[*], f32[*]">(merge, "f32[*] if the shape of unknown rank fits");
}

TEST_CASE("merge keeps the better informed side of each dim") {
  example<"f32[?,3], f32[B,?]">(merge, "f32[B,3] if 3 == ? and ? == B");
  example<"f32[*], f32[2]">(merge, "f32[2] if the shape of unknown rank fits rank 1");
  example<"f32[2], f32[3]">(merge, "ValueError");
}

TEST_CASE("broaden forgets the contents of tensors") {
  example<"(i32[1]{5}, 3)">(broaden, "(i32[1], 3)");
  example<R"(ref("w", f32[1]{0}))">(broaden, R"(ref("w", f32[1]))");
  example<"{i32[1]{1}: i32[1]{1}}">(broaden, "{i32[1]{1}: i32[1]}");
}

TEST_CASE("broaden_all forgets scalars too") {
  example<R"([3, {"a": (true, "s")}, none])">(broaden_all, R"([i64(?), {"a": (bool(?), str(?))}, none])");
  example<R"((kw("k", B), refkey("w"), type(f32), U, list<i64(?)...>))">(
      broaden_all, R"((kw("k", i64(?)), refkey("w"), type(f32), U, list<i64(?)...>))");
}

TEST_CASE("Joined shapes keep their equal dims") {
  example<"f32[2,3], f32[4,3]">(join, "f32[?,3]");
  example<"f32[B,3], f32[B,?]">(join, "f32[B,?]");
  example<"f32[B], f32[C]">(join, "f32[?]");
  example<"f32[2], f32[2,3]">(join, "f32[*]");
  example<"f32[1], f32[]">(join, "f32[*]");
}

TEST_CASE("join describes one or the other") {
  example<"">(join, "ValueError");
  example<"1, 1, 2">(join, "i64(?)");
  example<"1, 2">(join, "i64(?)");
  example<"1, i32(1)">(join, "TypeError");
  example<"f32(?), f32[]">(join, "TypeError");
  example<"f32[2], f32[3]">(join, "f32[?]");
  example<"i32[1]{1}, i32[1]{1}">(join, "i32[1]{1}");
  example<"i32[1]{1}, i32[1]{2}">(join, "i32[1]");
  example<"f32[2], f16[2]">(join, "TypeError");
  example<R"(ref("a", f32[2]), ref("b", f32[2]))">(join, "ref(?, f32[2])");
  example<R"(ref("a", f32[2]), ref("a", f16[2]))">(join, "TypeError");
  example<R"(ref("a", f32[2]), f32[2])">(join, "f32[2]");
  example<R"(ref("a", f32[2]), f16[2])">(join, "TypeError");
  example<R"(refkey("a"), refkey("b"))">(join, "refkey(?)");
  example<R"((1, "a"), (2, "a"))">(join, R"((i64(?), "a"))");
  example<"(1,), [1]">(join, "TypeError");
  example<"[1], [1, 2]">(join, "list<i64(?)...>");
  example<R"([1], [1, "a"])">(join, "TypeError");
  example<"list<...>, [f32[2]]">(join, "list<f32[2]...>");
  example<"list<...>, (1,)">(join, "TypeError");
  example<R"({"a": 1}, {"a": 2})">(join, R"({"a": i64(?)})");
  example<R"({"a": 1}, {"b": 1})">(join, "TypeError");
  example<R"(kw("k", 1), kw("k", 2))">(join, R"(kw("k", i64(?)))");
  example<R"(kw("k", 1), kw("j", 1))">(join, "TypeError");
  example<"slice(1, none, 2), slice(3, none, 2)">(join, "slice(i64(?), none, 2)");
  example<"none, none">(join, "none");
  example<"none, 1">(join, "TypeError");
  example<"U, IO">(join, "TypeError");
  example<"type(f32), type(i32)">(join, "TypeError");
  example<"1, any">(join, "any");
}

TEST_CASE("join_strict refuses shapes that provably differ") {
  example<"f32[2], f32[3]">(join_strict, "ValueError");
  example<"(f32[B],), (f32[B+1],)">(join_strict, "ValueError");
  example<"f32[1], f32[]">(join_strict, "ValueError");
  example<"f32[B], f32[3]">(join_strict, "f32[?]");
}

TEST_CASE("Uniform items have a common element") {
  example<"1, 2">(common_element, "i64(?)");
  example<"f32[B], f32[B]">(common_element, "f32[B]");
  example<"f32[?], f32[3]">(common_element, "f32[3] if ? == 3");
  example<R"(ref("a", f32[2]), f32[2])">(common_element, "f32[2]");
  example<R"((1, any), (2, "a"))">(common_element, "(i64(?), any)");
  example<"list<...>, list<f32[2]...>">(common_element, "list<f32[2]...>");
  example<"1, any">(common_element, "any");
  example<R"(1, any, "a")">(common_element, "TypeError");
  example<"1, f32(1)">(common_element, "TypeError");
  example<"f32[2], f32[3]">(common_element, "TypeError");
  example<"f32[B], f32[2], f32[3]">(common_element, "TypeError");
  example<"(1,), (1, 2)">(common_element, "TypeError");
  example<"(1,), [1]">(common_element, "TypeError");
  example<"type(f32), type(i32)">(common_element, "TypeError");
}

TEST_CASE("A uniform sequence can take a dynamic length") {
  example<"(1, 2)">(to_dynamic_length, "tuple<i64(?)...>");
  example<"[]">(to_dynamic_length, "list<...>");
  example<"[f32[2], f32[3]]">(to_dynamic_length, "TypeError");
  example<R"([1, "a"])">(to_dynamic_length, "TypeError");
  example<R"([{"a": 1}])">(to_dynamic_length, "TypeError");
}

TEST_CASE("The flag of make_mutable is a constant bool") {
  example<"1, false">(make_mutable, "i64(?)");
  example<"[1], 1">(make_mutable, "TypeError");
  example<"[1], bool(?)">(make_mutable, "TypeError");
  example<"">(make_mutable, "TypeError");
  example<"[1], true, true">(make_mutable, "TypeError");
}

TEST_CASE("Only numbers, tensors and containers of them can be run-time inputs") {
  example<"(true, [f32[2]])">(make_mutable, "(bool(?), [f32[2]])");
  example<"(list<i64(?)...>,)">(make_mutable, "(list<i64(?)...>,)");
  example<"(list<str(?)...>,)">(make_mutable, "TypeError");
  example<R"("a")">(make_mutable, "TypeError");
  example<"none">(make_mutable, "TypeError");
  example<"type(f32)">(make_mutable, "TypeError");
  example<"(1, none)">(make_mutable, "TypeError");
  example<R"({"a": "s"})">(make_mutable, "TypeError");
  example<R"(kw("k", 1))">(make_mutable, "TypeError");
}

TEST_CASE("make_mutable keeps the structure and forgets the constants") {
  example<R"({"a": (1, i32[1]{5})})">(make_mutable, R"({"a": (i64(?), i32[1])})");
  example<"[]">(make_mutable, "[]");
  example<"any">(make_mutable, "any");
}

TEST_CASE("A dynamic length cannot be made fixed again") {
  example<"list<i64(?)...>">(make_mutable, "ValueError");
  example<"list<i64(?)...>, true">(make_mutable, "list<i64(?)...>");
}

TEST_CASE("make_mutable can forget the length") {
  example<"[1, 2], true">(make_mutable, "list<i64(?)...>");
  example<"(), true">(make_mutable, "tuple<...>");
  example<R"(["a"], true)">(make_mutable, "list<str(?)...>");
  example<"(f32[B], f32[4]), true">(make_mutable, "tuple<f32[4]...> if B == 4");
  example<"any, true">(make_mutable, "any");
  example<"1, true">(make_mutable, "TypeError");
  example<R"({"a": 1}, true)">(make_mutable, "TypeError");
  example<"[1, f32(1)], true">(make_mutable, "TypeError");
  example<"[f32[2], f32[3]], true">(make_mutable, "TypeError");
}

}  // namespace
