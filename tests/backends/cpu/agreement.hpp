#pragma once

// Compares calls on the CPU backend with what PyTorch gave for them. answers.py reads the operands and each call's
// Python from the tests, runs it on the same seeded tensors, and writes answers.txt. Run it after any change to a call.

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <fstream>
#include <initializer_list>
#include <limits>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "foreshape/backends/cpu.hpp"
#include "support/catch.hpp"

namespace agreement {

namespace fs = foreshape;
namespace kernels = fs::detail::kernels;

/// Each seed gives these other sizes. `E` is 0 for the first seed, and `T` is 1 for the second.
inline constexpr auto E = fs::dim<"E", 0>;
inline constexpr auto B = fs::dim<"B">;
inline constexpr auto T = fs::dim<"T">;
inline constexpr auto H = fs::dim<"H", 5>;
inline constexpr auto W = fs::dim<"W", 5>;
/// Odd, so no multiple of a vector's width.
inline constexpr auto N = fs::dim<"N", 17>;

inline constexpr std::uint32_t seed_count = 3;
inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// A number from 0 up to 1 that looks random.
inline double noise(std::uint32_t stream, std::uint32_t position) {
  std::uint32_t bits = (stream * 0x9e3779b1U) + position;
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 16U)) * 0x45d9f3bU;
  return bits / 0x1p32;
}

/// What the test learns of a result.
struct found {
  fs::dtype type;
  std::span<const std::int64_t> sizes;
  /// A complex element is two of them.
  std::vector<double> numbers;
  /// Of the exact elements. All NaNs count as one, and so do both zeros.
  std::uint64_t hash = 0;

  template <class Element, std::size_t Rank>
  explicit found(const fs::cpu_data<Element, Rank>& data) : type(fs::cpu_backend::dtype_of(data)), sizes(data.sizes()) {
    take(std::span(data));
  }

 private:
  template <class Element>
  void take(std::span<const Element> elements) {
    for (const Element& element : elements) {
      if constexpr (kernels::is_complex<Element>) {
        take(std::span<const double>(std::array<double, 2>{element.real(), element.imag()}));
      } else {
        const double number = numbers.emplace_back(kernels::convert<double>(element));
        auto bits = std::bit_cast<std::uint64_t>(std::isnan(number) ? nan : number + 0);
        if constexpr (std::is_integral_v<Element>) bits = kernels::convert<std::uint64_t>(element);
        hash = ((hash ^ bits ^ (bits >> 32U)) + 1) * 0x9e3779b97f4a7c15U;
      }
    }
  }
};

inline const std::vector<std::string>& answers_to(const std::string& call) {
  static const auto all = [] {
    std::map<std::string, std::vector<std::string>> read;
    std::ifstream file("tests/backends/cpu/answers.txt");
    for (std::string line; std::getline(file, line);) {
      std::istringstream fields(line);
      std::string key;
      std::getline(fields, key, '\t');
      for (std::string answer; std::getline(fields, answer, '\t');) read[key].push_back(answer);
    }
    return read;
  }();
  REQUIRE(all.contains(call));
  return all.at(call);
}

/// The distance between neighbouring floats of that dtype around `size`.
inline double ulp(fs::dtype type, double size) {
  const auto at_least = [&](int digits, int least) {
    return std::ldexp(1, std::max(std::ilogb(size), least) - digits);
  };
  if (type == fs::dtype::f16) return at_least(10, -14);
  if (type == fs::dtype::bf16) return at_least(7, -126);
  return type == fs::dtype::f32 || type == fs::dtype::c64 ? at_least(23, -126) : at_least(52, -1022);
}

/// Reads "inf" and "nan" too.
inline double read_number(std::istream& answer) {
  std::string word;
  answer >> word;
  return std::strtod(word.c_str(), nullptr);
}

/// The answer has PyTorch's largest absolute and relative errors against `f64`, and of the `f64` result the largest
/// size, a randomly weighted sum unless it lists every element, and some elements with their positions.
inline void compare_numbers(std::istream& answer, const found& got, double ulps, bool by_element) {
  const double its_error = read_number(answer);
  const double its_relative_error = read_number(answer);
  const double overall = std::max(2 * its_error, ulps * ulp(got.type, read_number(answer)));
  const double wanted_sum = read_number(answer);
  for (std::size_t position = 0; answer >> position;) {
    const double wanted = read_number(answer);
    const double number = got.numbers.at(position);
    if (number == wanted || (std::isnan(number) && std::isnan(wanted))) continue;
    const double its_share = 2 * std::min(its_error, its_relative_error * std::abs(wanted));
    const double allowed = by_element ? std::max(its_share, ulps * ulp(got.type, wanted)) : overall;
    if (std::isfinite(wanted) && std::abs(number - wanted) <= allowed) continue;
    FAIL_CHECK("element " << position << " is " << number << ", not " << wanted << ": off by " << number - wanted
                          << ", where " << allowed << " is allowed");
    return;
  }
  if (std::isnan(wanted_sum)) return;
  long double sum = 0;
  std::uint32_t position = 0;
  for (const double number : got.numbers) {
    const long double weight = noise(1, position++) - 0.5;
    sum += weight * (std::isfinite(number) ? number : (std::isnan(number) ? 7 : std::copysign(11, number)));
  }
  CHECK(std::abs(sum - wanted_sum) <= overall * std::sqrt(position) + 1e-14 * std::abs(wanted_sum));
}

