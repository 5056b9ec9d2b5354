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
