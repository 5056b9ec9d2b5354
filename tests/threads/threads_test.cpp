// `.ci/run threads` runs these under ThreadSanitizer.

#include <cstddef>
#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "foreshape/foreshape.hpp"
#include "foreshape/graph.hpp"
#include "support/catch.hpp"
#include "support/infer_text.hpp"

namespace {

namespace fs = foreshape;

constexpr std::int64_t thread_count = 4;

/// Runs `work(1)`, `work(2)`, ... at once, each many times, and checks each last answer against `expected`'s.
void check_in_threads(const auto& work, const auto& expected) {
  std::vector<std::future<std::string>> answers;
  for (std::int64_t number = 1; number <= thread_count; ++number) {
    answers.push_back(std::async(std::launch::async, [&work, number] {
      std::string answer;
      for (int round = 0; round < 50; ++round) answer = work(number);
      return answer;
    }));
  }
  std::int64_t number = 0;
  for (std::future<std::string>& answer : answers) CHECK(answer.get() == expected(std::to_string(++number)));
}

TEST_CASE("Threads infer graphs of their own") {
  check_in_threads(
      [](std::int64_t size) -> std::string {
        fs::graph g;
        const fs::value_id x = g.input("x", fs::parse("f32[B,H+1,4]"));
        const fs::value_id weight = g.parameter("w", fs::parse("f32[" + std::to_string(size) + ",4]"));
        const fs::value_id y = g.add_node({.op = "linear", .inputs = {x, weight}});
        return to_string(fs::infer(g).try_result(y).value());
      },
      [](const std::string& size) { return "f32[B,H+1," + size + "]"; });
}

TEST_CASE("Threads match sizes with bindings of their own") {
  check_in_threads(
      [](std::int64_t size) {
        constexpr auto P = fs::dim<"P">;
        fs::bindings sizes;
        sizes.match(fs::tensor<fs::f32, 2, 2 * P + 1>{}, {2, 2 * size + 1});
        return std::to_string(sizes[P]);
      },
      [](const std::string& size) { return size; });
}

TEST_CASE("Threads share an ONNX model") {
  const auto model = fs::onnx::model::from_bytes(
      support::model_bytes("input x: f32[N,H,W]\n y = Flatten(x)\n z = Concat<axis=1>(y, y)\n output z"));
  check_in_threads([&](std::int64_t size) { return support::summary(infer(model, {.dims = {{"N", size, size}}})); },
                   [](const std::string& size) { return "f32[" + size + ",2*H*W]"; });
}

}  // namespace
