// Prints an SVG picture of a plan's arena over time: a box for each buffer, from its step to its last use.

#include <cstddef>
#include <cstdio>

#include <foreshape/compile.hpp>

#include "models/unet.hpp"

namespace fs = foreshape;

namespace {

constexpr auto plan =
    fs::compile(unet::forward, fs::tensor<fs::f32, 1, 3, 128, 128>{}, fs::as_weights(unet::weights<16>{}));
constexpr fs::array_view<fs::plan_step> steps = fs::steps_of(plan);

constexpr double step_width = 700.0 / steps.size();
constexpr double byte_height = 240.0 / plan.arena_bytes;

void print_box(std::size_t first, std::size_t last, std::size_t offset, std::size_t bytes, const char* colour) {
  std::printf("<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' stroke='white' stroke-width='0.5'/>\n",
              70 + (static_cast<double>(first) * step_width), 260 - (static_cast<double>(offset + bytes) * byte_height),
              static_cast<double>(last + 1 - first) * step_width, static_cast<double>(bytes) * byte_height, colour);
}

}  // namespace

int main() {
  std::puts("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 290' font-family='sans-serif' font-size='12'>");
  std::puts("<rect width='780' height='290' fill='white'/><path d='M70 20V260H770' fill='none' stroke='gray'/>");
  for (std::size_t now = 0; now < steps.size(); ++now) {
    const fs::plan_step& step = steps[now];
    if (step.place == "arena") print_box(now, step.until, step.offset, step.bytes, "steelblue");
    if (step.scratch_bytes != 0) print_box(now, now, step.scratch_offset, step.scratch_bytes, "darkorange");
  }
  std::printf("<text x='64' y='24' text-anchor='end'>%zu KiB</text>\n", plan.arena_bytes / 1024);
  std::printf("<text x='70' y='278'>step 0</text><text x='770' y='278' text-anchor='end'>step %zu</text>\n</svg>\n",
              steps.size() - 1);
}
