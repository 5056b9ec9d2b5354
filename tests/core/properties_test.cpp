#include <string>
#include <vector>

#include "foreshape/core/rule_context.hpp"
#include "random_formula.hpp"
#include "support/catch.hpp"

namespace {

using namespace foreshape;
using support::formula;
using support::maybe_number;
using support::valuation;
using support::value_at;

constexpr std::uint32_t seeds = 1500;

TEST_CASE("Simplifying a dim keeps its value, inside its bounds") {
  std::uint32_t compared = 0;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    support::formula_source source(seed);
    const formula given = source.next(4);
    const auto simplified = try_parse_dimension(given.written);
    if (simplified && simplified.value().is_unknown()) continue;
    for (int round = 0; round < 12; ++round) {
      const valuation at = source.sizes();
      const maybe_number truth = given.value(at);
      if (!truth) continue;
      if (!simplified) FAIL(given.written << " has a value, but was refused");
      const detail::interval range = detail::bounds(simplified.value());
      if (value_at(simplified.value(), at) != truth || *truth < range.lower || *truth > range.upper) {
        FAIL(given.written << " became " << to_string(simplified.value()));
      }
      ++compared;
    }
  }
  CHECK(compared > seeds * 6);
}

TEST_CASE("The text of a dim reads back as the same dim") {
  std::uint32_t compared = 0;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    const formula given = support::formula_source(seed).next(3);
    const auto first = try_parse_dimension(given.written);
    if (!first) continue;
    const dimension second = parse_dimension(to_string(first.value()));
    if (second != first.value()) FAIL(to_string(first.value()) << " reads back as " << to_string(second));
    ++compared;
  }
  CHECK(compared > seeds / 2);
}

struct asked_claim {
  relation demands;
  formula left;
  formula right;
};

/// Whether all the claims hold; nothing where one has no value.
std::optional<bool> truth_of(const std::vector<asked_claim>& claims, const valuation& at) {
  bool all_hold = true;
  for (const asked_claim& next : claims) {
    const maybe_number left = next.left.value(at);
    const maybe_number right = next.right.value(at);
    if (!left || !right) return std::nullopt;
    all_hold = all_hold && condition{next.demands, {}, {}, {}, {}}.holds(*left, *right);
  }
  return all_hold;
}

bool all_hold(array_view<condition> conditions, const valuation& at) {
  for (const condition& next : conditions) {
    const maybe_number left = value_at(next.left, at);
    const maybe_number right = value_at(next.right, at);
    if (!left || !right || !next.holds(*left, *right)) return false;
  }
  return true;
}

TEST_CASE("The conditions kept say just what was required, and simplifying by them keeps values") {
  std::uint32_t satisfied = 0;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    support::formula_source source(seed);
    rule_context check("test");
    std::vector<asked_claim> claims;
    std::string story;
    for (std::int64_t count = 1 + source.below(3); count > 0; --count) {
      const auto demands = static_cast<relation>(source.below(7));
      const asked_claim next{demands, source.next(2), source.below(2) == 0 ? source.number() : source.next(1)};
      const auto left = try_parse_dimension(next.left.written);
      const auto right = try_parse_dimension(next.right.written);
      if (!left || !right) continue;
      claims.push_back(next);
      story += to_string(condition{demands, left.value(), right.value(), {}, {}}).c_str() + std::string("; ");
      check.require(demands, left.value(), right.value(), "it must hold");
    }
    const formula other = source.next(3);
    const auto before = try_parse_dimension(other.written);
    const dimension after = detail::reasoner(check.conditions()).simplify(before ? before.value() : 0, true);
    for (int round = 0; round < 40; ++round) {
      const valuation at = source.sizes();
      const std::optional<bool> truth = truth_of(claims, at);
      if (!truth) continue;
      if (*truth != (!check.failed() && all_hold(check.conditions(), at))) FAIL("seed " << seed << ": " << story);
      if (!*truth || !other.value(at)) continue;
      if (value_at(after, at) != other.value(at)) FAIL(story << other.written << " became " << to_string(after));
      ++satisfied;
    }
  }
  CHECK(satisfied > seeds * 4);
}

}  // namespace
