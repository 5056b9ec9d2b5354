// The ops that work element by element, against PyTorch.

#include "agreement.hpp"

namespace {

namespace fs = foreshape;
using namespace agreement;
using agreement::nan;
using fs::f16, fs::bf16, fs::f32, fs::f64, fs::c64, fs::f8e4m3fn, fs::i8, fs::i32, fs::i64, fs::u8, fs::none_c;

TEST_CASE("Functions of floats agree with PyTorch, also at infinities, NaN and denormals") {
  for_one_seed<f32>([]<class D>(trial t) {
    const auto x = t.listed<D, N>(
        {-inf,  -3e38, -1e9,      -104, -95, -87.5, -20.5, -6.1,  -5.5, -3,   -2.5,     -1.3, -1,   -0.999, -0.5,
         -0.01, -1e-5, -1e-40,    -0.0, 0,   1e-45, 1e-39, 2e-20, 3e-4, 0.1,  0.5,      0.63, 1,    1.001,  1.5707963,
         2.5,   3,     3.1415927, 6,    9.3, 19.9,  20.1,  88.5,  89,   3249, 123456.7, 1e18, 3e38, inf,    nan});

    t.rounds("x.exp()", fs::exp(x));
    t.rounds("x.log()", fs::log(x));
    t.rounds("x.log1p()", fs::log1p(x));
    t.rounds("x.sqrt()", fs::sqrt(x), 0.51);
    t.rounds("x.rsqrt()", fs::rsqrt(x));
    t.rounds("x.reciprocal()", fs::reciprocal(x));
    t.rounds("x.erf()", fs::erf(x));
    t.rounds("x.sin()", fs::sin(x));
    t.rounds("x.cos()", fs::cos(x));
    t.rounds("x.tanh()", fs::tanh(x));
    t.rounds("x.sigmoid()", fs::sigmoid(x));
    t.rounds("F.silu(x)", fs::silu(x));
    t.rounds("F.gelu(x)", fs::gelu(x));
    t.rounds("F.gelu(x, approximate='tanh')", fs::gelu_tanh(x));
    t.rounds("F.mish(x)", fs::mish(x));
    t.rounds("F.elu(x, 0.7)", fs::elu(x, 0.7));
    t.rounds("F.leaky_relu(x)", fs::leaky_relu(x));
    t.rounds("F.hardswish(x)", fs::hardswish(x));
    t.rounds("F.hardsigmoid(x)", fs::hardsigmoid(x));
    t.rounds("F.softplus(x)", fs::softplus(x));
    t.rounds("x ** 3", fs::pow(x, 3));
    t.rounds("x ** x.flip(0)", fs::pow(x, fs::flip<0>(x)));
    t.equals("x.relu()", fs::relu(x));
    t.equals("F.relu6(x)", fs::relu6(x));
    t.equals("-x", fs::neg(x));
    t.equals("x.abs()", fs::abs(x));
    t.equals("x.sign()", fs::sign(x));
    t.equals("x.square()", fs::square(x));
    t.equals("x.floor()", fs::floor(x));
    t.equals("x.ceil()", fs::ceil(x));
    t.equals("x.round()", fs::round(x));
    t.equals("x.isnan()", fs::isnan(x));
    t.equals("x.isinf()", fs::isinf(x));
    t.equals("x.isfinite()", fs::isfinite(x));
    t.equals("x.logical_not()", fs::logical_not(x));
    t.equals("x.clamp(-1, 2.5)", fs::clamp(x, -1, 2.5));
    t.equals("x.minimum(x.flip(0))", fs::minimum(x, fs::flip<0>(x)));
    t.equals("x.maximum(x.flip(0))", fs::maximum(x, fs::flip<0>(x)));
    t.equals("x.exp() > 0", fs::exp(x) > 0);
    t.equals("x.abs().clamp(0, 3249).sqrt().long()", fs::cast<i64>(fs::sqrt(fs::clamp(fs::abs(x), 0, 3249))));
    t.equals("x.half()", fs::cast<f16>(x));
    t.equals("x.bfloat16()", fs::cast<bf16>(x));
    t.equals("x.bool()", fs::cast<bool>(x));
    t.equals("x.to(torch.float8_e5m2).float()", fs::cast<f32>(fs::cast<fs::f8e5m2>(x)));
  });
}

TEST_CASE("Functions of the other floats agree with PyTorch") {
  for_each_seed<f64, f16>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, N>(-6, 6);

    t.rounds("x.log()", fs::log(x));
    t.rounds("x.exp()", fs::exp(x));
    t.rounds("x.sin()", fs::sin(x));
    t.rounds("x.tanh()", fs::tanh(x));
    t.rounds("x.erf()", fs::erf(x));
    t.rounds("F.silu(x)", fs::silu(x));
    t.rounds("F.softplus(x, 2, 5)", fs::softplus(x, 2, 5));
  });
}

