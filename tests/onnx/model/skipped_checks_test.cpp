// A check that inference cannot make leaves an open condition, and one that it can make leaves none.

#include <string>

#include "support/catch.hpp"
#include "support/infer_text.hpp"

namespace {

using support::infer_text;
using support::summary;
using support::unchecked;

const std::string given = R"(
  input x: f32[B,T]
  input flag: bool[]
  input count: i64[]
  input ids: i64[B]
  weight table: f32[32,2]
  weight yes: bool[]{1}
  weight zero: i64[]{0}
  weight one: i64[]{1}
  weight eight: i64[]{8}
  weight first: i64[1]{0}
  weight thirds: i64[2]{3,-1}
  dims = Shape(x)
  length = Gather(dims, one)
  places = Range(zero, length, one)
)";

std::string branches(const std::string& flag, const std::string& then_node, const std::string& else_node) {
  return "graph\n a = " + then_node + "\n output a\n end\n graph\n a = " + else_node + "\n output a\n end\n" +
         "chosen = If<then_branch=@0, else_branch=@1>(" + flag + ")\n";
}

/// A loop that carries `v`, which starts at 1, and stacks `each`.
std::string loop(const std::string& trips, const std::string& each, const std::string& next = "Identity(v)") {
  return "graph\n input i\n input go\n input v\n next = " + next + "\n each = " + each +
         "\n output go\n output next\n output each\n end\n last, y = Loop<body=@0>(" + trips + ", yes, one)";
}

/// Buckets of the logarithm of each position, as in T5.
std::string buckets(const std::string& last) {
  return "weight last: i64[]{" + last + "}\n real = Cast<to=1>(places)\n log = Log(real)\n far = Cast<to=7>(log)\n" +
         "capped = Min(far, last)\n is_near = Less(places, eight)\n bucket = Where(is_near, places, capped)\n" +
         "y = Gather(table, bucket)";
}

TEST_CASE("Each check that is not made leaves an open condition, in the report and in the header") {
  const std::string cases[][2] = {
      {"y = my.Fused(x)", "the op my.Fused is unknown"},
      {"input any: f32[*]\n y = Transpose<perm=[1,0]>(any)", "the rank of an input is not known"},
      {"input untyped\n y = Squeeze(untyped, first)", "the rank of an input is not known"},
      {"graph\n output x\n end\n y = Relu<decoder=@0>(x)", "the graph inside it"},
      {"input maybe: opt<f32[2]>\n y = OptionalGetElement(maybe)", "may be empty"},
      {"input sizes: i64[2]\n y = Reshape(x, sizes)", "is not known"},
      {"input axes: i64[1]\n y = Slice(x, first, first, axes)", "its axes are not known"},
      {"input items: seq<f32[_,_]>\n y = ConcatFromSequence<axis=0>(items)", "may differ in shape"},
      {"y = Range(zero, count, one)\n declare y: i64[5]", "declaration"},
      {"opset 99\n y = Relu(x, x)", "may have changed"},
      {"opset com.microsoft 1\n y = com.microsoft.Gelu(x, x)", "more inputs or outputs"},
      {"weight pads: i64[2]{3,0}\n weight two: f32[2]\n y = Pad<mode='reflect'>(two, pads)", "reflects only"},
      {"y = Div(places, places)", "its divisor may be 0"},
      {buckets("32"), "its indices follow from sizes"},
      {"real = Cast<to=1>(places)\n wave = Exp(real)\n at = Cast<to=7>(wave)\n y = Gather(table, at)", "its indices"},
      {branches("flag", "Identity(places)", "Neg(places)") + "y = Gather(table, chosen)", "its indices"},
      {branches("flag", "Reshape(x, thirds)", "Relu(x)") + "y = Relu(chosen)", "need not run"},
      {branches("flag", "MatMul(table, table)", "Relu(x)") + "y = Relu(chosen)", "only one branch can succeed"},
      {loop("count", "Reshape(x, thirds)"), "need not run"},
      {loop("count", "MatMul(table, table)"), "its body fails"},
      {loop("count", "Gather(table, i)"), "changes from trip to trip"},
      {loop("length", "Gather(table, v)", "Mul(v, eight)"), "its indices"},
      {loop("length", "Range(zero, i, one)"), "may differ in shape from trip to trip"},
  };
  for (const auto& [nodes, reason] : cases) {
    const foreshape::onnx::report found = infer_text(given + nodes + "\n output y");
    INFO(nodes << "\n" << summary(found) << "\n" << unchecked(found));
    REQUIRE(found.errors.empty());
    CHECK(unchecked(found).find(reason) != std::string::npos);
    CHECK(generate_header(found, "model").find(R"("?", "==", "?"))") != std::string::npos);
  }
}

TEST_CASE("Data, and checks that hold wherever they run, leave no condition") {
  const std::string cases[] = {
      "y = Gather(table, ids)",
      "y = Div(ids, ids)",
      "y = NonZero(x)",
      "y = Slice(x, first, end)\n input end: i64[1]",
      buckets("31"),
      branches("flag", "Relu(x)", "Neg(x)") + "y = Relu(chosen)",
      "long = Greater(length, eight)\n" + branches("long", "Gather<axis=1>(x, eight)", "Gather<axis=1>(x, zero)") +
          "y = Relu(chosen)",
      loop("length", "Gather<axis=1>(x, i)"),
      loop("count", "Relu(x)"),
      "graph\n input row\n output row\n end\n y = Scan<body=@0, num_scan_inputs=1>(x)",
  };
  for (const std::string& nodes : cases) {
    const foreshape::onnx::report found = infer_text(given + nodes + "\n output y");
    INFO(nodes << "\n" << summary(found) << "\n" << unchecked(found));
    CHECK((found.errors.empty() && found.conditions.empty()));
  }
}

TEST_CASE("A condition on a size that depends on data stays open in the header") {
  const auto found = infer_text(given + "set = NonZero(x)\n cut: y = Reshape(set, thirds)\n output y");
  CHECK(generate_header(found, "model").find(R"(condition("cut", "?", "==", "?"))") != std::string::npos);
}

TEST_CASE("What a loop needs of its last trip, and a division of its divisor, are conditions on sizes") {
  CHECK(summary(given + loop("length", "Gather(table, i)") + "\n output y") == "f32[T,2] if T <= 32");
  CHECK(summary(given + "less = Sub(length, eight)\n y = Div(ids, less)\n output y") == "i64[B] if T - 8 != 0");
}

TEST_CASE("Stored indices that are too many to list are checked") {
  const auto stored = [](int step) {
    std::string numbers;
    for (int i = 0; i < 2000; ++i) numbers += (i == 0 ? "" : ",") + std::to_string(i * step % 2000);
    return given + "weight stored: i64[2000]{" + numbers + "}\n output y\n";
  };
  CHECK(summary(stored(7) + "y = Gather<axis=1>(x, stored)") == "f32[B,2000] if T >= 2000");
  const auto found = infer_text(
      stored(1) + "stop = Unsqueeze(length, first)\n at = Slice(stored, first, stop)\n y = Gather(table, at)");
  CHECK(to_string(found.working_sizes("T")) == "1 to 32");
}

}  // namespace
