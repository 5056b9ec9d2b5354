#pragma once

// The names of the typed tensor ops, read from their headers, so that a test can tell that it leaves none out.

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

namespace support {

inline std::set<std::string> declared_tensor_ops() {
  std::set<std::string> names;
  for (const auto& header : std::filesystem::directory_iterator("include/foreshape/typed/ops")) {
    if (header.path().stem() == "structures") continue;
    std::ostringstream read;
    read << std::ifstream(header.path()).rdbuf();
    const std::string source = read.str();
    const std::string opening = "builtin_op<detail::tags::";
    for (std::size_t at = 0; (at = source.find(opening, at)) != std::string::npos;) {
      at += opening.size();
      names.insert(source.substr(at, source.find_first_of(",>", at) - at));
    }
  }
  if (names.empty()) throw std::logic_error("no op was found in typed/ops");
  return names;
}

}  // namespace support
