// Each model example, narrowed, gives as a plan what it gives op by op. Llama and ResNet keep all their layers.

#include "checks.hpp"
#include "models/gpt2.hpp"
#include "models/llama.hpp"
#include "models/mlp.hpp"
#include "models/moe.hpp"
#include "models/qwen3.hpp"
#include "models/resnet50.hpp"
#include "models/swin.hpp"
#include "models/unet.hpp"
#include "models/whisper.hpp"

namespace {

constexpr auto B = fs::dim<"B", 1, 3>;
constexpr auto T = fs::dim<"T", 1, 5>;
constexpr auto P = fs::dim<"P", 0, 12>;
constexpr auto tokens = tensor<i64, 2, T>{};

TEST_CASE("The MLP and the mixture of experts, compiled") {
  check_agreement(compile(mlp::forward, tensor<f32, B, 1, 28, 28>{}, as_weights(mlp::weights{})), {.calls = 2});
  check_agreement(compile(moe::forward_with<fs::dim<"K", 0, 15>>, tensor<f32, B, T, 6>{},
                          as_weights(moe::weights<f32, 4, 6, 5>{})));
}

TEST_CASE("GPT-2, compiled") {
  using cache = gpt2::tiny::cache<P, 2>;
  check_agreement(compile(gpt2::forward, tokens, as_state(cache{}), as_weights(gpt2::tiny::weights{})));
}

TEST_CASE("A Llama of 32 layers, compiled") {
  constexpr llama::config narrow{
      .query_heads = 4, .cache_heads = 2, .head_width = 6, .inner_width = 20, .vocabulary = 16};
  check_agreement(compile(llama::forward, tokens, as_state(llama::cache<2, P, f32, narrow>{}),
                          as_weights(llama::weights<f32, narrow>{})),
                  {.calls = 4});
}

TEST_CASE("Qwen3 in bf16, compiled") {
  constexpr qwen3::config narrow{.layers = 2,
                                 .width = 10,
                                 .query_heads = 4,
                                 .cache_heads = 2,
                                 .head_width = 6,
                                 .inner_width = 20,
                                 .vocabulary = 16};
  check_agreement(compile(qwen3::forward, tokens, as_state(qwen3::cache<2, P, fs::bf16, narrow>{}),
                          as_weights(qwen3::weights<fs::bf16, narrow>{})));
}

TEST_CASE("Whisper, compiled") {
  constexpr whisper::config narrow{
      .layers = 1, .heads = 1, .mel_bins = 3, .audio_positions = 8, .text_positions = 32, .vocabulary = 6};
  constexpr auto transcribe = [](const auto& sound, const auto& ids, const auto& past, const auto& p) {
    return whisper::decode(ids, whisper::remember(whisper::encode(sound, p), p), past, p);
  };
  check_agreement(compile(transcribe, tensor<f32, 2, 3, fs::dim<"F", 1, 16>>{}, tokens,
                          as_state(whisper::cache<2, P, narrow>{}), as_weights(whisper::weights<narrow>{})),
                  {.calls = 5});
}

TEST_CASE("ResNet-50, compiled") {
  check_agreement(compile(resnet50::forward, tensor<f32, B, 3, 37, 20>{}, as_weights(resnet50::weights<4, 5>{})),
                  {.calls = 2});
}

TEST_CASE("The U-Net, compiled") {
  check_agreement(compile(unet::forward, tensor<f32, 1, 3, 16 * B, 16>{}, as_weights(unet::weights<4, 3>{})),
                  {.calls = 2});
}

// The image is two windows wide, and so is shifted.
TEST_CASE("Swin, compiled") {
  using fs::field, swin::block_weights, swin::merge_weights;
  using weights =
      fs::dict<field<"features.0.0", fs::nn::conv_weights<f32, 3, 32, 4, 4>>, field<"features.0.2", swin::norm<32>>,
               field<"features.1", fs::repeated<2, block_weights<32>>>, field<"features.2", merge_weights<32>>,
               field<"features.3", fs::list<block_weights<64>>>, field<"features.4", merge_weights<64>>,
               field<"features.5", fs::list<>>, field<"features.6", merge_weights<128>>,
               field<"features.7", fs::list<>>, field<"norm", swin::norm<256>>, field<"head", swin::linear<256, 5>>>;
  check_agreement(compile(swin::forward, tensor<f32, 1, 3, 9, 33>{}, as_weights(weights{})), {.calls = 1});
}

}  // namespace
