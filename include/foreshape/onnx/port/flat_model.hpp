#pragma once

// A model as one list of nodes: functions are inlined, a decided If is its branch, and loops are unrolled.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/onnx/attribute.hpp"
#include "foreshape/onnx/report.hpp"

namespace foreshape::detail::port {

/// Stands for an omitted input or output.
inline constexpr std::size_t omitted = SIZE_MAX;

struct flat_value {
  std::string_view name;
  /// As inference has it.
  abstract described;
  /// The TensorProto of an initializer or a Constant.
  std::string_view stored{};
};

struct flat_node {
  std::string label;
  std::string_view op;
  std::string_view domain{};
  std::int64_t opset = 0;
  std::vector<onnx::attribute> attributes{};
  /// Positions among the model's values.
  std::vector<std::size_t> inputs{};
  std::vector<std::size_t> outputs{};
  /// Why its subgraphs could not be inlined.
  std::string obstacle{};
};

/// The domain of the nodes that unrolling adds.
inline constexpr std::string_view unrolling_domain = "(unrolling)";

struct flat_model {
  std::vector<flat_value> values;
  /// Each comes after those that it reads from.
  std::vector<flat_node> nodes;
  std::vector<std::size_t> inputs;
  std::vector<std::size_t> outputs;
  /// What the sizes satisfy in any run that succeeds.
  condition_list facts;
  /// If there are any, the rest is incomplete.
  std::vector<foreshape::onnx::node_error> errors;
};

}  // namespace foreshape::detail::port
