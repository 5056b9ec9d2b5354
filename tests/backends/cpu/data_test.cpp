// How C++'s buffers enter the CPU backend, and what its values share.

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "foreshape/backends/cpu.hpp"
#include "support/catch.hpp"
#include "support/toy_backend.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor;
using support::thrown_by;
using floats = std::vector<float>;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
using rows = tensor<f32, B, 3>;
using grid = tensor<f32, B, T>;

floats counting() {
  return {0, 1, 2, 3, 4, 5};
}

floats listed(const auto& value) {
  return {value.data().begin(), value.data().end()};
}

TEST_CASE("What owns its elements is copied or moved, and only a span is borrowed") {
  floats values = counting();
  const auto copied = fs::attach(rows{}, values);
  const auto borrowed = fs::attach(rows{}, std::span(values));
  const auto shaped_copy = fs::attach(grid{}, fs::shaped(values, 3, 2));
  const auto shaped_view = fs::attach(grid{}, fs::shaped(std::span(values), 3, 2));
  values[0] = 9;
  CHECK(copied.data()[0] == 0);
  CHECK(shaped_copy.data()[0] == 0);
  CHECK(borrowed.data()[0] == 9);
  CHECK(shaped_view.data()[0] == 9);

  const float* const first = values.data();
  const auto adopted = fs::attach(rows{}, std::move(values));
  CHECK(adopted.data().data() == first);
  CHECK(listed(fs::attach(rows{}, std::list<float>{0, 1, 2, 3, 4, 5})) == counting());
  CHECK(fs::attach(tensor<bool, T>{}, std::vector<bool>{false, true}).data()(1));
  CHECK(fs::attach(tensor<fs::i64>{}, std::array<long long, 1>{7}).data()() == 7);
}

TEST_CASE("The count of a flat buffer gives a name's size") {
  CHECK(fs::bindings_of(fs::attach(rows{}, counting()))[B] == 2);
  CHECK(fs::bindings_of(fs::attach(tensor<f32, T + 1, 2>{}, counting()))[T] == 2);
  CHECK(fs::bindings_of(fs::attach(tensor<f32, T, T>{}, floats(9)))[T] == 3);
  CHECK(fs::bindings_of(fs::attach(grid{}, floats(8), fs::bindings_of(fs::attach(rows{}, counting()))))[T] == 4);
  CHECK(fs::bindings_of(fs::attach(grid{}, std::vector<std::array<float, 3>>(5)))[B * T] == 15);

  CHECK(thrown_by([] { return fs::attach(rows{}, floats(7)); }) ==
        "ValueError: attach(f32[B,3]): it has 7 elements, which is no multiple of 3");
  CHECK(thrown_by([] {
          return fs::attach(tensor<f32, 2, 3>{}, floats(3));
        }).ends_with("has 3 elements, and must have 6"));
  CHECK(thrown_by([] { return fs::attach(rows{}, floats()); }).find("at least 1") != std::string::npos);
  CHECK(thrown_by([] { return fs::attach(tensor<f32, T, T>{}, floats(8)); }).ends_with("no size gives that"));
  CHECK(thrown_by([] { return fs::attach(grid{}, counting()); }).ends_with("as in shaped(values, 2, 3)"));
  CHECK(thrown_by([] { return fs::attach(grid{}, fs::shaped(counting(), 4, 2)); }) ==
        "ValueError: shaped: the sizes give 8 elements, but the buffer has 6");
  CHECK(thrown_by([] { return fs::attach(grid{}, fs::shaped(counting(), -2, -3)); }).ends_with("a size cannot be -2"));
}

