#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "foreshape/io/file_descriptor.hpp"
#include "foreshape/io/same_file.hpp"

namespace foreshape::detail {

/// Writes beside a file and takes its place only when complete, so that a failure leaves everything as it was.
class replacing_file {
 public:
  explicit replacing_file(const std::filesystem::path& path)
      : target_(replaceable(path)),
        scratch_(scratch_beside(target_)),
        file_(::open(scratch_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {}

  replacing_file(const replacing_file&) = delete;
  replacing_file& operator=(const replacing_file&) = delete;

  ~replacing_file() {
    if (!is_complete_) ::unlink(scratch_.c_str());
  }

  void write(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t written = ::write(file_.number(), bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) refuse_with_errno();
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void complete() {
    struct stat old{};
    if (::stat(target_.c_str(), &old) == 0) ::fchmod(file_.number(), old.st_mode & 0777U);
    if (::fsync(file_.number()) != 0 || std::rename(scratch_.c_str(), target_.c_str()) != 0) refuse_with_errno();
    is_complete_ = true;
  }

 private:
  /// The file that `path` leads to, so that a link stays a link and a device is never replaced.
  static std::filesystem::path replaceable(const std::filesystem::path& path) {
    std::error_code problem;
    const std::filesystem::file_status status = std::filesystem::status(path, problem);
    if (!std::filesystem::exists(status)) return place_of(path);
    if (!std::filesystem::is_regular_file(status)) give_up("it is not a regular file");
    // Renaming asks only the folder's permission, and root needs none.
    using std::filesystem::perms;
    const perms writing = status.permissions() & (perms::owner_write | perms::group_write | perms::others_write);
    if (writing == perms::none || ::access(path.c_str(), W_OK) != 0) give_up("it is read-only");
    return place_of(path);
  }

  static std::filesystem::path scratch_beside(const std::filesystem::path& target) {
    static std::atomic<unsigned> count{0};
    return target.parent_path() / (".foreshape-" + std::to_string(::getpid()) + "-" + std::to_string(count++));
  }

  std::filesystem::path target_;
  std::filesystem::path scratch_;
  file_descriptor file_;
  bool is_complete_ = false;
};

}  // namespace foreshape::detail
