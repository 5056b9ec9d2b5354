#pragma once

// Random formulas, each with an evaluator of its own that shares no code with the library.

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>

#include "foreshape/core/dim.hpp"

namespace support {

/// The values of `A`, `B`, `P{0..}` and `T{1..12}`.
using valuation = std::array<std::int64_t, 4>;
using maybe_number = std::optional<std::int64_t>;

struct formula {
  std::string written;
  /// Nothing where the formula divides by zero or broadcasts sizes that clash.
  std::function<maybe_number(const valuation&)> value;
};

inline maybe_number apply_sign(char sign, std::int64_t left, std::int64_t right) {
  if ((sign == '/' || sign == '%') && right == 0) return std::nullopt;
  const auto quotient = [&] {
    return static_cast<std::int64_t>(std::floor(static_cast<long double>(left) / static_cast<long double>(right)));
  };
  switch (sign) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return quotient();
    case '%': return left - right * quotient();
    case '<': return std::min(left, right);
    case '>': return std::max(left, right);
    default:
      if (left != right && left != 1 && right != 1) return std::nullopt;
      return left == 1 ? right : left;
  }
}

class formula_source {
 public:
  explicit formula_source(std::uint32_t seed) : random_(seed) {}

  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_()) % limit; }

  valuation sizes() {
    const std::int64_t spread = below(2) == 0 ? 4 : 18;
    return {1 + below(spread), 1 + below(spread), below(spread), 1 + below(std::min<std::int64_t>(spread, 12))};
  }

  formula number() {
    const std::int64_t choices[] = {0, 1, 2, 2, 2, 3, 4, 4, 6, 8, -1, -2};
    const std::int64_t chosen = choices[below(12)];
    return {"(" + std::to_string(chosen) + ")", [chosen](const valuation&) { return maybe_number(chosen); }};
  }

  formula next(int depth) {
    if (depth == 0 || below(6) == 0) return below(4) == 0 ? number() : name();
    const char sign = "++--**///%<>b"[below(13)];
    const formula left = next(depth - 1);
    const bool by_number = (sign == '/' || sign == '%' || sign == '*') && below(4) != 0;
    const formula right = by_number ? number() : next(depth - 1);
    const std::string call = sign == '<' ? "min" : (sign == '>' ? "max" : (sign == 'b' ? "broadcast" : ""));
    return {call + "(" + left.written + (call.empty() ? sign : ',') + right.written + ")",
            [=](const valuation& at) -> maybe_number {
              const maybe_number first = left.value(at);
              const maybe_number second = right.value(at);
              return first && second ? apply_sign(sign, *first, *second) : std::nullopt;
            }};
  }

 private:
  formula name() {
    const char* const spellings[] = {"A", "B", "P{0..}", "T{1..12}"};
    const auto chosen = static_cast<std::size_t>(below(4));
    return {spellings[chosen], [chosen](const valuation& at) { return maybe_number(at[chosen]); }};
  }

  std::mt19937 random_;
};

/// The library's value for a dim.
inline maybe_number value_at(const foreshape::dimension& size, const valuation& at) {
  struct binding : foreshape::detail::dim_algebra {
    valuation sizes{};
    foreshape::dimension name(const foreshape::detail::name_token& token) override {
      return sizes[std::string("ABPT").find(token.spelling[0])];
    }
  } bound;
  bound.sizes = at;
  const foreshape::dimension result = bound.rewrite(size);
  return result.is_number() ? maybe_number(result.number()) : std::nullopt;
}

}  // namespace support
