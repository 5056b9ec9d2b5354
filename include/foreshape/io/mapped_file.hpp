#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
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

/// A file's bytes, of which only the pages that are looked at take memory.
class mapped_file {
 public:
  explicit mapped_file(const std::filesystem::path& path) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const file_descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (::fstat(file.number(), &status) != 0) refuse_with_errno();
    if (!S_ISREG(status.st_mode)) give_up("it is not a regular file");
    size_ = static_cast<std::size_t>(status.st_size);
    if (size_ == 0) return;
    address_ = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (address_ == MAP_FAILED) refuse_with_errno();
  }

  mapped_file(const mapped_file&) = delete;
  mapped_file& operator=(const mapped_file&) = delete;

  ~mapped_file() {
    if (size_ != 0) ::munmap(address_, size_);
  }

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

  /// Gives back the pages looked at so far. The system maps their neighbours too, so the few bytes read beside each
  /// weight would add up.
  void release_pages() const { ::madvise(address_, size_, MADV_DONTNEED); }

  /// How many bytes to pass between two releases.
  static constexpr std::size_t release_interval = std::size_t{8} << 20;

 private:
  void* address_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace foreshape::detail
