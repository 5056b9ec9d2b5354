#pragma once

// A mixture-of-experts layer, after modeling_mixtral.py of the transformers library: a router sends each token to a few
// experts, and each expert works on its own tokens only. How many those are depends on the data.

#include <foreshape/nn.hpp>
#include <foreshape/patterns.hpp>

namespace moe {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::field, fs::get;

inline constexpr int experts_per_token = 2;

/// The tokens of one expert, perhaps none. An expert's result lacks this name, so each may use it anew.
inline constexpr auto K = fs::dim<"K", 0>;

template <class Dtype, int In, int Out>
using projection = nn::without_bias<nn::linear_weights<Dtype, In, Out>>;

template <class Dtype, int Width, int Inner>
struct expert_weights
    : fs::dict<field<"w1", projection<Dtype, Width, Inner>>, field<"w2", projection<Dtype, Inner, Width>>,
               field<"w3", projection<Dtype, Width, Inner>>> {};

template <class Dtype = fs::bf16, int Experts = 8, int Width = 4096, int Inner = 14336>
struct weights : fs::dict<field<"gate", projection<Dtype, Width, Experts>>,
                          field<"experts", fs::repeated<Experts, expert_weights<Dtype, Width, Inner>>>> {};

constexpr auto router(const auto& x, const auto& p) {
  auto [top_value, top_index] = fs::topk<experts_per_token>(fs::softmax<-1>(fs::cast<fs::f32>(nn::linear(x, p))));
  return fs::make_tuple(top_value / fs::sum<-1, fs::keepdim>(top_value), top_index);
}

template <fs::extent Chosen>
constexpr auto experts(const auto& x, const auto& top_k_index, const auto& top_k_weights, const auto& all) {
  const auto add_expert = [&](const auto& total, const auto& p, auto number) {
    auto [token, position] = fs::unbind<1>(fs::name_dim<0, Chosen>(fs::nonzero(fs::eq(top_k_index, number))));
    auto own = fs::index<"@">(x, token);
    auto output = nn::linear(fs::silu(nn::linear(own, get<"w1">(p))) * nn::linear(own, get<"w3">(p)), get<"w2">(p));
    auto share = fs::type_as(fs::index<"@, @, None">(top_k_weights, token, position), x);
    return fs::index_add<0>(total, token, output * share);
  };
  return fs::scan(add_expert, fs::zeros_like(x), all);
}

/// From `[batch, length, width]` to the same. To be compiled, it needs a name with an upper bound in place of `K`.
template <fs::extent Chosen>
inline constexpr auto forward_with = [](const auto& x, const auto& p) {
  auto [b, t, d] = fs::dims_of(x);
  auto rows = fs::flatten<0, 1>(x);
  auto [top_k_weights, top_k_index] = router(rows, get<"gate">(p));
  return fs::reshape<b, t, d>(experts<Chosen>(rows, top_k_index, top_k_weights, get<"experts">(p)));
};

inline constexpr auto forward = forward_with<K>;

}  // namespace moe
