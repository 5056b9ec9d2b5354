#pragma once

// Finds what infers each op that a model uses.

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "foreshape/onnx/adapters.hpp"
#include "foreshape/onnx/inference/custom_ops.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/ops/branch.hpp"
#include "foreshape/onnx/ops/loop.hpp"
#include "foreshape/onnx/ops/optional.hpp"
#include "foreshape/onnx/ops/scan.hpp"
#include "foreshape/onnx/ops/sequence.hpp"
#include "foreshape/onnx/signatures.hpp"

namespace foreshape::detail::onnx {

/// How the nodes of one `op_use` are inferred. For an unknown op nothing is set.
struct op_handler {
  void (*on_tensors)(op_call&) = nullptr;
  void (*on_values)(value_call&) = nullptr;
  bool renames_axes = false;
  /// For an op on tensors that exists at the model's opset.
  std::optional<parsed_signature> checked_by{};
  /// A position among the model's functions.
  std::optional<std::size_t> function{};
  /// From the caller's options.
  op_overloads custom{};

  [[nodiscard]] bool is_unknown() const {
    return on_tensors == nullptr && on_values == nullptr && !function && custom.empty();
  }
};

/// The built-in ops of one domain, by name.
using domain_ops = std::unordered_map<std::string_view, op_handler>;

/// The built-in ops, by domain.
inline const std::map<std::string_view, domain_ops>& built_in_ops() {
  static const std::map<std::string_view, domain_ops> all = [] {
    std::map<std::string_view, domain_ops> domains;
    for (const adapter_table& table : adapter_tables) {
      for (const adapter& row : table) {
        domains[row.domain][row.op] = {.on_tensors = row.infer, .renames_axes = row.renames_axes};
      }
    }
    const auto add_family = [&](const auto& table) {
      for (const value_adapter& row : table) {
        domains[""][row.op] = {.on_values = row.infer, .renames_axes = row.renames_axes};
      }
    };
    add_family(branch_adapters);
    add_family(loop_adapters);
    add_family(optional_adapters);
    add_family(scan_adapters);
    add_family(sequence_adapters);
    return domains;
  }();
  return all;
}

inline op_handler built_in_handler(const op_use& use) {
  const auto domain = built_in_ops().find(use.domain);
  if (domain == built_in_ops().end()) return {};
  const auto found = domain->second.find(use.op);
  if (found == domain->second.end()) return {};
  op_handler handler = found->second;
  const signature* const written =
      handler.on_tensors != nullptr ? find_signature(use.domain, use.op, use.opset) : nullptr;
  if (written != nullptr) handler.checked_by = *written;
  return handler;
}

/// A handler for each of `model.ops`. As in runtimes, an op that exists at the model's opset goes before a function of
/// its name. Throws `unusable` if `custom` does not fit the model.
inline std::vector<op_handler> find_handlers(const model_graphs& model,
                                             const std::vector<foreshape::onnx::custom_op>& custom) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::size_t> functions;
  for (std::size_t i = 0; i < model.message.functions.size(); ++i) {
    const function_message& function = model.message.functions[i];
    functions[{function.domain, function.name, function.overload}] = i;
  }
  std::vector<op_handler> handlers;
  std::set<std::string> unknown;
  handlers.reserve(model.ops.size());
  for (const op_use& use : model.ops) {
    const auto function = functions.find({use.domain, use.op, use.overload});
    const op_handler built_in = built_in_handler(use);
    const bool exists = use.overload.empty() && (built_in.checked_by.has_value() || built_in.on_values != nullptr);
    handlers.push_back(exists || function == functions.end() ? built_in : op_handler{.function = function->second});
    if (custom.empty()) continue;
    if (handlers.back().is_unknown()) unknown.insert(option_name_of(use));
    op_overloads overloads = overloads_of(use, custom);
    if (!overloads.empty()) handlers.back() = {.custom = std::move(overloads)};
  }
  for (const foreshape::onnx::custom_op& given : custom) {
    require_op(model, given.name, unknown);
  }
  return handlers;
}

}  // namespace foreshape::detail::onnx
