#include "foreshape/core/dim.hpp"

#include <sstream>
#include <string>
#include <string_view>

#include "foreshape/core/shape.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;

std::string simplified(const std::string& written) {
  const auto read = try_parse_dimension(written);
  if (!read) return read.error().message;
  return to_string(read.value());
}

static_assert(to_string(parse_dimension("((H+1)/2+1)/2")) == "(H+3)/4");
static_assert(parse_dimension("(B*P{0..}+B*T)/(P{0..}+T)") == dimension::named("B"));

TEST_CASE("Equal formulas get one text") {
  const char* const cases[][2] = {
      {"T + T", "2*T"},
      {"T - T + 2", "2"},
      {"(T+1)*(T-1)", "T*T-1"},
      {"-T + 512", "512-T"},
      {"(B*T*768) / (B*T*12)", "64"},
      {"(B*T*6) / (B*A*4)", "(3*T)/(2*A)"},
      {"((H+1)//2 + 1)//2", "(H+3)/4"},
      {"(H-1)/2 + 1", "(H+1)/2"},
      {"-(-H/2)", "(H+1)/2"},
      {"(4*H+2)/8", "H/2"},
      {"T{1..7}/8", "0"},
      {"(T%4)%4", "T%4"},
      {"(T%4)/8", "0"},
      {"(B*T)%T", "0"},
      {"H + (7 - H%7)%7", "7*((H+6)/7)"},
      {"min(T, 9223372036854775807)", "T"},
      {"min(T, B*T)", "T"},
      {"max(H/2, H)", "H"},
      {"max(T - 1, 0)", "T-1"},
      {"min(min(T, 5), min(B, 3))", "min(B,T,3)"},
      {"max(P{0..}, 1)", "max(P{0..},1)"},
      {"broadcast(T, B, T, 1)", "broadcast(B,T)"},
      {"broadcast(T, 3)", "3"},
      {"? + 1", "?"},
      {"? * 0", "0"},
  };
  for (const auto& [written, canonical] : cases) CHECK(simplified(written) == canonical);
}

TEST_CASE("Any text can be a name, and reads back") {
  for (const char* name : {"batch size", "min", "3d", "it's \\ (odd)\n", "a+b", "", "バッチ"}) {
    const dimension size = dimension::named(name, 0) * 2 + 1;
    CHECK(parse_dimension(to_string(size)) == size);
    CHECK(detail::name_of(detail::token_of((size - 1) / 2)) == name);
  }
}

TEST_CASE("A malformed dim is refused with the place and the cause") {
  CHECK(simplified("T +") == "the dim \"T +\" cannot be read at offset 3: expected a dim");
  CHECK(simplified("T B") == "the dim \"T B\" cannot be read at offset 2: expected an operator");
  CHECK(simplified("min(T, 3") == "the dim \"min(T, 3\" cannot be read at offset 8: expected )");
  CHECK(simplified("T/0") == "the dim \"T/0\" has no value, as after a division by zero");
  CHECK(simplified("4611686018427387904*2") == "the dim \"4611686018427387904*2\" overflows 64 bits");
  CHECK(simplified("99999999999999999999").ends_with("expected a number below 2^63"));
  CHECK(simplified("T{5..2}").ends_with("not below the lower one"));
  CHECK(simplified(std::string(100000, '(')).ends_with("nested at most 100 deep"));
}

TEST_CASE("A formula that outgrows its limit becomes unknown") {
  dimension size = parse_dimension("A+B+C");
  for (int round = 0; round < 20; ++round) size = size * size;
  CHECK(size.is_unknown());
  CHECK((dimension::named("T") * detail::int64_max * 2).is_unknown());
}

TEST_CASE("shapes to and from integer vectors") {
  CHECK(to_string(shape::from_ints({-1, 3}).value()) == "[?,3]");
  CHECK(to_string(shape::from_ints({-2}).value()) == "[*]");
  CHECK(!shape::from_ints({-2, 3}));
  CHECK(!shape::from_ints({-3}));
  CHECK(shape{dimension::named("B"), 3}.to_ints() == dynamic_array<std::int64_t>{-1, 3});
  CHECK(shape::unranked().to_ints() == dynamic_array<std::int64_t>{-2});
}

TEST_CASE("Text converts to the standard strings and streams") {
  const std::string owned = text("abc") + "def";
  std::ostringstream stream;
  stream << text(owned) << '!';
  CHECK(stream.str() == "abcdef!");
  text doubled(owned);
  for (int round = 0; round < 3; ++round) doubled += doubled;
  CHECK(doubled.size() == 48);
  CHECK(std::string_view(doubled).substr(42) == owned);
}

}  // namespace
