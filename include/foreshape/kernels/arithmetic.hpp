#pragma once

// The pointwise functions of numbers and bools, for `map_row`. Integers wrap, and nothing traps.

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "foreshape/kernels/elementary.hpp"

namespace foreshape::detail::kernels::math {

/// Applies an operator. Integers go through an unsigned type, in which overflow is defined.
template <class Pack>
[[gnu::always_inline]] inline Pack wrapping(const auto& apply, const Pack& a, const Pack& b) {
  if constexpr (std::is_integral_v<Pack>) {
    return static_cast<Pack>(apply(static_cast<sum_type<Pack>>(a), static_cast<sum_type<Pack>>(b)));
  } else {
    return apply(a, b);
  }
}

inline constexpr auto add = [](const auto& a, const auto& b) {
  return wrapping([](const auto& x, const auto& y) { return x + y; }, a, b);
};

inline constexpr auto sub = [](const auto& a, const auto& b) {
  return wrapping([](const auto& x, const auto& y) { return x - y; }, a, b);
};

inline constexpr auto mul = [](const auto& a, const auto& b) {
  return wrapping([](const auto& x, const auto& y) { return x * y; }, a, b);
};

inline constexpr auto div = divide;
inline constexpr auto square = [](const auto& x) { return mul(x, x); };
inline constexpr auto reciprocal = []<class Pack>(const Pack& x) { return divide(number<Pack>(1), x); };
inline constexpr auto rsqrt = [](const auto& x) { return reciprocal(sqrt(x)); };

inline constexpr auto neg = []<class Pack>(const Pack& x) {
  if constexpr (std::is_integral_v<Pack>) {
    return sub(Pack{0}, x);
  } else {
    return -x;
  }
};

inline constexpr auto abs = []<class Pack>(const Pack& x) {
  if constexpr (std::is_integral_v<Pack>) {
    return x > 0 || std::is_unsigned_v<Pack> ? x : neg(x);
  } else {
    return library::abs_of(x);
  }
};

/// That of NaN is 0.
inline constexpr auto sign = []<class Pack>(const Pack& x) {
  const Pack zero = number<Pack>(0);
  return choose(x > zero, number<Pack>(1), choose(x < zero, number<Pack>(-1), zero));
};

/// Ties go to the even neighbour.
inline constexpr auto round = []<class Pack>(const Pack& x) {
  if constexpr (std::is_integral_v<Pack>) {
    return x;
  } else {
    return by_lane([](auto value) { return std::nearbyint(value); }, x);
  }
};

inline constexpr auto floor = []<class Pack>(const Pack& x) {
  if constexpr (std::is_integral_v<Pack>) {
    return x;
  } else {
    return by_lane([](auto value) { return std::floor(value); }, x);
  }
};

inline constexpr auto ceil = []<class Pack>(const Pack& x) {
  if constexpr (std::is_integral_v<Pack>) {
    return x;
  } else {
    return by_lane([](auto value) { return std::ceil(value); }, x);
  }
};

/// Whether a division toward zero that leaves `rest` gave one more than a division that rounds down.
template <class T>
constexpr bool rounded_up(T rest, T divisor) {
  return rest != 0 && (rest < T{0}) != (divisor < T{0});
}

/// It has the sign of the divisor. An integer divisor of 0 gives 0, so check for one first.
inline constexpr auto remainder = [](const auto& dividends, const auto& divisors) {
  const auto one = []<class T>(T a, T b) {
    T rest = 0;
    if constexpr (std::is_floating_point_v<T>) {
      rest = std::fmod(a, b);
    } else if (b != 0 && (std::is_unsigned_v<T> || b != static_cast<T>(-1))) {
      rest = static_cast<T>(a % b);
    }
    return rounded_up(rest, b) ? add(rest, b) : rest;
  };
  return by_lane(one, dividends, divisors);
};

/// Python's `//`. An integer divisor of 0 gives 0, so check for one first.
inline constexpr auto floor_divide = [](const auto& dividends, const auto& divisors) {
  const auto one = []<class T>(T a, T b) -> T {
    if constexpr (std::is_floating_point_v<T>) {
      if (b == 0) return a / b;
      // The quotient of what the remainder leaves is whole but for rounding, which `a / b` is not.
      const T rest = std::fmod(a, b);
      const T quotient = (a - rest) / b - (rounded_up(rest, b) ? T{1} : T{0});
      if (quotient == 0) return std::copysign(T{0}, a / b);
      const T below = std::floor(quotient);
      return quotient - below > T{0.5} ? below + 1 : below;
    } else {
      if (b == 0) return 0;
      if (std::is_signed_v<T> && b == static_cast<T>(-1)) return neg(a);
      return static_cast<T>(a / b - (rounded_up(static_cast<T>(a % b), b) ? 1 : 0));
    }
  };
  return by_lane(one, dividends, divisors);
};

/// An integer to a negative power is 0, unless it is 1 or -1.
inline constexpr auto pow = [](const auto& bases, const auto& exponents) {
  const auto one = []<class T>(T base, T exponent) -> T {
    if constexpr (std::is_floating_point_v<T>) {
      return std::pow(base, exponent);
    } else {
      if (exponent < T{0}) return abs(base) != 1 ? T{0} : (exponent % 2 == 0 ? T{1} : base);
      T power = 1;
      for (; exponent != 0; exponent /= 2, base = square(base)) {
        if (exponent % 2 != 0) power = mul(power, base);
      }
      return power;
    }
  };
  return by_lane(one, bases, exponents);
};

inline constexpr auto clamp = [](const auto& x, const auto& lower, const auto& upper) {
  return minimum(maximum(x, lower), upper);
};

// These give or take bools, and so are given single elements.

inline constexpr auto eq = [](auto a, auto b) { return a == b; };
inline constexpr auto ne = [](auto a, auto b) { return a != b; };
inline constexpr auto lt = [](auto a, auto b) { return a < b; };
inline constexpr auto le = [](auto a, auto b) { return a <= b; };
inline constexpr auto gt = [](auto a, auto b) { return a > b; };
inline constexpr auto ge = [](auto a, auto b) { return a >= b; };
inline constexpr auto logical_and = [](auto a, auto b) { return convert<bool>(a) && convert<bool>(b); };
inline constexpr auto logical_or = [](auto a, auto b) { return convert<bool>(a) || convert<bool>(b); };
inline constexpr auto logical_xor = [](auto a, auto b) { return convert<bool>(a) != convert<bool>(b); };
inline constexpr auto logical_not = [](auto x) { return !convert<bool>(x); };
inline constexpr auto isnan = []<class T>(T x) { return std::isnan(convert<wide<T>>(x)); };
inline constexpr auto isinf = []<class T>(T x) { return std::isinf(convert<wide<T>>(x)); };
inline constexpr auto isfinite = []<class T>(T x) { return std::isfinite(convert<wide<T>>(x)); };

/// It blends bits, since compilers would branch on each element.
inline constexpr auto where = []<class T>(bool holds, T when_true, T when_false) {
  if constexpr (sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8) {
    using bits = std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                    std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;
    const auto otherwise = std::bit_cast<bits>(when_false);
    return std::bit_cast<T>(static_cast<bits>(otherwise ^ (otherwise ^ std::bit_cast<bits>(when_true)) * bits{holds}));
  } else {
    return holds ? when_true : when_false;
  }
};

inline constexpr auto bitwise_and = []<class T>(T a, T b) { return static_cast<T>(a & b); };
inline constexpr auto bitwise_or = []<class T>(T a, T b) { return static_cast<T>(a | b); };
inline constexpr auto bitwise_xor = []<class T>(T a, T b) { return static_cast<T>(a ^ b); };
inline constexpr auto bitwise_not = []<class T>(T x) { return static_cast<T>(x ^ static_cast<T>(-1)); };

/// A count that is negative, or the width of the type or more, shifts all the bits out.
template <class T>
constexpr bool shifts_all_out(T count) {
  return static_cast<std::make_unsigned_t<T>>(count) >= 8 * sizeof(T);
}

inline constexpr auto bitwise_left_shift = []<class T>(T x, T count) {
  return shifts_all_out(count) ? T{0} : static_cast<T>(x << count);
};

inline constexpr auto bitwise_right_shift = []<class T>(T x, T count) {
  return static_cast<T>(shifts_all_out(count) ? (x < T{0} ? static_cast<T>(-1) : T{0}) : x >> count);
};

}  // namespace foreshape::detail::kernels::math
