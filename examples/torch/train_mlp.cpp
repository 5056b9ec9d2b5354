// Trains a small MLP on libtorch to tell which points lie inside a circle. The loss and the update are written once:
// they are proved for every batch size while this compiles, and then they run.

#include <cstdio>
#include <map>
#include <string>

#include <foreshape/backends/torch.hpp>

namespace fs = foreshape;
using fs::f32, fs::field, fs::get, fs::i64, fs::ref_tensor, fs::tensor;

constexpr auto B = fs::dim<"B">;

template <fs::fixed_text Key, fs::extent... Dims>
using parameter = field<Key, ref_tensor<Key, tensor<f32, Dims...>>>;

using weights = fs::dict<parameter<"w1", 32, 2>, parameter<"b1", 32>, parameter<"w2", 2, 32>, parameter<"b2", 2>>;

constexpr auto loss_of(auto points, auto labels, auto p) {
  auto hidden = fs::relu(fs::linear(points, get<"w1">(p), get<"b1">(p)));
  return fs::cross_entropy(fs::linear(hidden, get<"w2">(p), get<"b2">(p)), labels);
}

constexpr auto descend(auto gradients, auto... parameters) {
  return fs::make_tuple(fs::assign(parameters, parameters - 0.5 * fs::get_grad(gradients, parameters))...);
}

static_assert(fs::always(loss_of(tensor<f32, B, 2>{}, tensor<i64, B>{}, weights{})) == tensor<f32>{});

// Takes what `backward` left in a parameter, and labels it with the parameter's key.
template <fs::fixed_text Key, class Tensor>
auto take_gradient(const fs::attached<ref_tensor<Key, Tensor>, fs::torch_backend>& trained) {
  auto gradient = fs::attach(Tensor{}, trained.data().grad());
  trained.data().mutable_grad().reset();
  return fs::make_tuple(fs::str_c<Key>, gradient);
}

void update(const auto&... parameters) {
  descend(fs::make_tuple(take_gradient(parameters)...), parameters...);
}

int main() {
  at::manual_seed(0);
  const std::map<std::string, at::Tensor> state{{"w1", at::randn({32, 2}).requires_grad_()},
                                                {"b1", at::zeros({32}).requires_grad_()},
                                                {"w2", at::zeros({2, 32}).requires_grad_()},
                                                {"b2", at::zeros({2}).requires_grad_()}};
  const auto p = fs::attach(weights{}, state);
  const auto [w1, b1, w2, b2] = fs::dict_values(p);

  float first = 0;
  float last = 0;
  for (int step = 0; step <= 400; ++step) {
    const auto points = fs::attach(tensor<f32, B, 2>{}, at::randn({256, 2}));
    const auto labels = fs::cast<i64>(fs::vector_norm<1>(points) < 1.2);
    const auto loss = loss_of(points, labels, p);
    loss.data().backward();
    update(w1, b1, w2, b2);

    last = loss.data().item<float>();
    if (step == 0) first = last;
    if (step % 100 == 0) std::printf("step %3d: loss %.3f\n", step, last);
  }
  return last < first / 4 ? 0 : 1;
}
