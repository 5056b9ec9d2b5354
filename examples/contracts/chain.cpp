// An encoder and a head, exported apart, are proved to fit. If either file changes so that they do not, this program
// stops compiling.

#include <array>
#include <iostream>

#include <encoder.hpp>
#include <head.hpp>

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

constexpr auto classify(auto ids) {
  return fs::softmax<-1>(head(encoder(ids)));
}

constexpr auto probabilities = classify(tensor<i64, B, T>{});
static_assert(probabilities == tensor<f32, B, 3>{});

// With numbers nothing is left to check, and a buffer's size is a constant.
constexpr auto of_eight_texts = classify(tensor<i64, 8, 32>{});
static_assert(fs::proven(of_eight_texts));
using result_buffer = std::array<float, fs::element_count(of_eight_texts)>;
static_assert(sizeof(result_buffer) == fs::byte_size(of_eight_texts));

int main() {
  for (const fs::condition& needed : fs::conditions(probabilities)) {
    std::cout << probabilities << " where " << to_string(needed) << ", for " << needed.op << '\n';
  }

  const auto too_long = encoder.try_call(fs::parse("i64[8,100]"));
  const auto too_wide = head.try_call(fs::parse("f32[8,32,24]"));
  const auto empty = encoder.try_call(fs::parse("i64[0,32]"));
  for (const auto& refused : {too_long, too_wide, empty}) {
    if (refused) return 1;
    std::cout << to_string(refused.error()) << '\n';
  }
}