TEST_CASE("Containers of buffers attach, and a view of them loses none") {
  using pair = fs::tuple<rows, tensor<f32, T>>;
  std::vector<floats> buffers{counting(), {7, 8}};
  CHECK(listed(fs::get<1>(fs::attach(pair{}, std::span(buffers)))) == floats{7, 8});
  CHECK(buffers[0] == counting());
  CHECK(listed(fs::get<0>(fs::attach(pair{}, std::tuple(counting(), std::array<float, 1>{})))) == counting());

  using weights = fs::dict<fs::field<"weight", tensor<f32, 2, 3>>, fs::field<"bias", tensor<f32, 2>>>;
  std::map<std::string, floats> state{{"weight", counting()}, {"bias", {1, 2}}};
  CHECK(listed(fs::get<"bias">(fs::attach(weights{}, state))) == floats{1, 2});
  state["bias"].pop_back();
  CHECK(thrown_by([&] {
          return fs::attach(weights{}, state);
        }).ends_with("\"bias\": it has 1 elements, and must have 2"));
}

TEST_CASE("Layers with a gap between them get the entries of their own positions") {
  using layer = fs::dict<fs::field<"weight_g", tensor<f32, 1>>>;
  const std::map<std::string, floats> state{{"0.weight_g", {1}}, {"2.weight_g", {3}}};
  const auto net = fs::attach(fs::tuple<layer, fs::none_type, layer>{}, state);
  CHECK(listed(fs::get<"weight_g">(fs::get<2>(net))) == floats{3});
}

TEST_CASE("A view shares its operand's elements, and keeps them alive on any thread") {
  auto whole = std::make_unique<fs::attached<rows, fs::cpu_backend>>(-fs::attach(rows{}, counting()));
  const float* const first = whole->data().data();
  CHECK(fs::flatten<>(*whole).data().data() == first);
  CHECK(fs::transpose<0, 1>(fs::unsqueeze<0>(*whole)).data().data() == first);
  const auto last_row = fs::ops::select<0, -1>(*whole);
  CHECK(last_row.data().data() == first + 3);

  std::thread([&] { whole = std::make_unique<fs::attached<rows, fs::cpu_backend>>(-*whole); }).join();
  CHECK(listed(last_row) == floats{-3, -4, -5});
  CHECK(listed(*whole) == counting());
}

TEST_CASE("The data prints as rows of numbers") {
  std::ostringstream printed;
  printed << fs::cast<fs::u8>(fs::attach(rows{}, counting())).data();
  CHECK(printed.str() == "0 1 2\n3 4 5");
}

TEST_CASE("assign writes a parameter in place, but no const elements") {
  floats values = counting();
  const auto owned = fs::attach(rows{}, values);
  const auto borrowed = fs::attach(rows{}, std::span(values));
  fs::assign(owned, -owned);
  CHECK(owned.data()(1, 2) == -5);
  fs::assign_any_dtype(borrowed, fs::cast<fs::i64>(owned));
  CHECK(values[5] == -5);
  CHECK(thrown_by([&] {
          return fs::assign(fs::attach(rows{}, std::span(std::as_const(values))), owned);
        }).ends_with("borrows const elements; attach a copy of them"));
}

TEST_CASE("A size that the description leaves open comes from the data") {
  const auto x = fs::attach(grid{}, fs::shaped(counting(), 1, 6));
  CHECK(listed(fs::slice<1, 4, 0, (2 * B) - 5>(x)) == floats{4, 1});
  CHECK(fs::reshape<fs::unknown, 2>(x).data().extent(0) == 3);
  CHECK(listed(fs::get<1>(fs::split<1, 4, fs::unknown>(x))) == floats{4, 5});
  CHECK(fs::one_hot<fs::unknown>(fs::cast<fs::i64>(x)).data().extent(2) == 6);
  CHECK(thrown_by([&] {
          return fs::interpolate_by<0.1001>(fs::unsqueeze<0>(x));
        }).ends_with("nothing is left of a size of 6"));
}

TEST_CASE("A result that no memory could hold is refused") {
  const auto x = fs::attach(tensor<f32, T>{}, floats(1 << 16));
  CHECK(thrown_by([&] { return fs::new_zeros<T, T, T, T>(x); }).starts_with("ValueError"));
}

}  // namespace
