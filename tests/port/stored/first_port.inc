// Ported from ONNX by `foreshape port`, and yours to edit. Checksum: 3229719261233010034
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <foreshape/backends/cpu.hpp>
#include <foreshape/foreshape.hpp>
#include <foreshape/nn.hpp>

namespace first_port {

namespace fs = ::foreshape;
using fs::field, fs::get, fs::tensor;

using inputs = fs::tuple<
    tensor<fs::i64, fs::dim<"batch">, fs::dim<"seq">>>;

struct layers_block_weights : fs::dict<
    field<"norm.weight", tensor<fs::f32, 4>>,
    field<"fc.weight", tensor<fs::f32, 4, 4>>> {};

struct weights : fs::dict<
    field<"embed.weight", tensor<fs::f32, 5, 4>>,
    field<"layers", fs::repeated<2, layers_block_weights>>,
    field<"head.weight", tensor<fs::f32, 2, 4, 2>>> {};

constexpr auto layers_block(const auto& mask) {
  return [&](const auto& x, const auto& p) {
    const auto values = fs::layer_norm<4>(x, get<"norm.weight">(p), fs::none_c, 1e-05F);
    const auto fc = fs::scaled_dot_product_attention(fs::matmul(values, get<"fc.weight">(p)), values, values, mask,
        fs::none_c, false, 1.0F);
    return x + fc;
  };
}

inline constexpr auto forward = [](auto ids, const auto& p) {
  constexpr auto seq = fs::size_of<1>(ids);
  const auto embed = fs::embedding(fs::where(ids < fs::int_c<0>, ids + fs::int_c<5>, ids), get<"embed.weight">(p));
  const auto positions = fs::new_arange<seq>(ids);
  const auto mask = fs::where(positions <= fs::unsqueeze<1>(positions), 0.0F, -100.0F);
  const auto layers = fs::scan(layers_block(mask), embed, get<"layers">(p));
  const auto head = fs::conv<fs::window{.stride = 2}>(fs::pad<1, 0>(fs::transpose<1, 2>(layers)),
      get<"head.weight">(p));
  return head;
};

inline constexpr std::uint64_t weight_words[] = {
    0x3f5255913eb0f069, 0xbfa6cddb3ea92f0c, 0x3ee48b353f67c567, 0x3f14c428bf0975c4, 0x3e9698893ebaa93c,
    0x3f0bf5623ce8d5c3, 0xbe26d1debf3c8841, 0x3f194dfcbef6d858, 0xbe95bce43d22b3a6, 0xbe83aeb4bf482b27,
    0xbe8d1bd33c0566c8, 0x3f80dc583fa5a3e2, 0xbff1cb30c02d83b0, 0xbed82957be32f775, 0x3e5e89a43e5ac53b,
    0xbf8e56b240078aac, 0x4002bcc5bec15572, 0x3f29be853f258e54, 0xbfd2f421bf0395ec, 0x3ddf42c73e2b7be1,
    0xbca45c1d3f6a1a86, 0xbea0b76ebf9fd701, 0xbf2ee7f1bf9d19df, 0xbf71db3ebd938ba3, 0x3dc38c9bbdc941c4,
    0xbf019c553d11c2e0, 0x3f6423843f17ffe0, 0xbf5177893ea4463b, 0xbf005e603f3b4d90, 0xbf8930543f6110ac,
    0x3e8bab4e3d5d9a5a, 0xbf8dbe66bf7b70ae, 0xbeeef9ce3e4c5fe3, 0x3f426fdf3e712862, 0x3e823f29bfd30b77,
    0xbe9855703f9cc13b, 0x3f40930dbf4f918b, 0x3f6558983e81c3be, 0};

template <class Backend = fs::cpu_backend>
auto embedded_weights() {
  std::map<std::string, fs::raw_tensor> all;
  [[maybe_unused]] const auto add = [&](const char* key, fs::dtype type, std::vector<std::int64_t> sizes,
                                        std::size_t first_word, std::size_t bytes) {
    const std::shared_ptr<std::byte[]> elements(new std::byte[bytes]);
    std::memcpy(elements.get(), weight_words + first_word, bytes);
    all[key] = {type, std::move(sizes), elements};
  };
  add("embed.weight", fs::dtype::f32, {5, 4}, 0, 80);
  add("head.weight", fs::dtype::f32, {2, 4, 2}, 10, 64);
  add("layers.0.norm.weight", fs::dtype::f32, {4}, 18, 16);
  add("layers.1.norm.weight", fs::dtype::f32, {4}, 20, 16);
  add("layers.0.fc.weight", fs::dtype::f32, {4, 4}, 22, 64);
  add("layers.1.fc.weight", fs::dtype::f32, {4, 4}, 30, 64);
  return fs::attach_as<Backend>(weights{}, all);
}

}  // namespace first_port
