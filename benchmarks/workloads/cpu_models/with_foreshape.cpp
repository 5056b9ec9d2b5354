// PROGRAM FLOATS SECONDS checks the model that the macros name against PyTorch's result, and prints the time of a call.

#include <cstdio>
#include <cstdlib>

#ifndef MODEL
#define MODEL mlp
#define MODEL_HEADER "mlp.hpp"
#endif

#include MODEL_HEADER

int main(int, char** arguments) {
  floats.emplace(arguments[1]);
  const MODEL model;
  const auto call = [&] { return model(model.input.attached(model.input.tensor.data())); };
  floats->check(call().data());
  std::printf("%g\n", best_time([&] { (void)call(); }, std::strtod(arguments[2], nullptr)));
}
