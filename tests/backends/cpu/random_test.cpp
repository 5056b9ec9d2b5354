// The random ops have PyTorch's distributions. Each bound is at least five standard deviations wide.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "foreshape/backends/cpu.hpp"
#include "support/catch.hpp"
#include "support/toy_backend.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor;
using support::thrown_by;

constexpr auto N = fs::dim<"N">;
constexpr int count = 40001;

auto vector_of(std::vector<float> values) {
  return fs::attach(tensor<f32, N>{}, std::move(values));
}

/// Of the elements, those for which `holds`.
double share_of(const auto& value, const auto& holds) {
  const auto found = std::count_if(value.data().begin(), value.data().end(), holds);
  return static_cast<double>(found) / static_cast<double>(value.data().size());
}

TEST_CASE("rand_like and randn_like have their distributions, and a seed repeats them") {
  const auto ones = vector_of(std::vector<float>(count, 1));
  fs::seed_cpu(1);
  const auto uniform = fs::rand_like(ones);
  CHECK(std::abs(share_of(uniform, [](float x) { return x < 0.3F; }) - 0.3) < 0.012);
  CHECK(share_of(fs::rand_like(fs::cast<fs::bf16>(ones)), [](float x) { return x >= 0 && x < 1; }) == 1);

  const auto normal = fs::randn_like(ones);
  CHECK(std::abs(share_of(normal, [](float x) { return x < 0; }) - 0.5) < 0.013);
  CHECK(std::abs(share_of(normal, [](float x) { return std::abs(x) < 1; }) - 0.6827) < 0.012);

  CHECK(fs::rand_like(ones).data()[0] != uniform.data()[0]);
  fs::seed_cpu(1);
  CHECK(std::ranges::equal(fs::rand_like(ones).data(), uniform.data()));
}

TEST_CASE("dropout zeroes its share while training, and scales up the rest") {
  const auto ones = vector_of(std::vector<float>(count, 1));
  fs::seed_cpu(2);
  const auto thinned = fs::dropout(ones, 0.75);
  CHECK(std::abs(share_of(thinned, [](float x) { return x == 0; }) - 0.75) < 0.011);
  CHECK(share_of(thinned, [](float x) { return x == 0 || x == 4; }) == 1);
  CHECK(share_of(fs::dropout(ones, 1.0), [](float x) { return x == 0; }) == 1);
  CHECK(thrown_by([&] { return fs::dropout(ones, 1.5); }).starts_with("ValueError: dropout"));
}

TEST_CASE("multinomial draws in proportion to the weights") {
  const auto weights = vector_of({0, 1, 0, 3, 4, 0});
  fs::seed_cpu(3);
  const auto replaced = fs::multinomial<count>(weights, true);
  CHECK(std::abs(share_of(replaced, [](std::int64_t drawn) { return drawn == 3; }) - 0.375) < 0.013);
  CHECK(share_of(replaced, [&](std::int64_t drawn) { return weights.data()(drawn) > 0; }) == 1);

  // The least weight comes last if 3 and then 4 are drawn, or 4 and then 3.
  const auto orders = fs::multinomial<3>(fs::expand<10000, -1>(weights));
  const double least_is_last = share_of(fs::ops::select<1, 2>(orders), [](std::int64_t drawn) { return drawn == 1; });
  CHECK(std::abs(least_is_last - ((3. / 8 * 4 / 5) + (4. / 8 * 3 / 4))) < 0.025);
  CHECK(share_of(fs::sum<1>(orders), [](std::int64_t total) { return total == 1 + 3 + 4; }) == 1);

  const auto refusal = [](std::vector<float> given) {
    return thrown_by([&] { return fs::multinomial<2>(vector_of(given)); });
  };
  CHECK(refusal({1, 0, 0}) == "ValueError: multinomial: too few weights are positive: it needs 2");
  CHECK(refusal({1, 1, -1}) == "ValueError: multinomial: a weight is negative, infinite or NaN");
  CHECK(refusal({1, 1, std::numeric_limits<float>::quiet_NaN()}) == refusal({1, 1, -1}));
}

}  // namespace
