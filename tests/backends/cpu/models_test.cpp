// The model examples, narrowed, and the modules of nn.hpp, against PyTorch and the transformers library. After a
// change, run answers.py.

#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "../../../examples/models/llama.hpp"
#include "../../../examples/models/mlp.hpp"
#include "../../../examples/models/moe.hpp"
#include "../../../examples/models/resnet50.hpp"
#include "../../../examples/models/unet.hpp"
#include "../../../examples/models/whisper.hpp"
#include "agreement.hpp"
#include "foreshape/typed/buffer_sizes.hpp"

namespace fs = foreshape;
namespace nn = fs::nn;
using agreement::B, agreement::H, agreement::T, agreement::W;
using agreement::for_each_seed, agreement::for_one_seed, agreement::trial;
using fs::f32, fs::tensor;

namespace {

/// The ulps allowed. The peer's own error says little, since transformers takes some steps in `f32` whatever the dtype.
constexpr double many_layers = 64;

constexpr auto P = fs::dim<"P", 0>;
constexpr llama::config small_llama{
    .layers = 2, .query_heads = 4, .cache_heads = 2, .head_width = 6, .inner_width = 20, .vocabulary = 16};

/// As `weight` in models.py: seeded by its name, and scaled so that results neither vanish nor grow.
template <class Element>
fs::raw_tensor weight_called(const std::string& name, const fs::abstract& described) {
  if (name.ends_with("num_batches_tracked")) return {fs::dtype::i64, {}, std::make_shared<std::int64_t>(0)};
  std::uint32_t stream = 0;
  for (const char character : name) stream = (stream * 31) + static_cast<std::uint32_t>(character);
  fs::raw_tensor made{described.info().type, {}, {}};
  for (const fs::dimension& size : described.info().dims) made.sizes.push_back(size.number());

  const auto elements = std::make_shared<std::vector<Element>>(fs::element_count(described));
  const bool is_vector = made.sizes.size() == 1;
  const double fan_in = static_cast<double>(elements->size()) / static_cast<double>(made.sizes[0]);
  const double scale = is_vector ? 0.5 : 2 / std::sqrt(fan_in);
  const double centre = is_vector && !name.ends_with("bias") && !name.ends_with("mean") ? 1 : 0;
  std::uint32_t position = 0;
  for (Element& element : *elements) {
    element = Element(static_cast<float>(centre + (scale * ((2 * agreement::noise(stream, position++)) - 1))));
  }
  made.elements = {elements, elements->data()};
  return made;
}

template <class Element = float, class Weights>
auto seeded(const Weights& weights) {
  std::map<std::string, fs::raw_tensor> state;
  using description = fs::detail::described_t<Weights>;
  const std::vector<std::string> names = fs::detail::leaf_paths<description>("");
  boost::mp11::mp_for_each<fs::detail::leaves_t<description>>([&](auto leaf) {
    const std::string& name = names[state.size()];
    state.emplace(name, weight_called<Element>(name, fs::abstract(leaf)));
  });
  return fs::attach_as<fs::cpu_backend>(weights, state);
}

/// The logits of `second`, after `first` has gone into the cache.
template <class Dtype>
auto llama_in_two_steps(const auto& first, const auto& second, const auto& weights) {
  auto cache = nn::empty_cache(llama::cache<B, P, Dtype, small_llama>{}, first);
  cache = fs::get<1>(llama::forward(first, cache, weights));
  return fs::get<0>(llama::forward(second, cache, weights));
}

}  // namespace

TEST_CASE("The MLP, ResNet and U-Net examples agree with PyTorch") {
  for_one_seed<f32>([]<class D>(trial t) {
    const auto digits = t.uniform<f32, B, 1, 28, 28>();
    const auto photos = t.uniform<f32, B, 3, 37, 20>();
    const auto scans = t.uniform<f32, B, 3, 16, 32>();

    const auto any_size = [](const auto& images) { return fs::attach(tensor<f32, B, 3, H, W>{}, images); };
    t.sums("models.mlp(digits)", mlp::forward(digits, seeded(mlp::weights{})), many_layers);
    t.sums("models.resnet50(photos, 2, 5)", resnet50::forward(any_size(photos), seeded(resnet50::weights<2, 5>{})),
           many_layers);
    const auto unet_weights = seeded(unet::weights<2, 3>{});
    t.sums("models.unet(scans, 2, 3)", unet::forward(any_size(scans), unet_weights), many_layers);
    CHECK_THROWS_AS(unet::forward(any_size(photos), unet_weights), fs::error);
  });
}

