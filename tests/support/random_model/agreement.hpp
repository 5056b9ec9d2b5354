#pragma once

// Soundness: a model inferred on named dims, and then bound, says nothing that inference on the numbers contradicts,
// and sizes at which the numbers fail break a condition.

#include <algorithm>
#include <cstddef>
#include <string>

#include "support/random_model/draft.hpp"

namespace support {

/// Puts numbers in place of A, B and C. A size that depends on data becomes unknown.
class dim_binding : public foreshape::detail::dim_algebra {
 public:
  explicit dim_binding(const dim_values& sizes) : sizes_(sizes) {}

  foreshape::dimension name(const foreshape::detail::name_token& token) override {
    const auto position = static_cast<std::size_t>(token.spelling[0] - 'A');
    if (position >= sizes_.size()) return foreshape::dimension::unknown();
    return sizes_[position];
  }

  /// The dims, and then the integer contents if they are known.
  std::vector<foreshape::dimension> numbers_of(const foreshape::tensor_info& tensor) {
    std::vector<foreshape::dimension> numbers;
    for (const foreshape::dimension& size : tensor.dims) numbers.push_back(rewrite(size));
    const foreshape::dimension count = rewrite(tensor.dims.element_count());
    if (!tensor.has_contents || !count.is_number()) return numbers;
    for (std::int64_t i = 0; i < count.number() && i < 16; ++i) {
      numbers.push_back(rewrite(tensor.at(static_cast<std::size_t>(i)).as_dimension()));
    }
    return numbers;
  }

  /// Whether a condition of `found` is false.
  bool breaks_a_condition(const foreshape::onnx::report& found) {
    for (const foreshape::onnx::node_condition& next : found.conditions) {
      const foreshape::dimension left = rewrite(next.claim.left);
      const foreshape::dimension right = rewrite(next.claim.right);
      if (!foreshape::detail::describe_fault(foreshape::detail::unknown_result(left, right)).empty()) return true;
      if (left.is_number() && right.is_number() && !next.claim.holds(left.number(), right.number())) return true;
    }
    return false;
  }

  /// Whether every dim of `found` has a number, and every element of its integer and bool scalars and vectors.
  bool settles(const foreshape::onnx::report& found) {
    for (const foreshape::onnx::value& next : found.values) {
      const bool holds_sizes = next.info.rank() <= 1 && foreshape::detail::holds_integers(next.info.type);
      if (!next.info.has_rank() || (holds_sizes && !next.info.has_contents)) return false;
      for (const foreshape::dimension& number : numbers_of(holds_sizes ? next.info : bare(next.info))) {
        if (!number.is_number()) return false;
      }
    }
    return true;
  }

 private:
  static foreshape::tensor_info bare(const foreshape::tensor_info& tensor) { return {tensor.type, tensor.dims}; }

