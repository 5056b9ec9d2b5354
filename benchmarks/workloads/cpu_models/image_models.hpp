#pragma once

#include <type_traits>

#include "layers.hpp"

struct keywords {
  struct block {
    convolution<80, 80, 3, 1, 80> filter;
    convolution<80, 80> mix;

    auto operator()(const auto& x) const { return fs::relu(mix(fs::relu(filter(x)))); }
  };

  stored<1, 1, 49, 13> input;
  convolution<1, 80, 5, 2> stem;
  repeated<block, 3> blocks;
  dense<80, 12> head;

  auto operator()(const auto& x) const { return fs::softmax<-1>(head(fs::mean<2, 3>(blocks(fs::relu(stem(x)))))); }
};

/// Adds `x` where it has the shape of `y`.
auto with_shortcut([[maybe_unused]] const auto& x, auto y) {
  if constexpr (std::is_same_v<decltype(x), const decltype(y)&>) {
    return x + y;
  } else {
    return y;
  }
}

struct mobilenet {
  template <int In, int Out, int Stride>
  struct block {
    convolution<In, 6 * In> expand;
    convolution<6 * In, 6 * In, 3, Stride, 6 * In> filter;
    convolution<6 * In, Out> project;

    auto operator()(const auto& x) const { return with_shortcut(x, project(fs::relu6(filter(fs::relu6(expand(x)))))); }
  };

  stored<1, 3, 112, 112> input;
  convolution<3, 16, 3, 2> stem;
  chain<block<16, 24, 2>, block<24, 24, 1>, block<24, 40, 2>, block<40, 40, 1>> blocks;

  auto operator()(const auto& x) const { return blocks(fs::relu6(stem(x))); }
};

struct resnet {
  struct block {
    convolution<128, 128, 3> first, second;

    auto operator()(const auto& x) const { return fs::relu(x + second(fs::relu(first(x)))); }
  };

  stored<1, 128, 14, 14> input;
  repeated<block, 2> blocks;

  auto operator()(const auto& x) const { return blocks(x); }
};

/// ConvNeXt-T.
struct convnext {
  template <int Width>
  struct channel_norm : norm<Width> {
    auto operator()(const auto& x) const {
      return fs::permute<0, 3, 1, 2>(norm<Width>::operator()(fs::permute<0, 2, 3, 1>(x)));
    }
  };

  template <int Width>
  struct block {
    convolution<Width, Width, 7, 1, Width> filter;
    chain<norm<Width>, dense<Width, 4 * Width>> up;
    dense<4 * Width, Width> down;
    stored<Width> scale;

    auto operator()(const auto& x) const {
      return x + fs::permute<0, 3, 1, 2>(down(fs::gelu(up(fs::permute<0, 2, 3, 1>(filter(x))))) * scale.tensor);
    }
  };

  template <int Width, std::size_t Blocks>
  using stage = chain<channel_norm<Width / 2>, convolution<Width / 2, Width, 2, 2>, repeated<block<Width>, Blocks>>;

  stored<1, 3, 224, 224> input;
  chain<convolution<3, 96, 4, 4>, channel_norm<96>, repeated<block<96>, 3>, stage<192, 3>, stage<384, 9>, stage<768, 3>>
      body;
  chain<norm<768>, dense<768, 1000>> head;

  auto operator()(const auto& x) const { return head(fs::mean<2, 3>(body(x))); }
};

/// MobileNetV3-Small, with its batch norms not folded.
struct mobilenet_v3 {
  struct soft {
    auto operator()(const auto& x) const { return fs::relu(x); }
  };

  struct hard {
    auto operator()(const auto& x) const { return fs::hardswish(x); }
  };

  template <int Wide, int Squeezed>
  struct excite {
    chain<convolution<Wide, Squeezed>, soft, convolution<Squeezed, Wide>> gate;

    auto operator()(const auto& x) const { return x * fs::hardsigmoid(gate(fs::adaptive_avg_pool<1, 1>(x))); }
  };

  template <int In, int Taps, int Wide, int Squeezed, int Out, int Stride, class Activation>
  struct block {
    chain<std::conditional_t<In == Wide, std::identity, chain<normed_convolution<In, Wide>, Activation>>,
          normed_convolution<Wide, Wide, Taps, Stride, Wide>, Activation,
          std::conditional_t<Squeezed == 0, std::identity, excite<Wide, Squeezed>>, normed_convolution<Wide, Out>>
        layers;

    auto operator()(const auto& x) const { return with_shortcut(x, layers(x)); }
  };

  stored<1, 3, 224, 224> input;
  chain<normed_convolution<3, 16, 3, 2>, hard, block<16, 3, 16, 8, 16, 2, soft>, block<16, 3, 72, 0, 24, 2, soft>,
        block<24, 3, 88, 0, 24, 1, soft>, block<24, 5, 96, 24, 40, 2, hard>,
        repeated<block<40, 5, 240, 64, 40, 1, hard>, 2>, block<40, 5, 120, 32, 48, 1, hard>,
        block<48, 5, 144, 40, 48, 1, hard>, block<48, 5, 288, 72, 96, 2, hard>,
        repeated<block<96, 5, 576, 144, 96, 1, hard>, 2>, normed_convolution<96, 576>, hard>
      body;
  chain<dense<576, 1024>, hard, dense<1024, 1000>> head;

  auto operator()(const auto& x) const { return head(fs::mean<2, 3>(body(x))); }
};
