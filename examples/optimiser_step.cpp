// One step of gradient descent with momentum over a dict of parameters. A gradient of the wrong shape, or a missing
// one, does not compile.

#include <concepts>
#include <cstdio>

#include <foreshape/foreshape.hpp>

namespace fs = foreshape;
using fs::f32, fs::field, fs::ref_tensor, fs::str_c, fs::tensor;

using parameters = fs::dict<field<"weight", ref_tensor<"fc.weight", tensor<f32, 10, 64>>>,
                            field<"bias", ref_tensor<"fc.bias", tensor<f32, 10>>>>;

// What differentiation gives: the loss, and a gradient labelled with each parameter's key.
constexpr auto gradients =
    fs::make_tuple(tensor<f32>{}, fs::make_tuple(fs::make_tuple(str_c<"fc.weight">, tensor<f32, 10, 64>{}),
                                                 fs::make_tuple(str_c<"fc.bias">, tensor<f32, 10>{})));

template <class Dtype, fs::extent... Dims>
constexpr auto zeros_like(tensor<Dtype, Dims...>) {
  return fs::zeros(fs::make_tuple(fs::dim_c<Dims>...), fs::type_c<Dtype>);
}

constexpr auto update(auto parameter) {
  const auto velocity = fs::add(zeros_like(parameter), fs::get_grad(gradients, parameter));
  const auto learning_rate = tensor<f32>{};
  return fs::assign(parameter, fs::sub(parameter, fs::mul(learning_rate, velocity)), fs::memory_monad{});
}

template <class... Keys, class... Values>
constexpr auto step(fs::dict<fs::entry<Keys, Values>...> all) {
  return fs::make_dict(fs::dict_keys(all), fs::make_tuple(update(Values{})...));
}

static_assert(get<"bias">(step(parameters{})) == tensor<f32, 10>{});
static_assert(!std::invocable<decltype(fs::get_grad), decltype(gradients), ref_tensor<"other", tensor<f32, 10>>>);

int main() {
  std::puts(to_string(step(parameters{})).c_str());

  const auto refused = fs::assign.try_call(get<"weight">(parameters{}), tensor<f32, 64, 10>{});
  std::puts(to_string(refused.error()).c_str());
  return refused ? 1 : 0;
}
