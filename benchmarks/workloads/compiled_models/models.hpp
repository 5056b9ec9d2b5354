#pragma once

// Models of ../cpu_models/models.py, as functions of their weights. Those are in the order of that file.

#include <type_traits>

#include <foreshape/compile.hpp>
#include <foreshape/nn.hpp>

#include "../cpu_models/timing.hpp"

namespace models {

namespace fs = foreshape;
using fs::f32, fs::get, fs::tensor, fs::tuple;

/// The next tensors of the file.
template <fs::extent... Dims>
auto read(stored_floats& floats, tensor<f32, Dims...> described) {
  return fs::attach(described, std::span<const float>(floats.next(static_cast<std::size_t>((Dims.number * ...)))));
}

template <class... Items>
auto read(stored_floats& floats, tuple<Items...>) {
  return std::apply(fs::make_tuple, std::tuple<decltype(read(floats, Items{}))...>{read(floats, Items{})...});
}

template <int Out, int... Dims>
using layer = tuple<tensor<f32, Out, Dims...>, tensor<f32, Out>>;

constexpr auto dense(const auto& x, const auto& p) {
  return fs::linear(x, get<0>(p), get<1>(p));
}

template <int Taps = 1, int Stride = 1, int Groups = 1>
constexpr auto conv(const auto& x, const auto& p) {
  return fs::conv<fs::window{.stride = Stride, .padding = Taps / 2, .groups = Groups}>(x, get<0>(p), get<1>(p));
}

struct mlp {
  using input = tensor<f32, 1, 40>;
  using weights = tuple<layer<150, 40>, layer<100, 150>, layer<6, 100>>;

  constexpr auto operator()(const auto& x, const auto& p) const {
    return dense(fs::relu(dense(fs::relu(dense(x, get<0>(p))), get<1>(p))), get<2>(p));
  }
};

template <int Inputs, int Width>
struct gru {
  using input = tensor<f32, 1, Inputs>;
  using state = tensor<f32, 1, Width>;
  using weights = tuple<layer<3 * Width, Inputs>, layer<3 * Width, Width>, layer<1, Width>>;

  constexpr auto operator()(const auto& x, const auto& h, const auto& p) const {
    const auto [reset_x, update_x, new_x] = fs::chunk<1, 3>(dense(x, get<0>(p)));
    const auto [reset_h, update_h, new_h] = fs::chunk<1, 3>(dense(h, get<1>(p)));
    const auto proposed = fs::tanh(new_x + fs::sigmoid(reset_x + reset_h) * new_h);
    const auto next = proposed + fs::sigmoid(update_x + update_h) * (h - proposed);
    return fs::make_tuple(dense(next, get<2>(p)), next);
  }
};

template <int Inputs, int Width>
struct lstm {
  using input = tensor<f32, 1, Inputs>;
  using state = tuple<tensor<f32, 1, Width>, tensor<f32, 1, Width>>;
  using weights = tuple<layer<4 * Width, Inputs>, layer<4 * Width, Width>, layer<1, Width>>;

  constexpr auto operator()(const auto& x, const auto& last, const auto& p) const {
    const auto [enter, keep, proposed, show] = fs::chunk<1, 4>(dense(x, get<0>(p)) + dense(get<0>(last), get<1>(p)));
    const auto cell = fs::sigmoid(keep) * get<1>(last) + fs::sigmoid(enter) * fs::tanh(proposed);
    const auto h = fs::sigmoid(show) * fs::tanh(cell);
    return fs::make_tuple(dense(h, get<2>(p)), fs::make_tuple(h, cell));
  }
};

struct keywords {
  using input = tensor<f32, 1, 1, 49, 13>;
  using block = tuple<layer<80, 1, 3, 3>, layer<80, 80, 1, 1>>;
  using weights = tuple<layer<80, 1, 5, 5>, tuple<block, block, block>, layer<12, 80>>;

  constexpr auto operator()(const auto& x, const auto& p) const {
    const auto separable = [](const auto& y, const auto& own) {
      return fs::relu(conv(fs::relu(conv<3, 1, 80>(y, get<0>(own))), get<1>(own)));
    };
    const auto features = fs::scan(separable, fs::relu(conv<5, 2>(x, get<0>(p))), get<1>(p));
    return fs::softmax<-1>(dense(fs::mean<2, 3>(features), get<2>(p)));
  }
};

struct mobilenet {
  template <int In, int Out>
  using block = tuple<layer<6 * In, In, 1, 1>, layer<6 * In, 1, 3, 3>, layer<Out, 6 * In, 1, 1>>;
  using input = tensor<f32, 1, 3, 112, 112>;
  using weights = tuple<layer<16, 3, 3, 3>, block<16, 24>, block<24, 24>, block<24, 40>, block<40, 40>>;

