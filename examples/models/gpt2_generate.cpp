// Runs the function that gpt2.cpp proves, on the CPU: op by op, and then as a plan. Its tiny model has learnt one
// sentence, a character to a token. Run it from the project's root.

#include <array>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <foreshape/backends/cpu.hpp>
#include <foreshape/compile.hpp>
#include <foreshape/safetensors.hpp>

#include "gpt2.hpp"

namespace fs = foreshape;
using gpt2::P, gpt2::tiny;

namespace {

std::string generate(std::string text, const auto& weights) {
  const std::vector<std::int64_t> prompt(text.begin(), text.end());
  auto ids = fs::attach(gpt2::tokens{}, fs::shaped(prompt, 1, prompt.size()));
  auto cache = fs::nn::empty_cache(tiny::cache<P>{}, ids);
  while (!text.ends_with('.')) {
    const auto [logits, longer_cache] = gpt2::forward(ids, cache, weights);
    cache = longer_cache;  // what was P + T is the next step's P
    ids = fs::attach(gpt2::tokens{}, fs::argmax<-1, fs::keepdim>(fs::ops::select<1, -1>(logits)));
    text += static_cast<char>(ids.data()(0, 0));
  }
  return text;
}

constexpr auto next_token = [](const auto& ids, const auto& past, const auto& p) {
  auto [logits, cache] = gpt2::forward(ids, past, p);
  return fs::make_tuple(fs::argmax<-1>(fs::ops::select<1, -1>(logits)), cache);
};

constexpr auto plan = fs::compile(next_token, fs::tensor<fs::i64, 1, fs::dim<"T", 1, 16>>{},
                                  fs::as_state(tiny::cache<fs::dim<"P", 0, 64>, 1>{}), fs::as_weights(tiny::weights{}));

std::string generate_by_plan(std::string text, const auto& weights) {
  fs::runner net(plan, weights);
  std::vector<std::int64_t> ids(text.begin(), text.end());
  std::array<std::int64_t, 1> next{};
  while (!text.ends_with('.')) {
    net(ids, fs::into(next));  // the runner keeps the cache, and appends to it in place
    ids = {next[0]};
    text += static_cast<char>(next[0]);
  }
  return text;
}

}  // namespace

int main() {
  try {
    const auto weights =
        fs::safetensors::load<fs::cpu_backend>(tiny::weights{}, "examples/models/tiny-gpt2/model.safetensors");
    const std::string prompt = "The fun";
    std::cout << "Prompt:    " << prompt << "\nGenerated: " << generate(prompt, weights) << '\n';
    std::cout << "Compiled:  " << generate_by_plan(prompt, weights) << '\n';
  } catch (const fs::error& refused) {
    std::cerr << refused.what() << '\n';
    return 1;
  }
}
