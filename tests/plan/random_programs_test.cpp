// Seeded random programs of views, broadcasts, products and state give as plans what they give op by op. Every value
// has one type, so a program is a plain loop over what its seed draws.

#include <array>
#include <cstdint>
#include <utility>

#include "agreement.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor, fs::window, fs::keepdim;

using block = tensor<f32, 6, 6, fs::dim<"T", 1, 11>>;
using square = tensor<f32, 6, 6, 1>;
/// A tail, a cache, and two tensors that are replaced.
using state = fs::tuple<tensor<f32, 6, 6, 2>, tensor<f32, 6, 6, fs::dim<"P", 0, 30>>, square, square>;
using weights = fs::tuple<tensor<f32, 6, 6, 3>, tensor<f32, 6, 1, 3>, tensor<f32, 6, 6>, tensor<f32, 6>>;

constexpr int moves_in_a_program = 18;

class dice {
 public:
  constexpr explicit dice(std::uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15U) {}

  constexpr std::size_t below(std::size_t count) {
    state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
    return (state_ >> 33U) % count;
  }

 private:
  std::uint64_t state_;
};

template <class Block>
constexpr Block moved(dice& draw, const Block& a, const Block& b) {
  switch (draw.below(8)) {
    case 0: return fs::transpose<0, 1>(a);
    case 1: return fs::concat<1>(fs::slice<1, 4>(a), fs::narrow<1, 1, 4>(b));
    case 2: return fs::concat<0>(fs::slice<0, 1, 6, 2>(a), fs::get<1>(fs::chunk<0, 2>(b)));
    case 3: return fs::expand<6, -1, -1>(fs::select<0, -2>(a));
    case 4: return fs::flatten<0, 1>(fs::transpose<0, 1>(fs::unflatten<0, 2, 3>(a)));
    case 5: return fs::flatten<1, 2>(fs::unflatten<1, 3, 2>(a));
    case 6: return fs::permute<2, 1, 0>(fs::tanh(fs::permute<2, 1, 0>(a)));
    default: return a;
  }
}

template <class Block>
constexpr Block computed(dice& draw, const Block& a, const Block& b, const auto& kept, const auto& p) {
  const auto [filter, depthwise, matrix, bias] = p;
  switch (draw.below(11)) {
    case 0: return a + b;
    case 1: return a * fs::sigmoid(b) - 0.25;
    case 2: return a - fs::unsqueeze<1>(fs::select<1, 2>(b));
    case 3: return fs::maximum(a, fs::select<0, 1>(b));
    case 4: return a + kept;
    case 5: return a * fs::unsqueeze<1>(fs::sqrt(bias));
    case 6: return fs::conv<window{.padding = 1}>(a, filter, bias) + b;
    case 7: return fs::conv<window{.padding = 2, .dilation = 2, .groups = 6}>(a, depthwise);
    case 8: return fs::transpose<1, 2>(fs::linear(fs::transpose<1, 2>(a), matrix, bias) * fs::transpose<1, 2>(b));
    case 9: return fs::permute<2, 0, 1>(fs::permute<1, 2, 0>(a - 1)) / fs::amax<2, keepdim>(fs::exp(b));
    default: return fs::softmax<1>(a);
  }
}

constexpr auto random_program(std::uint64_t seed, const auto& x, const auto& before, const auto& p) {
  dice draw(seed);
  auto [tail, cache, first, second] = before;
  std::array blocks{x, x, x};
  std::array squares{first, second};
  for (int move = 0; move < moves_in_a_program; ++move) {
    const auto a = blocks[draw.below(3)];
    const auto b = blocks[draw.below(3)];
    auto& result = blocks[draw.below(3)];
    const auto other = squares[draw.below(2)];
    auto& kept = squares[draw.below(2)];
    switch (draw.below(12)) {
      case 0: kept = fs::mean<2, keepdim>(a); break;
      case 1: kept = fs::sigmoid(other) - kept; break;
      case 2: kept = fs::transpose<0, 1>(other); break;
      case 3: std::swap(squares[0], squares[1]); break;
      case 4: {
        const auto all = fs::concat<2>(tail, a);
        tail = fs::slice<2, -2>(all);
        result = fs::conv<>(all, fs::get<0>(p));
        break;
      }
      case 5:
      case 6:
      case 7: result = moved(draw, a, b); break;
      default: result = computed(draw, a, b, other, p);
    }
  }
  const auto longer = fs::concat<2>(cache, blocks[2]);
  return fs::make_tuple(blocks[0] + fs::mean<2, keepdim>(longer), blocks[1],
                        fs::make_tuple(tail, longer, squares[0], squares[1]));
}

template <std::uint64_t Seed>
struct seeded_program {
  constexpr auto operator()(const auto&... operands) const { return random_program(Seed, operands...); }
};

template <std::uint64_t Seed>
void check_seed() {
  constexpr auto plan = fs::compile(seeded_program<Seed>{}, block{}, fs::as_state(state{}), fs::as_weights(weights{}));
  INFO("seed " << Seed << ": " << support::steps_text(plan));
  support::check_agreement(plan);
}

TEST_CASE("Random programs give as plans what they give op by op") {
  []<std::uint64_t... Seeds>(std::integer_sequence<std::uint64_t, Seeds...>) {
    (check_seed<Seeds + 1>(), ...);
  }(std::make_integer_sequence<std::uint64_t, 8>{});
}

}  // namespace
