// The code of docs/pytorch.md, and a use of each spelling in its tables.

#include <cmath>
#include <iostream>

#include <foreshape/patterns.hpp>

namespace fs = foreshape;
using fs::f16, fs::f32, fs::field, fs::get, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

using weights = fs::dict<field<"qkv.weight", tensor<f32, 192, 64>>, field<"out.weight", tensor<f32, 64, 64>>>;

constexpr auto attention(auto x, const auto& p) {
  auto [b, t, d] = fs::dims_of(x);
  auto qkv = fs::reshape<b, t, 3, 4, d / 4>(fs::linear(x, get<"qkv.weight">(p)));
  auto [q, k, v] = fs::unbind<0>(fs::permute<2, 0, 3, 1, 4>(qkv));
  auto scores = fs::matmul(q, fs::transpose<-2, -1>(k)) * 0.25;
  auto steps = fs::new_arange<t>(x);
  auto masked = fs::masked_fill(scores, steps > fs::index<":, None">(steps), -INFINITY);
  auto mixed = fs::rearrange<"b h t d -> b t (h d)">(fs::matmul(fs::softmax<-1>(masked), v));
  return x + fs::linear(mixed, get<"out.weight">(p));
}

constexpr auto x = tensor<f32, B, T, 64>{};
static_assert(fs::always(attention(x, weights{})) == x);

constexpr auto ids = tensor<i64, B, T>{};
constexpr auto image = tensor<f32, B, 3, 32, 32>{};

static_assert(fs::size_of<1>(x) == T && fs::rank_of(x) == 3);
static_assert(x / fs::dim_c<T> == x);
static_assert((fs::eq(ids, 0) | fs::ne(ids, 1)) == tensor<bool, B, T>{});
static_assert(fs::floor_divide(fs::pow(ids, 2), 2) == ids);
static_assert(fs::type_as(fs::cast<f16>(ids), x) == tensor<f32, B, T>{});
static_assert(fs::concat<1>(x, x) == tensor<f32, B, 2 * T, 64>{});
static_assert(fs::mean<-1, fs::keepdim>(x) == tensor<f32, B, T, 1>{});
static_assert(fs::amax<1>(x) == fs::stddev<1>(x) && fs::argmax<-1>(x) == ids);
static_assert(get<0>(fs::split<-1, 16>(x)) == get<0>(fs::chunk<-1, 4>(x)));
static_assert(fs::new_zeros<B, 3>(x) == tensor<f32, B, 3>{});
static_assert(fs::conv<fs::window{.stride = 2, .padding = 1}>(image, tensor<f32, 8, 3, 3, 3>{}) ==
              tensor<f32, B, 8, 16, 16>{});
static_assert(fs::max_pool<fs::window{.kernel = 2}>(image) == tensor<f32, B, 3, 16, 16>{});
static_assert(fs::layer_norm<64>(x, tensor<f32, 64>{}, fs::none_c, 1e-6) == x);
static_assert(fs::interpolate_by<2>(image, fs::str_c<"bilinear">) == tensor<f32, B, 3, 64, 64>{});

constexpr auto stacked(auto input, const auto& layers) {
  return fs::iterate<2>([&](auto y, auto i) { return attention(y, fs::getitem(layers, i)); }, input);
}
static_assert(stacked(x, fs::list<weights, weights>{}) == x);

constexpr auto split_heads(const auto& input) {
  auto [b, t, d] = fs::dims_of<3>(input);
  return fs::with_dims(fs::reshape<>, b, t, 4, d / 4)(input);
}

int main() {
  std::cout << split_heads(fs::parse("f32[8,N,64]")) << '\n';
}
