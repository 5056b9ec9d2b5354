#pragma once

// What the checks of the kernels share. They do without Catch2, so that a build for each instruction set is cheap.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

#include "foreshape/kernels/scratch.hpp"

namespace checking {

namespace kernels = foreshape::detail::kernels;
using kernels::index;

inline int faults = 0;
inline long compared = 0;
inline std::uint64_t seed = 1;

/// From `least` to `most`, the same on every machine.
inline index draw(index least, index most) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return least + static_cast<index>((seed >> 33U) % static_cast<std::uint64_t>(most - least + 1));
}

/// Exactly `count` elements on the heap, so that ASan sees their ends.
template <class T>
struct buffer {
  index count;
  std::unique_ptr<T[]> elements = std::make_unique<T[]>(static_cast<std::size_t>(count));

  [[nodiscard]] T* data() const { return elements.get(); }
  double operator[](index at) const { return kernels::convert<double>(data()[at]); }
};

/// Between `centre - 2` and `centre + 2`, or up to 100 for integers.
template <class T>
buffer<T> random_buffer(index count, double centre = 0) {
  buffer<T> made{count};
  for (index i = 0; i < count; ++i) {
    const double value = centre + static_cast<double>(draw(-1000000, 1000000)) / (kernels::is_float<T> ? 5e5 : 1e4);
    made.data()[i] = kernels::convert<T>(value);
  }
  return made;
}

/// Full of NaN, which spoils any result that depends on what it held.
struct dirty_scratch : buffer<std::byte> {
  explicit dirty_scratch(index bytes) : buffer{bytes} {
    for (index i = 0; i < bytes; ++i) data()[i] = std::byte{0xFF};
  }
  operator kernels::scratch_space() const { return {data()}; }
};

template <class T>
inline constexpr double last_place = std::numeric_limits<T>::epsilon();
template <>
inline constexpr double last_place<kernels::float16> = 0x1p-10;
template <>
inline constexpr double last_place<kernels::bfloat16> = 0x1p-7;

inline void expect(const char* what, double got, double wanted, double tolerance = 0) {
  ++compared;
  if (got == wanted || (std::isnan(got) && std::isnan(wanted))) return;
  if (std::isfinite(wanted) && std::fabs(got - wanted) <= tolerance) return;
  if (++faults <= 20) std::printf("%s: got %.17g, wanted %.17g, within %g\n", what, got, wanted, tolerance);
}

/// A sum in `double`, and how far one taken as for elements of `T` may be from it.
struct exact_sum {
  double total = 0;
  double magnitude = 0;

  void add(double term) {
    total += term;
    magnitude += std::fabs(term);
  }

  template <class T>
  void check(const char* what, const buffer<T>& results, index at) const {
    const double wanted = kernels::is_float<T> ? total : kernels::convert<double>(kernels::convert<T>(total));
    expect(what, results[at], wanted,
           4 * last_place<kernels::wide<T>> * magnitude + last_place<T> * (std::fabs(total) + 1e-4));
  }
};

}  // namespace checking
