#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

#include "foreshape/io/file_descriptor.hpp"

namespace foreshape::detail {

/// Tells a file from any other, and from itself after a write.
struct file_stamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::size_t size = 0;
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;

  bool operator==(const file_stamp&) const = default;
};

/// A regular file that is open for reading.
class input_file {
 public:
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  explicit input_file(const std::filesystem::path& path)
      : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)), stamp_(stamp_now()) {}

  [[nodiscard]] int descriptor() const { return file_.number(); }
  /// When it was opened.
  [[nodiscard]] const file_stamp& stamp() const { return stamp_; }
  [[nodiscard]] std::size_t size() const { return stamp_.size; }

  [[nodiscard]] file_stamp stamp_now() const {
    struct stat status{};
    if (::fstat(file_.number(), &status) != 0) refuse_with_errno();
    if (!S_ISREG(status.st_mode)) give_up("it is not a regular file");
    return {status.st_dev, status.st_ino, static_cast<std::size_t>(status.st_size), status.st_mtim.tv_sec,
            status.st_mtim.tv_nsec};
  }

  /// The bytes must lie within `size()`.
  void read_into(char* destination, std::size_t offset, std::size_t count) const {
    for (std::size_t done = 0; done < count;) {
      const ssize_t got = ::pread(file_.number(), destination + done, count - done, static_cast<off_t>(offset + done));
      if (got == 0) give_up("it changed while it was read");
      if (got < 0 && errno != EINTR) refuse_with_errno();
      if (got > 0) done += static_cast<std::size_t>(got);
    }
  }

  [[nodiscard]] std::string read(std::size_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    read_into(bytes.data(), offset, count);
    return bytes;
  }

 private:
  file_descriptor file_;
  file_stamp stamp_;
};

}  // namespace foreshape::detail
