#include "foreshape/foreshape.hpp"
#include "support/both_roads.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;
using support::example;

TEST_CASE("A key is a constant, or a tuple of keys") {
  example<R"(("a", f32(1.5), type(f32), none, i32[1]{1}, (1, ("a",)), ()), (1, 2, 3, 4, 5, 6, 7))">(
      make_dict, R"({"a": 1, f32(1.5): 2, type(f32): 3, none: 4, i32[1]{1}: 5, (1, ("a",)): 6, (): 7})");
  example<"{}, i64(?)">(dict_get, "TypeError");
  example<"{}, str(?)">(dict_get, "TypeError");
  example<"{}, f32[2]">(dict_get, "TypeError");
  example<"{}, [1]">(dict_get, "TypeError");
  example<"{}, (1, i64(?))">(dict_get, "TypeError");
  example<"{}, (1, [2])">(dict_get, "TypeError");
  example<"{}, tuple<i64(?)...>">(dict_get, "TypeError");
  example<"{}, {}">(dict_get, "TypeError");
  example<"{}, slice(1, 2, 1)">(dict_get, "TypeError");
  example<"{}, any">(dict_get, "TypeError");
  example<"{}, i64(B)">(dict_get, "TypeError");
  example<"((f32(nan),),), (f32[1],)">(make_dict, "ValueError");
}

TEST_CASE("Keys are one if Python says they are equal") {
  example<R"((1, i32(1), f64(1), true, "1"), (1, 2, 3, 4, 5))">(make_dict, R"({1: 4, "1": 5})");
  example<"{(1, 0): f32[1]}, (true, f32(-0))">(dict_getitem, "f32[1]");
  example<"{1: f32[1]}, true, f32[2]">(dict_setitem, "{1: f32[2]}");
}

TEST_CASE("strict_keys keeps equal numbers of different dtypes apart") {
  example<"(1, i32(1), true, 1), (1, 2, 3, 4)">(strict_keys(make_dict), "strict{1: 4, i32(1): 2, true: 3}");
  example<"strict{1: f32[1], true: f32[2]}, true">(strict_keys(dict_getitem), "f32[2]");
  example<"{1: f32[1]}, true">(strict_keys(dict_contains), "false");
  example<"strict{1: f32[1], true: f32[2]}, true">(dict_getitem, "ValueError");
}

TEST_CASE("make_dict pairs two fixed-length sequences") {
  example<R"(("a", 2), [f32[1], f32[2]])">(make_dict, R"({"a": f32[1], 2: f32[2]})");
  example<"(), ()">(make_dict, "{}");
  example<R"(("a",), (f32[1], f32[2]))">(make_dict, "ValueError");
  example<R"("a", (f32[1],))">(make_dict, "TypeError");
  example<"tuple<str(?)...>, (f32[1],)">(make_dict, "TypeError");
}

TEST_CASE("A repeated key keeps its first place and takes its last value") {
  example<R"(("a", "b", "a"), (f32[1], f32[2], f32[3]))">(make_dict, R"({"a": f32[3], "b": f32[2]})");
  example<"(1, true), (f32[1], f32[2])">(make_dict, "{1: f32[2]}");
  example<R"((0, "", 0, ""), (1, 2, 3, 4))">(make_dict, R"({0: 3, "": 4})");
}

TEST_CASE("Tensor keys are never merged, and are looked up by contents") {
  example<"(i32[1]{1}, i32[1]{1}), (f32[1], f32[2])">(make_dict, "{i32[1]{1}: f32[1], i32[1]{1}: f32[2]}");
  example<"((i32[1]{1},), (i32[1]{1},)), (f32[1], f32[2])">(make_dict, "{(i32[1]{1},): f32[1], (i32[1]{1},): f32[2]}");
  example<"{i32[1]{1}: f32[1]}, i32[1]{1}">(dict_getitem, "f32[1]");
  example<"{i32[1]{1}: f32[1], i32[1]{1}: f32[2]}, i32[1]{1}">(dict_getitem, "ValueError");
  example<"{i32[1]{1}: f32[1], i32[1]{1}: f32[2]}, i32[1]{1}, f32[3]">(dict_setitem, "ValueError");
  example<"{i32[1]{1}: f32[1], i32[1]{1}: f32[2]}, i32[1]{1}">(dict_get, "ValueError");
  example<"{i32[1]{1}: f32[1], i32[1]{1}: f32[2]}, i32[1]{1}">(dict_contains, "true");
}

