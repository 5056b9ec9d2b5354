#pragma once

// Models that take one sample or one token. The cells are written in small ops, as a user's own would be.

#include "layers.hpp"

struct gru {
  stored<1, 2> input;
  stored<1, 24> state;
  dense<2, 72> of_input;
  dense<24, 72> of_state;
  dense<24, 1> head;

  auto operator()(const auto& x) const {
    const auto [reset_x, update_x, new_x] = fs::chunk<1, 3>(of_input(x));
    const auto [reset_h, update_h, new_h] = fs::chunk<1, 3>(of_state(state.tensor));
    const auto proposed = fs::tanh(new_x + fs::sigmoid(reset_x + reset_h) * new_h);
    return head(proposed + fs::sigmoid(update_x + update_h) * (state.tensor - proposed));
  }
};

struct lstm {
  stored<1, 2> input;
  stored<1, 40> state, cell;
  dense<2, 160> of_input;
  dense<40, 160> of_state;
  dense<40, 1> head;

  auto operator()(const auto& x) const {
    const auto [enter, keep, proposed, show] = fs::chunk<1, 4>(of_input(x) + of_state(state.tensor));
    return head(fs::sigmoid(show) *
                fs::tanh(fs::sigmoid(keep) * cell.tensor + fs::sigmoid(enter) * fs::tanh(proposed)));
  }
};

struct gpt2 {
  struct past {
    stored<1, 5, 100, 64> keys, values;
  };

  struct block {
    chain<norm<320>, dense<320, 960>> project;
    dense<320, 320> merge;
    chain<norm<320>, dense<320, 1280>> up;
    dense<1280, 320> down;

    auto operator()(const auto& x, const past& seen) const {
      const auto [query, key, value] = fs::unbind<0>(fs::reshape<3, 1, 5, 1, 64>(project(x)));
      const auto mixed = fs::scaled_dot_product_attention(query, fs::concat<2>(seen.keys.tensor, key),
                                                          fs::concat<2>(seen.values.tensor, value));
      const auto y = x + merge(fs::reshape<1, 320>(mixed));
      return y + down(fs::gelu_tanh(up(y)));
    }
  };

  stored<1, 320> input;
  past cache[2];
  block blocks[2];
  chain<norm<320>, dense<320, 1000>> head;

  auto operator()(const auto& x) const { return head(blocks[1](blocks[0](x, cache[0]), cache[1])); }
};
