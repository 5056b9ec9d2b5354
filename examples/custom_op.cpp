// An op of your own: one rule gives the typed form, the run-time form and the diagnostics.

#include <concepts>
#include <cstdint>
#include <cstdio>

#include <foreshape/foreshape.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

// Cuts images [B, C, H, W] into rows of square patches, as a vision transformer does.
constexpr fs::tensor_info patchify_rule(fs::rule_context& check, std::int64_t side, const fs::tensor_info& images) {
  check.dtype_in(images.type, fs::dtypes::floats, "the images");
  check.at_most(1, side, "the side of a patch must be positive");
  const fs::shape dims = check.dims_of_rank(images.dims, 4, "the images");
  check.divisible(dims[2], side, "the patches must cover the images", {.argument = 0, .axis = 2});
  check.divisible(dims[3], side, "the patches must cover the images", {.argument = 0, .axis = 3});
  return {images.type, {dims[0], (dims[2] / side) * (dims[3] / side), dims[1] * side * side}};
}

template <std::int64_t Side>
inline constexpr fs::op<"patchify", patchify_rule, Side> patchify{};

constexpr auto B = fs::dim<"B">;
static_assert(patchify<16>(tensor<f32, B, 3, 224, 224>{}) == tensor<f32, B, 196, 768>{});
static_assert(!std::invocable<decltype(patchify<16>), tensor<f32, B, 3, 224, 200>>);

int main() {
  const fs::abstract patches = patchify<16>(fs::parse("f32[B,3,H,224]"));
  std::printf("%s if %s\n", to_string(patches).c_str(), to_string(fs::conditions(patches)[0]).c_str());

  const auto refused = patchify<16>.try_call(fs::parse("f32[B,3,224,200]"));
  std::puts(to_string(refused.error()).c_str());
  return refused ? 1 : 0;
}
