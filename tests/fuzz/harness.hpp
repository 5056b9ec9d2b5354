#pragma once

// A harness is a namespace with two functions. `seed(number)` makes an input, and `check(bytes)` throws `finding` if
// the library mishandles one. libFuzzer drives them through fuzzer.cpp, and harness_test.cpp runs them over their
// seeds.

#include <stdexcept>
#include <string>

namespace fuzz {

/// A promise that the library broke.
class finding : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

inline void expect(bool holds, const std::string& complaint) {
  if (!holds) throw finding(complaint);
}

}  // namespace fuzz
