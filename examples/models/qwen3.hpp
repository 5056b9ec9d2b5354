#pragma once

// Qwen3, after modeling_qwen3.py of the transformers library. As there, the MLP and the rotary positions are Llama's,
// and each head's query and key are normed.

#include <cstddef>

#include <foreshape/nn.hpp>

#include "llama.hpp"

namespace qwen3 {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::field, fs::get;
using llama::apply_rotary_pos_emb, llama::mlp, llama::rotary_emb;

/// Qwen3-0.6B, unless a field is given.
struct config {
  std::size_t layers = 28;
  int width = 1024;
  int query_heads = 16;
  int cache_heads = 8;
  int head_width = 128;
  int inner_width = 3072;
  int vocabulary = 151936;
};

inline constexpr double rope_theta = 1000000;
inline constexpr double eps = 1e-6;

template <class Dtype, config C, class HeadNorm = nn::rms_norm_weights<Dtype, C.head_width>>
struct attention_weights
    : llama::attention_weights<Dtype, C.width, C.query_heads * C.head_width, C.cache_heads * C.head_width,
                               field<"q_norm", HeadNorm>, field<"k_norm", HeadNorm>> {};

template <class Dtype, config C>
using layer_weights = llama::layer_weights<Dtype, C.width, C.inner_width, attention_weights<Dtype, C>>;

/// With tied embeddings, as the smaller sizes have them. The others add `field<"lm_head", ...>` as `Head`.
template <class Dtype = fs::bf16, config C = config{}, class... Head>
struct weights : fs::dict<field<"model.embed_tokens", nn::embedding_weights<Dtype, C.vocabulary, C.width>>,
                          field<"model.layers", fs::repeated<C.layers, layer_weights<Dtype, C>>>,
                          field<"model.norm", nn::rms_norm_weights<Dtype, C.width>>, Head...> {};

/// The keys and the values of each layer, for `Length` tokens.
template <fs::extent Batch, fs::extent Length, class Dtype = fs::bf16, config C = config{}>
using cache = llama::cache<Batch, Length, Dtype, C>;

constexpr auto attention(const auto& x, const auto& position_embeddings, const auto& past, const auto& p) {
  auto [past_keys, past_values] = past;
  auto [b, heads, seen, d] = fs::dims_of(past_keys);
  constexpr auto view = fs::unflatten<-1, -1, d>;
  auto q = fs::transpose<1, 2>(nn::rms_norm(view(nn::linear(x, get<"q_proj">(p))), get<"q_norm">(p), eps));
  auto k = fs::transpose<1, 2>(nn::rms_norm(view(nn::linear(x, get<"k_proj">(p))), get<"k_norm">(p), eps));
  auto v = fs::transpose<1, 2>(view(nn::linear(x, get<"v_proj">(p))));
  auto keys = fs::concat<2>(past_keys, apply_rotary_pos_emb(k, position_embeddings));
  auto values = fs::concat<2>(past_values, v);
  auto mixed = nn::causal_attention(apply_rotary_pos_emb(q, position_embeddings), keys, values);
  auto output = nn::linear(fs::flatten<2>(fs::transpose<1, 2>(mixed)), get<"o_proj">(p));
  return fs::make_tuple(output, fs::make_tuple(keys, values));
}

constexpr auto decoder_layer(const auto& input, const auto& position_embeddings, const auto& past, const auto& p) {
  auto normed = nn::rms_norm(input, get<"input_layernorm">(p), eps);
  auto [attended, present] = qwen3::attention(normed, position_embeddings, past, get<"self_attn">(p));
  auto x = input + attended;
  return fs::make_tuple(x + mlp(nn::rms_norm(x, get<"post_attention_layernorm">(p), eps), get<"mlp">(p)), present);
}

/// Gives the logits, and the cache for the next call.
inline constexpr auto forward = [](const auto& ids, const auto& past, const auto& p) {
  auto inputs_embeds = nn::embedding(ids, get<"model.embed_tokens">(p));
  auto position_embeddings = rotary_emb(inputs_embeds, get<"0.0">(past), rope_theta);
  const auto layer = [&](const auto& x, const auto& own_past, const auto& own) {
    return qwen3::decoder_layer(x, position_embeddings, own_past, own);
  };
  auto [x, present] = fs::scan(layer, inputs_embeds, past, get<"model.layers">(p));
  auto lm_head = fs::dict_get(p, fs::str_c<"lm_head">, get<"model.embed_tokens">(p));
  return fs::make_tuple(nn::linear(nn::rms_norm(x, get<"model.norm">(p), eps), lm_head), present);
};

}  // namespace qwen3
