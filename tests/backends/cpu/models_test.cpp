// The model examples, narrowed, against PyTorch and the transformers library. After a change, run answers.py.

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
  using cache = llama::cache<B, P, Dtype, small_llama>;
  const auto nothing = fs::new_zeros<B, 2, 0, 6>(fs::cast<Dtype>(first));
  const auto layer = fs::make_tuple(nothing, nothing);
  const auto [logits, seen] = llama::forward(first, fs::attach(cache{}, fs::make_list(layer, layer)), weights);
  return fs::get<0>(llama::forward(second, fs::attach(cache{}, seen), weights));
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
    using cache = whisper::cache<B, P, small>;
    const auto weights = seeded(whisper::weights<small>{});
    const auto memory = whisper::remember(whisper::encode(sound, weights), weights);
    const auto decode = [&](const auto& past) {
      return whisper::decode(words, memory, fs::attach(cache{}, past), weights);
    };
    const auto nothing = fs::new_zeros<B, 2, 0, whisper::head_width>(x);
    const auto seen = fs::get<1>(decode(fs::make_list(fs::make_tuple(nothing, nothing))));
    t.sums("models.whisper(sound, torch.cat((words, words), 1))[:, T:]", fs::get<0>(decode(seen)), many_layers);
  });
}