  dim_values sizes_;
};

/// How much the comparisons have covered.
struct agreement_counts {
  std::size_t valid_bindings = 0;
  std::size_t invalid_bindings = 0;
  std::size_t numbers = 0;
};

inline bool agree(const foreshape::tensor_info& named, const foreshape::tensor_info& numeric, dim_binding& binding,
                  agreement_counts& counts) {
  const bool has_types = named.type != foreshape::dtype::unknown && numeric.type != foreshape::dtype::unknown;
  if (has_types && named.type != numeric.type) return false;
  if (!named.has_rank() || !numeric.has_rank()) return true;
  const std::vector<foreshape::dimension> bound = binding.numbers_of(named);
  const std::vector<foreshape::dimension> exact = binding.numbers_of(numeric);
  for (std::size_t i = 0; i < bound.size() && i < exact.size(); ++i) {
    if (!bound[i].is_number() || !exact[i].is_number()) continue;
    if (bound[i] != exact[i]) return false;
    ++counts.numbers;
  }
  return named.rank() == numeric.rank();
}

/// Whether the report says that it does not know a dim of `tensor`, or an element of one that lists sizes.
inline bool has_unknown_size(const foreshape::tensor_info& tensor) {
  const bool lists_sizes = tensor.dims.is_numeric() && tensor.rank() <= 1;
  if (!tensor.has_rank() || (lists_sizes && !tensor.has_contents)) return true;
  for (const foreshape::dimension& number : dim_binding({1, 1, 1}).numbers_of({tensor.type, tensor.dims})) {
    if (!number.is_number()) return true;
  }
  for (const foreshape::element& item : tensor.elements) {
    if (!item.is_real() && !dim_binding({1, 1, 1}).rewrite(item.numerator()).is_number()) return true;
  }
  return false;
}

/// The value of `named` that `id` stands for, if there is one.
inline const foreshape::onnx::value* reported(const foreshape::graph& nodes, const foreshape::onnx::report& named,
                                              foreshape::value_id id) {
  if (id == foreshape::value_id::absent) return nullptr;
  for (const foreshape::onnx::value& next : named.values) {
    if (foreshape::text_view(next.name) == nodes.value_name(id)) return &next;
  }
  return nullptr;
}

/// Whether the node with `label` is beyond conditions: it has an input of unknown size, or it takes a list of sizes
/// from data and so has no known rank.
inline bool reads_unknown_size(const foreshape::onnx::model& source, const foreshape::onnx::report& named,
                               const std::string& label) {
  const foreshape::graph& nodes = parts_of(source).graphs.main;
  const auto node = static_cast<foreshape::node_id>(std::stoul(label.substr(label.find('#') + 1)));
  const foreshape::onnx::value* const output = reported(nodes, named, nodes.outputs(node)[0]);
  const bool lacks_rank = output != nullptr && !output->info.has_rank();
  for (const foreshape::value_id id : nodes.inputs(node)) {
    const foreshape::onnx::value* const input = reported(nodes, named, id);
    if (input == nullptr) continue;
    if (input->kind != foreshape::onnx::value_kind::tensor || has_unknown_size(input->info)) return true;
    if (lacks_rank && input->info.type == foreshape::dtype::i64 && !input->info.has_contents) return true;
  }
  return false;
}

inline bool admits_lost_check(const foreshape::onnx::report& named) {
  return std::ranges::any_of(named.conditions, [](const auto& next) {
    return next.why_unchecked.starts_with("a check is too costly") || next.why_unchecked.starts_with("its divisor") ||
           next.why_unchecked.starts_with("its indices");
  });
}

/// Whether a header of the model would call it unproven at every size.
inline bool has_open_condition(const foreshape::onnx::report& named) {
  using foreshape::detail::onnx::is_open;
  return std::ranges::any_of(named.conditions,
                             [](const auto& next) { return is_open(next.claim.left) || is_open(next.claim.right); });
}

/// Where `named`, the report of `source`, goes wrong at `sizes`. Empty if it does not.
inline std::string disagreement(const foreshape::onnx::model& source, const foreshape::onnx::report& named,
                                const dim_values& sizes, agreement_counts& counts) {
  const foreshape::onnx::report numeric = infer(source, fixing(sizes));
  dim_binding binding(sizes);
  const bool is_refused = !named.errors.empty() || binding.breaks_a_condition(named);
  if (!numeric.errors.empty()) {
    ++counts.invalid_bindings;
    // What a subgraph that may not run requires is only an open condition of the model.
    const std::string failure = numeric.errors[0].reason.message;
    const bool is_in_subgraph = failure.find("(in the ") != std::string::npos;
    const bool is_own_limit = failure.find("the rank is above the limit") != std::string::npos;
    if (is_refused || is_own_limit) return "";
    if (has_open_condition(named) &&
        (is_in_subgraph || admits_lost_check(named) || reads_unknown_size(source, named, numeric.errors[0].node))) {
      return "";
    }
    return "every condition holds, but " + failure + ", against " + summary(named);
  }
  ++counts.valid_bindings;
  // On numbers, a kernel that does not fit is only a warning, since ONNX Runtime lets it pass.
  if (is_refused && !numeric.warnings.empty()) return "";
  if (is_refused) return binding.settles(numeric) ? "the numbers are valid, against " + summary(named) : "";
  for (std::size_t i = 0; i < named.values.size(); ++i) {
    if (agree(named.values[i].info, numeric.values[i].info, binding, counts)) continue;
    return foreshape::detail::format_message(
        "{} is {}, but on the numbers {}", {named.values[i].name, to_string(foreshape::abstract(named.values[i].info)),
                                            to_string(foreshape::abstract(numeric.values[i].info))});
  }
  return "";
}

/// Compares at the witness and at `binding_count - 1` other sizes.
inline std::string disagreement(const model_draft& draft, choices& source, int binding_count,
                                agreement_counts& counts) {
  const auto model = foreshape::onnx::model::from_bytes(model_bytes(draft.text));
  const foreshape::onnx::report named = infer(model);
  dim_values sizes = draft.witness;
  for (int round = 0; round < binding_count; ++round) {
    const std::string found = disagreement(model, named, sizes, counts);
    if (!found.empty()) {
      return foreshape::detail::format_message("at A={}, B={}, C={}: {}", {sizes[0], sizes[1], sizes[2], found});
    }
    // Tiny sizes collide and are 1, and a change to one name often keeps a model valid.
    if (round % 2 == 0) sizes = draft.witness;
    for (std::int64_t& size : sizes) size = source.one_in(2) ? size : source.between(1, round % 3 == 0 ? 2 : 12);
  }
  return "";
}

}  // namespace support
