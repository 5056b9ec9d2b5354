// Models that cannot be planned. check_mistakes.py looks for the words at the end of each line.

#include <foreshape/compile.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor, fs::compile, fs::as_state, fs::as_weights;

using row = tensor<f32, 4>;
using any_row = tensor<f32, fs::dim<"T">>;
using short_row = tensor<f32, fs::dim<"T", 1, 8>>;

constexpr auto twice = [](auto x) { return x + x; };
constexpr auto finds = [](auto x) { return fs::nonzero(x); };
constexpr auto names = [](auto x) { return fs::name_dim<0, fs::dim<"K", 0>>(fs::nonzero(x)); };
constexpr auto grows = [](auto x, auto past) { return fs::make_tuple(x, fs::concat<0>(past, x)); };
constexpr auto forgets = [](auto x, auto) { return x; };
constexpr auto branches = [](auto x) { return x.data()(0) > 0 ? x : -x; };

// clang-format off
void mistakes() {
  (void)compile(twice, any_row{});                // says: T has no upper bound, so no memory can be set aside; give it one
  (void)compile(finds, row{});                    // says: meets a size that depends on data and has no bound; give it one first
  (void)compile(names, row{});                    // says: K has no upper bound
  (void)compile(grows, row{}, as_state(row{}));   // says: must give the state back last, but for f32[4] it gives f32[8]
  (void)compile(forgets, row{}, as_state(fs::tuple<row, row>{}));  // says: it gives only 1 of 2 tensors
  (void)compile(twice, as_weights(short_row{}));  // says: the sizes of weights must be numbers, not T
  (void)compile(branches, row{});                 // asserts: cannot read elements or branch on them; choose with fs::where
}
// clang-format on
