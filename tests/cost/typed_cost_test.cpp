#include <cstdint>
#include <string>
#include <tuple>

#include <foreshape/cost.hpp>
#include <foreshape/patterns.hpp>

#include "support/catch.hpp"

namespace {

namespace fs = foreshape;
using fs::bf16, fs::cost_of, fs::f32, fs::field, fs::get, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B", 1, 8>;
constexpr auto T = fs::dim<"T", 1, 100>;
constexpr auto P = fs::dim<"P", 0, 400>;
constexpr auto x = tensor<f32, B, T, 16>{};
constexpr auto square = tensor<f32, 16, 16>{};

template <fs::extent... Dims>
constexpr tensor<f32, Dims...> of{};

template <class... Operands>
constexpr fs::dimension macs(auto op, Operands... operands) {
  return cost_of(op, operands...).macs;
}

TEST_CASE("each op counts half of what PyTorch 2.10's flop counter does") {
  CHECK(macs(fs::matmul, of<2, 1, 3, 5>, of<7, 5, 11>) == 2310);
  CHECK(macs(fs::bmm, of<2, 3, 5>, of<2, 5, 7>) == 210);
  CHECK(macs(fs::outer, of<2>, of<3>) == 0);
  CHECK(macs(fs::linear, of<2, 3, 5>, of<7, 5>, of<7>) == 210);
  CHECK(macs(fs::conv<fs::window{.stride = 2, .padding = 1, .groups = 2}>, of<2, 6, 9, 11>, of<4, 3, 3, 2>) == 4320);
  CHECK(macs(fs::conv<>, of<6, 9>, of<4, 6, 3>) == 504);
  CHECK(macs(fs::conv_transpose<fs::window{.stride = 2, .groups = 2}>, of<2, 6, 5, 7>, of<6, 2, 3, 3>) == 7560);
  CHECK(macs(fs::scaled_dot_product_attention, of<2, 4, 3, 5>, of<2, 2, 7, 5>, of<2, 2, 7, 11>) == 2688);
  CHECK(macs(fs::lstm<5, 7, fs::recurrence{.layers = 2, .bidirectional = true}>, of<3, 2, 5>) == 11088);
  CHECK(macs(fs::gru<5, 7>, of<3, 5>) == 756);
  CHECK(macs(fs::einsum<"...ij,...jk->...ik">, of<2, 3, 5>, of<2, 5, 7>) == 210);
  CHECK(macs(fs::einsum<"ij,jk,kl->il">, of<2, 3>, of<3, 5>, of<5, 7>) == 100);
  CHECK(macs(fs::einsum<"ij,ij->ij">, of<2, 3>, of<2, 3>) == 0);
  CHECK(macs(fs::einsum<"aij,jk->ik">, of<11, 2, 3>, of<3, 5>) == 30);
}

TEST_CASE("a result lives from its op to its last use, and a reshape shares it") {
  constexpr auto chain = [](auto input) { return fs::exp(fs::tanh(fs::relu(input))); };
  STATIC_REQUIRE(cost_of(chain, x).peak_bytes == 2 * 64 * B * T);
  constexpr auto residual = [](auto input) {
    auto kept = fs::flatten<0, 1>(fs::relu(input));
    return fs::sum<>(fs::exp(fs::tanh(kept))) + kept;
  };
  STATIC_REQUIRE(cost_of(residual, x).peak_bytes == 3 * 64 * B * T);
  STATIC_REQUIRE(cost_of(fs::unsqueeze<0>, x).peak_bytes == 0);
}

TEST_CASE("of several peaks, only those that can be the greatest stay") {
  constexpr auto attend = [](auto input) {
    auto scores = fs::matmul(input, fs::transpose<1, 2>(input));
    return fs::relu(fs::linear(fs::matmul(scores, input), of<64, 16>));
  };
  constexpr auto cost = cost_of(attend, tensor<f32, 1, fs::dim<"N">, 16>{});
  constexpr auto N = fs::dim<"N">;
  STATIC_REQUIRE(cost.peak_bytes == fs::max(4 * N * N + 64 * N, 512 * N));
  STATIC_REQUIRE(cost_of(attend, x).peak_bytes == 512 * B * T);
}

TEST_CASE("the cost is counted through loops, containers, patterns and signatures") {
  static constexpr auto project = fs::signature<"f32[*b,d], f32[e,d] -> f32[*b,e]">(
      [](auto input, auto weight) { return fs::linear(input, weight); });
  STATIC_REQUIRE(cost_of(project, x, square).macs == 256 * B * T);

  constexpr auto model = [](auto input, auto p) {
    for (int layer = 0; layer < 3; ++layer) input = project(input, get<"w">(p));
    auto deep = fs::iterate<40>([&](auto state) { return fs::linear(state, get<"w">(p)); }, input);
    auto [left, right] = fs::chunk<2, 2>(deep);
    auto heads = fs::rearrange<"b t (h d) -> b h t d", fs::axis<"h", 2>>(fs::concat<2>(fs::make_tuple(left, right)));
    return fs::make_tuple(fs::index<":, :, -1">(heads), deep);
  };
  constexpr auto cost = cost_of(model, x, fs::dict<field<"w", tensor<f32, 16, 16>>>{});
  STATIC_REQUIRE(cost.macs == 43 * 256 * B * T);
  STATIC_REQUIRE(cost.peak_bytes == 3 * 64 * B * T);
}

TEST_CASE("a decoder keeps its new cache to the end") {
  constexpr auto decoder = [](auto input, auto cache) {
    auto keys = fs::concat<1>(cache, fs::linear(input, square));
    return std::tuple(fs::relu(fs::scaled_dot_product_attention(input, keys, keys)), keys);
  };
  constexpr auto cost = cost_of(decoder, x, tensor<f32, B, P, 16>{});
  STATIC_REQUIRE(cost.macs == 256 * B * T + 32 * B * T * (P + T));
  STATIC_REQUIRE(cost.peak_bytes == 64 * B * (P + T) + 128 * B * T);
  STATIC_REQUIRE(fs::largest(cost.peak_bytes) == 358'400);
}

constexpr fs::tensor_info silent(fs::rule_context&, const fs::tensor_info& input) {
  return input;
}

constexpr fs::tensor_info gram(fs::rule_context& check, const fs::tensor_info& input) {
  check.add_macs(input.dims, {input.dims.back()});
  return {input.type, {input.dims.back(), input.dims.back()}};
}

template <class Total>
concept has_largest = requires(Total total) { fs::largest(total); };

template <class Total, std::int64_t Limit>
concept is_within = requires(Total total) { fs::require_at_most<Limit>(total); };

TEST_CASE("a custom op states its cost, or makes the total unknown") {
  constexpr auto stated = cost_of(fs::op<"gram", gram>{}, x);
  STATIC_REQUIRE(stated.macs == 256 * B * T);
  STATIC_REQUIRE(is_within<decltype(stated.macs), 204'800>);
  STATIC_REQUIRE(!is_within<decltype(stated.macs), 204'799>);

  // Its name does not make it the built-in op.
  constexpr auto unstated =
      cost_of([](auto input) { return fs::linear(fs::op<"reshape", silent>{}(input), square); }, x);
  STATIC_REQUIRE(unstated.macs.is_unknown());
  STATIC_REQUIRE(unstated.macs.why_unknown == "the multiply-accumulates of reshape are not known");
  STATIC_REQUIRE(!has_largest<decltype(unstated.macs)>);
  STATIC_REQUIRE(unstated.peak_bytes == 128 * B * T);
}

TEST_CASE("what cannot be seen is unknown") {
  constexpr auto chosen = cost_of([](auto input) { return fs::nonzero(input); }, x);
  STATIC_REQUIRE(chosen.macs == 0);
  STATIC_REQUIRE(chosen.peak_bytes.why_unknown == "the size of what nonzero gives is not known");
  STATIC_REQUIRE(cost_of(fs::matmul, fs::unranked<f32>{}, square).macs.is_unknown());
  STATIC_REQUIRE(cost_of([](auto) { return fs::linear(x, square); }, x).macs.is_unknown());
}

TEST_CASE("weights are counted at any depth") {
  using weights =
      fs::dict<field<"table", tensor<bf16, 100, 8>>, field<"layers", fs::tuple<tensor<f32, 8>, tensor<i64>>>>;
  STATIC_REQUIRE(fs::parameter_count(weights{}) == 809);
  STATIC_REQUIRE(fs::weight_bytes(weights{}) == 1640);
  struct named : weights {};
  STATIC_REQUIRE(fs::parameter_count(named{}) == 809);
  STATIC_REQUIRE(fs::parameter_count(fs::tuple<named, named>{}) == 2 * 809);
  constexpr auto look_up = [](auto ids, auto p) { return fs::embedding(ids, get<"table">(get<1>(p))); };
  STATIC_REQUIRE(cost_of(look_up, tensor<i64, T>{}, fs::tuple<named, named>{}).peak_bytes == 16 * T);
  STATIC_REQUIRE(fs::parameter_count(x) == 16 * B * T);
  CHECK(fs::weight_bytes(fs::abstract(weights{})) == 1640);
  CHECK(fs::weight_bytes(fs::parse("(u4[3], i2[N,8])")) == fs::parse_dimension("2*N+2"));
  CHECK(fs::parameter_count(fs::parse("(f32[3], f32[?])")).is_unknown());
}

}  // namespace
