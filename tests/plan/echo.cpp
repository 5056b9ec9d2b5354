#include "echo.hpp"

#include <array>

namespace echo {

namespace fs = foreshape;

fs::any_runner<block, block> make(float gain) {
  constexpr auto model = [](auto x, auto tail, auto factor) {
    auto all = fs::concat<0>(tail, x);
    return fs::make_tuple(x + factor * fs::slice<0, 0, -2>(all), fs::slice<0, -2>(all));
  };
  constexpr auto plan =
      fs::compile(model, block{}, fs::as_state(fs::tensor<fs::f32, 2>{}), fs::as_weights(fs::tensor<fs::f32, 1>{}));
  return fs::runner(plan, std::array{gain});
}

}  // namespace echo
