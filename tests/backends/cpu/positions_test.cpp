#include <cstddef>
#include <cstdint>
#include <foreshape/backends/cpu.hpp>
#include <vector>

#include "support/catch.hpp"

namespace {

namespace fs = foreshape;

using id_column = std::vector<std::int64_t>;
using id_tensor = fs::tensor<fs::i64, fs::dim<"T">>;

TEST_CASE("positions that were counted from ones are checked on real data, through a tuple") {
  const auto table = fs::attach(fs::tensor<fs::f32, 3, 1>{}, std::vector<float>{10, 20, 30});
  const auto last_row = [&](std::size_t length) {
    const auto ids = fs::attach(id_tensor{}, id_column(length));
    const auto pair = fs::make_tuple(ids, fs::cumsum<0>(fs::ones_like(ids)) - fs::int_c<1>);
    return fs::embedding(fs::get<1>(pair), table).data()(length - 1, 0);
  };
  CHECK(last_row(3) == 30);
  CHECK_THROWS_WITH(last_row(4),
                    "IndexError: embedding(i64[T], f32[3,1]): embedding needs T <= 3, which is false for T = 4; "
                    "the nearest size that works for T is 3");
}

TEST_CASE("a state that starts as zeros takes the results of later steps") {
  const auto x = fs::attach(fs::tensor<fs::f32, fs::dim<"T">>{}, std::vector<float>(2, 1));
  auto state = fs::zeros_like(x);
  auto pair = fs::make_tuple(state, state);
  for (int step = 0; step < 3; ++step) {
    state = state + x;
    state += x;
    pair = fs::make_tuple(fs::get<1>(pair) + x, state + x);
  }
  const decltype(x) plain = state;
  CHECK((plain.data()(1) == 6 ? state : x).data()(1) == 6);
  CHECK(fs::get<0>(pair).data()(0) == 6);
}

TEST_CASE("a divisor of 0 is refused on real data") {
  constexpr auto P = fs::dim<"P", 0>;
  const auto cache = fs::attach(fs::tensor<fs::f32, P>{}, std::vector<float>());
  CHECK_THROWS_WITH(
      fs::new_zeros<6 / P>(cache),
      "ValueError: new_zeros<6/P{0..}>(f32[P{0..}]): new_zeros needs P{0..} >= 1, which is false for P = 0; "
      "the nearest size that works for P is 1");
  const auto ids = fs::attach(id_tensor{}, id_column{7});
  CHECK((ids % 4).data()(0) == 3);
  CHECK_THROWS_AS(ids % 0, fs::error);
}

TEST_CASE("indices that no proof covers are checked as the op runs") {
  const auto table = fs::attach(fs::tensor<fs::f32, 3, 1>{}, std::vector<float>{10, 20, 30});
  const auto ids = fs::attach(id_tensor{}, id_column{0});
  CHECK(fs::embedding(fs::full_like(ids, 2), table).data()(0, 0) == 30);
  CHECK_THROWS_AS(fs::embedding(fs::full_like(ids, 3), table), fs::error);
}

TEST_CASE("a dim beside an operator has its real size") {
  const auto ids = fs::attach(id_tensor{}, id_column(3, 1));
  auto [length] = fs::dims_of(ids);
  CHECK((length * ids + length).data()(0) == 6);
}

TEST_CASE("a variable that starts from broadened positions takes other elements") {
  auto positions = fs::broaden(fs::new_arange<fs::dim<"T">>(fs::attach(id_tensor{}, id_column(2))));
  positions += 5;
  CHECK(positions.data()(1) == 6);
}

}  // namespace
