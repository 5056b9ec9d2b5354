#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <sstream>
#include <string>
#include <utility>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/abstract/value_text.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;

std::string reprinted(const std::string& source) {
  const outcome<abstract> read = try_parse(source);
  if (!read) return to_string(read.error());
  return to_string(read.value());
}

TEST_CASE("Every kind reads back as it prints") {
  for (const char* source : {"f32[2,3]",
                             "f32[]",
                             "f32[?,B+1]",
                             "?[*]",
                             "i32[2]{4,5}",
                             "i64[3]{B,T+1,?}",
                             "f32[1]{ratio(H,2)}",
                             "u8[100]{7...}",
                             "i32[0]{}",
                             "bool(true)",
                             "i64(-9223372036854775808)",
                             "u64(18446744073709551615)",
                             "f16(?)",
                             "f32(-0)",
                             "f32(0.1)",
                             "f64(5e-324)",
                             "f32(-inf)",
                             "f64(nan)",
                             "i64(P{0..})",
                             R"("a\"\\\n\x00")",
                             "str(?)",
                             "type(f32)",
                             R"(refkey("w"))",
                             "(none,)",
                             "[any, U, IO]",
                             "tuple<f32[2]...>",
                             "list<...>",
                             R"({"a": (), none: {}})",
                             "strict{i64(1): U, bool(true): IO}",
                             "slice(i64(1), none, i64(?))",
                             R"(kw("k", none))",
                             R"(ref("w", f32[1]{2}))",
                             "ref(?, f32[2])"}) {
    CHECK(reprinted(source) == source);
  }
}

TEST_CASE("The notation takes abbreviations, white space and unpacks") {
  CHECK(reprinted("(3, true, 1.5, 2*B,)") == "(i64(3), bool(true), f64(1.5), i64(2*B))");
  CHECK(reprinted("\n[ f32[ 2 , 3 ],\r\n\ti32[2]{ 0... } ]\n") == "[f32[2,3], i32[2]{0,0}]");
  CHECK(reprinted(R"({"a": U, **{"a": IO, 1: U}, true: IO})") == R"({"a": IO, i64(1): IO})");
  CHECK(reprinted("f16[1]{0.1}") == "f16[1]{0.1}");
}

TEST_CASE("Text that is no abstract is refused with its offset") {
  const std::pair<const char*, const char*> cases[] = {
      {"", "offset 0: expected an abstract"},
      {"(1", "offset 2: expected a comma or )"},
      {"(1)", "offset 2: expected a comma, since a tuple of one is written (x,)"},
      {"1 2", "offset 2: expected the end"},
      {"f23[2]", "offset 0: expected a dtype"},
      {"f32", "offset 3: expected [ or ( after a dtype"},
      {"f32[2,]", "offset 6: expected a dim"},
      {"f32[-1]", "offset 3: the shape [-1] has a negative dim"},
      {"f32[4294967296,4294967296]", "overflows 64 bits"},
      {"f32[1/0]", "as after a division by zero"},
      {"i32[2]{1}", "offset 6: expected 2 elements, not 1"},
      {"i32[B]{1}", "only a tensor whose dims are numbers can have contents"},
      {"u8(256)", "offset 3: the number is outside the range of u8"},
      {"u64(18446744073709551616)", "the number is outside the range of u64"},
      {"f32(1e39)", "the number is outside the range of f32"},
      {"f16(1)", "16-bit float scalars are variables"},
      {"\"a", "offset 2: expected the quote that ends the string"},
      {"{[1]: 2}", "or a tuple of keys"},
      {"{**[1]}", "offset 3: expected a dict after **"},
      {"list<3...>", "such as i64(?)"}};
  for (const auto& [source, ending] : cases) {
    CHECK_THAT(reprinted(source), Catch::Matchers::EndsWith(ending));
  }
  CHECK(try_parse("(1").error().kind == error_kind::value);
  CHECK(try_parse("{[1]: 2}").error().kind == error_kind::type);
  CHECK_THROWS_AS(parse("(1"), foreshape::error);
}

TEST_CASE("Nesting is refused past its limit") {
  const std::string deepest = std::string(max_nesting, '[') + "none" + std::string(max_nesting, ']');
  CHECK(reprinted(deepest) == deepest);
  CHECK_THAT(reprinted(std::string(100000, '[')), Catch::Matchers::EndsWith("deeper than the limit of 64"));
}

TEST_CASE("An abstract can be streamed") {
  std::ostringstream stream;
  stream << parse("(1, f32[B])");
  CHECK(stream.str() == "(i64(1), f32[B])");
}

std::string printed(const char* format, double value) {
  std::array<char, 400> buffer{};
  const int length = std::snprintf(buffer.data(), buffer.size(), format, value);
  return {buffer.data(), static_cast<std::size_t>(length)};
}

TEST_CASE("Floats are read and written as the C library does") {
  STATIC_REQUIRE(to_string(parse("(f32(0.1), f64(1e22), f64(2.5e-9))")) == "(f32(0.1), f64(1e+22), f64(2.5e-9))");
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    const bool is_wide = round % 2 == 0;
    const double value =
        is_wide ? std::bit_cast<double>(random()) : std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (!std::isfinite(value)) continue;
    const abstract number = abstract::scalar_of(is_wide ? dtype::f64 : dtype::f32, element::real(value));
    const std::string rough = printed("%.7e", value);
    const double nearest = is_wide ? std::strtod(rough.c_str(), nullptr) : std::strtof(rough.c_str(), nullptr);
    INFO(printed("%a", value));
    REQUIRE(parse(to_string(number)) == number);
    REQUIRE(parse((is_wide ? "f64(" : "f32(") + rough + ")").scalar_value() == element::real(nearest));
    REQUIRE(std::string(plain_text(number).c_str()) == printed("%f", value));
    REQUIRE(std::string(dump_text(number).c_str()) == printed(is_wide ? "F64(%g)" : "F32(%g)", value));
  }
}

TEST_CASE("A decimal halfway between two floats goes to the even one, unless a late digit tips it") {
  CHECK(parse("f64(9007199254740993)") == parse("f64(9007199254740992)"));
  CHECK(parse("f64(9007199254740993." + std::string(900, '0') + "1)") == parse("f64(9007199254740994)"));
  CHECK(parse("f64(2e-324)") == parse("f64(0)"));
}

}  // namespace
