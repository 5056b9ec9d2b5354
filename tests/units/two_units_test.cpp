#include "interface.hpp"
#include "support/catch.hpp"

namespace fs = foreshape;
using support::thrown_by, support::toy;
using units::B, units::T, units::batch;

TEST_CASE("two translation units agree on typed values") {
  const auto strided = fs::slice<1, 0, T, 2>(batch{});
  const auto kept = fs::narrow<1, 0, 4>(fs::relu(batch{}));
  const fs::abstract there = units::described_there(strided, kept, {});
  CHECK(there == fs::abstract(fs::make_tuple(strided, kept, units::weights{})));
  CHECK(fs::conditions(there).size() == 1);
  CHECK(units::identity_there_of_add() == &fs::add);
}

TEST_CASE("a function of another translation unit keeps the caller's names") {
  using square = fs::tensor<fs::f32, T, T>;
  const auto x = fs::attach(square{}, toy({5, 5}, 1));
  const auto p = fs::dict_of(fs::kw<"bias">(x), fs::kw<"steps">(fs::make_tuple(fs::int_c<3>)));
  const units::on_toy<fs::tensor<fs::f32, T, 4>> y = fs::declared<units::biased_there>(x, p);
  CHECK(fs::bindings_of(y)[T] == 5);
}

TEST_CASE("two translation units agree on attached values") {
  const auto filled = [](int rows, int length) { return fs::attach(batch{}, toy({rows, length}, 1)); };
  const auto biased = [](const auto& x, const auto& bias) {
    return units::biased_there(x, fs::dict_of(fs::kw<"bias">(bias), fs::kw<"steps">(fs::make_tuple(fs::int_c<3>))));
  };
  const auto y = biased(filled(2, 7), filled(2, 7));
  CHECK(fs::bindings_of(y)[B * T] == 14);
  CHECK((y + fs::narrow<1, 0, 4>(filled(2, 7))).data().first() == 8);
  CHECK(thrown_by([&] { return biased(filled(2, 3), filled(2, 3)); }) ==
        thrown_by([&] { return fs::narrow<1, 0, 4>(filled(2, 3)); }));
  CHECK(thrown_by([&] {
          return biased(filled(2, 7), filled(1, 7));
        }).ends_with("B is 1 in one operand, but 2 in another"));
}
