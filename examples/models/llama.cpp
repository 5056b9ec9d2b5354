// A Llama decoder with grouped-query attention, rotary positions and a key-value cache that may be empty.

#include <foreshape/foreshape.hpp>

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::bf16, fs::i64, fs::tensor;
using layer_table::row, layer_table::section;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0>;  // tokens in the cache: none on the first step

constexpr int layers = 32;
constexpr int query_heads = 32;
constexpr int cache_heads = 8;
constexpr int head_width = 128;
constexpr int width = query_heads * head_width;
constexpr int inner_width = 14336;
constexpr int vocabulary = 128256;

template <int In, int Out>
constexpr auto dense(auto x) {
  return fs::linear(x, tensor<bf16, Out, In>{});
}

constexpr auto norm(auto x) {
  return fs::rms_norm<width>(x, tensor<bf16, width>{});
}

template <int Heads>
constexpr auto project_heads(auto x) {
  return fs::transpose<1, 2>(fs::reshape<B, T, Heads, head_width>(dense<width, Heads * head_width>(x)));
}

constexpr auto rotate(auto x) {
  constexpr auto angles = tensor<bf16, T, head_width>{};
  auto turned = fs::concat<-1>(fs::neg(fs::slice<-1, head_width / 2>(x)), fs::slice<-1, 0, head_width / 2>(x));
  return fs::add(fs::mul(x, fs::cos(angles)), fs::mul(turned, fs::sin(angles)));
}

constexpr auto attention(auto x, auto cached_keys, auto cached_values) {
  auto queries = row("queries", rotate(project_heads<query_heads>(x)));
  auto keys = row("keys", fs::concat<2>(cached_keys, rotate(project_heads<cache_heads>(x))));
  auto values = row("values", fs::concat<2>(cached_values, project_heads<cache_heads>(x)));
  fs::expect(keys, tensor<bf16, B, cache_heads, P + T, head_width>{});
  auto mixed = fs::scaled_dot_product_attention(queries, keys, values, tensor<bool, T, P + T>{});
  return row("attention", dense<width, width>(fs::reshape<B, T, -1>(fs::transpose<1, 2>(mixed))));
}

constexpr auto feed_forward(auto x) {
  auto gated = row("gated", fs::mul(fs::silu(dense<width, inner_width>(x)), dense<width, inner_width>(x)));
  return dense<inner_width, width>(gated);
}

constexpr auto llama(auto tokens, auto cache) {
  auto x = row("embedding", fs::embedding(tokens, tensor<bf16, vocabulary, width>{}));
  for (int layer = 0; layer < layers; ++layer) {
    section("layer", layer);
    auto attended = fs::add(x, attention(norm(x), cache, cache));
    x = row("output", fs::add(attended, feed_forward(norm(attended))));
  }
  section("head");
  return row("logits", dense<width, vocabulary>(norm(x)));
}

constexpr auto prompt = tensor<i64, B, T>{};
constexpr auto layer_cache = tensor<bf16, B, cache_heads, P, head_width>{};
constexpr auto logits = llama(prompt, layer_cache);
static_assert(logits == tensor<bf16, B, T, vocabulary>{});
static_assert(fs::proven(logits));

int main() {
  section("Llama decoder");
  layer_table::print_conditions(fs::conditions(llama(row("input", prompt), layer_cache)));
}
