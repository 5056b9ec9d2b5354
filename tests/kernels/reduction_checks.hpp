#pragma once

#include "checking.hpp"
#include "foreshape/kernels/normalize.hpp"
#include "foreshape/kernels/reduce.hpp"
#include "foreshape/kernels/softmax.hpp"

namespace checking {

/// The elements along the axis that pass through `at`.
template <class T>
std::vector<double> line_through(const buffer<T>& x, const kernels::around_axis& along, index at) {
  std::vector<double> line;
  line.reserve(static_cast<std::size_t>(along.length));
  const index first = at / along.inner / along.length * along.length * along.inner + at % along.inner;
  for (index i = 0; i < along.length; ++i) line.push_back(x[first + i * along.inner]);
  return line;
}

inline kernels::moments exact_moments(const std::vector<double>& line) {
  kernels::moments found;
  for (const double value : line) found.centre += value / static_cast<double>(line.size());
  for (const double value : line)
    found.variance += std::pow(value - found.centre, 2) / static_cast<double>(line.size());
  return found;
}

template <class T>
void check_along_axis(const kernels::around_axis& along) {
  const kernels::per_axis sizes{along.outer, along.length, along.inner};
  const auto x = random_buffer<T>(sizes.product(), 3);
  const buffer<T> variances{along.outer * along.inner};
  const buffer<std::int64_t> positions{variances.count};
  const buffer<T> shares{x.count};
  kernels::reduce(kernels::variance_reducer<T>{0}, sizes, 2, variances.data(), x.data());
  kernels::reduce(kernels::argmax_reducer<T>{}, sizes, 2, positions.data(), x.data());
  kernels::softmax<kernels::softmax_form::plain>(along, shares.data(), x.data());
  const double tolerance = last_place<T> + 40 * last_place<double>;
  for (index at = 0; at < variances.count; ++at) {
    const index first = at / along.inner * along.length * along.inner + at % along.inner;
    const std::vector<double> line = line_through(x, along, first);
    expect("var", variances[at], exact_moments(line).variance, 2 * tolerance);
    std::size_t best = 0;
    double total = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (line[i] > line[best]) best = i;
      total += std::exp(line[i]);
    }
    expect("argmax", positions[at], static_cast<double>(best));
    for (index i = first; i < first + along.length * along.inner; i += along.inner) {
      expect("softmax", shares[i], std::exp(x[i]) / total, 5 * tolerance * std::exp(x[i]) / total);
    }
  }
}

template <class T>
void check_layer_norm(index length) {
  const auto x = random_buffer<T>(2 * length, 3);
  const auto weight = random_buffer<float>(length);
  const auto bias = random_buffer<T>(length);
  const buffer<T> y{x.count};
  kernels::normalize_rows<kernels::norm_form::centred>(2, length, y.data(), x.data(),
                                                       kernels::affine<float, T>{weight.data(), bias.data()}, 0.1);
  for (index i = 0; i < x.count; ++i) {
    const kernels::moments found = exact_moments(line_through(x, {2, length, 1}, i));
    const double wanted = (x[i] - found.centre) / std::sqrt(found.variance + 0.1) * weight[i % length];
    expect("layer_norm", y[i], wanted + bias[i % length], 8 * last_place<T>);
  }
}

inline void check_batch_norm(const kernels::around_axis& along) {
  const auto x = random_buffer<float>(along.outer * along.length * along.inner);
  const auto given = random_buffer<float>(along.length, 3);
  const buffer<float> y{x.count};
  kernels::batch_norm(along, y.data(), x.data(), given.data(), given.data(),
                      kernels::affine<float, float>{nullptr, given.data()}, 0);
  for (index i = 0; i < x.count; ++i) {
    const double each = given[i / along.inner % along.length];
    expect("batch_norm", y[i], (x[i] - each) / std::sqrt(each) + each, 8 * last_place<float>);
  }
}

/// Adding one number again and again is where a plain sum drifts most.
template <class T>
void check_long_sums() {
  const buffer<T> x{1000003};
  for (index i = 0; i < x.count; ++i) x.data()[i] = static_cast<T>(0.7);
  T results[3];
  kernels::reduce(kernels::mean_reducer<T>{}, {x.count}, 1, results, x.data());
  expect("long mean", results[0], x[0], last_place<T>);
  kernels::reduce(kernels::mean_reducer<T>{}, {x.count / 3, 3}, 1, results, x.data());
  expect("long mean of a column", results[2], x[0], last_place<T>);
}

inline void check_reductions() {
  for (int round = 0; round < 30; ++round) {
    const kernels::around_axis along{draw(1, 3), draw(1, 70), round % 2 == 0 ? 1 : draw(2, 70)};
    check_along_axis<float>(along);
    check_along_axis<double>(along);
    check_batch_norm(along);
    check_layer_norm<float>(along.length);
    check_layer_norm<kernels::float16>(along.length);
  }
  check_long_sums<float>();
  check_long_sums<double>();
}

}  // namespace checking
