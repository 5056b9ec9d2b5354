#pragma once

// Runs one op adapter on a node written as in node_text.hpp, with tensors in the text notation as its inputs.

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/onnx/op_call.hpp"
#include "support/catch.hpp"
#include "support/node_text.hpp"

namespace support {

/// The outputs and conditions, as in "f32[B,4], i64[B] if B >= 2 and T == 3", or the refusal, as in "ValueError: ...".
/// A size that depends on contents is `_0`, then `_0_1`. Without an opset the node has the newest.
inline std::string run_node(foreshape::detail::onnx::adapter_table table, std::string_view line) {
  namespace fs = foreshape;
  const node_text node = read_node_text(line);
  std::vector<fs::tensor_info> tensors(node.inputs.size());
  std::vector<const fs::tensor_info*> inputs(node.inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (node.inputs[i] != "_") inputs[i] = &(tensors[i] = fs::parse(node.inputs[i]).info());
  }
  std::vector<fs::abstract> outputs(node.output_count);
  fs::rule_context check(node.op, {.fresh_name_seed = 0});
  const fs::detail::onnx::op_description description{
      node.op, node.domain, node.opset == 0 ? 27 : node.opset, {node.attributes.data(), node.attributes.size()}};
  fs::detail::onnx::op_call call(check, description, {inputs.data(), inputs.size()}, outputs.data(), outputs.size());

  const fs::detail::onnx::adapter* found = nullptr;
  for (const fs::detail::onnx::adapter& row : table) {
    if (row.op == node.op && row.domain == node.domain) found = &row;
  }
  if (found == nullptr) return "the table has no such op";
  found->infer(call);

  std::string answer;
  for (fs::abstract& output : outputs) {
    for (fs::dimension& size : parts_of(output).info.dims) {
      size = check.simplify(size);
    }
    if (!check.possible(output.info().dims)) return to_string(check.reason());
    answer += (answer.empty() ? "" : ", ") + std::string(to_string(output).c_str());
  }
  const char* separator = " if ";
  for (const fs::condition& claim : check.conditions()) {
    if (claim.is_opaque()) continue;
    answer += separator + std::string(to_string(claim).c_str());
    separator = " and ";
  }
  return answer;
}

/// A node, and what `run_node` must give. Of a refusal, the beginning is enough.
struct node_case {
  std::string_view line;
  std::string_view expected;
};

inline void check_nodes(foreshape::detail::onnx::adapter_table table, std::initializer_list<node_case> cases) {
  for (const node_case& next : cases) {
    INFO(std::string(next.line));
    std::string answer = run_node(table, next.line);
    if (next.expected.find("Error") != std::string_view::npos && answer.starts_with(next.expected)) {
      answer = next.expected;
    }
    CHECK(answer == std::string(next.expected));
  }
}

}  // namespace support
