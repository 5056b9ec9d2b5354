#pragma once

// Simplifies dims and decides claims, taking a list of conditions as true.

#include <cstddef>
#include <cstdint>

#include "foreshape/core/condition.hpp"
#include "foreshape/core/normal_form.hpp"

namespace foreshape::detail {

enum class verdict : std::uint8_t { refuted, open, proved };

/// Rewrites each name by what the facts say of it alone: its formula, its tighter bounds, and `c*(name/c)` for a
/// multiple of `c`. Ordinary arithmetic then draws the consequences.
class fact_expansion : public dim_algebra {
 public:
  constexpr fact_expansion(array_view<condition> facts, bool replaces_names)
      : facts_(facts), replaces_names_(replaces_names) {}

  constexpr dimension name(const name_token& token) override {
    const dimension original = dim_access::borrowing(token.whole.data(), token.whole.size());
    interval range{token.lower, token.upper};
    std::int64_t multiple = 1;
    for (const condition& fact : facts_) {
      if (fact.demands == relation::equal && replaces_names_ && fact.left == original && !fact.right.is_unknown()) {
        return rewrite(fact.right);
      }
      if (fact.demands == relation::at_most && fact.left.is_number() && fact.right == original) {
        if (fact.left.number() > range.lower) range.lower = fact.left.number();
      } else if (fact.right.is_number() && fact.left == original) {
        if (fact.demands == relation::at_most && fact.right.number() < range.upper) range.upper = fact.right.number();
        if (fact.demands == relation::divisible && fact.right.number() > 0) multiple = fact.right.number();
      }
    }
    range.lower = saturated_sum(range.lower, floor_remainder(-range.lower, multiple));
    const bool has_news = multiple != 1 || range.lower != token.lower || range.upper != token.upper;
    if (!has_news || range.lower > range.upper) return dim_of(token);
    return dimension::named(name_of(token), range.lower, range.upper) / multiple * multiple;
  }

 private:
  array_view<condition> facts_;
  bool replaces_names_;
};

class reasoner {
 public:
  /// `facts` are in normal form, and outlive the reasoner.
  constexpr explicit reasoner(array_view<condition> facts) : facts_(facts) {}

  /// The simplest dim that equals `value` given the facts. Unless it `replaces_names`, no name takes another's place.
  [[nodiscard]] constexpr dimension simplify(const dimension& value, bool replaces_names) const {
    if (facts_.empty() || !value.is_symbolic() || (!replaces_names && !has_simplifiable_atom(value))) return value;
    restoration restoring(*this);
    dimension simplified = contract(restoring.rewrite(fact_expansion(facts_, replaces_names).rewrite(value)));
    return simplified.is_unknown() ? value : simplified;
  }

  /// The normal form of `given`, simplified by the facts.
  [[nodiscard]] constexpr claim reduce(const claim& given) const {
    claim reduced{given.demands, simplify(given.left, true), simplify(given.right, true)};
    if (reduced.demands == relation::broadcastable) {
      if (differ(reduced.right, 1)) {
        reduced.demands = relation::expands_to;
      } else if (differ(reduced.left, 1)) {
        reduced = {relation::expands_to, reduced.right, reduced.left};
      }
    }
    if (reduced.demands == relation::broadcastable || reduced.demands == relation::expands_to) {
      const bool one_way = reduced.demands == relation::expands_to;
      if (is_clamp_of(reduced.left, reduced.right) || is_clamp_of(reduced.right, reduced.left) ||
          (one_way && differ(reduced.left, 1))) {
        reduced.demands = relation::equal;
      } else if (one_way && (reduced.right == 1 || differ(reduced.left, reduced.right))) {
        reduced = {relation::equal, reduced.left, 1};
      }
    }
    return normal_form(reduced);
  }

