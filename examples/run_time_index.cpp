// An index that only the running program knows.

#include <cstdio>

#include <foreshape/foreshape.hpp>
#include <foreshape/interop/mp11.hpp>

namespace fs = foreshape;
using fs::f32, fs::int_c, fs::tensor;

int main(int argc, char**) {
  const int index = argc;  // 1, but the compiler cannot know

  // Items that are alike have a common type. The range is checked when this runs.
  const auto stride = fs::getitem(fs::make_tuple(int_c<1>, int_c<2>), index);
  static_assert(stride == fs::scalar<fs::i64>{});

  // Items that differ need the run-time form, which answers exactly.
  constexpr auto stages = fs::make_tuple(tensor<f32, 64, 56, 56>{}, tensor<f32, 128, 28, 28>{});
  const fs::abstract stage = fs::getitem(fs::abstract{stages}, index);
  std::puts(to_string(stage).c_str());

  // Checked back into a type, it is static again.
  fs::bindings sizes;
  constexpr auto C = fs::dim<"C">;
  constexpr auto S = fs::dim<"S">;
  const auto features = fs::as_typed(stage, tensor<f32, C, S, S>{}, sizes);
  static_assert(fs::flatten<1>(features) == tensor<f32, C, S * S>{});
  std::printf("S*S = %lld\n", static_cast<long long>(sizes[S * S]));

  // Or visit the item with its own type.
  fs::visit_at(stages, index, [](auto item) { std::puts(to_string(fs::flatten<1>(item)).c_str()); });

  const auto refused = fs::getitem.try_call(stages, index + 1);
  std::puts(to_string(refused.error()).c_str());
  return refused ? 1 : 0;
}
