// PyTorch's spellings on real data, where they do more than call one kernel.

#include <vector>

#include "foreshape/backends/cpu.hpp"
#include "foreshape/patterns.hpp"
#include "support/catch.hpp"

namespace {

namespace fs = foreshape;
using floats = std::vector<float>;

auto one_to_six() {
  return fs::attach(fs::tensor<fs::f32, fs::dim<"B">, fs::dim<"T">>{}, fs::shaped(floats{1, 2, 3, 4, 5, 6}, 2, 3));
}

floats listed(const auto& value) {
  return {value.data().data(), value.data().data() + value.data().size()};
}

TEST_CASE("An integer that is known only at run time is a subscript") {
  const auto x = one_to_six();
  CHECK(listed(fs::ops::index<":, @">(x, -2)) == floats{2, 5});
  CHECK(listed(fs::index_put<"@">(x, fs::int_c<1>, 0)) == floats{1, 2, 3, 0, 0, 0});
  CHECK_THROWS_AS(fs::ops::index<":, @">(x, 3), fs::error);
}

TEST_CASE("+= changes the variable, and no copy of it") {
  const auto x = one_to_six();
  auto y = x;
  y += fs::narrow<1, 2, 1>(x);
  CHECK(listed(y) == floats{4, 5, 6, 10, 11, 12});
  CHECK(listed(x) == floats{1, 2, 3, 4, 5, 6});
}

}  // namespace
