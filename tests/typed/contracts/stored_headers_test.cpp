// The headers in the folders here are what each release's program wrote, and are never changed. They must compile at
// the compilers' default limits. The models are Swin transformers, and one that looks up positions for each pair of its
// 21 inputs.

#include <concepts>
#include <cstddef>
#include <string>
#include <utility>

#include "e10a467/padded_swin.h"
#include "e10a467/swin.h"
#include "f040553/pairs.h"
#include "f040553/swin.h"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;

TEST_CASE("A header with long conditions proves or refuses numbers") {
  constexpr auto results = e10a467::swin(tensor<f32, 1, 3, 224, 224>{});
  static_assert(fs::proven(results) && fs::get<"logits">(results) == tensor<f32, 1, 100>{});
  static_assert(!std::invocable<decltype(e10a467::swin), tensor<f32, 1, 3, 3, 224>>);
  CHECK(support::summary(e10a467::swin.try_call(fs::parse("f32[1,3,3,224]"))) == "ValueError");
}

TEST_CASE("A header with long conditions leaves them open for names, and keeps the short ones") {
  constexpr auto logits = fs::get<"logits">(e10a467::swin(tensor<f32, B, 3, H, W>{}));
  static_assert(logits == tensor<f32, B, 100>{});
  CHECK(support::summary(fs::abstract(logits)) == "f32[B,100] if H >= 4 and W >= 4 and ? == ?");
  static_assert(!fs::proven(e10a467::swin.inputs()));
}

TEST_CASE("A long formula in an output gives its number") {
  static_assert(fs::always(e10a467::padded_swin(tensor<f32, B, 3, 450, 450>{})) == tensor<f32, B, 225, 48>{});
}

template <fs::extent Last, std::size_t... Others>
constexpr auto pairs_with(std::index_sequence<Others...>)
    -> decltype(f040553::pairs(tensor<f32, B, 100 + Others * 0, 2>{}..., tensor<f32, B, Last, 2>{})) {
  return {};
}

template <fs::extent Last>
concept takes_last = requires { pairs_with<Last>(std::make_index_sequence<20>{}); };

TEST_CASE("A header with hundreds of conditions checks them all") {
  static_assert(fs::always(pairs_with<412>(std::make_index_sequence<20>{})) == tensor<f32, B, 2>{});
  static_assert(!takes_last<413>);
  static_assert(!fs::proven(pairs_with<H>(std::make_index_sequence<20>{})));
}

TEST_CASE("A header with short conditions gives them exactly") {
  constexpr auto map = fs::get<"map">(f040553::swin(tensor<f32, B, 3, H, W>{}));
  CHECK(support::summary(fs::abstract(map)) == "f32[B,(H+28)/32,(W+28)/32,32] if H >= 4 and W >= 4");
}

}  // namespace
