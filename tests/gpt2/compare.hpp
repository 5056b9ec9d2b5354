#pragma once

// Compares the GPT-2 example with Hugging Face transformers, on a folder that make_gpt2.py wrote.

#include <filesystem>
#include <iostream>

#include <foreshape/safetensors.hpp>

#include "gpt2.hpp"

namespace gpt2 {

inline constexpr float tolerance = 1e-4F;

/// `number_in` reads the data of a tensor of rank 0.
template <class Backend>
bool agrees_with_transformers(const std::filesystem::path& folder, auto number_in) {
  using all_logits = tensor<f32, B, 9, 128>;
  using reference_type = fs::dict<field<"tokens", tensor<fs::i64, B, 9>>, field<"logits", all_logits>>;
  const auto weights = fs::safetensors::load<Backend>(tiny::weights{}, folder / "model.safetensors");
  const auto reference = fs::safetensors::load<Backend>(reference_type{}, folder / "reference.safetensors");
  const auto nothing_seen = nn::empty_cache(tiny::cache<P>{}, get<"tokens">(reference));
  const auto step = [&](const auto& ids, auto& cache) {
    const auto [logits, longer] = gpt2::forward(fs::attach(tokens{}, ids), cache, weights);
    cache = longer;
    return fs::attach(tensor<f32, B, fs::unknown, 128>{}, logits);
  };
  const auto is_close = [&](const char* way, const auto& logits) {
    const auto errors = fs::abs(fs::attach(all_logits{}, logits) - get<"logits">(reference));
    const float worst = number_in(fs::amax<>(errors).data());
    std::cout << fs::text(Backend::name).c_str() << ", " << way << ": the logits differ by at most " << worst << '\n';
    return worst <= tolerance;
  };

  auto cache = nothing_seen;
  const bool whole_agrees = is_close("at once", step(get<"tokens">(reference), cache));

  cache = nothing_seen;
  const auto [prompt, one, rest] = fs::split<1, 5, 1, 3>(get<"tokens">(reference));
  const auto first = step(prompt, cache);
  const auto second = step(one, cache);
  return is_close("through the cache", fs::concat<1>(first, second, step(rest, cache))) && whole_agrees;
}

}  // namespace gpt2
