// GPT-2 small, for any batch and any sequence that its position table covers.

#include <foreshape/foreshape.hpp>

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor;
using layer_table::row, layer_table::section;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

constexpr int layers = 12;
constexpr int heads = 12;
constexpr int width = 768;
constexpr int positions = 1024;
constexpr int vocabulary = 50257;

template <int In, int Out>
constexpr auto dense(auto x) {
  return fs::linear(x, tensor<f32, Out, In>{}, tensor<f32, Out>{});
}

constexpr auto norm(auto x) {
  return fs::layer_norm<width>(x, tensor<f32, width>{}, tensor<f32, width>{});
}

constexpr auto split_heads(auto x) {
  return fs::transpose<1, 2>(fs::reshape<B, T, heads, -1>(x));
}

constexpr auto attention(auto x) {
  auto packed = row("qkv", dense<width, 3 * width>(x));
  auto queries = row("heads", split_heads(fs::narrow<-1, 0, width>(packed)));
  auto keys = split_heads(fs::narrow<-1, width, width>(packed));
  auto values = split_heads(fs::narrow<-1, 2 * width, width>(packed));
  auto scores = fs::matmul(queries, fs::transpose<-2, -1>(keys));
  auto weights = row("scores", fs::softmax<-1>(fs::where(fs::tril(tensor<bool, T, T>{}), scores, tensor<f32>{})));
  auto merged = fs::reshape<B, T, width>(fs::transpose<1, 2>(fs::matmul(weights, values)));
  return row("attention", dense<width, width>(merged));
}

constexpr auto block(auto x) {
  auto attended = fs::add(x, attention(norm(x)));
  auto widened = row("mlp", fs::gelu(dense<width, 4 * width>(norm(attended))));
  return row("output", fs::add(attended, dense<4 * width, width>(widened)));
}

constexpr auto gpt2(auto tokens) {
  constexpr auto token_table = tensor<f32, vocabulary, width>{};
  auto places = fs::narrow<0, 0, T>(tensor<f32, positions, width>{});
  auto x = row("embedding", fs::add(fs::embedding(tokens, token_table), places));
  for (int layer = 0; layer < layers; ++layer) {
    section("block", layer);
    x = block(x);
  }
  section("head");
  return row("logits", fs::linear(norm(x), token_table));
}

constexpr auto prompt = tensor<i64, B, T>{};
constexpr auto logits = gpt2(prompt);
static_assert(logits == tensor<f32, B, T, vocabulary>{});
static_assert(fs::conditions(logits).size() == 1 && to_string(fs::conditions(logits)[0]) == "T <= 1024");

int main() {
  section("GPT-2 small");
  layer_table::print_conditions(fs::conditions(gpt2(row("input", prompt))));
}
