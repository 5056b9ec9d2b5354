#pragma once

// Whisper, after modeling_whisper.py of the transformers library. `encode` reads a spectrogram once, `remember` turns
// the result into each decoder layer's keys and values, and `decode` takes a few tokens at a time, with a cache.

#include <cstddef>

#include <foreshape/nn.hpp>

namespace whisper {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::f32, fs::field, fs::get, fs::tensor;

/// Whisper tiny, unless a field is given.
struct config {
  std::size_t layers = 4;
  int heads = 6;
  int mel_bins = 80;
  int audio_positions = 1500;
  int text_positions = 448;
  int vocabulary = 51865;
};

/// The same in every size of the model.
inline constexpr int head_width = 64;

template <int Width, class Square = nn::linear_weights<f32, Width, Width>>
struct attention_weights : fs::dict<field<"q_proj", Square>, field<"k_proj", nn::without_bias<Square>>,
                                    field<"v_proj", Square>, field<"out_proj", Square>> {};

template <int Width, class... More>
struct layer_weights : fs::dict<field<"self_attn", attention_weights<Width>>,
                                field<"self_attn_layer_norm", nn::norm_weights<f32, Width>>,
                                field<"fc1", nn::linear_weights<f32, Width, 4 * Width>>,
                                field<"fc2", nn::linear_weights<f32, 4 * Width, Width>>,
                                field<"final_layer_norm", nn::norm_weights<f32, Width>>, More...> {};

template <int Width>
using decoder_layer_weights = layer_weights<Width, field<"encoder_attn", attention_weights<Width>>,
                                            field<"encoder_attn_layer_norm", nn::norm_weights<f32, Width>>>;

template <config C = config{}, int Width = C.heads * head_width>
struct weights : fs::dict<field<"encoder.conv1", nn::conv_weights<f32, C.mel_bins, Width, 3>>,
                          field<"encoder.conv2", nn::conv_weights<f32, Width, Width, 3>>,
                          field<"encoder.embed_positions", nn::embedding_weights<f32, C.audio_positions, Width>>,
                          field<"encoder.layers", fs::repeated<C.layers, layer_weights<Width>>>,
                          field<"encoder.layer_norm", nn::norm_weights<f32, Width>>,
                          field<"decoder.embed_tokens", nn::embedding_weights<f32, C.vocabulary, Width>>,
                          field<"decoder.embed_positions", nn::embedding_weights<f32, C.text_positions, Width>>,
                          field<"decoder.layers", fs::repeated<C.layers, decoder_layer_weights<Width>>>,
                          field<"decoder.layer_norm", nn::norm_weights<f32, Width>>> {};

/// The keys and the values of each decoder layer, for `Length` positions.
template <fs::extent Batch, fs::extent Length, config C = config{}>
using cache = fs::repeated<C.layers, fs::tuple<tensor<f32, Batch, C.heads, Length, head_width>,
                                               tensor<f32, Batch, C.heads, Length, head_width>>>;

constexpr auto by_head(const auto& x, const auto& p) {
  return fs::transpose<1, 2>(fs::unflatten<-1, -1, head_width>(nn::linear(x, p)));
}

constexpr auto keys_and_values(const auto& x, const auto& p) {
  return fs::make_tuple(by_head(x, get<"k_proj">(p)), by_head(x, get<"v_proj">(p)));
}

constexpr auto attention(const auto& x, const auto& seen, const auto& attend, const auto& p) {
  auto [keys, values] = seen;
  auto mixed = attend(by_head(x, get<"q_proj">(p)), keys, values);
  return nn::linear(fs::flatten<2>(fs::transpose<1, 2>(mixed)), get<"out_proj">(p));
}

constexpr auto feed_forward(const auto& x, const auto& p) {
  auto normed = nn::layer_norm(x, get<"final_layer_norm">(p));
  return x + nn::linear(fs::gelu(nn::linear(normed, get<"fc1">(p))), get<"fc2">(p));
}

inline constexpr auto encoder_layer = [](const auto& x, const auto& p) {
  auto normed = nn::layer_norm(x, get<"self_attn_layer_norm">(p));
  auto seen = keys_and_values(normed, get<"self_attn">(p));
  return feed_forward(x + attention(normed, seen, fs::scaled_dot_product_attention, get<"self_attn">(p)), p);
};

inline constexpr auto decoder_layer = [](const auto& input, const auto& memory, const auto& past, const auto& p) {
  auto normed = nn::layer_norm(input, get<"self_attn_layer_norm">(p));
  auto [k, v] = keys_and_values(normed, get<"self_attn">(p));
  auto present = fs::make_tuple(fs::concat<2>(get<0>(past), k), fs::concat<2>(get<1>(past), v));
  auto x = input + attention(normed, present, nn::causal_attention, get<"self_attn">(p));
  auto asking = nn::layer_norm(x, get<"encoder_attn_layer_norm">(p));
  auto heard = x + attention(asking, memory, fs::scaled_dot_product_attention, get<"encoder_attn">(p));
  return fs::make_tuple(feed_forward(heard, p), present);
};

/// From `[batch, mel bins, frames]` to `[batch, positions, width]`.
inline constexpr auto encode = [](const auto& spectrogram, const auto& p) {
  auto wide = fs::gelu(nn::conv<fs::window{.padding = 1}>(spectrogram, get<"encoder.conv1">(p)));
  auto halved = fs::gelu(nn::conv<fs::window{.stride = 2, .padding = 1}>(wide, get<"encoder.conv2">(p)));
  auto [b, d, t] = fs::dims_of(halved);
  auto x = fs::permute<0, 2, 1>(halved) + fs::narrow<0, 0, t>(get<"encoder.embed_positions.weight">(p), halved);
  return nn::layer_norm(fs::scan(encoder_layer, x, get<"encoder.layers">(p)), get<"encoder.layer_norm">(p));
};

/// What each decoder layer sees of the audio. It has the form of a `cache`.
inline constexpr auto remember = [](const auto& audio, const auto& p) {
  const auto layer = [](const auto& x, const auto& own) {
    return fs::make_tuple(x, keys_and_values(x, get<"encoder_attn">(own)));
  };
  return get<1>(fs::scan(layer, audio, get<"decoder.layers">(p)));
};

/// Gives the logits, and the cache for the next call.
inline constexpr auto decode = [](const auto& ids, const auto& memory, const auto& past, const auto& p) {
  auto [b, t] = fs::dims_of(ids);
  auto [batch, heads, seen, d] = fs::dims_of(get<"0.0">(past));
  auto positions = fs::narrow<0, seen, t>(get<"decoder.embed_positions.weight">(p), ids, get<"0.0">(past));
  auto embedded = nn::embedding(ids, get<"decoder.embed_tokens">(p)) + positions;
  auto [x, present] = fs::scan(decoder_layer, embedded, memory, past, get<"decoder.layers">(p));
  auto logits = nn::linear(nn::layer_norm(x, get<"decoder.layer_norm">(p)), get<"decoder.embed_tokens">(p));
  return fs::make_tuple(logits, present);
};

}  // namespace whisper
