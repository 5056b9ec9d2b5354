#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "fuzz/notation.hpp"
#include "fuzz/onnx_model.hpp"
#include "fuzz/tensor_list.hpp"
#include "support/catch.hpp"

namespace {

/// Checks each seed whole, with a byte changed, and cut short. Gives how many of the whole ones were read.
std::uint32_t seeds_read(std::string (*seed)(std::uint32_t), bool (*check)(std::string_view), std::uint32_t count) {
  std::uint32_t read = 0;
  for (std::uint32_t number = 0; number < count; ++number) {
    INFO("seed " << number);
    std::string bytes = seed(number);
    CHECK_NOTHROW(read += check(bytes) ? 1U : 0U);
    std::mt19937 random(number);
    const std::size_t place = random() % bytes.size();
    bytes[place] = static_cast<char>(random());
    CHECK_NOTHROW(check(bytes));
    CHECK_NOTHROW(check(bytes.substr(0, place)));
  }
  return read;
}

TEST_CASE("The notation's harness passes its seeds, whole and damaged") {
  CHECK(seeds_read(fuzz::notation::seed, fuzz::notation::check, 400) > 200);
}

TEST_CASE("The tensor list's harness passes its seeds, whole and damaged") {
  CHECK(seeds_read(fuzz::tensor_list::seed, fuzz::tensor_list::check, 1000) > 200);
}

TEST_CASE("The ONNX harness passes its seeds, whole and damaged") {
  CHECK(seeds_read(fuzz::onnx_model::seed, fuzz::onnx_model::check, 200) > 150);
}

}  // namespace
