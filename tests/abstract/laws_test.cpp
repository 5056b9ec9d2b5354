// Seeded checks of the laws of join, broaden, equality, the hash and the notation.

#include <cstdint>
#include <map>
#include <string>

#include "abstract/random_abstract.hpp"
#include "foreshape/foreshape.hpp"
#include "foreshape/typed/ops/values.hpp"
#include "support/catch.hpp"
#include "support/rule_checks.hpp"

namespace {

using namespace foreshape;

constexpr std::uint32_t rounds = 1500;

abstract drawn(std::uint32_t round, std::uint32_t variant) {
  return support::random_abstract(round, 3 * round + variant).make();
}

TEST_CASE("parse undoes to_string, and equal abstracts print and hash alike") {
  std::map<std::uint64_t, abstract> seen;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const abstract first = drawn(round, 0);
    const abstract second = drawn(round, 1);
    INFO(first << " and " << second);
    REQUIRE(parse(to_string(first)) == first);
    REQUIRE((first == second) == (to_string(first) == to_string(second)));
    REQUIRE((first == second) == (hash(first) == hash(second)));
    REQUIRE(seen.try_emplace(hash(first), first).first->second == first);
  }
}

TEST_CASE("Broadening is idempotent, and describes what it was given") {
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const abstract given = drawn(round, 0);
    INFO(given);
    const abstract wide = broaden(given);
    const abstract widest = broaden_all(given);
    REQUIRE(broaden(wide) == wide);
    REQUIRE(broaden_all(widest) == widest);
    REQUIRE(broaden_all(wide) == widest);
    REQUIRE(join(given, wide) == wide);
    REQUIRE(join(given, widest) == widest);
  }
}

TEST_CASE("join is idempotent and commutative, and commutes with broadening") {
  std::uint32_t accepted = 0;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const abstract first = drawn(round, 0);
    const abstract second = drawn(round, 1);
    INFO(first << " and " << second);
    REQUIRE(join(first, first) == first);
    REQUIRE(join(first, any_c) == any_c);
    const outcome<abstract> joined = join.try_call(first, second);
    const outcome<abstract> swapped = join.try_call(second, first);
    REQUIRE(joined.has_value() == swapped.has_value());
    if (!joined) continue;
    ++accepted;
    REQUIRE(joined.value() == swapped.value());
    REQUIRE(join(joined.value(), first) == joined.value());
    REQUIRE(join(broaden_all(first), broaden_all(second)) == broaden_all(joined.value()));
  }
  CHECK(accepted > rounds / 2);
}

TEST_CASE("A join without conditions describes both sides, and is associative") {
  std::uint32_t compared = 0;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const abstract first = drawn(round, 0);
    const abstract second = drawn(round, 1);
    const abstract third = drawn(round, 2);
    INFO(first << ", " << second << " and " << third);
    const outcome<abstract> from_left = join.try_call(first, second, third);
    const outcome<abstract> from_right = join.try_call(third, second, first);
    if (!from_left || !from_right || !proven(from_left.value()) || !proven(from_right.value())) continue;
    ++compared;
    REQUIRE(from_left.value() == from_right.value());
    for (const abstract& side : {first, second, third}) {
      REQUIRE(support::summary(bindings().try_resolve(from_left.value(), side)) == support::summary(side));
    }
  }
  CHECK(compared > rounds / 2);
}

}  // namespace
