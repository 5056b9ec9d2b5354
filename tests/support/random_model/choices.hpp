#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// The decisions of a generator. The first ones may come from bytes, so that a fuzzer can steer it.
class choices {
 public:
  explicit choices(std::uint32_t seed, std::string_view bytes = {}) : random_(seed), bytes_(bytes) {}

  /// A number from 0 to `limit - 1`, where `limit` is at most 256.
  std::size_t below(std::size_t limit) {
    if (bytes_.empty()) return random_() % limit;
    const auto byte = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return byte % limit;
  }

  bool one_in(std::size_t count) { return below(count) == count - 1; }

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(below(static_cast<std::size_t>(most - least + 1)));
  }

  template <class Items>
  auto among(const Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::mt19937 random_;
  std::string_view bytes_;
};

inline std::vector<std::string> split(std::string_view source, char separator) {
  std::vector<std::string> parts(1);
  for (const char next : source) {
    if (next == separator) {
      parts.emplace_back();
    } else {
      parts.back() += next;
    }
  }
  return parts;
}

inline std::string joined(const std::vector<std::string>& parts) {
  std::string all;
  for (const std::string& part : parts) all += (&part == parts.data() ? "" : ",") + part;
  return all;
}

}  // namespace support
