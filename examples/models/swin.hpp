#pragma once

// Swin-T for any height and width, after swin_transformer.py of torchvision. Each block pads the map to whole windows,
// rolls it, attends within each window, and undoes all that. Between stages, patches are merged two by two.

#include <foreshape/nn.hpp>
#include <foreshape/patterns.hpp>

namespace swin {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::f32, fs::field, fs::get, fs::tensor;

inline constexpr int side = 7;  // of a window
inline constexpr int area = side * side;
inline constexpr int head_width = 32;

template <int In, int Out>
using linear = nn::linear_weights<f32, In, Out>;

template <int Width>
using norm = nn::norm_weights<f32, Width>;

template <int Width>
struct attention_weights
    : fs::dict<field<"qkv", linear<Width, 3 * Width>>, field<"proj", linear<Width, Width>>,
               field<"relative_position_bias_table", tensor<f32, (2 * side - 1) * (2 * side - 1), Width / head_width>>,
               field<"relative_position_index", tensor<fs::i64, area * area>>> {};

template <int Width>
struct block_weights
    : fs::dict<field<"norm1", norm<Width>>, field<"attn", attention_weights<Width>>, field<"norm2", norm<Width>>,
               field<"mlp.0", linear<Width, 4 * Width>>, field<"mlp.3", linear<4 * Width, Width>>> {};

template <int Width>
struct merge_weights
    : fs::dict<field<"norm", norm<4 * Width>>, field<"reduction", nn::without_bias<linear<4 * Width, 2 * Width>>>> {};

struct weights
    : fs::dict<field<"features.0.0", nn::conv_weights<f32, 3, 96, 4, 4>>, field<"features.0.2", norm<96>>,
               field<"features.1", fs::repeated<2, block_weights<96>>>, field<"features.2", merge_weights<96>>,
               field<"features.3", fs::repeated<2, block_weights<192>>>, field<"features.4", merge_weights<192>>,
               field<"features.5", fs::repeated<6, block_weights<384>>>, field<"features.6", merge_weights<384>>,
               field<"features.7", fs::repeated<2, block_weights<768>>>, field<"norm", norm<768>>,
               field<"head", linear<768, 1000>>> {};

/// From `[batch, height, width, channels]` to `[batch * windows, area, channels]`.
constexpr auto partition(const auto& x) {
  auto [b, h, w, c] = fs::dims_of(x);
  return fs::reshape<-1, area, c>(fs::permute<0, 1, 3, 2, 4, 5>(fs::reshape<b, h / side, side, w / side, side, c>(x)));
}

/// Undoes the `partition` of `map`.
constexpr auto reverse(const auto& windows, const auto& map) {
  auto [b, h, w, c] = fs::dims_of(map);
  auto grid = fs::reshape<b, h / side, w / side, side, side, c>(windows);
  return fs::reshape<b, h, w, c>(fs::permute<0, 1, 3, 2, 4, 5>(grid));
}

/// An axis that fits in one window is not shifted.
template <fs::extent Length>
inline constexpr auto is_shifted = fs::min(1, (Length - 1) / side);

template <int Shift>
constexpr auto roll(const auto& map) {
  if constexpr (Shift == 0) {
    return map;
  } else {
    auto [b, h, w, c] = fs::dims_of(map);
    return fs::roll<2, Shift * is_shifted<w>>(fs::roll<1, Shift * is_shifted<h>>(map));
  }
}

/// Numbers the parts of an axis that a roll has brought together: the bulk, the last window's rest, and what wrapped.
template <fs::extent Length, int Shift>
constexpr auto parts_along(const auto& map) {
  auto from_last_window = fs::assume(fs::new_arange<side - Length, side>(map));
  auto wrapped = from_last_window >= fs::dim_c<side - Shift * is_shifted<Length>>;
  return fs::cast<fs::i64>(from_last_window >= 0) + fs::cast<fs::i64>(wrapped);
}

/// For each window, the pairs of places that were not neighbours before the roll.
template <int Shift>
constexpr auto strangers(const auto& map) {
  auto [b, h, w, c] = fs::dims_of(map);
  auto regions = 3 * fs::unsqueeze<1>(parts_along<h, Shift>(map)) + parts_along<w, Shift>(map);
  auto places = partition(fs::unsqueeze<0, 3>(regions));
  return fs::ne(places, fs::transpose<1, 2>(places));
}

template <int Shift>
constexpr auto attend(const auto& map, const auto& p) {
  auto [b, h, w, c] = fs::dims_of(map);
  constexpr auto heads = c / head_width;
  auto packed = fs::reshape<-1, area, 3, heads, head_width>(nn::linear(partition(map), get<"qkv">(p)));
  auto [q, k, v] = fs::unbind<0>(fs::permute<2, 0, 3, 1, 4>(packed));
  auto bias = fs::embedding(get<"relative_position_index">(p), get<"relative_position_bias_table">(p));
  auto scores = fs::matmul(q * 0.17677669, fs::transpose<-2, -1>(k)) +  // one over the root of the head's width
                fs::permute<2, 0, 1>(fs::reshape<area, area, heads>(bias));
  auto masked =
      fs::masked_fill(fs::reshape<b, -1, heads, area, area>(scores), fs::unsqueeze<1>(strangers<Shift>(map)), -100.0);
  auto mixed = fs::matmul(fs::softmax<-1>(fs::flatten<0, 1>(masked)), v);
  return reverse(nn::linear(fs::reshape<-1, area, c>(fs::transpose<1, 2>(mixed)), get<"proj">(p)), map);
}

template <int Shift>
constexpr auto shifted_window_attention(const auto& x, const auto& p) {
  auto [b, h, w, c] = fs::dims_of(x);
  auto padded = fs::pad<0, 0, 0, (side - w % side) % side, 0, (side - h % side) % side>(x);
  auto attended = attend<Shift>(roll<-Shift>(padded), p);
  return fs::slice<2, 0, w>(fs::slice<1, 0, h>(roll<Shift>(attended)));
}

/// Every second block is shifted by half a window.
inline constexpr auto block = [](const auto& input, const auto& p, auto number) {
  auto normed = nn::layer_norm(input, get<"norm1">(p));
  auto x = input + shifted_window_attention<number % 2 * (side / 2)>(normed, get<"attn">(p));
  return x + nn::linear(fs::gelu(nn::linear(nn::layer_norm(x, get<"norm2">(p)), get<"mlp.0">(p))), get<"mlp.3">(p));
};

constexpr auto merge_patches(const auto& input, const auto& p) {
  auto [b, h, w, c] = fs::dims_of(input);
  auto x = fs::pad<0, 0, 0, w % 2, 0, h % 2>(input);
  auto merged = fs::concat<-1>(fs::index<":, 0::2, 0::2">(x), fs::index<":, 1::2, 0::2">(x),
                               fs::index<":, 0::2, 1::2">(x), fs::index<":, 1::2, 1::2">(x));
  return nn::linear(nn::layer_norm(merged, get<"norm">(p)), get<"reduction">(p));
}

/// From `[batch, 3, height, width]` to `[batch, 1000]`.
inline constexpr auto forward = [](const auto& image, const auto& p) {
  auto patches = fs::permute<0, 2, 3, 1>(nn::conv<fs::window{.stride = 4}>(image, get<"features.0.0">(p)));
  auto first = fs::scan(block, nn::layer_norm(patches, get<"features.0.2">(p)), get<"features.1">(p));
  auto second = fs::scan(block, merge_patches(first, get<"features.2">(p)), get<"features.3">(p));
  auto third = fs::scan(block, merge_patches(second, get<"features.4">(p)), get<"features.5">(p));
  auto fourth = fs::scan(block, merge_patches(third, get<"features.6">(p)), get<"features.7">(p));
  return nn::linear(fs::mean<1, 2>(nn::layer_norm(fourth, get<"norm">(p))), get<"head">(p));
};

}  // namespace swin
