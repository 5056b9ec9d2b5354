#pragma once

// The element types that C++ lacks, and conversions between all element types. They round as PyTorch's do.

#include <bit>
#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace foreshape::detail::kernels {

/// What a small float does with its spare bit patterns.
enum class specials {
  ieee,           ///< The top exponent holds the infinities and NaNs.
  finite,         ///< No infinity; a magnitude of all ones is NaN.
  unsigned_zero,  ///< No infinity; the pattern of -0 is NaN.
};

/// A float of 8 or 16 bits, for storage. Arithmetic on it is done in `float`.
template <class Bits, int MantissaBits, int Bias, specials Specials>
struct small_float {
  Bits bits;

  small_float() = default;
  /// Rounds to nearest, ties to even. What is too large becomes infinity, or NaN where there is none.
  constexpr explicit small_float(float value) : bits(static_cast<Bits>(encode(value))) {}

  constexpr operator float() const {
    if constexpr (has_range_of_float) {
      return std::bit_cast<float>(std::uint32_t{bits} << dropped);
    } else {
      const std::uint32_t magnitude = bits & (sign_bit - 1);
      std::uint32_t wide = (magnitude + rebias) << dropped;
      if (magnitude >> MantissaBits == 0) {
        wide = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * power_of_two(1 - Bias - MantissaBits));
      }
      if (magnitude > largest) wide = float_infinity | magnitude << dropped;
      if (Specials == specials::unsigned_zero && bits == sign_bit) return std::numeric_limits<float>::quiet_NaN();
      return std::bit_cast<float>(wide | (bits & sign_bit) << sign_shift);
    }
  }

  /// The largest finite value.
  static constexpr float max() { return std::bit_cast<small_float>(static_cast<Bits>(largest)); }

 private:
  static constexpr bool has_range_of_float = Bias == 127;
  static constexpr int dropped = 23 - MantissaBits;
  static constexpr int sign_shift = 32 - std::numeric_limits<Bits>::digits;
  static constexpr std::uint32_t sign_bit = 0x80000000U >> sign_shift;
  static constexpr std::uint32_t float_infinity = 0x7F800000U;
  static constexpr std::uint32_t rebias = std::uint32_t{127 - Bias} << MantissaBits;
  static constexpr std::uint32_t largest = Specials == specials::ieee     ? sign_bit - 1 - (1U << MantissaBits)
                                           : Specials == specials::finite ? sign_bit - 2
                                                                          : sign_bit - 1;

  static constexpr float power_of_two(int exponent) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(exponent + 127) << 23);
  }

  static constexpr std::uint32_t encode(float value) {
    const auto given = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t wide = given & 0x7FFFFFFFU;
    std::uint32_t magnitude = ((wide + (1U << (dropped - 1)) - 1 + (wide >> dropped & 1)) >> dropped) - rebias;
    if constexpr (!has_range_of_float) {
      // Adding a number whose last place is the smallest denormal makes the hardware round.
      constexpr float rounder = power_of_two(1 - Bias + dropped);
      if (wide < std::bit_cast<std::uint32_t>(power_of_two(1 - Bias))) {
        magnitude = std::bit_cast<std::uint32_t>(std::bit_cast<float>(wide) + rounder);
        magnitude -= std::bit_cast<std::uint32_t>(rounder);
      }
      if (magnitude > largest) magnitude = largest + 1;
    }
    if (Specials == specials::ieee && wide > float_infinity) magnitude = sign_bit - 1;
    if (Specials == specials::unsigned_zero && magnitude == 0) return 0;
    return magnitude | (given >> sign_shift & sign_bit);
  }
};

using float16 = small_float<std::uint16_t, 10, 15, specials::ieee>;
using bfloat16 = small_float<std::uint16_t, 7, 127, specials::ieee>;
using float8_e4m3fn = small_float<std::uint8_t, 3, 7, specials::finite>;
using float8_e4m3fnuz = small_float<std::uint8_t, 3, 8, specials::unsigned_zero>;
using float8_e5m2 = small_float<std::uint8_t, 2, 15, specials::ieee>;
using float8_e5m2fnuz = small_float<std::uint8_t, 2, 16, specials::unsigned_zero>;

