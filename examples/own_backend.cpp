// A backend of your own, on plain vectors, with kernels for a built-in op and for an op of your own.

#include <concepts>
#include <cstdint>
#include <cstdio>
#include <vector>

#include <foreshape/backends/attach.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

struct buffer {
  std::vector<std::int64_t> sizes;
  std::vector<float> values;
};

struct buffer_backend {
  static constexpr fs::text_view name = "buffer";

  template <class Tensor>
  using data = buffer;

  template <class Tensor>
  static buffer hold(buffer real) {
    return real;
  }

  static fs::dtype dtype_of(const buffer&) { return fs::dtype::f32; }
  static const std::vector<std::int64_t>& sizes_of(const buffer& real) { return real.sizes; }
};

template <>
struct fs::backend_for<buffer> {
  using type = buffer_backend;
};

template <>
inline constexpr auto fs::kernel<buffer_backend, "leaky_relu"> = [](const auto&, buffer x, const auto&... settings) {
  const float slope = fs::setting<0>(0.01F, settings...);
  for (float& value : x.values) value = value < 0 ? value * slope : value;
  return x;
};

// Keeps the first of every `Step` elements of a vector.
constexpr fs::tensor_info decimate_rule(fs::rule_context& check, std::int64_t step, const fs::tensor_info& x) {
  const fs::shape dims = check.dims_of_rank(x.dims, 1, "the input");
  check.at_most(1, step, "the step must be positive");
  check.divisible(dims[0], step, "the step must divide the length");
  return {x.type, {dims[0] / step}};
}

template <std::int64_t Step>
inline constexpr fs::op<"decimate", decimate_rule, Step> decimate{};

template <>
inline constexpr auto fs::kernel<buffer_backend, "decimate"> =
    [](const auto& call, std::int64_t step, const buffer& x) {
      buffer kept{{call.sizes()[0]}, {}};
      for (auto next = x.values.begin(); next != x.values.end(); next += step) kept.values.push_back(*next);
      return kept;
    };

int main() {
  const auto x = fs::attach(tensor<f32, fs::dim<"T">>{}, buffer{{4}, {-2, 7, 3, 9}});
  const auto y = decimate<2>(fs::leaky_relu(x, 0.5));
  std::printf("%s: %g %g\n", to_string(y).c_str(), y.data().values[0], y.data().values[1]);
  static_assert(!std::invocable<decltype(fs::relu), decltype(x)>);

  try {
    (void)decimate<3>(x);
  } catch (const fs::error& refused) {
    std::puts(refused.what());
    return y.data().values == std::vector<float>{-1, 3} ? 0 : 1;
  }
  return 1;
}
