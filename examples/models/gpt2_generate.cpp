// Runs the function that gpt2.cpp proves, on the CPU. Its tiny model has learnt one sentence, a character to a token.
// Run it from the project's root.

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <foreshape/backends/cpu.hpp>
#include <foreshape/safetensors.hpp>

#include "gpt2.hpp"

namespace fs = foreshape;
using gpt2::P, gpt2::tiny;

namespace {

std::string generate(std::string text) {
  const auto weights =
      fs::safetensors::load<fs::cpu_backend>(tiny::weights{}, "examples/models/tiny-gpt2/model.safetensors");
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

}  // namespace

int main() {
  try {
    const std::string prompt = "The fun";
    std::cout << "Prompt:    " << prompt << "\nGenerated: " << generate(prompt) << '\n';
  } catch (const fs::error& refused) {
    std::cerr << refused.what() << '\n';
    return 1;
  }
}
