// Users keep their ports, so this one is never written again: a change that breaks it breaks theirs.

#include <array>
#include <cstddef>
#include <cstdint>
#include <first_port.inc>

#include "foreshape/compile.hpp"
#include "support/catch.hpp"

namespace {

namespace fs = foreshape;

TEST_CASE("A stored port is proved, runs and compiles") {
  constexpr auto rows = fs::dim<"rows">;
  static_assert(fs::always(first_port::forward(fs::tensor<fs::i64, rows, fs::dim<"T">>{}, first_port::weights{})) ==
                fs::tensor<fs::f32, rows, 2, (fs::dim<"T"> + 1) / 2>{});

  const std::array<std::int64_t, 3> ids{3, 0, -1};
  const std::array<double, 4> from_onnx_runtime{-1.5675380229949951, -0.47909611463546753, 1.7850769758224487,
                                                1.451411485671997};
  using input = fs::tensor<fs::i64, 1, 3>;
  const auto loaded = first_port::embedded_weights();
  const auto eager = first_port::forward(fs::attach(input{}, ids), loaded);
  constexpr auto plan = fs::compile(first_port::forward, input{}, fs::as_weights(first_port::weights{}));
  fs::runner model(plan, loaded);
  std::array<float, 4> compiled{};
  model(ids, fs::into(compiled));
  for (std::size_t i = 0; i < compiled.size(); ++i) {
    CHECK(eager.data()[i] == Approx(from_onnx_runtime[i]).margin(1e-4));
    CHECK(compiled[i] == Approx(from_onnx_runtime[i]).margin(1e-4));
  }
}

}  // namespace
