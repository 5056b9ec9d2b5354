#pragma once

// What the ops on sequences, optionals and subgraphs see of a node: an `op_call`, whole values, and a way to infer a
// body.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/graph/detail/node_visit.hpp"
#include "foreshape/onnx/inference/flag_claims.hpp"
#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/report.hpp"
#include "foreshape/onnx/values.hpp"

namespace foreshape::detail::onnx {

/// What inferring a subgraph or a function once gave.
struct body_result {
  /// Meaningful only if `succeeded`.
  std::vector<abstract> outputs;
  /// What holds whenever the body has run.
  condition_list conditions;
  std::optional<foreshape::onnx::node_error> error;
  /// False after an error, and if a limit kept the body from being inferred.
  bool succeeded = false;
  /// Where the first output is a bool, what holds just when it is true, if that is known.
  std::optional<condition_list> flag_claims{};
  /// Its position among the model's graphs.
  std::size_t graph = 0;
};

/// Whether trying what follows from a branch also tries the branches of later Ifs, which costs much more.
enum class lookahead : std::uint8_t { plain, through_branches };

/// The services of the graph that a node is in.
class node_host {
 public:
  /// Infers a subgraph, given by its position among the model's graphs, with what `visit` knows.
  virtual body_result infer_subgraph(node_visit& visit, std::size_t position, std::vector<abstract> inputs) = 0;
  /// Refuses the visited node for a fault inside `place`, and puts the blame on the inner node.
  virtual void refuse_for(node_visit& visit, std::string_view place, const foreshape::onnx::node_error& inner) = 0;
  virtual void warn(const node_visit& visit, std::string message) = 0;
  /// Whether a node soon after the visited one is found to be refused if it gives `outputs`.
  virtual bool leads_to_fault(const node_visit& visit, const std::vector<abstract>& outputs, lookahead depth) = 0;
  /// For the cost of a loop: the last `bodies` inferences of its body each stand for `times` trips.
  virtual void note_runs(std::size_t bodies, const dimension& times) = 0;
  /// Says that the If at hand can take only this one of the model's graphs.
  virtual void note_taken(std::size_t branch) = 0;
  /// What is noted of the bools in this graph.
  virtual flag_notes& flags() = 0;
  /// Whether there is work to spare for following a loop trip by trip.
  [[nodiscard]] virtual bool may_unroll() const = 0;
  /// Whether the shapes go into a file, which other tools infer again.
  [[nodiscard]] virtual bool is_for_saving() const = 0;

 protected:
  ~node_host() = default;
};

/// One node whose inputs or outputs need not be tensors.
class value_call : public op_call {
 public:
  value_call(const op_call& tensors, node_visit& visit, node_host& host)
      : op_call(tensors), visit_(visit), host_(host) {}

  [[nodiscard]] node_visit& visit() { return visit_; }
  [[nodiscard]] node_host& host() { return host_; }

  /// A required input, whatever its kind.
  const abstract& value(std::size_t position) {
    if (visit_.has_input(position)) return *visit_.inputs[position];
    check.fail(error_kind::type, "input {} is required", {position});
    static const abstract nothing_known;
    return nothing_known;
  }

  /// The inputs from `first` up to, but without, `last`.
  std::vector<abstract> values(std::size_t first, std::size_t last) {
    std::vector<abstract> list;
    for (std::size_t position = first; position < last; ++position) {
      list.push_back(value(position));
    }
    return list;
  }

  /// A required input that is a sequence, or of which nothing is known.
  const abstract& sequence(std::size_t position) {
    const abstract& given = is_undecided_optional(value(position)) ? value(position).items()[0] : value(position);
    if (given.is_tensor()) check.fail(error_kind::type, "input {} must be a sequence, not a tensor", {position});
    return given;
  }

  /// A required input that is a tensor.
  const tensor_info& tensor(std::size_t position) {
    if (is_sequence(value(position))) {
      check.fail(error_kind::type, "input {} must be a tensor, not a sequence", {position});
    }
    return input(position);
  }

  void set_value(std::size_t position, abstract result) {
    if (position < output_count()) visit_.outputs[position] = std::move(result);
  }

  /// Infers the subgraph in the attribute `name`, with what `knowing` knows. It must give at least `least_outputs`.
  body_result infer_body(std::string_view name, std::vector<abstract> given, std::size_t least_outputs,
                         node_visit& knowing) {
    if (require_attribute(name) == nullptr || check.failed()) return {};
    body_result result = host_.infer_subgraph(knowing, find_attribute(name)->graph, std::move(given));
    if (result.succeeded && result.outputs.size() < least_outputs) {
      check.fail(error_kind::type, "the {} must have {} outputs, not {}", {name, least_outputs, result.outputs.size()});
      return {};
    }
    return result;
  }

  body_result infer_body(std::string_view name, std::vector<abstract> given, std::size_t least_outputs) {
    return infer_body(name, std::move(given), least_outputs, visit_);
  }

  /// What holds just when the bool in an input is `truth`, if that is known.
  [[nodiscard]] std::optional<condition_list> claims_of(std::size_t position, bool truth) const {
    return flag_reader(visit_.pass, host_.flags()).claims(visit_.source.inputs(visit_.node)[position], truth);
  }

  /// Reports the error of a body. It is the model's only if the body surely runs.
  void report(const body_result& result, std::string_view name, bool surely_runs) {
    if (!result.error) return;
    if (surely_runs) return host_.refuse_for(visit_, name, *result.error);
    host_.warn(visit_, format_message("its {} fails if it runs: node \"{}\": {}",
                                      {name, result.error->node, to_string(result.error->reason)}));
  }

  /// Leaves the node unchecked unless `claim`, of a body that need not run, holds whenever `running` does.
  void check_if_run(const rule_context& running, const condition& claim) {
    if (running.failed() || running.proves(claim.demands, claim.left, claim.right)) return;
    leave_unchecked("a body that need not run has conditions of its own");
  }

  /// Replaces each `?` in a tensor's shape or a sequence's length by a name, so that its uses are known to be equal.
  abstract with_named_sizes(abstract result) {
    for (dimension& size : parts_of(result).info.dims) {
      if (size.is_unknown()) size = check.data_dependent();
    }
    return result;
  }

 private:
  node_visit& visit_;
  node_host& host_;
};

/// Makes the conditions of a body that surely runs the node's own.
inline void keep_conditions(rule_context& check, array_view<condition> conditions) {
  for (const condition& claim : conditions) {
    check.require(claim.demands, claim.left, claim.right, "the conditions of its body must hold");
  }
}

/// Whether the bool in `flag` is true, if that can be proved or refuted.
inline std::optional<bool> truth_of(const rule_context& check, const abstract& flag) {
  const dimension truth = sole_integer(flag);
  if (truth.is_unknown()) return std::nullopt;
  if (check.proves(relation::equal, truth, 0)) return false;
  if (check.proves(relation::at_most, 1, truth)) return true;
  return std::nullopt;
}

/// A tensor of rank 0 with known contents.
inline abstract known_scalar(dtype type, dimension number) {
  return abstract(tensor_info{type, shape(), true, {element::integer(moved(number))}});
}

/// An op of ai.onnx that takes or gives more than tensors.
struct value_adapter {
  std::string_view op;
  void (*infer)(value_call&);
  bool renames_axes = false;
};

}  // namespace foreshape::detail::onnx
