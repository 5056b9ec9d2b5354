#pragma once

// Reductions over any set of axes, and running sums and products along one.
//
// A reducer stands for one element of the result. It has `add(element)` and `result(count)`. It may have a faster
// `add_row(first, length)`. One that needs to see the elements twice has `next(count)`, which gives another reducer.

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "foreshape/kernels/sum.hpp"
#include "foreshape/kernels/walk.hpp"

namespace foreshape::detail::kernels {

/// How many results are worked on together where they lie side by side.
inline constexpr index reduced_together = lanes<float> == 1 ? 8 : 64;

/// Shows each of `width` neighbouring reducers its elements, and stores their results.
template <class To, class T, class Reducer>
void run_reducers(To* to, const T* x, Reducer* reducers, index width, row_walk<1>& row, index count) {
  for (row.restart(); row; ++row) {
    const T* const first = x + row.offset[0];
    if constexpr (requires { reducers->add_row(first, count); }) {
      if (row.step[0] == 1) {
        reducers->add_row(first, row.length);
        continue;
      }
    }
    for (index i = 0; i < row.length; ++i) {
      for (index j = 0; j < width; ++j) reducers[j].add(first[i * row.step[0] + j]);
    }
  }
  if constexpr (requires { reducers->next(count); }) {
    decltype(reducers->next(count)) following[reduced_together];
    for (index j = 0; j < width; ++j) following[j] = reducers[j].next(count);
    run_reducers(to, x, following, width, row, count);
  } else {
    for (index j = 0; j < width; ++j) to[j] = convert<To>(reducers[j].result(count));
  }
}

/// Reduces each axis whose bit is set in `axes`.
template <class To, class T, class Reducer>
void reduce(const Reducer& start, const per_axis& sizes, std::uint32_t axes, To* to, const T* x) {
  per_axis kept = sizes;
  per_axis reduced = sizes;
  for (int axis = 0; axis < sizes.rank; ++axis) ((axes >> axis & 1U) != 0 ? kept : reduced)[axis] = 1;
  const per_axis strides = row_major_strides(sizes);
  const index count = reduced.product();
  row_walk<1> elements(reduced, {strides});
  Reducer reducers[reduced_together];
  for (row_walk<1> row(kept, {strides}); row; ++row) {
    const index together = row.step[0] == 1 ? reduced_together : 1;
    for (index first = 0; first < row.length; first += together) {
      const index width = lesser(together, row.length - first);
      for (index j = 0; j < width; ++j) reducers[j] = start;
      run_reducers(to + first, count == 0 ? x : x + row.offset[0] + first * row.step[0], reducers, width, elements,
                   count);
    }
    to += row.length;
  }
}

/// In which a sum or a product of `T` is taken, where the result of integers is `i64`.
template <class T>
using long_total = std::conditional_t<is_float<T>, double, std::uint64_t>;

template <class T>
struct sum_reducer {
  std::uint64_t total = 0;

  void add(T value) { total += static_cast<std::uint64_t>(value); }
  [[nodiscard]] std::uint64_t result(index) const { return total; }
};

template <class T>
  requires is_float<T>
struct sum_reducer<T> {
  running_sum<T> total;

  void add(T value) { total.add(convert<double>(value)); }
  void add_row(const T* first, index length) { total.add(sum_of(first, length)); }
  [[nodiscard]] double result(index) const { return total.value(); }
};

template <class T>
struct mean_reducer : sum_reducer<T> {
  [[nodiscard]] double result(index count) const { return this->total.value() / static_cast<double>(count); }
};

template <class T>
struct variance_reducer {
  double correction = 1;
  running_sum<T> total = {};

  struct about_mean {
    squared_distance term;
    double correction = 0;
    running_sum<T> total;

    void add(T value) { total.add(term(convert<double>(value))); }
    void add_row(const T* first, index length) { total.add(sum_of(first, length, term)); }
    [[nodiscard]] double result(index count) const {
      if (count == 0) return std::numeric_limits<double>::quiet_NaN();
      return total.value() / std::fmax(static_cast<double>(count) - correction, 0);
    }
  };

  void add(T value) { total.add(convert<double>(value)); }
  void add_row(const T* first, index length) { total.add(sum_of(first, length)); }
  [[nodiscard]] about_mean next(index count) const {
    return {{total.value() / static_cast<double>(count)}, correction, {}};
  }
};

template <class T>
struct product_reducer {
  long_total<T> total = 1;