/// A power of two, without a sign or a zero.
struct float8_e8m0 {
  std::uint8_t bits;

  float8_e8m0() = default;
  constexpr explicit float8_e8m0(float value) : bits(0) {
    const std::uint32_t wide = std::bit_cast<std::uint32_t>(value) & 0x7FFFFFFFU;
    if (wide > smallest) bits = static_cast<std::uint8_t>(wide >= 0x7F800000U ? 0xFF : (wide + smallest) >> 23);
  }

  constexpr operator float() const {
    if (bits == 0xFF) return std::numeric_limits<float>::quiet_NaN();
    return std::bit_cast<float>(bits == 0 ? smallest : std::uint32_t{bits} << 23);
  }

  static constexpr float max() { return 0x1p127F; }

 private:
  static constexpr std::uint32_t smallest = 0x00400000U;
};

template <class T>
inline constexpr bool is_small_float = std::is_same_v<T, float8_e8m0>;

template <class Bits, int MantissaBits, int Bias, specials Specials>
inline constexpr bool is_small_float<small_float<Bits, MantissaBits, Bias, Specials>> = true;

template <class T>
inline constexpr bool is_float = std::is_floating_point_v<T> || is_small_float<T>;

template <class T>
inline constexpr bool is_complex = false;

template <class Part>
inline constexpr bool is_complex<std::complex<Part>> = true;

/// The type in which arithmetic on `T` is done.
template <class T>
using wide = std::conditional_t<is_small_float<T>, float, T>;

/// The type in which sums and products of `T` are taken. For an integer it is unsigned, so that they may wrap.
template <class T>
using sum_type = std::conditional_t<std::is_integral_v<T>,
                                    std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>, wide<T>>;

/// Drops the fraction. What C++ leaves undefined, NaN and all that is out of range, gives what it does on x86.
template <class Integer, class Real>
constexpr Integer truncated(Real value) {
  constexpr bool via_32_bits = sizeof(Integer) == 2 || (std::is_signed_v<Integer> && sizeof(Integer) <= 4);
  using through = std::conditional_t<via_32_bits, std::int32_t, std::int64_t>;
  constexpr through lowest = std::numeric_limits<through>::min();
  constexpr Real limit = -static_cast<Real>(lowest);
  if constexpr (std::is_unsigned_v<Integer> && sizeof(Integer) == 8) {
    if (value >= limit && value < 2 * limit) return static_cast<Integer>(value);
  }
  return static_cast<Integer>(value >= -limit && value < limit ? static_cast<through>(value) : lowest);
}

/// One element as another type, as `cast` gives it. Integers wrap, and a complex number loses its imaginary part.
template <class To, class From>
constexpr To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_small_float<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != From{};
  } else if constexpr (is_complex<To>) {
    return To(convert<typename To::value_type>(std::real(value)), convert<typename To::value_type>(std::imag(value)));
  } else if constexpr (is_complex<From>) {
    return convert<To>(value.real());
  } else if constexpr (is_small_float<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return truncated<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

/// Whether PyTorch takes the plain number `value` as a `To`, where it checks: in `full`, `clamp` and `masked_fill`. It
/// lets a negative integer wrap to an unsigned type.
template <class To, class Number>
constexpr bool fits(Number value) {
  if constexpr (std::is_same_v<To, bool> || std::is_same_v<Number, bool>) {
    return true;
  } else if constexpr (is_complex<To>) {
    return fits<typename To::value_type>(value);
  } else if constexpr (is_float<To>) {
    constexpr double most = std::conditional_t<is_small_float<To>, To, std::numeric_limits<To>>::max();
    const double size = value < 0 ? -static_cast<double>(value) : static_cast<double>(value);
    return !(size > most) || size == std::numeric_limits<double>::infinity();
  } else if constexpr (std::is_floating_point_v<Number>) {
    using limits = std::numeric_limits<To>;
    return value >= static_cast<double>(limits::min()) && value <= static_cast<double>(limits::max());
  } else {
    const auto bits = static_cast<std::uint64_t>(value);
    const auto most = static_cast<std::uint64_t>(std::numeric_limits<To>::max());
    return value < 0 ? 0 - bits <= most + std::is_signed_v<To> : bits <= most;
  }
}

}  // namespace foreshape::detail::kernels
