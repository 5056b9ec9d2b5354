#include <foreshape/foreshape.hpp>

#include <array>
#include <cstdint>

namespace fs = foreshape;

constexpr auto B = fs::dim<"B">;
constexpr auto logits = fs::matmul(fs::tensor<fs::f32, B, 128>{}, fs::tensor<fs::f32, 128, 10>{});
static_assert(logits == fs::tensor<fs::f32, B, 10>{});

int main() {
  fs::bindings sizes;
  sizes.match(logits, std::array<std::int64_t, 2>{32, 10});
  return sizes[B] == 32 ? 0 : 1;
}
