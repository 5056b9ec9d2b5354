#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "foreshape/backends/eigen.hpp"
#include "support/catch.hpp"
#include "support/toy_backend.hpp"

namespace fs = foreshape;
using fs::f32, fs::tensor;
using support::thrown_by;

namespace {

constexpr auto B = fs::dim<"B">;
using rows = tensor<f32, B, 3>;
using row_major = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

row_major counting() {
  return row_major{{0, 1, 2}, {3, 4, 5}};
}

std::vector<float> elements_in(const auto& value) {
  return {value.data().data(), value.data().data() + value.data().size()};
}

std::vector<float> zero_to_five() {
  return {0, 1, 2, 3, 4, 5};
}

}  // namespace

TEST_CASE("A row-major map is borrowed") {
  const row_major matrix = counting();
  const Eigen::TensorMap<const Eigen::Tensor<float, 2, Eigen::RowMajor>> map(matrix.data(), 2, 3);

  const auto x = fs::attach(rows{}, map);
  CHECK(x.data().data() == matrix.data());
  CHECK(fs::flatten<>(x).data().data() == matrix.data());
  CHECK(fs::ops::select<0, -1>(x).data().data() == matrix.data() + 3);
  CHECK(fs::attach(tensor<f32, 2, B>{}, x).data().data() == matrix.data());
}

TEST_CASE("A temporary of Eigen's lives as long as what shares its elements") {
  row_major matrix = counting();
  const float* const first = matrix.data();
  const auto flat = fs::flatten<>(fs::attach(rows{}, std::move(matrix)));
  CHECK(flat.data().data() == first);
  CHECK(elements_in(flat) == zero_to_five());

  const auto block = fs::attach(tensor<f32, B, 2>{}, counting().rightCols(2));
  CHECK(elements_in(block) == std::vector<float>{1, 2, 4, 5});
}

TEST_CASE("Column-major and strided Eigen data keeps its meaning") {
  const Eigen::MatrixXf by_columns = counting();
  CHECK(elements_in(fs::attach(rows{}, by_columns)) == zero_to_five());

  const Eigen::TensorMap<const Eigen::Tensor<float, 2>> map(by_columns.data(), 2, 3);
  CHECK(elements_in(fs::attach(rows{}, map)) == zero_to_five());
  CHECK(elements_in(fs::attach(rows{}, map + map)) == std::vector<float>{0, 2, 4, 6, 8, 10});

  const Eigen::Map<const Eigen::VectorXf, 0, Eigen::InnerStride<2>> every_other(by_columns.data(), 3);
  CHECK(elements_in(fs::attach(tensor<f32, B>{}, every_other)) == std::vector<float>{0, 1, 2});
}

TEST_CASE("A value on Eigen is assigned without touching what it was attached to") {
  const row_major matrix = counting();
  auto x = fs::attach(rows{}, matrix);
  x = x + x;
  CHECK(matrix == counting());
  const Eigen::Tensor<float, 2, Eigen::RowMajor> product = x.data() * x.data();
  CHECK(product(1, 2) == 100);
  CHECK(elements_in(fs::zeros(fs::make_tuple(fs::dim_c<B>), fs::type_c<f32>, x)) == std::vector<float>{0, 0});
}

TEST_CASE("Eigen refuses data that does not fit, an index out of range and an op that it lacks") {
  CHECK(thrown_by([] { return fs::attach(tensor<f32, B, 4>{}, counting()); }).ends_with("must be 4, not 3"));

  const auto table = fs::attach(rows{}, counting());
  for (const std::int64_t id : {-1, 2}) {
    const auto ids = fs::attach(tensor<fs::i64, 1>{}, Eigen::Vector<std::int64_t, 1>(id));
    CHECK(thrown_by([&] { return fs::embedding(ids, table); }).starts_with("IndexError: embedding: the index"));
  }
}
