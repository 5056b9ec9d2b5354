// libFuzzer's entry points for the harness FORESHAPE_HARNESS, which the header FORESHAPE_HARNESS_HEADER defines.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include FORESHAPE_HARNESS_HEADER

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::FORESHAPE_HARNESS::check({reinterpret_cast<const char*>(data), size});
  return 0;
}

// Fresh seeds are mixed into the mutations, so no corpus is needed to start from.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned int random) {
  if (random % 8 != 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string seed = fuzz::FORESHAPE_HARNESS::seed(random / 8);
  size = std::min(seed.size(), max_size);
  std::copy_n(seed.begin(), size, data);
  return size;
}

// NOLINTEND(readability-identifier-naming)
