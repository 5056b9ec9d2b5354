// The steps of docs/tutorial.md. The model is the one that contracts/ imports from ONNX files.

#include <concepts>
#include <iostream>

#include <foreshape/foreshape.hpp>

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor;

static_assert(fs::matmul(tensor<f32, 8, 16>{}, tensor<f32, 16, 3>{}) == tensor<f32, 8, 3>{});

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

static_assert(fs::flatten<0, 1>(tensor<f32, B, T, 16>{}) == tensor<f32, B * T, 16>{});

// Adds the first rows of a table of 64 positions to the embedded words.
constexpr auto encoder(auto ids) {
  auto words = fs::embedding(ids, tensor<f32, 100, 16>{});
  auto positions = fs::narrow<0, 0, fs::size_of<1>(ids)>(tensor<f32, 64, 16>{});
  return fs::add(words, positions);
}

constexpr auto head(auto features) {
  return fs::matmul(fs::mean<1>(features), tensor<f32, 16, 3>{});
}

constexpr auto ids = tensor<i64, B, T>{};
constexpr auto scores = fs::expect(head(encoder(ids)), tensor<f32, B, 3>{});

static_assert(!std::invocable<decltype(fs::matmul), tensor<f32, B, 24>, tensor<f32, 16, 3>>);

static_assert(!fs::proven(scores));
static_assert(fs::proven(head(encoder(tensor<i64, B, 32>{}))));
static_assert(fs::proven(head(encoder(tensor<i64, B, fs::dim<"T", 1, 64>>{}))));

int main() {
  for (const fs::condition& needed : fs::conditions(scores)) {
    std::cout << scores << " if " << to_string(needed) << '\n';
  }

  for (const int length : {20, 100}) {
    try {
      fs::bindings sizes;
      sizes.match(ids, {8, length});       // binds B and T
      sizes.match(scores, {sizes[B], 3});  // checks the shape and its conditions
      std::cout << sizes[B * T] << " words fit\n";
    } catch (const fs::error& refused) {
      std::cout << refused.what() << '\n';
    }
  }

  std::cout << head(fs::parse("f32[8,20,16]")) << '\n';
  try {
    head(fs::parse("f32[B,T,24]"));
    return 1;
  } catch (const fs::error& refused) {
    std::cout << refused.what() << '\n';
  }
}
