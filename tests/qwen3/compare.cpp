// Compares the Qwen3 example with Hugging Face transformers. Usage: PROGRAM FOLDER, where make_qwen3.py wrote FOLDER.

#include <algorithm>
#include <filesystem>
#include <iostream>

#include <foreshape/backends/cpu.hpp>
#include <foreshape/safetensors.hpp>

#include "qwen3.hpp"

namespace {

namespace fs = foreshape;
using fs::bf16, fs::f32, fs::field, fs::get, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0>;
constexpr int new_tokens = 16;
constexpr qwen3::config tiny{.layers = 3,
                             .width = 24,
                             .query_heads = 4,
                             .cache_heads = 2,
                             .head_width = 8,
                             .inner_width = 40,
                             .vocabulary = 128};

using tokens = tensor<i64, B, T>;
using logits = tensor<f32, B, T, 128>;
using reference = fs::dict<field<"prompt", tokens>, field<"logits", logits>, field<"bf16_logits", logits>,
                           field<"generated", tensor<i64, B, new_tokens>>>;

template <class Dtype>
auto load_weights(const std::filesystem::path& folder) {
  return fs::safetensors::load<fs::cpu_backend>(qwen3::weights<Dtype, tiny>{}, folder);
}

template <class Dtype>
auto logits_of(const auto& ids, const auto& weights) {
  const auto nothing_seen = fs::nn::empty_cache(qwen3::cache<B, P, Dtype, tiny>{}, ids);
  return fs::cast<f32>(get<0>(qwen3::forward(ids, nothing_seen, weights)));
}

auto generate(fs::attached<tokens, fs::cpu_backend> ids, const auto& weights) {
  auto cache = fs::nn::empty_cache(qwen3::cache<B, P, f32, tiny>{}, ids);
  auto generated = fs::nn::empty_cache(tensor<i64, B, fs::dim<"G", 0>>{}, ids);
  for (int step = 0; step < new_tokens; ++step) {
    const auto [scores, longer_cache] = qwen3::forward(ids, cache, weights);
    const auto next = fs::argmax<-1, fs::keepdim>(fs::ops::select<1, -1>(scores));
    cache = longer_cache;
    generated = fs::concat<1>(generated, next);
    ids = fs::attach(tokens{}, next);
  }
  return generated;
}

float largest_difference(const auto& left, const auto& right) {
  return fs::amax<>(fs::abs(left - right)).data()();
}

bool agrees_with_transformers(const std::filesystem::path& folder) {
  const auto wanted = fs::safetensors::load<fs::cpu_backend>(reference{}, folder / "reference.safetensors");
  const auto prompt = get<"prompt">(wanted);
  const auto weights = load_weights<f32>(folder / "model");

  const float error = largest_difference(logits_of<f32>(prompt, weights), get<"logits">(wanted));
  std::cout << "In f32, the logits differ by at most " << error << '\n';

  const bool has_same_tokens = std::ranges::equal(generate(prompt, weights).data(), get<"generated">(wanted).data());
  std::cout << "The " << new_tokens << " generated tokens " << (has_same_tokens ? "agree\n" : "DIFFER\n");

  // Each rounds in its own places, so both are measured against f32.
  const auto short_logits = logits_of<bf16>(prompt, load_weights<bf16>(folder / "model"));
  const float own_loss = largest_difference(short_logits, get<"logits">(wanted));
  const float their_loss = largest_difference(get<"bf16_logits">(wanted), get<"logits">(wanted));
  std::cout << "In bf16, the logits lose " << own_loss << ", and those of transformers " << their_loss << '\n';
  return error <= 1e-4F && has_same_tokens && own_loss <= 2 * their_loss;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  try {
    return agrees_with_transformers(argv[1]) ? 0 : 1;
  } catch (const fs::error& refused) {
    std::cerr << refused.what() << '\n';
    return 1;
  }
}
