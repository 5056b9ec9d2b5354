// A U-Net with four levels. Its skip connections fit only some sizes, and the compiler works out which.

#include <foreshape/foreshape.hpp>

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;
using layer_table::row, layer_table::section;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;

template <int In, int Out>
constexpr auto double_conv(auto x) {
  constexpr auto conv3x3 = fs::conv<fs::window{.padding = 1}>;
  return fs::relu(conv3x3(fs::relu(conv3x3(x, tensor<f32, Out, In, 3, 3>{})), tensor<f32, Out, Out, 3, 3>{}));
}

template <int In>
constexpr auto down(auto x) {
  return row("down", double_conv<In, 2 * In>(fs::max_pool<fs::window{.kernel = 2}>(x)));
}

template <int Out>
constexpr auto up(auto x, auto skip) {
  auto doubled = fs::conv_transpose<fs::window{.stride = 2}>(x, tensor<f32, 2 * Out, Out, 2, 2>{});
  return row("up", double_conv<2 * Out, Out>(fs::concat<1>(skip, doubled)));
}

constexpr auto unet(auto images) {
  auto full = row("stem", double_conv<3, 64>(images));
  auto half = down<64>(full);
  auto quarter = down<128>(half);
  auto eighth = down<256>(quarter);
  auto bottom = fs::expect(down<512>(eighth), tensor<f32, B, 1024, H / 16, W / 16>{});
  auto decoded = up<64>(up<128>(up<256>(up<512>(bottom, eighth), quarter), half), full);
  return row("classes", fs::conv<>(decoded, tensor<f32, 2, 64, 1, 1>{}));
}

constexpr auto scans = tensor<f32, B, 3, H, W>{};
constexpr auto mask = unet(scans);
static_assert(mask == tensor<f32, B, 2, H, W>{});
static_assert(fs::conditions(mask).size() == 2);
static_assert(to_string(fs::conditions(mask)[0]) == "H % 16 == 0");
static_assert(to_string(fs::conditions(mask)[1]) == "W % 16 == 0");

int main() {
  section("U-Net");
  layer_table::print_conditions(fs::conditions(unet(row("input", scans))));
}
