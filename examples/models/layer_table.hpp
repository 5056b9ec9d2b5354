#pragma once

// Prints what was proved of a model. With WITH_LAYERS defined, as `examples/run` builds it, a table of the layers comes
// first. That is read from the tape of the unchanged model, which takes several times as long to compile as the proof.

#include <cstdio>

#include <foreshape/foreshape.hpp>

#ifdef WITH_LAYERS
#include <string_view>

#include <foreshape/cost.hpp>
#endif

namespace layer_table {

namespace fs = foreshape;

/// Where it is set, each row shows its real sizes in place of its multiply-accumulates.
inline const fs::bindings* real_sizes = nullptr;

#ifdef WITH_LAYERS
/// A row for each call that multiplies or pools.
inline void print_layers(fs::array_view<fs::model_step> steps) {
  for (const fs::model_step& step : steps) {
    const fs::text op(step.op);
    if (*step.macs == 0 && !std::string_view(op.c_str()).ends_with("pool")) continue;
    const fs::abstract result(fs::tensor_info{step.type, fs::shape(step.dims)});
    fs::text last = to_string(*step.macs) + " MACs";
    if (real_sizes != nullptr) {
      fs::shape real(step.dims);
      for (fs::dimension& size : real) size = (*real_sizes)[size];
      last = to_string(real);
    }
    std::printf("  %-28s %-44s %s\n", op.c_str(), to_string(result).c_str(), last.c_str());
  }
}
#endif

/// Prints what is left to check when the model runs.
inline void print_conditions(const fs::condition_list& open) {
  std::puts(open.empty() ? "Proved for every size." : "Proved for every size where:");
  for (const fs::condition& next : open) {
    std::printf("  %-14s (from %s)\n", to_string(next).c_str(), next.op.c_str());
  }
}

void print(const char* title, auto model, auto... inputs) {
  std::puts(title);
#ifdef WITH_LAYERS
  print_layers(fs::steps_of(model, inputs...));
#endif
  print_conditions(fs::conditions(decltype(model(inputs...)){}));
}

}  // namespace layer_table
