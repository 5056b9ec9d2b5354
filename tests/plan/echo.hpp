#pragma once

// A runner that is declared without its model. Only echo.cpp has that.

#include <foreshape/compile.hpp>

namespace echo {

using block = foreshape::tensor<foreshape::f32, foreshape::dim<"T", 1, 4>>;

/// Adds `gain` times the sample two before.
foreshape::any_runner<block, block> make(float gain);

}  // namespace echo
