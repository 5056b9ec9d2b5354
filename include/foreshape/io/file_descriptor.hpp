#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "foreshape/io/unusable.hpp"

namespace foreshape::detail {

[[noreturn]] inline void refuse_with_errno() {
  give_up("{}", {std::generic_category().message(errno)});
}

/// Owns the result of `open`, and throws if that failed.
class file_descriptor {
 public:
  explicit file_descriptor(int number) : number_(number) {
    if (number < 0) refuse_with_errno();
  }
  file_descriptor(const file_descriptor&) = delete;
  file_descriptor& operator=(const file_descriptor&) = delete;
  ~file_descriptor() { ::close(number_); }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

}  // namespace foreshape::detail
