// Tensors and dims
//
// The types that describe tensors, and the dims in them. A *dim* is a size: a number, or a formula of names such as
// `B`.

#include <foreshape/foreshape.hpp>
#include <type_traits>

#include "support/catch.hpp"
#include "support/refuses.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor;
using support::refuses;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto x = tensor<f32, B, T, 8>{};

// Refuses, as a type that does not exist: a negative dim, a rank above `max_rank`, and more than 2^63 - 1 elements.
TEST_CASE("Tensors: tensor, unranked") {
  static_assert(fs::relu(tensor<f32, B, 3>{}) == tensor<f32, B, 3>{});
  static_assert(fs::relu(fs::unranked<f32>{}) == fs::unranked<f32>{});
}

TEST_CASE("Dims: dim, extent, unknown, max_typed_formula_size") {
  constexpr fs::extent past = fs::dim<"past", 0, 512>;
  static_assert(tensor<f32, past + T>{} == tensor<f32, T + past>{});
  static_assert(fs::nonzero(x) == tensor<fs::i64, fs::unknown, 3>{});
  static_assert(to_string(past + T).size() <= fs::max_typed_formula_size);
}

// Refuses an axis out of range, and a `Rank` that is not the tensor's.
TEST_CASE("Reading dims: size_of, dims_of, rank_of, dim_constant") {
  static_assert(fs::rank_of(x) == 3 && fs::size_of<-2>(x) == T);

  const auto [batch, length, width] = fs::dims_of(x);
  static_assert(std::is_same_v<decltype(width), const fs::dim_constant<8>>);
  static_assert(fs::reshape<batch * length, width>(x) == tensor<f32, B * T, 8>{});
}

// Each is the first argument of `tensor`. So is C++'s `bool`.
TEST_CASE("Integer dtypes: i8, i16, i32, i64, u8, u16, u32, u64") {
  static_assert("(i8[], i16[], i32[], i64[])" ==
                to_string(fs::tuple<tensor<fs::i8>, tensor<fs::i16>, tensor<fs::i32>, tensor<fs::i64>>{}));
  static_assert("(u8[], u16[], u32[], u64[])" ==
                to_string(fs::tuple<tensor<fs::u8>, tensor<fs::u16>, tensor<fs::u32>, tensor<fs::u64>>{}));
}

TEST_CASE("Float and complex dtypes: f16, bf16, f32, f64, c64, c128") {
  static_assert(fs::cast<fs::f16>(tensor<fs::f64, B>{}) == tensor<fs::f16, B>{});
  static_assert(fs::cast<fs::bf16>(tensor<f32, B>{}) == tensor<fs::bf16, B>{});
  static_assert(fs::cast<fs::c128>(tensor<fs::c64, B>{}) == tensor<fs::c128, B>{});
}

// These describe the tensors of ONNX models. Arithmetic ops refuse them.
TEST_CASE("Narrow dtypes: i4, u4, i2, u2, f8e4m3fn, f8e4m3fnuz, f8e5m2, f8e5m2fnuz, f8e8m0, f4e2m1") {
  static_assert(bit_width(fs::i4::id) == 4 && bit_width(fs::u4::id) == 4 && bit_width(fs::f4e2m1::id) == 4);
  static_assert(bit_width(fs::i2::id) == 2 && bit_width(fs::u2::id) == 2);
  static_assert(bit_width(fs::f8e4m3fn::id) == 8 && bit_width(fs::f8e4m3fnuz::id) == 8);
  static_assert(bit_width(fs::f8e5m2::id) == 8 && bit_width(fs::f8e5m2fnuz::id) == 8);
  static_assert(bit_width(fs::f8e8m0::id) == 8);
  static_assert(refuses(fs::relu, tensor<fs::i4, B>{}));
}

TEST_CASE("Other dtypes: str, unknown_dtype, dtype_of") {
  static_assert(to_string(tensor<fs::str, B>{}) == "str[B]");
  static_assert(to_string(tensor<fs::unknown_dtype, B>{}) == "?[B]");
  static_assert(fs::dtype_of<bool> == fs::dtype::boolean);
}

template <class Plain, class... Requirements>
constexpr Plain plain_of(fs::with_conditions<Plain, Requirements...>) {
  return {};
}

// A *condition* is a claim about sizes that an op could neither prove nor refute.
TEST_CASE("Conditions: with_conditions, conditions, proven, assume") {
  constexpr auto head = fs::narrow<1, 0, 4>(x);
  static_assert(plain_of(head) == tensor<f32, B, 4, 8>{});
  static_assert(!fs::proven(head));
  static_assert(to_string(fs::conditions(head)[0]) == "T >= 4");
  static_assert(fs::proven(fs::assume(head)));
}

TEST_CASE("Proved for every size: always, try_always") {
  static_assert(fs::always(fs::relu(x)) == x);
  CHECK(fs::try_always(fs::abstract(fs::narrow<1, 0, 4>(x))).error().message ==
        "always(f32[B,4,8]): it holds only if T >= 4 (from narrow)");
}

TEST_CASE("Values that carry more than a description: described_by, same_description") {
  constexpr auto last_row = [](fs::described_by<tensor<f32, B, fs::unknown, 8>> auto y) {
    auto [b, n, d] = fs::dims_of(y);
    return fs::select<1, n - 1>(y);
  };
  constexpr auto row = last_row(fs::narrow<1, 0, 4>(x));
  static_assert(fs::same_description<decltype(row), tensor<f32, B, 8>> && !fs::proven(row));
}

// Refuses what the op refuses, but for named dims that may or may not be equal.
TEST_CASE("checked") {
  static_assert(refuses(fs::add, tensor<f32, B>{}, tensor<f32, T>{}));
  static_assert(!fs::proven(fs::checked(fs::add)(tensor<f32, B>{}, tensor<f32, T>{})));
}

// Refuses a first operand that the second does not describe.
TEST_CASE("expect") {
  static_assert(fs::expect(fs::relu(x), tensor<f32, B, T, 8>{}) == x);
  static_assert(refuses(fs::expect, x, tensor<f32, B, T, 9>{}));
}

// Refuses what any one call of the layer refuses.
TEST_CASE("iterate") {
  constexpr auto twice = [](auto y) { return fs::concat<-1>(y, y); };
  static_assert(fs::iterate<3>(twice, x) == tensor<f32, B, T, 64>{});
}

TEST_CASE("The version: FORESHAPE_VERSION, FORESHAPE_VERSION_MAJOR, FORESHAPE_VERSION_MINOR, FORESHAPE_VERSION_PATCH") {
  static_assert(FORESHAPE_VERSION_MAJOR * 10000 + FORESHAPE_VERSION_MINOR * 100 + FORESHAPE_VERSION_PATCH >= 100);
  static_assert(fs::text_view(FORESHAPE_VERSION).contains('.'));
}

}  // namespace
