// A graph that is inferred while the program compiles, and whose result becomes a type.

#include <cstdio>

#include <foreshape/foreshape.hpp>
#include <foreshape/graph.hpp>

namespace fs = foreshape;

constexpr fs::outcome<fs::abstract> classifier() {
  fs::graph g;
  const fs::value_id x = g.input("x", fs::parse("f32[B,8,8,16]"));
  const fs::value_id rows = g.add_node({.op = "flatten", .inputs = {x}, .attributes = {{"start", 1}}});
  const fs::value_id head = g.add_node({.op = "linear", .inputs = {rows, g.parameter("w", fs::parse("f32[10,1024]"))}});
  return fs::infer(g).try_result(head);
}

constexpr auto logits = fs::lift<classifier>();
static_assert(logits == fs::tensor<fs::f32, fs::dim<"B">, 10>{});

int main() {
  std::puts(to_string(classifier().value()).c_str());
}
