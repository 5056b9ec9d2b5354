#pragma once

// Sums that do not drift, and the largest and smallest of a row.

#include <cmath>
#include <type_traits>

#include "foreshape/kernels/elementary.hpp"
#include "foreshape/kernels/shuffle.hpp"

namespace foreshape::detail::kernels {

/// A sum of elements of the float type `T`, in `Value`: a `double` or a pack of them. That is exact enough for all but
/// `double` itself, whose rounding errors are summed beside it.
template <class T, class Value = double>
struct running_sum {
  Value total = Value(0.0);

  void add(const Value& term) { total += term; }
  [[nodiscard]] Value value() const { return total; }
};

template <class Value>
struct running_sum<double, Value> {
  Value total = Value(0.0);
  Value lost = Value(0.0);

  void add(const Value& term) {
    const Value next = total + term;
    const Value added = next - total;
    lost += (total - (next - added)) + (term - added);
    total = next;
  }
  /// An infinite total makes `lost` NaN.
  [[nodiscard]] Value value() const { return choose(lost == lost, total + lost, total); }
};

/// The sum of `term(x[i])`, where `term` takes a `double` or a pack of them.
template <class T>
double sum_of(const T* x, index length, const auto& term) {
  constexpr index ways = lanes<double> == 1 ? 1 : 4;
  constexpr index block = ways * lanes<double>;
  running_sum<T, pack<double>> partial[ways];
  index done = 0;
  for (; done + block <= length; done += block) {
#pragma GCC unroll 4
    for (index i = 0; i < ways; ++i) partial[i].add(term(load<double>(x + done + i * lanes<double>)));
  }
  pack<double> together = partial[0].value();
#pragma GCC unroll 4
  for (index i = 1; i < ways; ++i) together += partial[i].value();
  running_sum<T> rest;
  for (; done < length; ++done) rest.add(term(convert<double>(x[done])));
  return lane_sum(together) + rest.value();
}

template <class T>
double sum_of(const T* x, index length) {
  return sum_of(x, length, [](const auto& value) { return value; });
}

/// The term for a sum of squared distances from `centre`.
struct squared_distance {
  double centre = 0;

  template <class Value>
  Value operator()(const Value& value) const {
    return (value - Value(centre)) * (value - Value(centre));
  }
};

/// `pick` is `maximum` or `minimum`. The row must not be empty.
template <class T>
wide<T> extreme_of(const T* x, index length, const auto& pick) {
  using computed = wide<T>;
  constexpr index step = lanes<computed>;
  if (length < step) {
    auto best = convert<computed>(x[0]);
    for (index i = 1; i < length; ++i) best = pick(best, convert<computed>(x[i]));
    return best;
  }
  // An element may be seen twice, so the last packs overlap.
  pack<computed> even = load<computed>(x + length - step);
  pack<computed> odd = load<computed>(x + greater(length - 2 * step, 0));
  for (index i = 0; i + 2 * step < length; i += 2 * step) {
    even = pick(load<computed>(x + i), even);
    odd = pick(load<computed>(x + i + step), odd);
  }
  return fold_lanes(pick(even, odd), pick);
}

}  // namespace foreshape::detail::kernels
