#pragma once

// What inference says of a model. It owns all its text, and does not depend on the model.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/abstract/tensor_info.hpp"
#include "foreshape/core/condition.hpp"
#include "foreshape/core/dim/names.hpp"
#include "foreshape/core/working_sizes.hpp"
#include "foreshape/graph/model_cost.hpp"
#include "foreshape/onnx/options.hpp"
#include "foreshape/onnx/python_syntax.hpp"

namespace foreshape::onnx {

/// What a value is. An optional that is known to have an element counts as that element, and a map as unknown.
enum class value_kind : std::uint8_t { unknown, tensor, sequence, optional };

/// A value of the model's main graph.
struct value {
  std::string name;
  value_kind kind = value_kind::unknown;
  /// A tensor; or what all the tensors in a sequence or an optional have in common.
  tensor_info info{};
  /// Whether part of `info` is not inferred, but taken from the file's declaration.
  bool is_declared = false;
};

/// An output of the model.
struct output : value {
  /// Empty if every dim is a number or a formula of the inputs. Otherwise it names the node that lost the knowledge.
  std::string why_unknown{};
};

/// A named dim.
struct symbol {
  /// What `to_python` calls it: its name, unless Python would not take that.
  std::string identifier;
  std::int64_t lower = 1;
  std::int64_t upper = detail::int64_max;
  /// Whether it is at least 1 only because no option says otherwise.
  bool is_assumed = false;
};

/// What the sizes must satisfy, and the node that asks for it.
struct node_condition {
  std::string node;
  condition claim;
  /// Empty unless it stands for checks that inference could not make. `claim` is then opaque, and no size settles it.
  std::string why_unchecked{};

  /// The named dims that it is about.
  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> all;
    for (const detail::name_token& token : detail::collected_names(claim.left, claim.right)) {
      all.insert(detail::name_of(token));
    }
    return all;
  }
};

/// A proof that the model cannot run.
struct node_error {
  /// Empty for a fault that belongs to no node. An unnamed node goes by its op and position, as in "Relu#3".
  std::string node;
  /// The message has the op, its inputs and the clash.
  refusal reason;
};

/// Something that inference went on without, such as an unknown op or a stale declaration.
struct warning {
  /// Empty if it belongs to no node.
  std::string node;
  std::string message;
};

/// The result of `infer`.
struct report {
  /// The inputs that a caller must give, in the model's order. Those with a default are among `values` only.
  std::vector<value> inputs;
  std::vector<output> outputs;
  /// Inputs, initializers and the results of nodes.
  std::vector<value> values;
  /// By name. The names that inference makes up, such as `_7`, are not listed.
  std::map<std::string, symbol, std::less<>> symbols;
  std::vector<node_condition> conditions;
  std::vector<node_error> errors;
  std::vector<warning> warnings;
  /// What `infer` was given.
  options chosen{};
  /// Only if the options ask for it.
  std::optional<model_cost> cost{};

  /// A dim that is not `?` as a Python expression, such as "(height + 1) // 2".
  [[nodiscard]] std::string to_python(const dimension& size) const { return printer().print(size); }
  /// A condition as a Python expression, such as "past + seq <= 512". An opaque one is the variable `_unchecked`.
  [[nodiscard]] std::string to_python(const condition& claim) const { return printer().print(claim); }

  /// The sizes of the symbol `name` that meet the conditions on it alone. The set is not known if there is no such
  /// symbol, or if the report has errors.
  [[nodiscard]] size_set working_sizes(std::string_view name) const {
    const auto found = symbols.find(name);
    if (found == symbols.end() || !errors.empty()) return {};
    dynamic_array<condition> claims;
    for (const node_condition& next : conditions) {
      claims.push_back(next.claim);
    }
    return foreshape::working_sizes(claims, dimension::named(name, found->second.lower, found->second.upper));
  }

 private:
  [[nodiscard]] detail::onnx::python_printer printer() const {
    return detail::onnx::python_printer([this](std::string_view name) {
      const auto found = symbols.find(name);
      return found != symbols.end() ? found->second.identifier : detail::onnx::python_identifier(name);
    });
  }
};

}  // namespace foreshape::onnx
