#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "foreshape/core/error.hpp"
#include "foreshape/io/replacing_file.hpp"
#include "foreshape/io/same_file.hpp"

namespace foreshape::io {

/// A file to write.
struct output_file {
  std::filesystem::path path;
  std::string bytes;
};

/// Writes files that belong together, such as a generated header and its depfile. None takes its name before all are
/// written, so a full disk or a read-only file leaves everything as it was. Two that are one file are a ValueError.
inline outcome<void> try_write_files(const std::vector<output_file>& files) {
  std::size_t next = 0;
  try {
    std::deque<detail::replacing_file> written;
    for (; next < files.size(); ++next) {
      for (std::size_t earlier = 0; earlier < next; ++earlier) {
        const std::filesystem::path& other = files[earlier].path;
        if (is_same_file(files[next].path, other)) detail::give_up("it is also the output {}", {other.string()});
      }
      written.emplace_back(files[next].path).write(files[next].bytes);
    }
    for (next = 0; next < files.size(); ++next) written[next].complete();
    return {};
  } catch (const detail::unusable& problem) {
    return refusal{error_kind::value,
                   detail::format_message("cannot write {}: {}", {files[next].path.string(), problem.sentence})};
  }
}

}  // namespace foreshape::io