TEST_CASE("Arithmetic on floats broadcasts and rounds as PyTorch's") {
  for_each_seed<f32, bf16>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, N>(-9, 9);
    const auto row = t.uniform<D, N>(-2, 2);
    const auto column = t.uniform<D, E, 1>();
    const auto one = t.uniform<D>();
    const auto mask = t.uniform<bool, N>(0, 2);

    t.equals("x + row", fs::add(x, row));
    t.equals("column - x", fs::sub(column, x));
    t.equals("x * one", fs::mul(x, one));
    t.equals("row / x", fs::div(row, x));
    t.equals("x + 0.1", x + 0.1);
    t.equals("0.3 * x", 0.3 * x);
    t.equals("one - one * one", one - (one * one));
    t.rounds("x // row", fs::floor_divide(x, row));
    t.rounds("x % row", fs::remainder(x, row));
    t.equals("x.clamp(None, row)", fs::clamp(x, none_c, row));
    t.equals("torch.where(mask, x, column)", fs::where(mask, x, column));
    t.equals("x.masked_fill(mask, -inf)", fs::masked_fill(x, mask, -inf));
    t.equals("F.dropout(x, 0.5, False)", fs::dropout(x, 0.5, false));
    t.equals("F.prelu(x, row)", fs::prelu(x, row));
  });
}

TEST_CASE("A number beside a short float is rounded to it, or refused where it does not fit") {
  for_one_seed<f16, bf16>([]<class D>(trial t) {
    const auto scores =
        t.listed<D, N>({0.1, 0.125, 0.2, 0.7, 0.875, 0.1, 0.125, 0.2, 0.7, 0.875, 0, 1, -1, inf, nan, 6e-8, 0.3});

    t.equals("scores > 0.2", scores > 0.2);
    t.equals("scores >= 0.7", scores >= 0.7);
    t.equals("scores == 0.1", fs::eq(scores, 0.1));
    t.refuses("scores.masked_fill(scores > 0.2, -1e39)", [&] { return fs::masked_fill(scores, scores > 0.2, -1e39); });
  });
  for_one_seed<u8>([]<class D>(trial t) {
    const auto bytes = t.listed<D, 2>({100, 200});
    const auto halves = t.listed<f16, 2>({100, 200});
    const auto ids = t.listed<i64, 2>({100, 200});

    t.refuses("bytes.clamp(0, 256)", [&] { return fs::clamp(bytes, 0, 256); });
    t.refuses("halves.masked_fill(ids > 0, -1e9)", [&] { return fs::masked_fill(halves, ids > 0, -1e9); });
    t.refuses("ids.masked_fill(ids > 0, -inf)", [&] { return fs::masked_fill(ids, ids > 0, -inf); });
    t.refuses("torch.full_like(bytes, 300)", [&] { return fs::full_like(bytes, 300); });
    t.refuses("F.pad(bytes, (1, 1), value=300)", [&] { return fs::pad<1, 1>(bytes, 300); });
    t.refuses("ids // (ids - 100)", [&] { return fs::floor_divide(ids, ids - 100); });
    t.refuses("ids % (ids - 100)", [&] { return ids % (ids - 100); });
  });
}

TEST_CASE("Integers wrap, and divide downwards, as PyTorch's") {
  for_each_seed<i8, i64>([]<class D>(trial t) {
    const auto n = t.uniform<D, E, N>(-128, 128);
    const auto m = t.uniform<D, N>(1, 7);

    t.equals("n * n + m", (n * n) + m);
    t.equals("n // m", fs::floor_divide(n, m));
    t.equals("n % -m", n % -m);
    t.equals("n ** m", fs::pow(n, m));
    t.equals("n.abs()", fs::abs(n));
    t.equals("n << m", fs::bitwise_left_shift(n, m));
    t.equals("n >> m", fs::bitwise_right_shift(n, m));
    t.equals("~n & m", fs::bitwise_and(fs::bitwise_not(n), m));
  });
}

TEST_CASE("Comparisons, logic and casts agree with PyTorch") {
  for_each_seed<i32>([]<class D>(trial t) {
    const auto n = t.uniform<D, E, N>(-2, 3);
    const auto m = t.uniform<D, N>(-2, 3);
    const auto p = t.uniform<bool, N>(0, 2);
    const auto q = t.uniform<bool, N>(0, 2);
    const auto z = t.uniform<c64, N>();
    const auto eight_bits = t.uniform<f8e4m3fn, N>(-3, 3);

    t.equals("n == m", fs::eq(n, m));
    t.equals("n != m", fs::ne(n, m));
    t.equals("n < m", fs::lt(n, m));
    t.equals("n <= m", fs::le(n, m));
    t.equals("n > m", fs::gt(n, m));
    t.equals("n >= m", fs::ge(n, m));
    t.equals("n.logical_and(m)", fs::logical_and(n, m));
    t.equals("n.logical_or(m)", fs::logical_or(n, m));
    t.equals("p.logical_xor(q)", fs::logical_xor(p, q));
    t.equals("p | ~q", fs::bitwise_or(p, ~q));
    t.equals("n ^ m", fs::bitwise_xor(n, m));
    t.equals("n.byte()", fs::cast<u8>(n));
    t.equals("p.double()", fs::cast<f64>(p));
    t.equals("eight_bits.float()", fs::cast<f32>(eight_bits));
    t.equals("z.cdouble()", fs::cast<fs::c128>(z));
  });
}

}  // namespace