  /// Decides a claim that `reduce` gave.
  [[nodiscard]] constexpr verdict decide(const claim& asked) const {
    const dimension& left = asked.left;
    const dimension& right = asked.right;
    if (asked.demands == relation::shape_fits) return verdict::open;
    if (left.is_number() && right.is_number()) {
      const bool holds = condition{asked.demands, {}, {}, {}, {}}.holds(left.number(), right.number());
      return holds ? verdict::proved : verdict::refuted;
    }
    if (is_listed(asked)) return verdict::proved;
    switch (asked.demands) {
      case relation::equal: return decide_equality(left, right);
      case relation::not_equal: return static_cast<verdict>(2 - static_cast<int>(decide_equality(left, right)));
      case relation::at_most: return verdict_of(at_most(left, right), at_most(right + 1, left));
      case relation::divisible: return decide_divisibility(left, right);
      case relation::index_within:
        return verdict_of(at_most(-right, left) && at_most(left + 1, right),
                          right == 0 || at_most(right, left) || at_most(left + 1, -right));
      case relation::expands_to: return verdict_of(expands(left, right), false);
      default: return verdict_of(expands(left, right) || expands(right, left), false);
    }
  }

  /// Whether `left <= right` follows from the bounds of the names and at most one other fact.
  [[nodiscard]] constexpr bool at_most(const dimension& left, const dimension& right) const {
    if (provably_at_most(left, right)) return true;
    if (facts_.empty()) return false;
    const dimension slack = expand(right - left);
    if (slack.is_unknown()) return false;
    if (provably_nonnegative(slack)) return true;
    for (const condition& fact : facts_) {
      const bool bounds_a_name =
          (fact.left.is_number() && is_name(fact.right)) || (fact.right.is_number() && is_name(fact.left));
      if (fact.demands != relation::at_most || fact.is_opaque() || bounds_a_name) continue;
      if (provably_nonnegative(slack - expand(fact.right - fact.left))) return true;
    }
    return false;
  }

 private:
  /// Undoes `fact_expansion`, and settles on the way each min and max that the facts decide.
  class restoration : public dim_algebra {
   public:
    constexpr explicit restoration(const reasoner& owner) : owner_(owner) {}

    constexpr dimension name(const name_token& token) override {
      for (const condition& fact : owner_.facts_) {
        const dimension& side = fact.left.is_number() ? fact.right : fact.left;
        if (is_name(side) && token_of(side).spelling == token.spelling) return side;
      }
      return dim_of(token);
    }

    constexpr dimension apply(operation applied, const dimension& left, const dimension& right) override {
      if (applied <= operation::multiply) return dim_algebra::apply(applied, left, right);
      const dimension first = owner_.contract(left);
      const dimension second = owner_.contract(right);
      if (applied == operation::minimum || applied == operation::maximum) {
        if (owner_.at_most(first, second)) return applied == operation::minimum ? first : second;
        if (owner_.at_most(second, first)) return applied == operation::minimum ? second : first;
      }
      if (applied == operation::modulo && owner_.is_listed(normal_form({relation::divisible, first, second}))) return 0;
      return dim_algebra::apply(applied, first, second);
    }

   private:
    const reasoner& owner_;
  };

  static constexpr verdict verdict_of(bool proved, bool refuted) {
    return proved ? verdict::proved : (refuted ? verdict::refuted : verdict::open);
  }

  static constexpr bool has_simplifiable_atom(const dimension& value) {
    const text_view formula = dim_access::formula(value);
    return formula.contains('/') || formula.contains('(') || formula.contains('%');
  }

  /// Whether `clamped` is `min(whole, c)` with `c > 1`. Either is then 1 only if both are.
  static constexpr bool is_clamp_of(const dimension& clamped, const dimension& whole) {
    const atom parts = split_atom(clamped);
    return parts.kind == operation::minimum && parts.operands.size() == 2 && parts.operands[0] == whole &&
           bounds(parts.operands[1]).lower > 1;
  }

  [[nodiscard]] constexpr dimension expand(const dimension& value) const {
    if (facts_.empty()) return value;
    return fact_expansion(facts_, true).rewrite(value);
  }

