#pragma once

// Arithmetic on formulas of a loop's trip, which counts from 0: how long one stays positive, and its sum.

#include <optional>
#include <string>
#include <vector>

#include "foreshape/core/rule_context.hpp"
#include "foreshape/onnx/inference/dim_names.hpp"

namespace foreshape::detail::onnx {

/// Rebuilds a formula, and takes one side of each min or max where `check` proves which.
class choice_decider : public dim_algebra {
 public:
  explicit choice_decider(const rule_context& check) : check_(check) {}

  dimension apply(operation applied, const dimension& left, const dimension& right) override {
    if (applied == operation::minimum || applied == operation::maximum) {
      if (check_.proves(relation::at_most, left, right)) return applied == operation::minimum ? left : right;
      if (check_.proves(relation::at_most, right, left)) return applied == operation::minimum ? right : left;
      open_.push_back(left - right);
    }
    return dim_algebra::apply(applied, left, right);
  }

  /// The differences of the sides of each choice that stayed.
  [[nodiscard]] const std::vector<dimension>& open_choices() const { return open_; }

 private:
  const rule_context& check_;
  std::vector<dimension> open_;
};

class trip_formulas {
 public:
  /// `trip` is a name.
  trip_formulas(const rule_context& check, dimension trip) : check_(check), trip_(moved(trip)) {}

  /// `formula` with `value` for the trip.
  [[nodiscard]] dimension at(const dimension& formula, const dimension& value) const {
    name_replacer replacer(
        [&](const std::string&, const name_token& token) { return dim_of(token) == trip_ ? value : dim_of(token); });
    return replacer.rewrite(formula);
  }

  /// The first trip in which `claim` is false, if it is true in all before and none after. It may be negative.
  [[nodiscard]] dimension first_breach(const condition& claim) const {
    std::optional<line> slack = as_line(claim.right - claim.left);
    if (!slack) return dimension::unknown();
    if (claim.demands == relation::at_most && check_.proves(relation::at_most, slack->slope, -1)) {
      return slack->start / -slack->slope + 1;
    }
    // A counter that must hit its end exactly does so only if it starts on the right side, and takes steps of one.
    const dimension distance = slack->start * -slack->slope;
    const bool hits = (slack->slope == 1 || slack->slope == -1) && check_.proves(relation::at_most, 0, distance);
    return claim.demands == relation::not_equal && hits ? distance : dimension::unknown();
  }

  /// Conditions that all hold just when `claim` does in each of `trips`, of which there is at least one.
  [[nodiscard]] std::optional<condition_list> at_both_ends(const condition& claim, const dimension& trips) const {
    if (claim.is_opaque()) return std::nullopt;
    const auto in_trip = [&](const dimension& trip) {
      return condition{claim.demands, at(claim.left, trip), at(claim.right, trip), {}, {}};
    };
    const condition first = in_trip(0);
    if (first.left == claim.left && first.right == claim.right) return condition_list{first};
    const bool is_convex = claim.demands == relation::at_most || claim.demands == relation::equal;
    if (!is_convex || trips.is_unknown() || !as_line(claim.right - claim.left)) return std::nullopt;
    return condition_list{first, in_trip(trips - 1)};
  }

  /// The sum of `each` over the first `trips`, or `?`.
  [[nodiscard]] dimension sum(const dimension& each, const dimension& trips) const {
    rule_context within("", {.known = check_.conditions()});
    within.at_most(trip_ + 1, trips, "");
    choice_decider decider(within);
    if (const std::optional<line> straight = as_line(decider.rewrite(each))) {
      return straight->start * trips + straight->slope * (trips * (trips - 1) / 2);
    }
    // The clamps of a slice show how long the sliced axis is, give or take a piece.
    for (const dimension& choice : decider.open_choices()) {
      std::optional<line> rest = as_line(choice);
      if (!rest || rest->slope == 0) continue;
      if (check_.proves(relation::at_most, 0, rest->slope)) rest = {-rest->start, -rest->slope};
      for (const dimension& length : {rest->start, rest->start - rest->slope}) {
        dimension total = sum_of_pieces(each, trips, length, -rest->slope);
        if (!total.is_unknown()) return total;
      }
    }
    return sum_with_odd_last(each, trips);
  }

 private:
  /// `start + slope * trip`.
  struct line {
    dimension start;
    dimension slope;
  };

  [[nodiscard]] std::optional<line> as_line(const dimension& formula) const {
    const dimension start = at(formula, 0);
    const dimension slope = at(formula, 1) - start;
    if (formula.is_unknown() || start + slope * trip_ - formula != 0) return std::nullopt;
    return line{start, slope};
  }

  /// The sum, if `each` is the same in all trips but the last, as in a loop that breaks before its body's end.
  [[nodiscard]] dimension sum_with_odd_last(const dimension& each, const dimension& trips) const {
    if (!check_.proves(relation::at_most, 1, trips)) return dimension::unknown();
    // The prover does more with a number for a limit, where there is one.
    for (const dimension& limit : {trips, dimension(bounds(trips).upper)}) {
      rule_context earlier("", {.known = check_.conditions()});
      if (limit == int64_max || !earlier.at_most(trip_ + 2, limit, "")) continue;
      const dimension usual = choice_decider(earlier).rewrite(at(each, 0));
      if (!earlier.proves(relation::equal, choice_decider(earlier).rewrite(each), usual)) continue;
      return usual * (trips - 1) + at(each, trips - 1);
    }
    return dimension::unknown();
  }

  /// `each` where `left` is from `least` to `most`, of which either may be `?`. None if it never is.
  [[nodiscard]] std::optional<dimension> in_case(const dimension& each, const dimension& left, const dimension& least,
                                                 const dimension& most) const {
    rule_context assumed("", {.known = check_.conditions()});
    if (!assumed.at_most(least, left, "") || !assumed.at_most(left, most, "")) return std::nullopt;
    return choice_decider(assumed).rewrite(each);
  }

  /// The sum, if `each` is in proportion to the pieces of `size` that the trips cut from an axis of `length`.
  [[nodiscard]] dimension sum_of_pieces(const dimension& each, const dimension& trips, const dimension& length,
                                        const dimension& size) const {
    dimension open = dimension::unknown();
    if (!check_.proves(relation::at_most, 1, size)) return open;
    const dimension left = length - size * trip_;
    const dimension factor = exact_quotient(in_case(each, left, size, open).value_or(open), size);
    if (factor.is_unknown() || at(factor, 0) != factor) return open;
    if (in_case(each, left, 0, size).value_or(factor * left) - factor * left != 0) return open;
    const bool stays_inside = check_.proves(relation::at_most, size * (trips - 1), length);
    if (!stays_inside && in_case(each, left, open, 0).value_or(0) != 0) return open;
    return factor * choice_decider(check_).rewrite(min(max(length, 0), size * trips));
  }

  const rule_context& check_;
  dimension trip_;
};

}  // namespace foreshape::detail::onnx
