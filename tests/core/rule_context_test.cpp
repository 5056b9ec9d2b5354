#include "foreshape/core/rule_context.hpp"

#include <string>

#include "support/catch.hpp"

namespace {

using namespace foreshape;

dimension size(const char* written) {
  return parse_dimension(written);
}

shape dims(std::initializer_list<const char*> written) {
  shape result;
  for (const char* next : written) result.push_back(size(next));
  return result;
}

/// The conditions so far, or the refusal.
std::string state(const rule_context& check) {
  if (check.failed()) return to_string(check.reason());
  text listed;
  for (const condition& next : check.conditions()) listed += (listed.empty() ? "" : "; ") + to_string(next);
  return listed;
}

std::string merged(const shape& left, const shape& right) {
  rule_context check("merge");
  const shape result = check.merge(left, right, "the shapes must match");
  return check.failed() ? state(check) : std::string(to_string(result).c_str()) + " " + state(check);
}

TEST_CASE("shapes match, clash, or match on conditions") {
  CHECK(merged(dims({"B", "3"}), dims({"B", "3"})) == "[B,3] ");
  CHECK(merged({0}, {0}) == "[0] ");
  CHECK(merged(dims({"B", "3"}), dims({"B", "4"})) == "ValueError: the shapes must match, but on axis 1, 3 != 4");
  CHECK(merged(dims({"?"}), dims({"?", "?"})) ==
        "ValueError: the shapes must match, but the ranks of [?] and [?,?] differ");
  CHECK(merged(dims({"B", "B"}), {2, 3}) == "ValueError: the shapes must match, but on axis 1, B != 3 given B == 2");
  CHECK(merged(dims({"?"}), dims({"?"})) == "[?] ? == ?");
  CHECK(merged(dims({"B"}), {3}) == "[3] B == 3");
  CHECK(merged(dims({"B"}), dims({"C"})) == "[B] C == B");
  CHECK(merged(dims({"?", "3"}), dims({"B", "?"})) == "[B,3] 3 == ?; ? == B");
  CHECK(merged(shape::unranked(), {2}) == "[2] the shape of unknown rank fits rank 1");
  CHECK(merged(shape::unranked(), shape::unranked()) == "[*] the shape of unknown rank fits");
}

TEST_CASE("a condition records its op, argument, axis and error kind") {
  rule_context check("assign");
  check.merge(dims({"2", "B"}), {2, 4}, "the shapes must match", {.argument = 1, .kind = error_kind::type});
  REQUIRE(check.conditions().size() == 1);
  const condition& needed = check.conditions()[0];
  CHECK(needed == condition{relation::equal, size("B"), 4, "assign", {1, 1, error_kind::type}});
  CHECK(needed.holds(4, 4));
  CHECK(!needed.holds(5, 4));
}

TEST_CASE("joined shapes keep only what both have") {
  CHECK(detail::join_shapes({2, 3}, {4, 3}) == dims({"?", "3"}));
  CHECK(detail::join_shapes(dims({"B", "3"}), dims({"B", "?"})) == dims({"B", "?"}));
  CHECK(detail::join_shapes(dims({"B"}), dims({"C"})) == dims({"?"}));
  CHECK(detail::join_shapes({2}, {2, 3}) == shape::unranked());
  CHECK(detail::join_shapes({1}, {}) == shape::unranked());
}

TEST_CASE("Conditions are kept in normal form, without those that others imply") {
  rule_context check("test");
  check.at_most(1, size("H/4"), "");
  check.at_most(3, size("H"), "");
  CHECK(state(check) == "H >= 4");
  for (const char* level : {"H/8", "H/4", "H/2", "H"}) check.equal(size(level) / 2 * 2, size(level), "");
  CHECK(state(check) == "H % 16 == 0");
  CHECK(check.simplify(size("16*(H/16)")) == size("H"));
  CHECK(check.simplify(size("(H+1)/2")) == size("H/2"));
  CHECK(check.simplify(size("14*(H/16)")) == size("14*(H/16)"));
  CHECK(check.simplify(size("3*(H/4)")) == size("3*(H/4)"));
  CHECK(check.proves(relation::equal, size("14*(H/16)"), size("7*(H/8)")));
}

TEST_CASE("A quotient that loses nothing by rounding up is a divisibility") {
  rule_context check("test");
  check.equal(size("32*((H+31)/32)"), size("H"), "");
  check.equal(size("(W+1)/2"), size("W/2"), "");
  CHECK(state(check) == "H % 32 == 0; W % 2 == 0");
}

TEST_CASE("Positive factors drop out of a claim that a product is positive") {
  rule_context check("test");
  check.at_most(1, size("B*(T-1)"), "");
  CHECK(state(check) == "T >= 2");
}

TEST_CASE("What was required is knowledge for later checks") {
  rule_context check("test");
  check.equal(size("total"), size("past+seq"), "");
  check.at_most(size("total"), 512, "");
  check.divisible(size("N"), size("B"), "");
  CHECK(state(check) == "N % B == 0; past+seq <= 512; total == past+seq");
  CHECK(check.proves(relation::at_most, size("seq"), 511));
  CHECK(!check.proves(relation::at_most, size("seq"), 510));
  CHECK(check.simplify(size("min(seq,512)")) == size("seq"));
  CHECK(check.simplify(size("3*B*(N/B)")) == size("3*N"));
}

TEST_CASE("Broadcasting two names is neither max nor equality") {
  rule_context check("add");
  CHECK(check.broadcast(size("B"), size("T"), "") == size("broadcast(B,T)"));
  CHECK(check.broadcast(size("broadcast(B,T)"), size("T"), "") == size("broadcast(B,T)"));
  CHECK(check.broadcast(size("N"), 3, "") == 3);
  CHECK(check.broadcast(size("S"), size("min(S,512)"), "") == size("S"));
  CHECK(state(check) == "B broadcasts with T; N is 1 or 3; S <= 512");
}

TEST_CASE("A strict call refuses an equality of names, and carries the rest") {
  rule_context check("reshape", {.strict = true});
  check.equal(size("12*(D/12)"), size("D"), "");
  check.equal(size("?"), 3, "");
  CHECK(state(check) == "D % 12 == 0; ? == 3");
  check.equal(size("B"), size("T"), "the sizes must agree");
  CHECK(state(check) == "ValueError: the sizes must agree, but B and T are not known to be equal");
}

TEST_CASE("An equality that mentions its own name is not used to replace it") {
  rule_context check("test");
  check.equal(size("min(A,B,5)"), size("A"), "");
  check.at_most(size("A"), 3, "");
  CHECK(state(check) == "A <= B; A <= 3");
}

}  // namespace
