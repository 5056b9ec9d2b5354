// Real data
//
// Attaching real tensors to descriptions, so that ops compute, and writing a backend. The examples use `support::toy`,
// the tensor of a small backend in [toy_backend.hpp](../../tests/support/toy_backend.hpp), whose elements are all one
// number.

#include <concepts>
#include <foreshape/backends/attach.hpp>
#include <type_traits>

#include "support/catch.hpp"
#include "support/refuses.hpp"
#include "support/toy_backend.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor, support::toy;
using support::refuses;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

// Refuses data of another dtype or rank, a size that does not fit its dim, and a dict that lacks an entry.
TEST_CASE("Attaching: attach, attach_as, attached, description_t, bindings_of") {
  const fs::attached x = fs::attach(tensor<f32, B, 3>{}, toy({2, 3}, 1));
  static_assert(std::is_same_v<fs::description_t<decltype(x)>, tensor<f32, B, 3>>);
  CHECK(fs::add(x, x).data().first() == 2);
  CHECK(fs::bindings_of(x)[B] == 2);
  CHECK_THROWS_AS(fs::attach_as<support::toy_backend<0>>(tensor<f32, B, 3>{}, toy({2, 4}, 1)), fs::error);
}

// Refuses a call without operands. On real data, it refuses operands that give one name two sizes.
TEST_CASE("with_sizes_of") {
  const auto table = fs::attach(tensor<f32, 100, 8>{}, toy({100, 8}, 0));
  const auto tokens = fs::attach(tensor<f32, T>{}, toy({5}, 0));
  CHECK(fs::narrow<0, 0, T>(fs::with_sizes_of(table, tokens)).data().sizes[0] == 5);
  CHECK_THROWS_AS(fs::with_sizes_of(tokens, fs::attach(tensor<f32, T>{}, toy({6}, 0))), fs::error);
  static_assert(refuses(fs::with_sizes_of));
}

template <class Description>
using on_toy = fs::attached<Description, support::toy_backend<0>>;
using rows = on_toy<tensor<f32, fs::dim<"N">, 3>>;

rows doubled(const rows& x) {
  return x + x;
}

// Refuses operands that do not fit the parameters, and descriptions, since nothing can be proved of the body.
TEST_CASE("declared") {
  const auto x = fs::attach(tensor<f32, T, 3>{}, toy({5, 3}, 1));
  const on_toy<tensor<f32, T, 3>> y = fs::declared<doubled>(x);
  CHECK(y.data().first() == 2);
  static_assert(!std::invocable<decltype(fs::declared<doubled>), on_toy<tensor<f32, T, 4>>>);
  static_assert(refuses(fs::declared<doubled>, tensor<f32, T, 3>{}));
}

// On real data, an op refuses a backend that has no kernel for it.
TEST_CASE("Writing a backend: backend_for, kernel, no_kernel, setting") {
  using backend = fs::backend_for<toy>::type;
  static_assert(std::is_same_v<decltype(fs::kernel<backend, "relu">), const fs::no_kernel>);
  static_assert(!std::is_same_v<decltype(fs::kernel<backend, "add">), const fs::no_kernel>);
  CHECK(fs::setting<1>(1e-5, true, 1e-6) == 1e-6);
  CHECK(fs::setting<1>(1e-5, true) == 1e-5);
}

// Example of kernel_call: tests/support/toy_backend.hpp
// Example of The CPU backend: cpu_backend, cpu_data, cpu_element, shaped, seed_cpu: examples/buffers.cpp
// Example of Eigen: eigen_backend, eigen_data: examples/eigen.cpp
// Example of torch_backend: examples/torch/train_mlp.cpp
// Example of ONNX Runtime: onnxruntime_backend, onnxruntime_session: tests/onnxruntime/session_test.cpp

}  // namespace
