// What a model needs of real data: stacks, caches, members that are set later, and declared functions.

#include <foreshape/backends/cpu.hpp>
#include <foreshape/cost.hpp>
#include <foreshape/nn.hpp>
#include <type_traits>
#include <vector>

#include "support/catch.hpp"
#include "support/toy_backend.hpp"

namespace {

namespace fs = foreshape;
namespace nn = fs::nn;
using fs::f32, fs::field, fs::get, fs::tensor, support::thrown_by;
using numbers = std::vector<float>;

constexpr auto N = fs::dim<"N">;
constexpr auto S = fs::dim<"S">;
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0, 3>;

template <class Description>
using on_cpu = fs::attached<Description, fs::cpu_backend>;

template <fs::extent Length>
auto vector_of(numbers elements) {
  return fs::attach(tensor<f32, Length>{}, std::move(elements));
}

numbers elements_of(const auto& value) {
  return {value.data().begin(), value.data().end()};
}

auto three_steps() {
  return fs::make_list(vector_of<1>({1}), vector_of<1>({10}), vector_of<1>({100}));
}

TEST_CASE("scan runs the layers in order, and a cache takes the next one") {
  const auto layer = [](auto x, auto step, auto past) { return fs::make_tuple(x + step, fs::concat<0>(past, x)); };
  const auto x = vector_of<T>({1, 2});
  auto cache = nn::empty_cache(fs::repeated<3, tensor<f32, P>>{}, x);
  const auto [y, longer] = fs::scan(layer, x, three_steps(), cache);
  CHECK(elements_of(y) == numbers{112, 113});
  cache = longer;
  cache = get<1>(fs::scan(layer, vector_of<T>({5}), three_steps(), cache));
  CHECK(elements_of(get<"2">(cache)) == numbers{12, 13, 16});
  CHECK_THROWS_AS(cache = get<1>(fs::scan(layer, x, three_steps(), cache)), fs::error);
  CHECK(fs::bindings_of(cache)[P] == 3);
  static_assert(!std::is_assignable_v<on_cpu<tensor<f32, T>>&, on_cpu<tensor<f32, T + 1>>>);
  static_assert(!std::is_assignable_v<on_cpu<tensor<f32, P>>&, on_cpu<tensor<f32, T>>>);
}

TEST_CASE("a range-for gives equal layers in order") {
  numbers seen;
  for (const auto& step : three_steps()) seen.push_back(step.data()[0]);
  CHECK(seen == numbers{1, 10, 100});
  static_assert(!std::is_assignable_v<decltype(*begin(three_steps())), on_cpu<tensor<f32, 1>>>);
}

TEST_CASE("an op takes the sizes of names from further operands") {
  const auto table = vector_of<5>({0, 1, 2, 3, 4});
  CHECK(elements_of(fs::narrow<0, P, T>(table, vector_of<T>({0, 0}), fs::make_list(vector_of<P>({0})))) ==
        numbers{1, 2});
  CHECK_THROWS_AS((fs::narrow<0, 0, T>(table, vector_of<T>({0, 0}), vector_of<T>({0}))), fs::error);
}

TEST_CASE("a member can be set later, and is refused until then") {
  struct {
    on_cpu<tensor<f32, T>> x;
    on_cpu<fs::repeated<3, tensor<f32, 1>>> steps;
  } model;
  CHECK(thrown_by([&] { return model.x + vector_of<T>({1}); }).ends_with("used before it is set"));
  CHECK_THROWS_AS(get<0>(model.steps), fs::error);
  model.x = vector_of<T>({1, 2});
  model.steps = three_steps();
  CHECK(elements_of(model.x + get<1>(model.steps)) == numbers{11, 12});
}

TEST_CASE("a range-for and an empty cache work while a model is recorded") {
  constexpr auto model = [](auto x, auto layers) {
    for (const auto& p : layers) x = nn::linear(x, p);
    const auto keys = fs::concat<0>(nn::empty_cache(tensor<f32, P, 4>{}, x), x);
    return nn::causal_attention(x, keys, keys);
  };
  constexpr auto cost = fs::cost_of(model, tensor<f32, T, 4>{}, fs::repeated<3, nn::linear_weights<f32, 4, 4>>{});
  static_assert(cost.macs == 3 * 16 * T + 2 * 4 * T * T);
}

using scales = fs::dict<field<"scale", tensor<f32, 1>>>;

on_cpu<tensor<f32, N>> scaled(const on_cpu<tensor<f32, N>>& x, const on_cpu<scales>& p, float shift) {
  return x * get<"scale">(p) + shift;
}

on_cpu<fs::tuple<tensor<f32, N + S>>> joined(on_cpu<fs::list<tensor<f32, N>, tensor<f32, S>>> both) noexcept {
  return fs::make_tuple(fs::concat<0>(both));
}

on_cpu<fs::repeated<2, tensor<f32, N>>> swapped(const on_cpu<fs::repeated<2, tensor<f32, N>>>& both) {
  return fs::make_list(get<1>(both), get<0>(both));
}

on_cpu<tensor<f32, N>> untruthful(const on_cpu<tensor<f32, N>>&) {
  return vector_of<N>({1, 2, 3});
}

TEST_CASE("a declared function keeps the caller's names") {
  const auto p = fs::dict_of(fs::kw<"scale">(vector_of<1>({2})));
  const auto rows = fs::declared<scaled>(vector_of<T>({1, 2}), p, 0.0F);
  const auto columns = fs::declared<scaled>(vector_of<S>({0, 1, 2}), p, 1.0F);
  const on_cpu<tensor<f32, T, S>> product = fs::outer(rows, columns);
  CHECK(elements_of(product) == numbers{2, 6, 10, 4, 12, 20});

  const on_cpu<tensor<f32, S + T>> all = get<0>(fs::declared<joined>(fs::make_list(columns, rows)));
  CHECK(elements_of(all) == numbers{1, 3, 5, 2, 4});
  static_assert(!std::invocable<decltype(fs::declared<joined>), decltype(fs::make_list(rows))>);

  CHECK(elements_of(get<0>(fs::declared<swapped>(fs::make_list(rows, -rows))) + rows) == numbers{0, 0});

  CHECK_THROWS_AS(fs::declared<scaled>(vector_of<P>({}), p, 0.0F), fs::error);
  CHECK(thrown_by([&] { return fs::declared<untruthful>(rows); }).find("must be f32[2]") != std::string::npos);
}

}  // namespace
