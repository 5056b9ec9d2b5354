// Small files that ask for something huge. Each must end with a true answer, an unknown or a refusal.

#include <string>

#include "support/catch.hpp"
#include "support/infer_text.hpp"

namespace {

using support::summary;

const std::string numbers = R"(
  weight zero: i64[]{0}
  weight one: i64[]{1}
  weight many: i64[]{1099511627776}
  weight many_items: i64[1]{1099511627776}
  weight trips: i64[]{1152921504606846976}
  input x: f32[A,B,C]
  v0 = Shape<end=1>(x)
  other = Shape<start=1, end=2>(x)
)";

/// `count` copies of `step`, in which `[` is the number of the copy and `]` that of the next.
std::string chain(const std::string& step, int count) {
  std::string source = numbers;
  for (int level = 0; level < count; ++level) {
    for (const char next : step + "\n") {
      if (next == '[' || next == ']') {
        source += std::to_string(next == '[' ? level : level + 1);
      } else {
        source += next;
      }
    }
  }
  return source + "output v" + std::to_string(count);
}

/// Loops of 64 trips, `depth` inside each other, around one node.
std::string nested_loops(int depth, const std::string& node) {
  const std::string opening = "graph\n input i\n input go\n input v\n";
  const std::string closing = "\n output go\n output next\n end\n";
  std::string source = "input x: f32[A]\n weight trips: i64[]{64}\n" + opening + node + closing;
  for (int level = 1; level < depth; ++level) {
    source += opening;
    source += "next = Loop<body=@" + std::to_string(level - 1) + ">(trips, _, v)";
    source += closing;
  }
  return source + "y = Loop<body=@" + std::to_string(depth - 1) + ">(trips, _, x)\n output y";
}

TEST_CASE("A tensor of 2^40 items has a shape, and its items are not listed") {
  const auto result = [](const std::string& node) { return summary(numbers + "y = " + node + "\n output y"); };
  CHECK(result("Range(zero, many, one)") == "i64[1099511627776]");
  CHECK(result("Expand(v0, many_items)").starts_with("i64[1099511627776]"));
  CHECK(result("Tile(v0, many_items)").starts_with("i64[1099511627776]"));
  CHECK(result("ConstantOfShape<value=i64[1]{7}>(many_items)").starts_with("i64[1099511627776]"));
}

TEST_CASE("A list of 2^40 sizes or pieces is not made") {
  const std::string ones = numbers + "ones = ConstantOfShape<value=i64[1]{1}>(many_items)\n";
  CHECK(summary(ones + "y = ConstantOfShape(ones)\n output y") == "f32[*]");
  CHECK(summary(ones + "s = SplitToSequence(ones)\n y = SequenceLength(s)\n output y") == "i64[]{1099511627776}");
}

TEST_CASE("A Loop of 2^60 trips is not followed, even where its body doubles a size") {
  const std::string body = "graph\n input i\n input go\n input v\n next = Concat<axis=0>(v, v)\n output go\n";
  CHECK(summary(numbers + body + "output next\n end\n y = Loop<body=@0>(trips, _, x)\n output y") == "f32[_,B,C]");
}

TEST_CASE("A formula that doubles at each node becomes unknown") {
  CHECK(summary(chain("s[ = Add(v[, other)\n v] = Mul(s[, s[)", 200)).starts_with("i64[1]"));
  CHECK(summary(chain("s[ = Div(other, v[)\n t[ = Mod(v[, other)\n v] = Max(s[, t[)", 200)).starts_with("i64[1]"));
}

TEST_CASE("A size that costs too much is unknown with a reason, and the rest is still inferred") {
  const std::string step = "s[ = Div(other, v[)\n t[ = Mod(v[, other)\n u[ = Max(s[, t[)\n v] = Add(u[, v[)";
  const std::string source = chain(step, 300) + "\n y = ConstantOfShape(v300)\n z = Flatten<axis=2>(x)\n";
  const foreshape::onnx::report found = support::infer_text(source + "output y\n output z");
  CHECK(found.errors.empty());
  CHECK_THAT(found.outputs[1].why_unknown, Catch::Matchers::Matches(".*too costly.*"));
  CHECK(to_string(found.outputs[2].info.dims) == "[A*B,C]");
  CHECK(support::unchecked(found).find("a check is too costly to work out") != std::string::npos);
  CHECK(generate_header(found, "costly").find(R"("?", "==", "?"),  // not checked: "a check is too)") !=
        std::string::npos);
}

std::string joining(int count) {
  std::string inputs;
  std::string names;
  for (int i = 0; i < count; ++i) {
    inputs += "input x" + std::to_string(i) + ": f32[B" + std::to_string(i) + ",1]\n";
    names += (i == 0 ? "x" : ", x") + std::to_string(i);
  }
  return inputs + "y = Concat<axis=1>(" + names + ")\n output y";
}

std::size_t steps_to_infer(const std::string& source) {
  namespace inner = foreshape::detail::onnx;
  const auto model = foreshape::onnx::model::from_bytes(support::model_bytes(source));
  const foreshape::onnx::options chosen;
  inner::work_budget budget(1);
  inner::model_inputs inputs(parts_of(model).graphs, chosen, inner::purpose::reporting);
  inner::infer_model(parts_of(model).graphs, inputs);
  return budget.spent();
}

TEST_CASE("Hundreds of inputs with sizes of their own are joined in linear work") {
  const foreshape::onnx::report found = support::infer_text(joining(400));
  CHECK(summary(found).starts_with("f32[B0,400]"));
  CHECK(found.conditions.size() == 399);
  CHECK(steps_to_infer(joining(400)) < 5 * steps_to_infer(joining(200)) / 2);
}

TEST_CASE("Contents that double at each node stop being listed") {
  CHECK(summary(chain("v] = Concat<axis=0>(v[, v[)", 50)).starts_with("i64[1125899906842624]"));
}

TEST_CASE("Loops inside loops stop being followed") {
  CHECK(summary(nested_loops(8, "next = Relu(v)")) == "f32[A]");
}

TEST_CASE("A model that takes too many steps is refused") {
  const std::string long_name(100'000, 'n');
  CHECK_THROWS_WITH(summary(nested_loops(3, long_name + ": next = Concat<axis=0>(v, x)")),
                    "ValueError: the model's shapes take more than the limit of 150008000 steps to infer; "
                    "it ran out at node \"Loop#0\"");
}

}  // namespace
