// Lines that would lose a condition, data or a write. check_mistakes.py looks for the words at the end of each.

#include <vector>

#include <foreshape/interop/hana.hpp>
#include <foreshape/interop/mp11.hpp>

#include "../support/toy_backend.hpp"

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor;

constexpr auto T = fs::dim<"T">;
using hidden = tensor<f32, T>;
using real = fs::attached<hidden, support::toy_backend<0>>;
using real_pair = fs::attached<fs::tuple<hidden, hidden>, support::toy_backend<0>>;
using real_weights = fs::attached<fs::dict<fs::field<"w", hidden>>, support::toy_backend<0>>;

constexpr auto limited = fs::narrow<0, 0, T>(tensor<f32, 64>{});

void by_value(hidden);
void by_reference(const hidden&);
void updates(hidden&);
void looks_up(tensor<i64, T>);
void takes_pair(fs::tuple<hidden, hidden>);
template <fs::extent Size>
void deduces(tensor<f32, Size>);

struct output {
  hidden last;
};

// clang-format off
hidden conditions(hidden x, bool flag, std::vector<hidden>& all) {
  by_value(limited);                                  // says: drop them with fs::assume
  by_reference(limited);                              // says: drop them with fs::assume
  looks_up(fs::arange<T>());                          // says: drop them with fs::assume
  takes_pair(fs::make_tuple(x, limited));             // says: drop them with fs::assume
  [[maybe_unused]] const hidden variable = limited;   // says: drop them with fs::assume
  [[maybe_unused]] const output member{limited};      // says: drop them with fs::assume
  by_value(flag ? x + limited : x);                   // says: drop them with fs::assume
  all.push_back(limited);                             // says: drop them with fs::assume
  x = x + limited;                                    // says: fs::iterate for x = layer(x)
  auto y = limited;
  y = y + fs::narrow<0, 0, T>(tensor<f32, 32>{});     // says: fs::iterate for x = layer(x)
  auto ids = fs::arange<T>();
  ids = ids + fs::int_c<1>;                           // says: the variable's type holds its old elements
  fs::always(limited);                                // says: T <= 64
  deduces(limited);                                   // says: with_conditions
  return limited;                                     // says: drop them with fs::assume
}

void contents() {
  [[maybe_unused]] const tensor<i64, 1> ids = fs::constant_tensor<tensor<i64, 1>, 7>{};  // says: fs::broaden
}

void data(real x, real_pair& pair, real_weights& weights, fs::abstract& items) {
  by_value(x);                                        // says: would lose the real data
  updates(x);                                         // says: would lose the real data
  fs::reshape<T>(x) = x;                              // says: write x = index_put
  fs::reshape<T>(x) += x;                             // says: write x = index_put
  fs::get<"w">(weights) = x;                          // says: dict_setitem
  fs::get<0>(pair) += x;                              // says: tuple_setitem
  fs::get<0>(items) = items;                          // says: would change only a copy
  [[maybe_unused]] auto& [keys, values] = pair;       // says: bind them with auto or const auto&
  if (x == x) return;                                 // says: eq and ne compare elements, and fs::same_description
  if (x != hidden{}) return;                          // says: eq and ne compare elements, and fs::same_description
}

void discards(real x, real_pair pair) {
  fs::reshape<T>(x);                                  // says: nodiscard
  fs::tuple_setitem(pair, fs::int_c<0>, x);           // says: nodiscard
  x + x;                                              // says: nodiscard
  fs::expect(hidden{}, hidden{});
  fs::assign(x, x);
}

void libraries(real x) {
  (void)fs::approx_equal(x, x);                       // asserts: this would ignore the data
  (void)boost::hana::equal(x, x);                     // asserts: hana::equal would ignore the data
  (void)boost::mp11::mp_valid<boost::mp11::mp_size, decltype(fs::make_tuple(limited))>{};  // asserts: no Mp11 list
}
// clang-format on
