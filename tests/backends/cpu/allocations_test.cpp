// What the CPU backend asks of the heap.

#include <cstdint>
#include <span>
#include <thread>
#include <vector>

#include "foreshape/backends/cpu.hpp"
#include "support/catch.hpp"
#include "support/counted_allocations.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor;
using support::allocations_in;

using rows = tensor<f32, fs::dim<"B">, 64>;

/// On a new thread, which has no freed blocks to use again.
int first_allocations_in(const auto& work) {
  int count = 0;
  std::thread([&] { count = allocations_in(work); }).join();
  return count;
}

TEST_CASE("An op allocates only its result, and a view or the attach of a span nothing") {
  const std::vector<float> values(64 * 64, 1);
  const auto x = fs::attach(rows{}, values);
  CHECK(first_allocations_in([&] { return fs::attach(rows{}, std::span(values)); }) == 0);
  CHECK(first_allocations_in([&] { return fs::attach(rows{}, fs::shaped(std::span(values), 64, 64)); }) == 0);
  CHECK(first_allocations_in([&] { return fs::narrow<0, 3, 5>(fs::flatten<>(x)); }) == 0);
  CHECK(first_allocations_in([&] { return x + x; }) == 1);
  CHECK(first_allocations_in([&] { return fs::concat<1>(x, x); }) == 1);
}

TEST_CASE("Solving a formula, and a plain number as an index or a divisor, allocate nothing") {
  constexpr auto T = fs::dim<"T">;
  const std::vector<float> values(6, 1);
  const auto ids = fs::attach(tensor<fs::i64, T>{}, std::vector<std::int64_t>{0, 1});
  const fs::bindings sizes = fs::bindings_of(ids);
  using cache = tensor<f32, fs::dim<"past_length", 0> + T, 2>;
  CHECK(first_allocations_in([&] { return fs::attach(cache{}, fs::shaped(std::span(values), 3, 2), sizes); }) == 0);
  const auto table = fs::attach(tensor<f32, 3, 2>{}, values);
  const auto step = [&] { return fs::embedding(fs::full_like(ids, 5) % 3, table); };
  (void)step();
  CHECK(allocations_in(step) == 0);
}

TEST_CASE("Describing a cache anew allocates nothing after the first time") {
  const auto x = fs::attach(rows{}, std::vector<float>(64, 1));
  const auto next = [&] { return fs::attach(fs::tuple<rows, rows>{}, fs::make_tuple(x, x)); };
  (void)next();
  CHECK(allocations_in(next) == 0);
}

TEST_CASE("Results and scratch space use the blocks of the last call again") {
  const auto x = fs::attach(rows{}, std::vector<float>(64 * 64, 1));
  const auto step = [&] { return fs::sort<0>(fs::linear(x + x, x)); };
  CHECK(first_allocations_in(step) > 0);
  (void)step();
  CHECK(allocations_in(step) == 0);
}

}  // namespace
