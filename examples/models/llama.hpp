#pragma once

// A Llama decoder, after modeling_llama.py of the transformers library: grouped-query attention, rotary positions and
// a cache of keys and values.

#include <cstddef>

#include <foreshape/nn.hpp>

namespace llama {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::f32, fs::field, fs::get, fs::tensor;

/// Llama 3 8B, unless a field is given.
struct config {
  std::size_t layers = 32;
  int query_heads = 32;
  int cache_heads = 8;
  int head_width = 128;
  int inner_width = 14336;
  int vocabulary = 128256;
};

inline constexpr double rope_theta = 500000;
inline constexpr double eps = 1e-5;

template <class Dtype, int In, int Out>
using projection = nn::without_bias<nn::linear_weights<Dtype, In, Out>>;

template <class Dtype, int Width, int Inner>
struct mlp_weights
    : fs::dict<field<"gate_proj", projection<Dtype, Width, Inner>>, field<"up_proj", projection<Dtype, Width, Inner>>,
               field<"down_proj", projection<Dtype, Inner, Width>>> {};

template <class Dtype, int Width, int QueryWidth, int CacheWidth, class... More>
struct attention_weights : fs::dict<field<"q_proj", projection<Dtype, Width, QueryWidth>>,
                                    field<"k_proj", projection<Dtype, Width, CacheWidth>>,
                                    field<"v_proj", projection<Dtype, Width, CacheWidth>>,
                                    field<"o_proj", projection<Dtype, QueryWidth, Width>>, More...> {};

template <class Dtype, int Width, int Inner, class Attention>
struct layer_weights : fs::dict<field<"self_attn", Attention>, field<"mlp", mlp_weights<Dtype, Width, Inner>>,
                                field<"input_layernorm", nn::rms_norm_weights<Dtype, Width>>,
                                field<"post_attention_layernorm", nn::rms_norm_weights<Dtype, Width>>> {};

template <class Dtype = fs::bf16, config C = config{}, int Width = C.query_heads * C.head_width,
          class Attention = attention_weights<Dtype, Width, Width, C.cache_heads * C.head_width>>
struct weights
    : fs::dict<field<"model.embed_tokens", nn::embedding_weights<Dtype, C.vocabulary, Width>>,
               field<"model.layers", fs::repeated<C.layers, layer_weights<Dtype, Width, C.inner_width, Attention>>>,
               field<"model.norm", nn::rms_norm_weights<Dtype, Width>>,
               field<"lm_head", projection<Dtype, Width, C.vocabulary>>> {};

/// The keys and the values of each layer, for `Length` tokens.
template <fs::extent Batch, fs::extent Length, class Dtype = fs::bf16, auto C = config{}>
using cache = fs::repeated<C.layers, fs::tuple<tensor<Dtype, Batch, C.cache_heads, Length, C.head_width>,
                                               tensor<Dtype, Batch, C.cache_heads, Length, C.head_width>>>;

/// The cosines and the sines of the tokens of `x`, which follow those of `past_keys`.
constexpr auto rotary_emb(const auto& x, const auto& past_keys, double base) {
  auto [b, t, width] = fs::dims_of(x);
  auto [batch, heads, seen, d] = fs::dims_of(past_keys);
  auto inv_freq = 1.0 / fs::pow(base, fs::cast<f32>(fs::new_arange<0, d, 2>(x)) / d);
  auto freqs = fs::outer(fs::cast<f32>(fs::new_arange<seen, seen + t>(x, past_keys)), inv_freq);
  auto emb = fs::concat<-1>(freqs, freqs);
  return fs::make_tuple(fs::type_as(fs::cos(emb), x), fs::type_as(fs::sin(emb), x));
}

constexpr auto apply_rotary_pos_emb(const auto& x, const auto& position_embeddings) {
  auto [cos, sin] = position_embeddings;
  auto [x1, x2] = fs::chunk<-1, 2>(x);
  return x * cos + fs::concat<-1>(-x2, x1) * sin;
}

constexpr auto mlp(const auto& x, const auto& p) {
  return nn::linear(fs::silu(nn::linear(x, get<"gate_proj">(p))) * nn::linear(x, get<"up_proj">(p)),
                    get<"down_proj">(p));
}

constexpr auto attention(const auto& x, const auto& position_embeddings, const auto& past, const auto& p) {
  auto [past_keys, past_values] = past;
  auto [b, heads, seen, d] = fs::dims_of(past_keys);
  constexpr auto view = fs::unflatten<-1, -1, d>;
  auto q = fs::transpose<1, 2>(view(nn::linear(x, get<"q_proj">(p))));
  auto k = fs::transpose<1, 2>(view(nn::linear(x, get<"k_proj">(p))));
  auto v = fs::transpose<1, 2>(view(nn::linear(x, get<"v_proj">(p))));
  auto keys = fs::concat<2>(past_keys, apply_rotary_pos_emb(k, position_embeddings));
  auto values = fs::concat<2>(past_values, v);
  auto mixed = nn::causal_attention(apply_rotary_pos_emb(q, position_embeddings), keys, values);
  auto output = nn::linear(fs::flatten<2>(fs::transpose<1, 2>(mixed)), get<"o_proj">(p));
  return fs::make_tuple(output, fs::make_tuple(keys, values));
}

constexpr auto decoder_layer(const auto& input, const auto& position_embeddings, const auto& past, const auto& p) {
  auto normed = nn::rms_norm(input, get<"input_layernorm">(p), eps);
  auto [attended, present] = attention(normed, position_embeddings, past, get<"self_attn">(p));
  auto x = input + attended;
  return fs::make_tuple(x + mlp(nn::rms_norm(x, get<"post_attention_layernorm">(p), eps), get<"mlp">(p)), present);
}

/// Gives the logits, and the cache for the next call.
inline constexpr auto forward = [](const auto& ids, const auto& past, const auto& p) {
  auto inputs_embeds = nn::embedding(ids, get<"model.embed_tokens">(p));
  auto position_embeddings = rotary_emb(inputs_embeds, get<"0.0">(past), rope_theta);
  const auto layer = [&](const auto& x, const auto& own_past, const auto& own) {
    return decoder_layer(x, position_embeddings, own_past, own);
  };
  auto [x, present] = fs::scan(layer, inputs_embeds, past, get<"model.layers">(p));
  return fs::make_tuple(nn::linear(nn::rms_norm(x, get<"model.norm">(p), eps), get<"lm_head">(p)), present);
};

}  // namespace llama