  void add(T value) { total *= convert<long_total<T>>(value); }
  [[nodiscard]] long_total<T> result(index) const { return total; }
};

/// A vector norm of any order, as `torch.linalg.vector_norm` has them.
template <class T>
struct norm_reducer {
  double order = 2;
  running_sum<T> total = {};
  /// For an infinite order: the largest size so far, with the order's sign.
  double best = lowest<double>;

  void add(T value) {
    const double size = std::fabs(convert<double>(value));
    if (order == 2) return total.add(size * size);
    if (order == 1) return total.add(size);
    if (order == 0) return total.add(size == 0 ? 0 : 1);
    if (!std::isinf(order)) return total.add(std::pow(size, order));
    best = maximum(best, order < 0 ? -size : size);
  }
  void add_row(const T* first, index length) {
    if (order == 2) return total.add(sum_of(first, length, squared_distance{}));
    for (index i = 0; i < length; ++i) add(first[i]);
  }
  [[nodiscard]] double result(index) const {
    if (order == 2) return std::sqrt(total.value());
    if (order == 1 || order == 0) return total.value();
    return std::isinf(order) ? std::fabs(best) : std::pow(total.value(), 1 / order);
  }
};

/// `Pick` is `maximum` or `minimum`.
template <class T, const auto& Pick>
struct extreme_reducer {
  wide<T> best = std::is_same_v<decltype(Pick), const decltype(maximum)&> ? lowest<wide<T>> : highest<wide<T>>;

  void add(T value) { best = Pick(best, convert<wide<T>>(value)); }
  void add_row(const T* first, index length) { best = Pick(best, extreme_of(first, length, Pick)); }
  [[nodiscard]] wide<T> result(index) const { return best; }
};

/// The position of the first element that is the extreme, or of the first NaN.
template <class T, const auto& Pick>
struct position_reducer : extreme_reducer<T, Pick> {
  struct search {
    wide<T> wanted = {};
    index position = 0;
    /// 1 until it is found.
    index step = 1;

    void add(T value) {
      const auto seen = convert<wide<T>>(value);
      step &= static_cast<index>(seen != wanted) & static_cast<index>(!std::isnan(seen));
      position += step;
    }
    void add_row(const T* first, index length) {
      for (index i = 0; i < length && step != 0; ++i) add(first[i]);
    }
    [[nodiscard]] index result(index) const { return position; }
  };

  [[nodiscard]] search next(index) const { return {this->best}; }
};

/// With `Sought` true, whether any element is nonzero. With false, whether all are.
template <class T, bool Sought>
struct truth_reducer {
  bool is_found = false;

  void add(T value) { is_found |= convert<bool>(value) == Sought; }
  [[nodiscard]] bool result(index) const { return is_found == Sought; }
};

template <class T>
using largest_reducer = extreme_reducer<T, maximum>;
template <class T>
using smallest_reducer = extreme_reducer<T, minimum>;
template <class T>
using argmax_reducer = position_reducer<T, maximum>;
template <class T>
using argmin_reducer = position_reducer<T, minimum>;
template <class T>
using any_reducer = truth_reducer<T, true>;
template <class T>
using all_reducer = truth_reducer<T, false>;

/// Stores a reducer's result after each element along an axis.
template <class To, class T, class Reducer>
void scan(const Reducer& start, auto sizes, To* to, const T* x) {
  const around_axis along = sizes;
  for (index outer = 0; outer < along.outer; ++outer) {
    const index base = outer * along.length * along.inner;
    if (along.inner == 1) {
      Reducer reducer = start;
      for (index at = base; at < base + along.length; ++at) {
        reducer.add(x[at]);
        to[at] = convert<To>(reducer.result(at - base + 1));
      }
      continue;
    }
    for (index first = 0; first < along.inner; first += reduced_together) {
      const index width = lesser(reduced_together, along.inner - first);
      Reducer reducers[reduced_together];
      for (index j = 0; j < width; ++j) reducers[j] = start;
      for (index i = 0, at = base + first; i < along.length; ++i, at += along.inner) {
        for (index j = 0; j < width; ++j) {
          reducers[j].add(x[at + j]);
          to[at + j] = convert<To>(reducers[j].result(i + 1));
        }
      }
    }
  }
}

}  // namespace foreshape::detail::kernels
