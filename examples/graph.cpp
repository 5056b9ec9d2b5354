// A converter's graph: a convolution, a custom op, a tensor list, and a node that has to wait for a value.

#include <cstdint>
#include <cstdio>

#include <foreshape/graph.hpp>

namespace fs = foreshape;

// The `count` best boxes of each NHWC image, as [batch, count, 4].
constexpr void top_boxes(fs::rule_context& check, fs::node_call& call) {
  call.expect_inputs(1);
  const fs::tensor_info& features = call.input(0);
  const std::int64_t count = call.integer("count");
  const fs::shape dims = check.dims_of_rank(features.dims, 4, "the features");
  check.at_most(count, dims[1] * dims[2], "each box needs a cell of its own");
  call.give(fs::tensor_info{features.type, {dims[0], count, 4}});
}

fs::graph detector() {
  fs::graph g;
  const fs::value_id image = g.input("image", fs::parse("f32[2,H,64,3]"), fs::data_layout::nhwc);
  const fs::value_id weight = g.parameter("weight", fs::parse("f32[16,3,3,3]"));
  const fs::value_id conv = g.add_node({.op = "Conv2DFusion",
                                        .name = "conv",
                                        .inputs = {image, weight},
                                        .attributes = {{"stride", 2}, {"pad_mode", "same"}}});
  const fs::value_id boxes =
      g.add_node({.op = "TopBoxes", .name = "boxes", .inputs = {conv}, .attributes = {{"count", 100}}});

  const fs::value_id element_shape = g.literal(fs::parse("(-1, 4)"));
  const fs::value_id list =
      g.add_node({.op = "TensorListFromTensor", .name = "list", .inputs = {boxes, element_shape}});
  const fs::value_id index = g.input("index", fs::parse("i32[1]"));
  const fs::value_id item =
      g.add_node({.op = "TensorListGetItem", .name = "item", .inputs = {list, index, element_shape}});
  g.add_output(g.add_node({.op = "Relu", .name = "clipped", .inputs = {item}}));
  return g;
}

void print(const fs::graph& g, const fs::graph_inference& inference, const char* name) {
  const fs::value_id value = g.find(name);
  std::printf("%-8s %-8s %s\n", name, to_string(inference.status(g.producer(value))).c_str(),
              fs::value_text(inference.described(value)).c_str());
}

int main() {
  fs::graph g = detector();
  fs::rule_registry rules;
  rules.add("TopBoxes", top_boxes);

  fs::graph_inference inference = fs::infer(g, rules);
  for (const char* name : {"conv", "boxes", "list", "item", "clipped"}) print(g, inference, name);
  for (const fs::graph_condition& open : inference.conditions()) std::printf("if %s\n", to_string(open.claim).c_str());

  // Constant folding finds the index.
  g.declare(g.find("index"), fs::parse("i32[1]{1}"));
  inference.infer_all();
  print(g, inference, "clipped");
  const bool is_resolved = inference.result(g.outputs()[0]) == fs::parse("f32[100,4]");

  // The image turns out to be grey.
  g.declare(g.find("image"), fs::parse("f32[2,H,64,1]"));
  inference.infer_all();
  for (const fs::graph_error& fault : inference.errors()) std::puts(to_string(fault).c_str());
  print(g, inference, "clipped");
  return is_resolved && inference.errors().size() == 1 ? 0 : 1;
}