  template <int In, int Stride>
  static constexpr auto inverted(const auto& x, const auto& p) {
    return conv(fs::relu6(conv<3, Stride, 6 * In>(fs::relu6(conv(x, get<0>(p))), get<1>(p))), get<2>(p));
  }

  constexpr auto operator()(const auto& x, const auto& p) const {
    const auto large = inverted<16, 2>(fs::relu6(conv<3, 2>(x, get<0>(p))), get<1>(p));
    const auto small = inverted<24, 2>(large + inverted<24, 1>(large, get<2>(p)), get<3>(p));
    return small + inverted<40, 1>(small, get<4>(p));
  }
};

struct resnet {
  using input = tensor<f32, 1, 128, 14, 14>;
  using block = tuple<layer<128, 128, 3, 3>, layer<128, 128, 3, 3>>;
  using weights = tuple<block, block>;

  constexpr auto operator()(const auto& x, const auto& p) const {
    const auto residual = [](const auto& y, const auto& own) {
      return fs::relu(y + conv<3>(fs::relu(conv<3>(y, get<0>(own))), get<1>(own)));
    };
    return fs::scan(residual, x, p);
  }
};

/// One plan serves every length of a block.
struct wavenet {
  template <int... Dilations>
  using tails = tuple<tensor<f32, 1, 8, 2 * Dilations>...>;
  using block = tuple<layer<16, 8, 3>, layer<8, 8, 1>>;
  using input = tensor<f32, 1, 1, fs::dim<"T", 1, 64>>;
  using state = tails<1, 2, 4, 8, 16, 32, 64, 128>;
  using weights = tuple<layer<8, 1, 1>, tuple<block, block, block, block, block, block, block, block>, layer<1, 8, 1>>;

  constexpr auto operator()(const auto& x, const auto& past, const auto& p) const {
    const auto gated = [](const auto& y, const auto& tail, const auto& own) {
      const auto [batch, channels, reach] = fs::dims_of(tail);
      const auto all = fs::concat<2>(tail, y);
      const auto wide = fs::conv<fs::window{.dilation = reach / 2}>(all, get<"0.0">(own), get<"0.1">(own));
      const auto [signal, gate] = fs::chunk<1, 2>(wide);
      return fs::make_tuple(y + conv(fs::tanh(signal) * fs::sigmoid(gate), get<1>(own)), fs::slice<2, -reach>(all));
    };
    const auto [y, next] = fs::scan(gated, conv(x, get<0>(p)), past, get<1>(p));
    return fs::make_tuple(conv(y, get<2>(p)), next);
  }
};

template <fs::extent Length>
using heads = tensor<f32, 1, 5, Length, 64>;

template <fs::extent Length>
using cache = tuple<tuple<heads<Length>, heads<Length>>, tuple<heads<Length>, heads<Length>>>;

/// Unless it `Appends`, it attends to the cache as that is.
template <bool Appends = true>
struct gpt2 {
  using block = tuple<layer<320>, layer<960, 320>, layer<320, 320>, layer<320>, layer<1280, 320>, layer<320, 1280>>;
  using input = tensor<f32, 1, 320>;
  using weights = tuple<tuple<block, block>, layer<320>, layer<1000, 320>>;

  static constexpr auto norm(const auto& x, const auto& p) { return fs::layer_norm<320>(x, get<0>(p), get<1>(p)); }

  static constexpr auto with_new([[maybe_unused]] const auto& fresh, const auto& seen) {
    if constexpr (Appends) {
      return fs::concat<2>(seen, fresh);
    } else {
      return seen;
    }
  }

  constexpr auto operator()(const auto& token, const auto& past, const auto& p) const {
    const auto decode = [](const auto& x, const auto& seen, const auto& own) {
      const auto [query, key, value] =
          fs::unbind<0>(fs::reshape<3, 1, 5, 1, 64>(dense(norm(x, get<0>(own)), get<1>(own))));
      const auto keys = with_new(key, get<0>(seen));
      const auto values = with_new(value, get<1>(seen));
      const auto y = x + dense(fs::reshape<1, 320>(fs::scaled_dot_product_attention(query, keys, values)), get<2>(own));
      const auto z = y + dense(fs::gelu_tanh(dense(norm(y, get<3>(own)), get<4>(own))), get<5>(own));
      return fs::make_tuple(z, fs::make_tuple(keys, values));
    };
    const auto [last, present] = fs::scan(decode, token, past, get<0>(p));
    return fs::make_tuple(dense(norm(last, get<1>(p)), get<2>(p)), present);
  }
};

}  // namespace models
