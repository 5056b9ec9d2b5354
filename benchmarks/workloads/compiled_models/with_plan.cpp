// PROGRAM FLOATS SECONDS INPUTS checks the model that the macro names against PyTorch's result, and prints the time of
// a call. INPUTS is the count of the input's elements.

#include <cstdio>
#include <cstdlib>

#include "models.hpp"

#ifndef MODEL
#define MODEL gru<1, 16>
#endif

namespace {

namespace fs = foreshape;

template <class Model>
auto runner_for(stored_floats& floats) {
  constexpr auto weights = typename Model::weights{};
  if constexpr (requires { typename Model::state; }) {
    constexpr auto state = typename Model::state{};
    constexpr auto plan = fs::compile(Model{}, typename Model::input{}, fs::as_state(state), fs::as_weights(weights));
    const auto first_state = models::read(floats, state);
    fs::runner net(plan, models::read(floats, weights));
    net.set_state(first_state);
    return net;
  } else {
    return fs::runner(fs::compile(Model{}, typename Model::input{}, fs::as_weights(weights)),
                      models::read(floats, weights));
  }
}

alignas(64) float output[32768];

}  // namespace

int main(int, char** arguments) {
  stored_floats floats(arguments[1]);
  const std::span<const float> input = floats.next(std::strtoul(arguments[3], nullptr, 10));
  auto net = runner_for<models::MODEL>(floats);
  std::size_t written = 0;
  const std::function<void()> call = [&] { written = net(input, fs::into(output)).count(); };
  call();
  floats.check({output, written});
  std::printf("%g\n", best_time(call, std::strtod(arguments[2], nullptr)));
}