/// The operands and the checks of one test, for one dtype and one seed.
class trial {
 public:
  trial(fs::dtype type, std::uint32_t seed) : type_(type), seed_(seed), stream_(100 * seed) {
    const auto size = [&](std::uint32_t which, double least, double count) {
      return static_cast<std::int64_t>(least + (noise(stream_, which) * count));
    };
    sizes_.match(fs::tensor<fs::f32, E, B, T, H, W, N>{},
                 {seed == 0 ? 0 : size(0, 1, 3), size(1, 1, 3), seed == 1 ? 1 : size(2, 2, 6), size(3, 5, 6),
                  size(4, 5, 16), (2 * size(5, 8, 28)) + 1});
  }

  /// Drawn from `least` up to `limit`. Integers are rounded down.
  template <class Dtype, fs::extent... Dims>
  auto uniform(double least = -1, double limit = 1) {
    const std::int64_t count = (sizes_[Dims] * ... * 1);
    return fs::attach(fs::tensor<Dtype, Dims...>{},
                      fs::shaped(drawn<fs::cpu_element<Dtype>>(count, least, limit), sizes_[Dims]...));
  }

  template <class Dtype, fs::extent... Dims>
  auto listed(std::initializer_list<double> numbers) {
    std::vector<fs::cpu_element<Dtype>> elements(numbers.size());
    std::transform(numbers.begin(), numbers.end(), elements.begin(), kernels::convert<fs::cpu_element<Dtype>, double>);
    return fs::attach(fs::tensor<Dtype, Dims...>{}, std::move(elements));
  }

  /// The result is PyTorch's exactly.
  void equals(const char* python, const auto& result) const { compare(python, found(result.data()), 0, false); }

  /// Each element is within `ulps` of the `f64` result, or no further from it than twice as far as PyTorch gets.
  void rounds(const char* python, const auto& result, double ulps = 4) const {
    compare(python, found(result.data()), ulps, true);
  }

  /// The same for results of sums, which may cancel: `ulps` are those of the largest element.
  void sums(const char* python, const auto& result, double ulps = 4) const {
    compare(python, found(result.data()), ulps, false);
  }

  /// Both throw.
  void refuses(const char* python, const auto& call) const {
    INFO(python);
    CHECK(answers_to(key_of(python)).at(seed_) == "throws");
    CHECK_THROWS_AS((void)call(), fs::error);
  }

 private:
  /// It is exactly as long as it must be, so that AddressSanitizer sees a read past its end.
  template <class Element>
  std::vector<Element> drawn(std::int64_t count, double least, double limit) {
    ++stream_;
    std::uint32_t position = 0;
    const auto next = [&] {
      // In two steps, so that no compiler fuses them.
      const volatile double above = (limit - least) * noise(stream_, position++);
      return std::is_integral_v<Element> ? std::floor(least + above) : least + above;
    };
    std::vector<Element> elements(static_cast<std::size_t>(count));
    for (auto&& element : elements) {
      auto made = kernels::convert<Element>(next());
      if constexpr (kernels::is_complex<Element>) made.imag(static_cast<typename Element::value_type>(next()));
      element = made;
    }
    return elements;
  }

  [[nodiscard]] std::string key_of(const char* python) const {
    return std::string(to_string(type_).c_str()) + ' ' + python;
  }

  void compare(const char* python, const found& got, double ulps, bool by_element) const {
    INFO(key_of(python) << ", seed " << seed_);
    std::istringstream answer(answers_to(key_of(python)).at(seed_));
    std::string described;
    answer >> described;
    const fs::abstract own(fs::tensor_info{got.type, fs::detail::shape_of_sizes(got.sizes)});
    const std::string own_described = to_string(own).c_str();
    CHECK(own_described == described);
    if (own_described != described) return;
    if (ulps != 0) return compare_numbers(answer, got, ulps, by_element);
    std::uint64_t hash = 0;
    answer >> std::hex >> hash;
    if (got.hash >> 32U != hash)
      FAIL_CHECK("the elements are not PyTorch's: " << Catch::Detail::stringify(got.numbers));
  }

  fs::dtype type_;
  std::uint32_t seed_;
  std::uint32_t stream_;
  fs::bindings sizes_;
};

/// Calls `calls.operator()<Dtype>(trial)` for each dtype and each seed.
template <class... Dtypes>
void for_each_seed(const auto& calls, std::uint32_t seeds = seed_count) {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    (calls.template operator()<Dtypes>(trial(fs::dtype_of<Dtypes>, seed)), ...);
  }
}

/// For operands that are listed or large.
template <class... Dtypes>
void for_one_seed(const auto& calls) {
  for_each_seed<Dtypes...>(calls, 1);
}

}  // namespace agreement
