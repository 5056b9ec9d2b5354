#pragma once

#include "layers.hpp"

struct mlp {
  stored<1, 40> input;
  dense<40, 150> first;
  dense<150, 100> second;
  dense<100, 6> last;

  auto operator()(const auto& x) const { return last(fs::relu(second(fs::relu(first(x))))); }
};
