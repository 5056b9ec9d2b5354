// The steps of docs/tutorial.md. Run it from the project's root.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include <foreshape/backends/cpu.hpp>
#include <foreshape/foreshape.hpp>
#include <foreshape/safetensors.hpp>

namespace fs = foreshape;
using fs::f32, fs::field, fs::get, fs::i64, fs::tensor;

static_assert(fs::matmul(tensor<f32, 8, 16>{}, tensor<f32, 16, 3>{}) == tensor<f32, 8, 3>{});

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;

static_assert(fs::always(fs::flatten<0, 1>(tensor<f32, B, T, 16>{})) == tensor<f32, B * T, 16>{});

using tokens = tensor<i64, B, T>;
using weights = fs::dict<field<"words", tensor<f32, 128, 24>>, field<"places", tensor<f32, 64, 24>>>;

constexpr auto embed(auto ids, const auto& p) {
  auto [b, t] = fs::dims_of(ids);
  return fs::embedding(ids, get<"words">(p)) + fs::embedding(fs::new_arange<t>(ids), get<"places">(p));
}

constexpr auto embedded = fs::expect(embed(tokens{}, weights{}), tensor<f32, B, T, 24>{});

static_assert(!fs::proven(embedded));
static_assert(to_string(fs::conditions(embedded)[0]) == "T <= 64");

constexpr auto Short = fs::dim<"T", 1, 64>;
static_assert(fs::always(embed(tensor<i64, B, Short>{}, weights{})) == tensor<f32, B, Short, 24>{});

constexpr auto pool(fs::described_by<tensor<f32, B, fs::unknown, 24>> auto x) {
  return fs::mean<1>(x);
}

static_assert(!fs::proven(pool(embedded)));

int main() {
  const auto file = fs::safetensors::read("examples/models/tiny-gpt2/model.safetensors");
  const fs::safetensors::state_dict tables{{"words", file.at("transformer.wte.weight")},
                                           {"places", file.at("transformer.wpe.weight")}};
  const auto p = fs::attach_as<fs::cpu_backend>(weights{}, tables);

  for (const std::size_t length : {20U, 100U}) {
    try {
      const auto ids = fs::attach(tokens{}, fs::shaped(std::vector<std::int64_t>(2 * length, 'a'), 2, length));
      const auto y = embed(ids, p);
      std::cout << "B*T is " << fs::bindings_of(y)[B * T] << ", and y[0,0,0] is " << y.data()(0, 0, 0) << '\n';
    } catch (const fs::error& refused) {
      std::cout << refused.what() << '\n';
    }
  }
}
