#pragma once

// Each tensor is the next of the file when it is constructed, so a model declares its members in the file's order.

#include <foreshape/backends/cpu.hpp>
#include <optional>
#include <span>

#include "timing.hpp"

namespace fs = foreshape;

inline std::optional<stored_floats> floats;

template <int... Dims>
struct stored {
  static auto attached(std::span<const float> values) { return fs::attach(fs::tensor<fs::f32, Dims...>{}, values); }

  decltype(attached({})) tensor = attached(floats->next((std::size_t{Dims} * ...)));
};

template <int In, int Out>
struct dense {
  stored<Out, In> weight;
  stored<Out> bias;

  auto operator()(const auto& x) const { return fs::linear(x, weight.tensor, bias.tensor); }
};

template <int Taps, int Stride, int Groups>
inline constexpr fs::window window_of{.stride = Stride, .padding = Taps % 2 == 1 ? Taps / 2 : 0, .groups = Groups};

template <int In, int Out, int Taps = 1, int Stride = 1, int Groups = 1>
struct convolution {
  stored<Out, In / Groups, Taps, Taps> weight;
  stored<Out> bias;

  auto operator()(const auto& x) const {
    return fs::conv<window_of<Taps, Stride, Groups>>(x, weight.tensor, bias.tensor);
  }
};

template <int In, int Out, int Taps = 1, int Stride = 1, int Groups = 1>
struct normed_convolution {
  stored<Out, In / Groups, Taps, Taps> weight;
  stored<Out> centre, variance, scale, bias;

  auto operator()(const auto& x) const {
    return fs::batch_norm(fs::conv<window_of<Taps, Stride, Groups>>(x, weight.tensor), centre.tensor, variance.tensor,
                          scale.tensor, bias.tensor);
  }
};

template <int Width>
struct norm {
  stored<Width> weight, bias;

  auto operator()(const auto& x) const { return fs::layer_norm<Width>(x, weight.tensor, bias.tensor); }
};

template <class Block, std::size_t Count>
struct repeated {
  Block blocks[Count];

  auto operator()(auto x) const {
    for (const Block& block : blocks) x = block(x);
    return x;
  }
};

template <class First, class... Rest>
struct chain {
  First first;
  chain<Rest...> rest;

  auto operator()(const auto& x) const { return rest(first(x)); }
};

template <class Last>
struct chain<Last> : Last {};