  [[nodiscard]] constexpr bool is_listed(const claim& asked) const {
    for (const condition& fact : facts_) {
      if (fact.demands == asked.demands && fact.left == asked.left && fact.right == asked.right) {
        return !fact.is_opaque();
      }
    }
    return false;
  }

  [[nodiscard]] constexpr bool differ(const dimension& left, const dimension& right) const {
    return at_most(left + 1, right) || at_most(right + 1, left);
  }

  [[nodiscard]] constexpr bool expands(const dimension& from, const dimension& to) const {
    if (from == 1) return true;
    if (from.is_unknown() || to.is_unknown()) return false;
    // A broadcast that has a value fits each of its operands.
    if (split_atom(to).kind == operation::broadcast) {
      atom parts = split_atom(from);
      if (parts.kind != operation::broadcast) parts.operands = {from};
      std::size_t found = 0;
      for (const dimension& operand : split_atom(to).operands) {
        if (found < parts.operands.size() && operand == parts.operands[found]) ++found;
      }
      if (found == parts.operands.size()) return true;
    }
    return decide(normal_form({relation::equal, from, to})) == verdict::proved ||
           decide(normal_form({relation::equal, from, 1})) == verdict::proved;
  }

  [[nodiscard]] constexpr verdict decide_equality(const dimension& left, const dimension& right) const {
    if (left.is_unknown() || right.is_unknown()) return verdict::open;
    if (is_listed({relation::equal, left, right}) || (at_most(left, right) && at_most(right, left))) {
      return verdict::proved;
    }
    return verdict_of(false, differ(left, right) || is_listed(normal_form({relation::not_equal, left, right})));
  }

  [[nodiscard]] constexpr verdict decide_divisibility(const dimension& numerator, const dimension& divisor) const {
    if (divisor == 0) return verdict::refuted;
    if (!divisor.is_number() && !differ(divisor, 0)) return verdict::open;
    if (divisor.is_number() && is_multiple(numerator, divisor.number())) return verdict::proved;
    const dimension rest = expand(numerator) % expand(divisor);
    return verdict_of(rest == 0, provably_at_most(1, rest));
  }

  [[nodiscard]] constexpr bool is_multiple(const dimension& value, std::int64_t divisor) const {
    if (value.is_unknown()) return divisor == 1;
    for (const condition& fact : facts_) {
      if (fact.demands != relation::divisible || !fact.right.is_number() || fact.is_opaque()) continue;
      // From n % d == 0 follows (n/e) % (d/e) == 0.
      for (const std::int64_t scale : {std::int64_t{1}, fact.right.number() / divisor}) {
        if (fact.right.number() % divisor == 0 && scale > 0 && fact.left / scale == value) return true;
      }
    }
    return expand(value) % divisor == 0;
  }

  /// Turns `c*(n/c)` into `n` wherever the facts say that `c` divides `n`.
  [[nodiscard]] constexpr dimension contract(const dimension& value) const {
    if (!value.is_symbolic() || !dim_access::formula(value).contains('/')) return value;
    const polynomial whole(value);
    for (const factor& chosen : atoms_of(whole)) {
      const atom parts = split_atom(chosen.canonical);
      if (parts.kind != operation::divide) continue;
      const auto [cofactor, rest] = isolate(whole, chosen);
      const dimension& divisor = parts.operands[1];
      dimension contracted = dimension::unknown();
      if (divisor.is_number()) {
        const polynomial terms(cofactor);
        const std::int64_t shared =
            common_divisor(common_divisor(terms.coefficient_divisor(), terms.constant()), divisor.number());
        if (shared == 1) continue;
        const dimension coarser = parts.operands[0] / (divisor / shared);
        if (is_multiple(coarser, shared)) contracted = coarser * (cofactor / shared) + rest;
      } else if (is_listed(normal_form({relation::divisible, parts.operands[0], divisor}))) {
        contracted = parts.operands[0] * exact_quotient(cofactor, divisor) + rest;
      }
      if (!contracted.is_unknown()) return contract(contracted);
    }
    return value;
  }

  array_view<condition> facts_;
};

}  // namespace foreshape::detail
