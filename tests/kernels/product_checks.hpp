#pragma once

#include "checking.hpp"
#include "foreshape/kernels/attention.hpp"
#include "foreshape/kernels/recurrent.hpp"

namespace checking {

template <class T>
void check_product(const kernels::product_sizes& sizes) {
  const auto left = random_buffer<T>(sizes.rows * sizes.depth);
  const auto right = random_buffer<T>(sizes.depth * sizes.columns);
  const auto bias = random_buffer<T>(sizes.columns);
  const buffer<T> product{sizes.rows * sizes.columns};
  const buffer<T> layer{product.count};
  const dirty_scratch space(kernels::product_scratch<kernels::sum_type<T>>(sizes));
  kernels::matmul(sizes, {}, product.data(), {left.data(), {}}, {right.data(), {}}, space);
  kernels::linear(sizes, layer.data(), left.data(), right.data(), {bias.data()}, space);
  for (index at = 0; at < product.count; ++at) {
    const index column = at % sizes.columns;
    exact_sum plain;
    exact_sum transposed;
    transposed.add(bias[column]);
    for (index k = 0; k < sizes.depth; ++k) {
      plain.add(left[at / sizes.columns * sizes.depth + k] * right[k * sizes.columns + column]);
      transposed.add(left[at / sizes.columns * sizes.depth + k] * right[column * sizes.depth + k]);
    }
    plain.check("matmul", product, at);
    transposed.check("linear", layer, at);
  }
}

/// Two heads share their keys and values, and a mask.
inline void check_attention(const kernels::attention_sizes& sizes) {
  const auto query = random_buffer<float>(2 * sizes.queries * sizes.key_size);
  const auto key = random_buffer<float>(sizes.keys * sizes.key_size);
  const auto value = random_buffer<float>(sizes.keys * sizes.value_size);
  const buffer<bool> mask{sizes.keys};
  for (index i = 0; i < mask.count; ++i) mask.data()[i] = draw(0, 3) != 0;
  const buffer<float> y{2 * sizes.queries * sizes.value_size};
  kernels::attention<kernels::row_count::any, float, bool>(
      sizes, {y.data(), {2, sizes.queries, sizes.value_size}}, {query.data(), {2, sizes.queries, sizes.key_size}},
      {key.data(), {1, sizes.keys, sizes.key_size}}, {value.data(), {sizes.keys, sizes.value_size}},
      {mask.data(), {1, sizes.keys}}, 0.25F, [](float*, index) {},
      dirty_scratch(kernels::attention_scratch<float>(sizes)));
  for (index at = 0; at < y.count; ++at) {
    const index row = at / sizes.value_size;
    double total = 0;
    double mixed = 0;
    for (index i = 0; i < sizes.keys && (!sizes.is_causal || i <= row % sizes.queries); ++i) {
      double score = 0;
      for (index k = 0; k < sizes.key_size; ++k) score += query[row * sizes.key_size + k] * key[i * sizes.key_size + k];
      total += mask[i] * std::exp(score / 4);
      mixed += mask[i] * std::exp(score / 4) * value[i * sizes.value_size + at % sizes.value_size];
    }
    expect("attention", y[at], total == 0 ? 0 : mixed / total, 16 * last_place<float>);
  }
}

/// Each step is checked from the state that the kernel gave before it.
inline void check_gru(index steps, index features, index hidden) {
  const kernels::recurrent_sizes sizes{steps, 1, features, hidden};
  const auto x = random_buffer<float>(steps * features);
  const auto of_input = random_buffer<float>(3 * hidden * features);
  const auto of_state = random_buffer<float>(3 * hidden * hidden);
  const auto bias = random_buffer<float>(3 * hidden);
  const buffer<float> y{steps * hidden};
  const buffer<float> last{hidden};
  const auto weights_of = [&](index) {
    return kernels::cell_weights<float>{of_input.data(), of_state.data(), nullptr, bias.data()};
  };
  kernels::recurrent<kernels::cell_kind::gru>(
      sizes, y.data(), x.data(), weights_of, {.final_hidden = last.data()},
      dirty_scratch(kernels::recurrent_scratch<kernels::cell_kind::gru, float>(sizes)));
  for (index at = 0; at < y.count; ++at) {
    const index step = at / hidden;
    const auto before = [&](index unit) { return step == 0 ? 0 : y[(step - 1) * hidden + unit]; };
    double input[3] = {};
    double state[3] = {};
    for (index gate = 0; gate < 3; ++gate) {
      const index row = gate * hidden + at % hidden;
      state[gate] = bias[row];
      for (index k = 0; k < features; ++k) input[gate] += of_input[row * features + k] * x[step * features + k];
      for (index k = 0; k < hidden; ++k) state[gate] += of_state[row * hidden + k] * before(k);
    }
    const double proposed = std::tanh(input[2] + state[2] / (1 + std::exp(-input[0] - state[0])));
    expect("gru", y[at], proposed + (before(at % hidden) - proposed) / (1 + std::exp(-input[1] - state[1])), 1e-5);
    if (step == steps - 1) expect("final state", last[at % hidden], y[at]);
  }
}

inline void check_products() {
  for (int round = 0; round < 60; ++round) {
    // A small budget makes small products take the path of large ones.
    const kernels::product_sizes sizes{draw(0, round % 2 == 0 ? 4 : 45), draw(0, round % 5 == 0 ? 2 : 150), draw(0, 50),
                                       draw(1, 1500)};
    check_product<float>(sizes);
    if (round % 3 == 0) check_product<kernels::bfloat16>(sizes);
    if (round % 3 == 1) check_product<std::int8_t>(sizes);
  }
  check_product<float>({2, 19, 5003});
  check_product<float>({1, 19, 1});
  check_product<float>({1, 1109, 259});
  for (int round = 0; round < 12; ++round) {
    check_attention({draw(1, 30), draw(0, 40), draw(1, 19), draw(1, 19), round % 2 == 0, draw(1, 20)});
  }
  check_gru(1, 1, 5);
  check_gru(103, 7, 19);
}

}  // namespace checking