TEST_CASE("The Llama example agrees with transformers, through its cache") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<f32, B, T>();
    const auto first = fs::cast<fs::i64>((x + 1) * 8);  // ((x + 1) * 8).long()
    const auto second = 15 - first;                     // 15 - first

    const auto exact = llama_in_two_steps<f32>(first, second, seeded(llama::weights<f32, small_llama>{}));
    t.sums("models.llama(torch.cat((first, second), 1))[:, T:]", exact, many_layers);

    const auto short_weights = seeded<fs::cpu_element<fs::bf16>>(llama::weights<fs::bf16, small_llama>{});
    const auto rough = fs::cast<f32>(llama_in_two_steps<fs::bf16>(first, second, short_weights));
    CHECK(fs::mean<>(fs::abs(rough - exact)).data()() < 0.05 * fs::mean<>(fs::abs(exact)).data()());
  });
}

TEST_CASE("The Whisper and mixture-of-experts examples agree with transformers") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto sound = t.uniform<f32, B, 3, 8>();
    const auto x = t.uniform<f32, B, T, 6>();
    const auto words = fs::argmax<-1>(x);  // x.argmax(-1)

    t.sums("models.moe(x, 4, 5)", moe::forward(x, seeded(moe::weights<f32, 4, 6, 5>{})), many_layers);

    constexpr whisper::config small{
        .layers = 1, .heads = 2, .mel_bins = 3, .audio_positions = 4, .text_positions = 16, .vocabulary = 6};
    const auto weights = seeded(whisper::weights<small>{});
    const auto memory = whisper::remember(whisper::encode(sound, weights), weights);
    auto cache = nn::empty_cache(whisper::cache<B, P, small>{}, words);
    cache = fs::get<1>(whisper::decode(words, memory, cache, weights));
    const auto logits = fs::get<0>(whisper::decode(words, memory, cache, weights));
    t.sums("models.whisper(sound, torch.cat((words, words), 1))[:, T:]", logits, many_layers);
  });
}

TEST_CASE("The modules of nn.hpp agree with PyTorch's") {
  for_one_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<f32, 2, 4, 6>();
    const auto memory = t.uniform<f32, 2, 4, 3>();
    const auto scores = t.uniform<f32, 4, 4, 4>();
    const auto padding = t.listed<bool, 2, 4>({0, 0, 0, 1, 0, 1, 0, 0});

    const auto packed = seeded(nn::multi_head_attention_weights<f32, 6>{});
    t.sums("models.multi_head(x, x, True, key_padding_mask=torch.where(padding, -inf, 0), attn_mask=scores)",
           nn::multi_head_attention<2, nn::batch_first>(x, x, x, packed, padding, scores), many_layers);
    using narrow = tensor<f32, 6, 3>;
    const auto apart =
        seeded(fs::dict<fs::field<"q_proj_weight", tensor<f32, 6, 6>>, fs::field<"k_proj_weight", narrow>,
                        fs::field<"v_proj_weight", narrow>, fs::field<"in_proj_bias", tensor<f32, 18>>,
                        fs::field<"out_proj", nn::linear_weights<f32, 6, 6>>>{});
    t.sums("models.multi_head(x, memory, False)", nn::multi_head_attention<2>(x, memory, memory, apart), many_layers);

    constexpr fs::recurrence deep{.layers = 2, .bidirectional = true};
    t.sums("models.seeded(torch.nn.GRU(6, 3, 2, bidirectional=True))(x)[0]",
           fs::get<0>(nn::gru<deep>(x, seeded(nn::gru_weights<f32, 6, 3, deep>{}))), many_layers);
    t.sums("models.seeded(torch.nn.LSTM(6, 3, bias=False))(x)[1][1]",
           fs::get<2>(nn::lstm(x, seeded(nn::without_bias<nn::lstm_weights<f32, 6, 3>>{}))), many_layers);

    const auto normed = nn::weight_norm(seeded(nn::weight_normed<nn::conv_weights<f32, 4, 5, 3>, 2>{}));
    t.sums("models.weight_normed(torch.nn.Conv1d(4, 5, 3), 2)(x)", nn::conv<>(x, normed), many_layers);
    t.sums("models.seeded(torch.nn.InstanceNorm1d(4, 0.5, affine=True, track_running_stats=True))(x)",
           nn::instance_norm(x, seeded(nn::batch_norm_weights<f32, 4>{}), 0.5), many_layers);
    t.sums("attend(x, x, x, is_causal=True, scale=2)", nn::causal_attention(x, x, x, 2), many_layers);
  });
}
