// Builds a graph of residual blocks and infers it. Usage: graph NODES forwards|backwards
// Prints the CPU seconds of building and of inferring, and the peak resident kilobytes that both added.

#include <cstddef>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>

#include <foreshape/graph.hpp>

namespace {

namespace fs = foreshape;

constexpr std::size_t nodes_per_block = 5;

double seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// getrusage would count the process that started this one.
long peak_kilobytes() {
  std::ifstream status("/proc/self/status");
  long kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return kilobytes;
}

/// Adds the node that defines value `number + 1`.
void add_layer(fs::graph& g, std::size_t number) {
  const std::string name = "v" + std::to_string(number + 1);
  const auto earlier = [&](std::size_t steps) { return g.value("v" + std::to_string(number - steps)); };
  fs::node_spec spec{.name = name, .inputs = {earlier(0)}};
  switch (number % nodes_per_block) {
    case 0:
      spec.op = "Conv2DFusion";
      spec.inputs.push_back(g.value("weight"));
      spec.attributes = {{"pad_mode", "same"}};
      break;
    case 1: spec.op = "Relu"; break;
    case 2: spec.op = "Custom"; break;
    case 3:
      spec.op = "Depend";
      spec.inputs.push_back(earlier(1));
      break;
    default: spec.op = "Add"; spec.inputs.push_back(earlier(4));
  }
  g.add_node(spec);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::size_t count = std::stoul(argv[1]);
  const bool is_backwards = std::string(argv[2]) == "backwards";
  const long baseline = peak_kilobytes();
  const double start = seconds();

  fs::graph g;
  g.input("v0", fs::parse("f32[B,H,W,16]"));
  g.parameter("weight", fs::parse("f32[16,3,3,16]"));
  for (std::size_t i = 0; i < count; ++i) add_layer(g, is_backwards ? count - 1 - i : i);
  const double built = seconds();

  fs::rule_registry rules;
  rules.add("Custom", [](fs::rule_context& check, fs::node_call& call) {
    check.at_most(8, call.input(0).dims[1], "the image must be tall enough");
    call.give(call.input(0));
  });
  const fs::graph_inference inference = fs::infer(g, rules);
  std::printf("%f %f %ld\n", built - start, seconds() - built, peak_kilobytes() - baseline);
  const bool is_right = inference.result(g.find("v" + std::to_string(count))) == fs::parse("f32[B,H,W,16]");
  return is_right && inference.conditions().size() == 1 ? 0 : 1;
}
