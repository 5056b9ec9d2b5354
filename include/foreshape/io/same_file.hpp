#pragma once

#include <filesystem>
#include <system_error>

namespace foreshape {
namespace detail {

/// Where `path` leads, as an absolute path without links. No file need be there yet, even at the end of a link.
inline std::filesystem::path place_of(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code problem;
  for (int links = 0; links < most_links && std::filesystem::is_symlink(path, problem); ++links) {
    path = path.parent_path() / std::filesystem::read_symlink(path, problem);
  }
  const std::filesystem::path place =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, problem), problem);
  return problem ? path : place;
}

}  // namespace detail

namespace io {

/// Whether two paths lead to one regular file, by whatever spelling, symbolic link or hard link. Where there is no file
/// yet, it is whether they would.
inline bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code problem;
  if (!std::filesystem::exists(first, problem)) return detail::place_of(first) == detail::place_of(second);
  return std::filesystem::is_regular_file(first, problem) && std::filesystem::equivalent(first, second, problem);
}

}  // namespace io
}  // namespace foreshape
