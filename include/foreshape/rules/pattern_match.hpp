#pragma once

// Matches the tensors of one call against patterns that have names of their own, as signatures and imported models do.

#include <cstddef>
#include <cstdint>

#include "foreshape/abstract/notation/writer.hpp"
#include "foreshape/core/rule_context.hpp"
#include "foreshape/rules/name_solver.hpp"

namespace foreshape::detail::rules {

/// As an algebra it puts the caller's dims in place of the names, all at once, so a caller's equal name is never
/// replaced again. A name without a size is `?`.
class pattern_match : public dim_algebra {
 public:
  constexpr explicit pattern_match(rule_context& context) : check_(context) {}

  constexpr dimension name(const name_token& token) override {
    for (const named& next : bound_) {
      if (next.spelling == token.spelling) return next.size;
    }
    return dimension::unknown();
  }

  // For `solve_names`.

  [[nodiscard]] constexpr bool is_nonzero(const dimension& size) const {
    return size != 0 && (size.is_number() || check_.proves(relation::not_equal, size, 0));
  }

  constexpr void bind(const name_token& token, const dimension& size, const dim_equation& source) {
    if (!is_name(source.wanted) && bounds(size).lower < 0) {
      const text need =
          format_message("{}, where {} cannot be negative", {need_of(source.where.argument), token.spelling});
      check_.at_most(0, size, need.c_str(), source.where);
    }
    give_size(token, size);
    require_range(token, size, source.where);
  }

  constexpr void check(const dim_equation& asked) {
    const dimension wanted = rewrite(asked.wanted);
    if (check_.failed() || (wanted.is_unknown() ? takes_unknown(asked.wanted) : wanted == asked.given)) return;
    const text need = need_of(asked.where.argument) + values_of(collected_names(asked.wanted));
    if (wanted.is_unknown() && !asked.given.is_unknown()) {
      // The names stay unknown, but their ranges still rule out some sizes.
      const interval range = bounds(asked.wanted);
      if (range.lower > 0) check_.at_most(range.lower, asked.given, need.c_str(), asked.where);
      check_.at_most(asked.given, range.upper, need.c_str(), asked.where);
    }
    check_.equal(asked.given, wanted, need.c_str(), asked.where);
  }

 protected:
  static constexpr std::size_t no_group = max_rank;

  /// The start of a refusal, such as "operand 0 must be f32[b,t]".
  [[nodiscard]] constexpr virtual text need_of(int argument) const = 0;

  /// Requires that `size` is within the bounds of the name.
  constexpr virtual void require_range(const name_token& token, const dimension& size, site where) = 0;

  /// Checks dtype and rank, and notes an equation for each dim. Any number of dims may come before
  /// `wanted.dims[group]`.
  constexpr bool take(const tensor_info& wanted, const abstract& operand, int argument, std::size_t group = no_group) {
    const tensor_info& given = operand.info();
    if (!operand.is_tensor())
      return check_.fail(error_kind::type, "{}, not {}", {need_of(argument), abbreviated(operand)});
    if (wanted.type != given.type && wanted.type != dtype::unknown && given.type != dtype::unknown) {
      return check_.fail(error_kind::type, "{}, but its dtype is {}", {need_of(argument), given.type});
    }
    if (!wanted.has_rank() || (group != no_group && wanted.rank() == 0)) return true;
    if (!given.has_rank() && group != no_group) return check_.unranked_fits({argument});
    if (!given.has_rank()) return check_.unranked_fits({argument}, static_cast<std::int64_t>(wanted.rank()));
    if (group == no_group ? given.rank() != wanted.rank() : given.rank() < wanted.rank()) {
      return check_.fail(error_kind::value, "{}, but its rank is {}", {need_of(argument), given.rank()});
    }
    for (std::size_t i = 0; i < wanted.rank(); ++i) {
      const std::size_t axis = i < group ? i : i + given.rank() - wanted.rank();
      if (wanted.dims[i].is_unknown()) continue;
      equations_.push_back({wanted.dims[i], given.dims[axis], {argument, static_cast<int>(axis)}});
    }
    return true;
  }

  constexpr void solve() {
    if (!check_.failed()) solve_names(*this, equations_.begin(), equations_.size());
  }

  constexpr void give_size(const name_token& token, const dimension& size) {
    bound_.push_back({text(token.spelling), size});
  }

  /// ", where batch is 2 and seq is T", for those of `tokens` that have a size.
  constexpr text values_of(array_view<name_token> tokens) {
    text listed;
    for (const name_token& token : tokens) {
      const dimension size = name(token);
      if (size.is_unknown()) continue;
      listed += format_message(listed.empty() ? ", where {} is {}" : " and {} is {}", {token.spelling, size});
    }
    return listed;
  }

  rule_context& check_;
  dynamic_array<dim_equation> equations_;

 private:
  struct named {
    text spelling;
    dimension size;
  };

  /// A name of any size that only a `?` gives fits the first time. Whether a second `?` is the same is not known.
  constexpr bool takes_unknown(const dimension& wanted) {
    for (const dimension& taken : unknown_names_) {
      if (taken == wanted) return false;
    }
    unknown_names_.push_back(wanted);
    return is_name(wanted) && bounds(wanted).lower == 0 && bounds(wanted).upper == int64_max;
  }

  dynamic_array<named> bound_;
  dynamic_array<dimension> unknown_names_;
};

}  // namespace foreshape::detail::rules
