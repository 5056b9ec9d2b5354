// The model examples are planned at their full sizes, within the compilers' default limits. Nothing runs.

#include <algorithm>
#include <cstddef>

#include <foreshape/cost.hpp>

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

constexpr auto T = fs::dim<"T", 1, 64>;
constexpr auto P = fs::dim<"P", 0, 384>;
constexpr auto tokens = tensor<i64, 1, T>{};
constexpr auto image = tensor<f32, 1, 3, 224, 224>{};

template <class Model, class... Operands>
void check_arena(const char* name, fs::compiled<Model, Operands...> plan) {
  constexpr auto cost = fs::cost_of(Model{}, fs::detail::plan::unmarked<Operands>{}...);
  constexpr auto peak = static_cast<std::size_t>(fs::largest(cost.peak_bytes));
  INFO(name << " has a peak of " << peak);
  CHECK(plan.arena_bytes <= peak + std::max<std::size_t>(peak / 10, 4096));
}

TEST_CASE("An arena is at most a tenth, or 4 KiB, above peak_bytes") {
  check_arena("MLP", compile(mlp::forward, tensor<f32, T, 1, 28, 28>{}, as_weights(mlp::weights{})));
  check_arena("ResNet-50", compile(resnet50::forward, image, as_weights(resnet50::weights<>{})));
  check_arena("U-Net", compile(unet::forward, image, as_weights(unet::weights<>{})));
  check_arena("Swin-T", compile(swin::forward, image, as_weights(swin::weights{})));
  check_arena("GPT-2",
              compile(gpt2::forward, tokens, as_state(gpt2::small::cache<P, 1>{}), as_weights(gpt2::small::weights{})));
  check_arena("Llama", compile(llama::forward, tokens, as_state(llama::cache<1, P>{}), as_weights(llama::weights<>{})));
  check_arena("Qwen3", compile(qwen3::forward, tokens, as_state(qwen3::cache<1, P>{}), as_weights(qwen3::weights<>{})));
  check_arena("Whisper's encoder",
              compile(whisper::encode, tensor<f32, 1, 80, 3000>{}, as_weights(whisper::weights<>{})));
  check_arena("Whisper's decoder", compile(whisper::decode, tokens, whisper::cache<1, 1500>{},
                                           as_state(whisper::cache<1, P>{}), as_weights(whisper::weights<>{})));
}

// `peak_bytes` is unknown where a size depends on data, so here it is worked out: the total so far, and
// three of an expert's hidden layers.
TEST_CASE("The arena of the mixture of experts") {
  constexpr auto plan =
      compile(moe::forward_with<fs::dim<"K", 0, 64>>, tensor<fs::bf16, 1, T, 4096>{}, as_weights(moe::weights<>{}));
  constexpr std::size_t peak = std::size_t{64} * 2 * (4096 + (3 * 14336));
  CHECK(plan.arena_bytes <= peak + (peak / 10));
}

}  // namespace
