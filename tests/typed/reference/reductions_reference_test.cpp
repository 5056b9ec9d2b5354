// Reductions
//
// Ops along axes. The template arguments of a reduction are its axes, where -1 is the last and none means all. Every op
// refuses an axis that is out of range or named twice.

#include <foreshape/foreshape.hpp>

#include "support/catch.hpp"
#include "support/refuses.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor;
using support::refuses;

constexpr auto B = fs::dim<"B">;
constexpr auto x = tensor<f32, B, 8>{};
constexpr auto mask = tensor<bool, B, 8>{};
constexpr auto rows = tensor<f32, B>{};

// Refuses anything but numbers and bools.
TEST_CASE("Sums and products: sum, prod, cumsum, cumprod, keepdim") {
  static_assert(fs::sum<1>(mask) == tensor<i64, B>{} && fs::prod<>(x) == tensor<f32>{});
  static_assert(fs::sum<-1, fs::keepdim>(x) == tensor<f32, B, 1>{});
  static_assert(fs::cumsum<1>(x) == x && fs::cumprod<1>(x) == x);
  static_assert(refuses(fs::sum<2>, x) && refuses(fs::sum<1, -1>, x));
}

// Refuses anything but floats.
TEST_CASE("Statistics: mean, var, stddev, logsumexp, vector_norm") {
  static_assert(fs::mean<1>(x) == rows && fs::var<1>(x) == rows && fs::stddev<1>(x, 0) == rows);
  static_assert(fs::logsumexp<1>(x) == rows && fs::vector_norm<1>(x, 1) == rows);
  static_assert(refuses(fs::mean<1>, mask));
}

// Refuses to reduce an empty axis. `argmax` and `argmin` refuse bools, and more than one axis.
TEST_CASE("Extremes: amax, amin, argmax, argmin") {
  static_assert(fs::amax<1>(x) == rows && fs::amin<1>(x) == rows);
  static_assert(fs::argmax<1>(x) == tensor<i64, B>{} && fs::argmin<>(x) == tensor<i64>{});
  static_assert(refuses(fs::amax<1>, tensor<f32, B, 0>{}) && refuses(fs::argmax<0, 1>, x));
}

// Refuses anything but numbers and bools.
TEST_CASE("Any and all: reduce_any, reduce_all") {
  static_assert(fs::reduce_any<1>(mask) == tensor<bool, B>{} && fs::reduce_all<>(x) == tensor<bool>{});
  static_assert(refuses(fs::reduce_any<>, tensor<fs::str, B>{}));
}

// Refuses anything but floats. `glu` refuses an axis of odd size.
TEST_CASE("Along one axis: softmax, log_softmax, normalize, cosine_similarity, glu") {
  static_assert(fs::softmax<-1>(x) == x && fs::log_softmax<-1>(x) == x && fs::normalize<>(x) == x);
  static_assert(fs::cosine_similarity<>(x, x) == rows);
  static_assert(fs::glu<>(x) == tensor<f32, B, 4>{});
  static_assert(refuses(fs::softmax<-1>, mask) && refuses(fs::glu<>, tensor<f32, 7>{}));
}

// Refuses anything but numbers and bools. `topk` refuses bools too, and a `K` above the size of the axis.
TEST_CASE("Sorting: sort, argsort, topk") {
  static_assert(fs::sort<>(x, true) == fs::make_tuple(x, fs::argsort<>(x)));
  static_assert(fs::topk<5>(x) == fs::tuple<tensor<f32, B, 5>, tensor<i64, B, 5>>{});
  static_assert(refuses(fs::topk<9>, x));
}

// Refuses a rank other than 1 or 2 and, without replacement, more samples than there are to draw.
TEST_CASE("Sampling: multinomial") {
  static_assert(fs::multinomial<1>(x) == tensor<i64, B, 1>{});
  static_assert(fs::multinomial<9>(x, fs::bool_c<true>) == tensor<i64, B, 9>{});
  static_assert(refuses(fs::multinomial<9>, x));
}

// Refuses a rank below 2.
TEST_CASE("Triangles: tril, triu") {
  static_assert(fs::tril(mask) == mask && fs::triu(x, 1) == x);
  static_assert(refuses(fs::tril, rows));
}

}  // namespace
