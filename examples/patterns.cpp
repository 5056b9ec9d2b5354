// The code of docs/patterns.md.

#include <concepts>
#include <iostream>

#include <foreshape/patterns.hpp>

namespace fs = foreshape;
using fs::axis, fs::f32, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto x = tensor<f32, B, T, 64>{};

static_assert(fs::index<":, -1">(x) == tensor<f32, B, 64>{});  // x[:, -1]
static_assert(fs::index<"..., None, ::2">(x) == tensor<f32, B, T, 1, 32>{});

constexpr auto table = tensor<f32, T + 8, 64>{};
constexpr auto ids = tensor<i64, 5>{};
static_assert(fs::index<"2:{}", T + 2>(table) == tensor<f32, T, 64>{});  // table[2:T + 2]
static_assert(fs::index<":, @">(x, ids) == tensor<f32, B, 5, 64>{});     // x[:, ids]

constexpr auto cleared = fs::index_put<":, 0">(x, 0.0);  // x[:, 0] = 0
static_assert(cleared == x);

constexpr auto K = fs::dim<"K", 0>;
constexpr auto kept = fs::index<"@">(x, tensor<bool, B, T>{});  // f32[?,64]
static_assert(fs::name_dim<0, K>(kept) == tensor<f32, K, 64>{});

constexpr auto heads = fs::rearrange<"b t (h d) -> b h t d", axis<"h", 4>>(x);
static_assert(heads == tensor<f32, B, 4, T, 16>{});
static_assert(fs::einops::reduce<"b t d -> b d", "mean">(x) == tensor<f32, B, 64>{});
static_assert(fs::einops::repeat<"b h t d -> b (h 2) t d">(heads) == tensor<f32, B, 8, T, 16>{});

constexpr auto project = fs::signature<"f32[*b,d], f32[e,d] -> f32[*b,e]">(
    [](auto input, auto weight) { return fs::relu(fs::linear(input, weight)); });
static_assert(project(x, tensor<f32, 8, 64>{}) == tensor<f32, B, T, 8>{});

constexpr auto last_token(fs::like<"f32[b,t,d]"> auto sequence) {
  return fs::index<":, -1">(sequence);
}
static_assert(last_token(x) == tensor<f32, B, 64>{});
static_assert(!fs::like<tensor<f32, B, T>, "f32[n,n]">);

int main() {
  try {
    (void)project(fs::parse("f32[2,64]"), fs::parse("f32[8,32]"));
    return 1;
  } catch (const fs::error& refused) {
    std::cout << refused.what() << '\n';
  }
}
