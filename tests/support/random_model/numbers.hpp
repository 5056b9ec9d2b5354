#pragma once

// Fills in the numbers of a pattern such as "Conv<strides=[%kp], group=%p>".
//
//   %p  positive      %z  not negative   %n  either sign   %b  0 or 1   %a  an axis   %f  a real   %t  a dtype's code
//   %P  a permutation of the axes
//   %rp %Rp %kp %Kp %lp   a list, here of %p: one or two for each axis, one or two for each spatial axis, or a few
//   %(x|y)   either text, which may have numbers but no further choice

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/random_model/choices.hpp"

namespace support {

class number_filler {
 public:
  /// If it `is_wild`, some numbers are extreme and some lists have the wrong length.
  number_filler(choices& source, bool is_wild) : source_(source), is_wild_(is_wild) {}

  /// `rank` is that of the tensor that the axes belong to.
  std::string fill(std::string_view pattern, std::size_t rank) {
    std::string filled;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '%') {
        filled += pattern[i];
      } else if (pattern[++i] == '(') {
        const std::size_t end = pattern.find(')', i);
        filled += fill(source_.among(split(pattern.substr(i + 1, end - i - 1), '|')), rank);
        i = end;
      } else if (pattern[i] == 'P') {
        filled += permutation(rank);
      } else if (std::string_view("rRkKl").find(pattern[i]) != std::string_view::npos) {
        std::vector<std::string> items(length(pattern[i++], rank));
        for (std::string& item : items) item = number(pattern[i], rank);
        filled += joined(items);
      } else {
        filled += number(pattern[i], rank);
      }
    }
    return filled;
  }

  bool goes_wild() { return is_wild_ && source_.one_in(6); }

 private:
  std::size_t length(char code, std::size_t rank) {
    if (goes_wild()) return source_.among(std::vector<std::size_t>{0, 1, 2, 3, 5, 64, 65, 130});
    const std::size_t spatial = rank > 2 ? rank - 2 : 1;
    switch (code) {
      case 'r': return rank;
      case 'R': return 2 * rank;
      case 'k': return spatial;
      case 'K': return 2 * spatial;
      default: return 1 + source_.below(2);
    }
  }

  std::string number(char code, std::size_t rank) {
    static constexpr const char* reals[] = {"1.0", "2.0", "0.5", "1.0", "1.5", "0.25", "3.0", "0.1", "0.6", "-0.5"};
    static constexpr const char* extreme_reals[] = {"0.0", "-0.0", "3.0e38", "-3.0e38", "1.0e-37", "9.3e18", "4.3e9"};
    static constexpr std::int64_t extremes[] = {
        0,         -1,        64,        -65,        1024,       65536,         3037000500, INT32_MAX,
        INT32_MIN, INT64_MAX, INT64_MIN, -INT64_MAX, 1LL << 32U, INT64_MAX - 1, 1LL << 40U, 1LL << 62U};
    if (code == 'f') return goes_wild() ? source_.among(extreme_reals) : source_.among(reals);
    if (goes_wild()) return std::to_string(source_.among(extremes));
    const auto axes = static_cast<std::int64_t>(rank == 0 ? 1 : rank);
    switch (code) {
      case 'p': return std::to_string(source_.between(1, 3));
      case 'z': return std::to_string(source_.between(0, 2));
      case 'b': return std::to_string(source_.between(0, 1));
      case 'a': return std::to_string(source_.between(-axes, axes - 1));
      case 't': return std::to_string(source_.between(1, is_wild_ ? 27 : 13));
      default: return std::to_string(source_.between(-4, 5));
    }
  }

  std::string permutation(std::size_t rank) {
    std::vector<std::string> axes;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      axes.push_back(goes_wild() ? number('a', rank) : std::to_string(axis));
      std::swap(axes.back(), axes[source_.below(axes.size())]);
    }
    return joined(axes);
  }

  choices& source_;
  bool is_wild_;
};

}  // namespace support
