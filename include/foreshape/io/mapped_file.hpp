#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <string_view>

#include "foreshape/io/input_file.hpp"

namespace foreshape::detail {

/// A file's bytes, of which only the pages that are looked at take memory. They change if the file is written to.
class mapped_file {
 public:
  /// With PROT_WRITE, a write copies its page and never reaches the file.
  explicit mapped_file(const input_file& file, int protection = PROT_READ) : size_(file.size()) {
    if (size_ == 0) return;
    // Without MAP_NORESERVE, the system wants room for a copy of every page that could be written to.
    address_ = ::mmap(nullptr, size_, protection, MAP_PRIVATE | MAP_NORESERVE, file.descriptor(), 0);
    if (address_ == MAP_FAILED) refuse_with_errno();
  }

  mapped_file(const mapped_file&) = delete;
  mapped_file& operator=(const mapped_file&) = delete;

  ~mapped_file() {
    if (size_ != 0) ::munmap(address_, size_);
  }

  [[nodiscard]] char* data() const { return static_cast<char*>(address_); }
  [[nodiscard]] std::string_view bytes() const { return {data(), size_}; }

  /// Gives back the pages looked at so far. The system maps their neighbours too, so the few bytes read beside each
  /// weight would add up.
  void release_pages() const { ::madvise(address_, size_, MADV_DONTNEED); }

  /// How many bytes to pass between two releases.
  static constexpr std::size_t release_interval = std::size_t{8} << 20;

 private:
  void* address_ = nullptr;
  std::size_t size_;
};

}  // namespace foreshape::detail
