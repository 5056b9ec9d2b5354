// Eigen's data, and the other tests of `attach` that need the global scope or the preprocessor.

#include <array>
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

constexpr fs::tensor_info doubled_rule(fs::rule_context&, const fs::tensor_info& x) {
  return x;
}

constexpr fs::op<"doubled", doubled_rule> doubled{};

}  // namespace

template <>
inline constexpr auto fs::kernel<fs::eigen_backend, "doubled"> =
    [](const auto& call, const fs::eigen_data<float, 2>& x) {
      const auto made = std::make_shared<Eigen::Tensor<float, 2, Eigen::RowMajor>>(x + x);
      return fs::eigen_data<float, 2>(std::shared_ptr<float>(made, made->data()), call.sizes());
    };

/// A backend of one's own for a type that the CPU backend would take.
template <>
struct fs::backend_for<std::vector<short>> {
  using type = support::toy_backend<0>;
};

static_assert(std::same_as<decltype(fs::detail::find_backend<std::vector<short>>())::type, support::toy_backend<0>>);

TEST_CASE("A row-major map is borrowed") {
  const row_major matrix = counting();
  const Eigen::TensorMap<const Eigen::Tensor<float, 2, Eigen::RowMajor>> map(matrix.data(), 2, 3);

  const auto x = fs::attach(rows{}, map);
  CHECK(x.data().data() == matrix.data());
  CHECK(fs::flatten<>(x).data().data() == matrix.data());
  CHECK(fs::ops::select<0, -1>(x).data().data() == matrix.data() + 3);
  CHECK(fs::attach(tensor<f32, 2, B>{}, x).data().data() == matrix.data());
}

TEST_CASE("An Eigen variable is copied at every size, and so are its blocks and references") {
  for (const int count : {1, 2}) {
    Eigen::MatrixXf by_columns = Eigen::MatrixXf::Constant(count, 3, 7);
    row_major by_rows = by_columns;
    const Eigen::Ref<row_major> reference = by_rows;
    const Eigen::Map<Eigen::MatrixXf> columns(by_columns.data(), count, 3);
    const auto block = by_rows.topRows(count);
    const std::array kept{fs::attach(rows{}, by_columns), fs::attach(rows{}, by_rows), fs::attach(rows{}, reference),
                          fs::attach(rows{}, columns), fs::attach(rows{}, block)};
    by_columns.setZero();
    by_rows.setZero();
    for (const auto& value : kept) CHECK(value.data()(count - 1, 2) == 7);
  }
}

#ifdef __cpp_lib_mdspan
TEST_CASE("A row-major mdspan is borrowed, and any other is copied") {
  std::vector<float> values = zero_to_five();
  CHECK(fs::attach(rows{}, std::mdspan(values.data(), 2, 3)).data().data() == values.data());
  const std::mdspan<float, std::dextents<int, 2>, std::layout_left> by_columns(values.data(), 2, 3);
  CHECK(elements_in(fs::attach(rows{}, by_columns)) == std::vector<float>{0, 2, 4, 1, 3, 5});
}
#endif

TEST_CASE("A named indexed view attaches") {
  const row_major matrix = counting();
  auto corners = matrix(Eigen::seq(0, 1), Eigen::seq(0, 2, 2));
  CHECK(elements_in(fs::attach(tensor<f32, 2, 2>{}, corners)) == std::vector<float>{0, 2, 3, 5});
}

TEST_CASE("Eigen's short floats, 8-bit floats and several results pass through the CPU kernels") {
  const auto x = fs::attach(tensor<fs::bf16, B, 3>{}, counting().cast<Eigen::bfloat16>());
  const auto [largest, places] = fs::topk<1>(x);
  const fs::eigen_data<Eigen::bfloat16, 2> in_eigens_type = largest.data();
  CHECK(static_cast<float>(in_eigens_type(1, 0)) == 5);
  CHECK(places.data()(1, 0) == 2);

  const auto bits = std::make_shared<std::array<std::uint8_t, 2>>(std::array<std::uint8_t, 2>{0x38, 0xC4});
  const auto weight =
      fs::attach_as<fs::eigen_backend>(tensor<fs::f8e4m3fn, 2>{}, fs::raw_tensor{fs::dtype::f8e4m3fn, {2}, bits});
  CHECK(elements_in(fs::cast<f32>(weight)) == std::vector<float>{1, -3});
}

TEST_CASE("An op of one's own has a kernel on Eigen") {
  CHECK(elements_in(doubled(fs::attach(rows{}, counting()))) == std::vector<float>{0, 2, 4, 6, 8, 10});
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

TEST_CASE("Eigen refuses data that does not fit, and an index out of range") {
  CHECK(thrown_by([] { return fs::attach(tensor<f32, B, 4>{}, counting()); }).ends_with("must be 4, not 3"));

  const auto table = fs::attach(rows{}, counting());
  for (const std::int64_t id : {-1, 2}) {
    const auto ids = fs::attach(tensor<fs::i64, 1>{}, Eigen::Vector<std::int64_t, 1>(id));
    CHECK(thrown_by([&] { return fs::embedding(ids, table); }).starts_with("IndexError: embedding: the index"));
  }
}
