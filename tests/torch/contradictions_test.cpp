// libtorch can change a tensor, or a result's dtype, behind a description's back.

#include <ATen/autocast_mode.h>

#include "support/toy_backend.hpp"
#include "trials.hpp"

namespace fs = foreshape;

namespace {

using fs::f32, fs::tensor, support::thrown_by;

TEST_CASE("libtorch: an op throws if a tensor was changed in place") {
  const at::Tensor real = at::ones({2, 3});
  const auto x = fs::attach(tensor<f32, support::H, 3>{}, real);
  const auto both = fs::make_tuple(x, x);
  real.t_();
  CHECK(thrown_by([&] { return fs::relu(x); }) ==
        "ValueError: relu: operand 0 is described as f32[2,3], but now holds f32[3,2]; it was changed in place");
  CHECK(thrown_by([&] { return fs::concat<0>(both); }).ends_with("it was changed in place"));
}

TEST_CASE("libtorch: an op throws if autocast changes its result's dtype") {
  const auto x = fs::attach(tensor<f32, 2, 2>{}, at::ones({2, 2}));
  at::autocast::set_autocast_enabled(at::kCPU, true);
  const std::string thrown = thrown_by([&] { return fs::matmul(x, x); });
  at::autocast::set_autocast_enabled(at::kCPU, false);
  CHECK(
      thrown.starts_with("TypeError: matmul: the result must be f32[2,2], but the kernel gave bf16[2,2]; if autocast"));
}

TEST_CASE("libtorch: a parameter takes a view of itself") {
  const at::Tensor real = at::arange(9, at::kFloat).reshape({3, 3});
  const at::Tensor wanted = real.t().clone();
  const auto weight = fs::attach(fs::ref_tensor<"w", tensor<f32, 3, 3>>{}, real);
  fs::assign(weight, fs::transpose<0, 1>(weight));
  CHECK(at::equal(real, wanted));
}

}  // namespace
