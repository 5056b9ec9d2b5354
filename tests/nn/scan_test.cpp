// `scan`, dotted paths and the other parts of a layer stack, on descriptions and in the run-time form.

#include <foreshape/nn.hpp>
#include <string>
#include <type_traits>

#include "support/catch.hpp"
#include "support/refuses.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::field, fs::get, fs::int_c, fs::tensor;

constexpr auto T = fs::dim<"T">;
constexpr auto x = tensor<f32, T, 4>{};
template <int Length>
using vector = tensor<f32, Length>;

std::string refusal_of(const auto& call) {
  try {
    (void)call();
  } catch (const fs::error& refused) {
    return refused.what();
  }
  return "nothing";
}

using inner = fs::dict<field<"b", vector<1>>, field<"c", fs::list<vector<2>, vector<3>>>>;
using nested = fs::dict<field<"a", inner>, field<"a.b", vector<4>>, field<"x.y", inner>,
                        field<"n", fs::dict<fs::entry<fs::constant<fs::i64, 3>, vector<5>>>>>;

template <fs::fixed_text Path, class Expected>
void check_path() {
  static_assert(std::is_same_v<decltype(get<Path>(nested{})), Expected>);
  CHECK(get<Path>(fs::abstract(nested{})) == Expected{});
}

template <fs::fixed_text Path>
std::string path_refusal() {
  static_assert(!requires { get<Path>(nested{}); });
  return refusal_of([] { return get<Path>(fs::abstract(nested{})); });
}

TEST_CASE("get follows dots, and a key that holds them wins") {
  check_path<"a.c.1", vector<3>>();
  check_path<"a.b", vector<4>>();
  check_path<"x.y.c.0", vector<2>>();
  check_path<"n.3", vector<5>>();
  CHECK(path_refusal<"a.c.2">().ends_with("there is no item \"2\" among 2"));
  CHECK(path_refusal<"a.cc.0">().ends_with("there is no key \"cc\"; the nearest is \"c\""));
  CHECK(path_refusal<"x.z">().ends_with("there is no key \"x.z\"; the nearest is \"x.y\""));
  CHECK(path_refusal<"a.b.c">().ends_with("there is no \"c\" in f32[4]"));
  CHECK(path_refusal<"a.">().starts_with("KeyError"));
  static_assert(!fs::proven(get<"0.1">(fs::make_list(fs::make_tuple(fs::narrow<0, 0, 3>(x), x)))));
}

TEST_CASE("scan keeps the conditions of every layer and of the lists") {
  constexpr auto forgetful = [](auto, auto, auto number) { return fs::narrow<0, 0, 5 - number>(x); };
  constexpr auto last = fs::scan(forgetful, x, fs::repeated<3, vector<1>>{});
  static_assert(last == tensor<f32, 3, 4>{} && to_string(fs::conditions(last)[0]) == "T >= 5");
  static_assert(!fs::proven(fs::scan([](auto y, auto) { return y; }, x, fs::make_list(fs::narrow<0, 0, 2>(x)))));
  static_assert(fs::scan(forgetful, x, fs::list<>{}) == x);
}

TEST_CASE("scan tells a state that is a pair from a state with an entry") {
  constexpr auto pair = fs::make_tuple(x, vector<1>{});
  constexpr auto items = fs::list<vector<2>, vector<3>>{};
  constexpr auto replace = [](auto state, auto item) { return fs::make_tuple(get<0>(state), item); };
  constexpr auto collect = [](auto state, auto item) { return fs::make_tuple(state, item); };
  static_assert(fs::scan(replace, pair, items) == fs::make_tuple(x, vector<3>{}));
  static_assert(fs::scan(collect, pair, items) == fs::make_tuple(pair, items));
  CHECK(fs::scan(replace, fs::abstract(pair), items) == fs::make_tuple(x, vector<3>{}));
  CHECK(fs::scan(collect, pair, fs::abstract(items)) == fs::make_tuple(pair, items));
  CHECK(refusal_of([&] {
          return fs::scan([](auto y, auto, auto) { return y; }, x, fs::abstract(items), fs::list<>{});
        }).ends_with("the lists must have one length, but 2 != 0"));
}

TEST_CASE("a layer's number stays a constant") {
  using widths = fs::list<vector<1>, vector<2>, vector<3>>;
  constexpr auto layer = [](auto y, auto, auto i) {
    static_assert(get<i + 1>(widths{}) == fs::getitem(widths{}, i + int_c<1>));
    return fs::make_tuple(y, (i * int_c<7> - int_c<1>) / int_c<2> % int_c<2>);
  };
  static_assert(get<1>(fs::scan(layer, x, fs::repeated<2, vector<1>>{})) == fs::make_list(int_c<0>, int_c<1>));
}

TEST_CASE("a thousand equal layers need no deep instantiation") {
  static_assert(fs::scan(fs::add, x, fs::repeated<1000, vector<4>>{}) == x);
}

TEST_CASE("a window takes dims") {
  constexpr auto depthwise = [](auto image, auto weight) {
    auto [channels, one, height, width] = fs::dims_of(weight);
    return fs::conv<fs::window{.stride = one, .padding = {height / 2, 2}, .groups = channels}>(image, weight);
  };
  static_assert(depthwise(tensor<f32, 1, 6, T, 9>{}, tensor<f32, 6, 1, 3, 5>{}) == tensor<f32, 1, 6, T, 9>{});
}

TEST_CASE("operands that lend sizes change no description, and keep their conditions") {
  constexpr auto table = tensor<f32, 9, 4>{};
  static_assert(fs::narrow<0, 0, T>(table, x, fs::make_list(x)) == x);
  static_assert(!fs::proven(fs::new_zeros<3>(table, fs::narrow<0, 0, 2>(x))));
  static_assert(support::refuses(fs::narrow<0, 0, 2>, table, 1) && support::refuses(fs::transpose<0, 1>, table, x));
}

}  // namespace
