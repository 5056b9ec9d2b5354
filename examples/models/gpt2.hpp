#pragma once

// GPT-2 with a cache, after modeling_gpt2.py of the transformers library. The function names no backend and no size:
// gpt2.cpp proves it, and gpt2_generate.cpp runs it.

#include <cstddef>

#include <foreshape/nn.hpp>

namespace gpt2 {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::f32, fs::field, fs::get, fs::tensor;

inline constexpr auto B = fs::dim<"B">;
inline constexpr auto T = fs::dim<"T">;
/// How many tokens the cache has seen.
inline constexpr auto P = fs::dim<"P", 0>;

using tokens = tensor<fs::i64, B, T>;

template <std::size_t Layers, int Heads, int Width, int Positions, int Vocabulary>
struct config {
  /// Its weight is the transpose of a linear layer's.
  template <int In, int Out>
  using conv1d = fs::dict<field<"weight", tensor<f32, In, Out>>, field<"bias", tensor<f32, Out>>>;
  using norm = nn::norm_weights<f32, Width>;
  using attention = fs::dict<field<"c_attn", conv1d<Width, 3 * Width>>, field<"c_proj", conv1d<Width, Width>>>;
  using mlp = fs::dict<field<"c_fc", conv1d<Width, 4 * Width>>, field<"c_proj", conv1d<4 * Width, Width>>>;
  struct block : fs::dict<field<"ln_1", norm>, field<"attn", attention>, field<"ln_2", norm>, field<"mlp", mlp>> {};
  using body = fs::dict<field<"wte", nn::embedding_weights<f32, Vocabulary, Width>>,
                        field<"wpe", nn::embedding_weights<f32, Positions, Width>>,
                        field<"h", fs::repeated<Layers, block>>, field<"ln_f", norm>>;
  using weights = fs::dict<field<"transformer", body>>;

  template <fs::extent Length, fs::extent Batch = B>
  using heads = tensor<f32, Batch, Heads, Length, Width / Heads>;
  /// The keys and the values of each layer.
  template <fs::extent Length, fs::extent Batch = B>
  using cache = fs::repeated<Layers, fs::tuple<heads<Length, Batch>, heads<Length, Batch>>>;
};

using small = config<12, 12, 768, 1024, 50257>;
/// What make_gpt2.py saves.
using tiny = config<2, 3, 24, 64, 128>;

constexpr auto conv1d(const auto& x, const auto& p) {
  return fs::matmul(x, get<"weight">(p)) + get<"bias">(p);
}

constexpr auto attention(const auto& x, const auto& past, const auto& p) {
  auto [past_keys, past_values] = past;
  auto [b, heads, seen, d] = fs::dims_of(past_keys);
  auto [q, k, v] = fs::split<2, heads * d>(conv1d(x, get<"c_attn">(p)));
  constexpr auto view = fs::unflatten<-1, heads, d>;
  auto keys = fs::concat<2>(past_keys, fs::transpose<1, 2>(view(k)));
  auto values = fs::concat<2>(past_values, fs::transpose<1, 2>(view(v)));
  auto mixed = nn::causal_attention(fs::transpose<1, 2>(view(q)), keys, values);
  auto output = conv1d(fs::flatten<2>(fs::transpose<1, 2>(mixed)), get<"c_proj">(p));
  return fs::make_tuple(output, fs::make_tuple(keys, values));
}

constexpr auto mlp(const auto& x, const auto& p) {
  return conv1d(fs::gelu_tanh(conv1d(x, get<"c_fc">(p))), get<"c_proj">(p));
}

inline constexpr auto block = [](const auto& input, const auto& past, const auto& p) {
  auto [attended, present] = attention(nn::layer_norm(input, get<"ln_1">(p)), past, get<"attn">(p));
  auto x = attended + input;
  return fs::make_tuple(x + mlp(nn::layer_norm(x, get<"ln_2">(p)), get<"mlp">(p)), present);
};

/// Gives the logits of the new tokens, and the cache for the next call.
inline constexpr auto forward = [](const auto& ids, const auto& past, const auto& p) {
  auto [b, t] = fs::dims_of(ids);
  auto [batch, heads, seen, d] = fs::dims_of(get<"0.0">(past));
  auto inputs_embeds = nn::embedding(ids, get<"transformer.wte">(p));
  auto position_embeds = fs::narrow<0, seen, t>(get<"transformer.wpe.weight">(p), ids, get<"0.0">(past));
  auto [x, present] = fs::scan(block, inputs_embeds + position_embeds, past, get<"transformer.h">(p));
  auto logits = nn::linear(nn::layer_norm(x, get<"transformer.ln_f">(p)), get<"transformer.wte">(p));
  return fs::make_tuple(logits, present);
};

}  // namespace gpt2
