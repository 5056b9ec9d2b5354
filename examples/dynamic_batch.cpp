// A batch whose length only the running program knows, and real sizes matched against containers.

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include <foreshape/foreshape.hpp>

namespace fs = foreshape;
using fs::f32, fs::field, fs::tensor;

constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;
using sizes_t = std::vector<std::int64_t>;

constexpr fs::dynamic_list<tensor<f32, 3, H, W>> images{};
static_assert(fs::len(images) == fs::scalar<fs::i64>{});
static_assert(fs::getitem(images, fs::int_c<0>) == tensor<f32, 3, H, W>{});

int main() {
  fs::bindings sizes;
  const fs::abstract batch = sizes.resolve(images, std::vector<sizes_t>{{3, 32, 48}, {3, 32, 48}});
  std::printf("%s has length %s\n", to_string(batch).c_str(), to_string(fs::len(batch)).c_str());

  constexpr fs::dict<field<"depth", tensor<f32, H, W>>, field<"mask", tensor<bool, H, W>>> targets{};
  const auto refused =
      sizes.try_match(targets, std::map<std::string, sizes_t>{{"depth", {32, 48}}, {"mask", {32, 32}}});
  std::puts(to_string(refused.error()).c_str());
  return refused ? 1 : 0;
}