TEST_CASE("An unpack inserts its pairs one by one") {
  example<R"(("a", f32[1]), {"a": f32[2], "b": f32[3]})">(dict_of, R"({"a": f32[2], "b": f32[3]})");
  example<R"({"a": f32[1]}, kw("a", f32[2]))">(dict_of, R"({"a": f32[2]})");
  example<"{}">(dict_of, "{}");
  example<R"(((1, 2), f32[1]), kw("k", f32[2]))">(dict_of, R"({(1, 2): f32[1], "k": f32[2]})");
  example<R"(kw("a", f32[1]), (1, f32[2]), ("a", f32[3]))">(dict_of, R"({"a": f32[3], 1: f32[2]})");
  example<"([1], f32[1])">(dict_of, "TypeError");
  example<"[1]">(dict_of, "TypeError");
  example<"[1]">(unpack, "TypeError");
  example<R"({"a": f32[1]})">(unpack, R"({"a": f32[1]})");
  example<R"(("a", "b"), (f32[1],))">(unpack, "ValueError");
  example<R"(("a", "a"), [f32[1], f32[2]])">(unpack, R"({"a": f32[2]})");
}

TEST_CASE("dict_getitem gives the stored abstract") {
  example<R"({"a": 3}, "a")">(dict_getitem, "3");
  example<R"({"a": 3}, "b")">(dict_getitem, "KeyError");
  example<R"({"a": 3}, str(?))">(dict_getitem, "TypeError");
  example<"[f32[1]], 0">(dict_getitem, "TypeError");
}

TEST_CASE("dict_setitem replaces in place or adds at the end") {
  example<R"({"a": f32[1], "b": f32[2]}, "a", f32[3])">(dict_setitem, R"({"a": f32[3], "b": f32[2]})");
  example<R"({"a": f32[1]}, 1, f32[2])">(dict_setitem, R"({"a": f32[1], 1: f32[2]})");
  example<R"({"a": f32[1]}, [1], f32[2])">(dict_setitem, "TypeError");
}

TEST_CASE("The keys, values and items of a dict keep its order") {
  example<R"({"a": f32[1], 2: f32[2]})">(dict_keys, R"(("a", 2))");
  example<R"({"a": f32[1], 2: f32[2]})">(dict_values, "(f32[1], f32[2])");
  example<R"({"a": f32[1], 2: f32[2]})">(dict_items, R"([("a", f32[1]), (2, f32[2])])");
  example<"{}">(dict_keys, "()");
  example<"{}">(dict_values, "()");
  example<"{}">(dict_items, "[]");
  example<"(f32[1],)">(dict_keys, "TypeError");
  example<"(f32[1],)">(dict_values, "TypeError");
  example<"(f32[1],)">(dict_items, "TypeError");
}

TEST_CASE("dict_get gives the default for a missing key") {
  example<R"({"a": f32[1]}, "a", f32[2])">(dict_get, "f32[1]");
  example<R"({"a": f32[1]}, "b", f32[2])">(dict_get, "f32[2]");
  example<R"({}, "b")">(dict_get, "none");
}

TEST_CASE("dict_contains gives a constant bool") {
  example<"{1: f32[1]}, 1">(dict_contains, "true");
  example<R"({1: f32[1]}, "1")">(dict_contains, "false");
  example<"{1: f32[1]}, i64(?)">(dict_contains, "TypeError");
}

TEST_CASE("A keyword argument is named by a constant string") {
  example<R"("axis", 1)">(make_keyword_arg, R"(kw("axis", 1))");
  example<"1">(kw<"axis">, R"(kw("axis", 1))");
  example<"1, 1">(make_keyword_arg, "TypeError");
  example<"str(?), 1">(make_keyword_arg, "TypeError");
  example<R"(("a",), 1)">(make_keyword_arg, "TypeError");
}

TEST_CASE("extract_keyword_arg gives the payload, if the name is right") {
  example<R"(kw("axis", 1))">(extract_keyword_arg, "1");
  example<"1">(extract_keyword_arg, "TypeError");
  example<R"("axis", kw("axis", 1))">(extract_keyword_arg, "1");
  example<R"("dim", kw("axis", 1))">(extract_keyword_arg, "KeyError");
  example<R"(1, kw("axis", 1))">(extract_keyword_arg, "TypeError");
  example<"">(extract_keyword_arg, "TypeError");
  example<R"("axis", kw("axis", 1), 1)">(extract_keyword_arg, "TypeError");
}

}  // namespace
