#include "foreshape/foreshape.hpp"
#include "support/both_roads.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;
using support::example;

TEST_CASE("An op counts its operands before it looks at them") {
  example<"(1,), 2">(len, "TypeError");
  example<"(1,)">(getitem, "TypeError");
}

TEST_CASE("any can be stored, but is refused where a kind is needed") {
  example<"any">(make_tuple, "(any,)");
  example<"any, 0">(getitem, "TypeError");
  example<"(1,), any">(getitem, "TypeError");
}

TEST_CASE("make_tuple and make_list keep their operands as given") {
  example<"1, f32[2]">(make_list, "[1, f32[2]]");
  example<"">(make_tuple, "()");
}

TEST_CASE("An index is an integer or a bool") {
  example<"(7, 8), i32(1)">(getitem, "8");
  example<"(7, 8), true">(getitem, "8");
  example<"(7, 8), f32(1)">(getitem, "TypeError");
  example<R"((7, 8), "a")">(getitem, "TypeError");
  example<"(7, 8), none">(getitem, "TypeError");
  example<"(7, 8), i64[]">(getitem, "TypeError");
}

TEST_CASE("A constant index gives that item untouched") {
  example<"(1, f32[2]), -1">(getitem, "f32[2]");
  example<"(1, 2), 2">(getitem, "IndexError");
  example<"(1, 2), -3">(getitem, "IndexError");
  example<"(), 0">(getitem, "IndexError");
  example<"(1, 2), u64(18446744073709551615)">(getitem, "IndexError");
  example<"(1, 2), -9223372036854775808">(getitem, "IndexError");
}

TEST_CASE("A variable index gives the common element, if it is in range") {
  example<"(1, 2), i64(?)">(getitem, "i64(?) if index ? is within length 2");
  example<R"((1, "a"), i64(?))">(getitem, "TypeError");
  example<"(), i64(?)">(getitem, "IndexError");
  example<"(1, 2), i64(B+1)">(getitem, "IndexError");
}

TEST_CASE("A dynamic-length sequence gives its element for every index") {
  example<"list<f32[2]...>, 9">(getitem, "f32[2] if index 9 is within length ?");
  example<"list<...>, 0">(getitem, "IndexError");
}

TEST_CASE("The parts of a slice are indices or none") {
  example<"1, none, i64(?)">(make_slice, "slice(1, none, i64(?))");
  example<"f32(1), none, none">(make_slice, "TypeError");
  example<R"((1, 2), slice("a", none, none))">(getitem, "TypeError");
}

TEST_CASE("A constant slice is Python's") {
  example<R"([1, "a", f32[1], f32[2]], slice(1, 3, none))">(getitem, R"(["a", f32[1]])");
  example<R"([1, "a", f32[1], f32[2]], slice(none, none, -1))">(getitem, R"([f32[2], f32[1], "a", 1])");
  example<R"([1, "a", f32[1], f32[2]], slice(-9, 9, 2))">(getitem, "[1, f32[1]]");
  example<R"([1, "a", f32[1], f32[2]], slice(3, 1, none))">(getitem, "[]");
  example<R"([1, "a", f32[1], f32[2]], slice(none, none, 0))">(getitem, "ValueError");
  example<"(1, 2, 3), slice(i32(9), i8(-9), -2)">(getitem, "(3, 1)");
  example<"(1, 2, 3), slice(none, none, -9223372036854775808)">(getitem, "(3,)");
}

TEST_CASE("A slice that is not constant forgets the length") {
  example<"(1, 2), slice(i64(?), none, none)">(getitem, "tuple<i64(?)...>");
  example<R"((1, "a"), slice(i64(?), none, none))">(getitem, "TypeError");
  example<"(1, 2), slice(i64(?), none, 0)">(getitem, "ValueError");
  example<"(1, 2), slice(none, none, i64(?))">(getitem, "tuple<i64(?)...> if ? != 0");
  example<"list<f32[2]...>, slice(1, none, none)">(getitem, "list<f32[2]...>");
}

TEST_CASE("Each setitem takes only its own kind of sequence") {
  example<"(1,), 0, f32[1]">(tuple_setitem, "(f32[1],)");
  example<"[1], 0, f32[1]">(tuple_setitem, "TypeError");
  example<"(1,), 0, f32[1]">(list_setitem, "TypeError");
  example<"[1], slice(none, none, none), f32[1]">(list_setitem, "TypeError");
}

TEST_CASE("Setting at a constant index leaves the other items alone") {
  example<"[1, 2, 3], -1, f32[2]">(list_setitem, "[1, 2, f32[2]]");
  example<"[1, 2, 3], u8(1), f32[2]">(list_setitem, "[1, f32[2], 3]");
  example<"[1, 2, 3], 3, f32[2]">(list_setitem, "IndexError");
  example<"[1, 2, 3], -4, f32[2]">(list_setitem, "IndexError");
  example<"[], 0, f32[1]">(list_setitem, "IndexError");
}

TEST_CASE("Setting at a variable index makes every item the common element") {
  example<"(1, 2), i64(?), 5">(tuple_setitem, "(i64(?), i64(?)) if index ? is within length 2");
  example<"[f32[B]], i64(?), f32[4]">(list_setitem, "[f32[4]] if B == 4 and index ? is within length 1");
  example<R"((1, "a"), i64(?), 5)">(tuple_setitem, "TypeError");
  example<"(f32[2],), i64(?), f32[3]">(tuple_setitem, "TypeError");
  example<"(), i64(?), 5">(tuple_setitem, "IndexError");
}

TEST_CASE("Setting in a dynamic-length sequence needs an item like its element") {
  example<"list<i64(?)...>, 99, 5">(list_setitem, "list<i64(?)...> if index 99 is within length ?");
  example<"list<i64(?)...>, 99, f32(1)">(list_setitem, "TypeError");
  example<"list<...>, 99, 5">(list_setitem, "IndexError");
}

TEST_CASE("len counts a sequence or a dict") {
  example<"(f32[1], f32[2])">(len, "2");
  example<"list<f32[2]...>">(len, "i64(?)");
  example<R"({"a": f32[1]})">(len, "1");
  example<"3">(len, "TypeError");
}

TEST_CASE("append adds to a list") {
  example<R"([1], "a")">(append, R"([1, "a"])");
  example<"list<...>, 3">(append, "list<i64(?)...>");
  example<R"(list<...>, {"a": 1})">(append, "TypeError");
  example<"list<f32[2]...>, f32[3]">(append, "TypeError");
  example<"(1,), 2">(append, "TypeError");
}

}  // namespace
