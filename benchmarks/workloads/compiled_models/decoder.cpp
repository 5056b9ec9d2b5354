// PROGRAM FLOATS SECONDS prints three times of a GPT-2 step. In the first, a cache of 100 tokens goes in and one of 101
// comes out, as on ONNX Runtime. In the others the runner keeps 4,096 tokens, and appends to them or does not.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>
#include <vector>

#include "models.hpp"

namespace {

namespace fs = foreshape;
using gpt2 = models::gpt2<>;

constexpr std::size_t token_size = 320;
constexpr int context = 4096;
constexpr int tokens_in_a_round = 16;
constexpr auto P = fs::dim<"P", 0, context + tokens_in_a_round>;

template <class Model>
auto runner_with_cache(const auto& weights) {
  constexpr auto cache = models::cache<P>{};
  return fs::runner(fs::compile(Model{}, gpt2::input{}, fs::as_state(cache), fs::as_weights(gpt2::weights{})), weights);
}

/// The CPU seconds of a token, in a round that starts with `length` tokens in the cache.
double time_round(auto& net, std::span<const float> token, std::size_t length) {
  const std::vector<float> elements(length * token_size, 0.25F);
  const auto heads = fs::attach(models::heads<P>{}, elements);
  net.set_state(fs::make_tuple(fs::make_tuple(heads, heads), fs::make_tuple(heads, heads)));
  std::array<float, 1000> logits{};
  const std::clock_t start = std::clock();
  for (int i = 0; i < tokens_in_a_round; ++i) net(token, fs::into(logits));
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / tokens_in_a_round;
}

}  // namespace

int main(int, char** arguments) {
  stored_floats floats(arguments[1]);
  double seconds = std::strtod(arguments[2], nullptr);
  const std::span<const float> token = floats.next(token_size);
  std::array<std::span<const float>, 4> past;
  for (std::span<const float>& heads : past) heads = floats.next(100 * token_size);
  const auto weights = models::read(floats, gpt2::weights{});

  fs::runner step(fs::compile(gpt2{}, gpt2::input{}, models::cache<100>{}, fs::as_weights(gpt2::weights{})), weights);
  std::array<float, 1000> logits{};
  alignas(64) static std::array<std::array<float, 101 * token_size>, 4> next;
  const auto call = [&] {
    step(token, past[0], past[1], past[2], past[3], fs::into(logits, next[0], next[1], next[2], next[3]));
  };
  call();
  floats.check(logits);
  std::printf("%g\n", best_time(call, seconds));

  auto appending = runner_with_cache<gpt2>(weights);
  auto reading = runner_with_cache<models::gpt2<false>>(weights);
  std::pair best{HUGE_VAL, HUGE_VAL};
  do {
    best.first = std::min(best.first, time_round(appending, token, context - (tokens_in_a_round / 2)));
    best.second = std::min(best.second, time_round(reading, token, context));
    seconds -= best.first * tokens_in_a_round;
  } while (seconds > 0);
  std::printf("%g %g\n", best.first, best.second);
}
