#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <system_error>

namespace support {

/// A folder for one test's files, which is removed with all that is in it.
class scratch_folder {
 public:
  scratch_folder() { std::filesystem::create_directories(path_); }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Writes into the file that is there, as `cp` does, and makes the folders that it is in.
  std::filesystem::path write(const std::string& name, const std::string& bytes) const {  // NOLINT(*-use-nodiscard)
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ifstream file(path_ / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("foreshape-scratch-" + std::to_string(::getpid()));
};

}  // namespace support
