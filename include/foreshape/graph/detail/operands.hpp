#pragma once

// Turns a node's cleaned inputs into what a rule sees: tensors, each with its layout and its pending mark.

#include <cstddef>

#include "foreshape/graph/detail/input_walk.hpp"
#include "foreshape/graph/report.hpp"

namespace foreshape::detail {

/// What is kept of an abstract whose shape is not to be trusted: the dtypes, and whether it is a list or a tuple.
constexpr abstract dtype_only(const abstract& described) {
  if (tensor_list::is_list(described)) {
    return tensor_list(tensor_list::from_abstract(described).type(), shape::unranked()).to_abstract();
  }
  if (described.kind() != abstract_kind::tuple) return abstract(tensor_info{described.info().type});
  dynamic_array<abstract> items;
  for (const abstract& item : described.items()) items.push_back(dtype_only(item));
  return abstract::tuple_of(moved(items));
}

/// Holds the tensors that it makes, until it is told to start on another node.
class operand_maker {
 public:
  constexpr void start(std::size_t input_count) {
    clear(made_);
    input_count_ = input_count;
  }

  constexpr operand make(const inference_state& state, rule_context& check, node_id consumer,
                         const found_input& input) {
    const abstract* described = input.described;
    const graph& source = state.pass.source();
    if (input.value == value_id::absent) {
      described = &keep(abstract(abstract_parts{abstract_kind::none}));
    } else if (!described->is_tensor() && !tensor_list::is_list(*described)) {
      described = &keep(abstract(converted(source, check, input)));
    } else if (input.is_pending) {
      described = &keep(dtype_only(*described));
    } else if (state.options.train && source.origin(input.value) == value_origin::literal &&
               described->info().dims == shape()) {
      described = &keep(*described);
      parts_of(made_.back()).info.dims.push_back(1);
    }
    operand made{described, &described->info(), state.value_layout(input.value, input.item), input.is_pending};
    if (made.layout == data_layout::unset) made.layout = state.stated_layout(consumer);
    if (described->kind() == abstract_kind::keyword) {
      tensor_info seen = tensor_list::from_abstract(*described).as_tensor();
      if (input.is_pending) seen.dims = shape::unranked();
      made.tensor = &keep(abstract(moved(seen))).info();
    }
    return made;
  }

 private:
  /// The tensor for an input that is neither a tensor nor a tensor list.
  static constexpr tensor_info converted(const graph& source, rule_context& check, const found_input& input) {
    const abstract& described = *input.described;
    const value_origin origin = source.origin(input.value);
    const bool is_undescribed = described.kind() == abstract_kind::any;
    if (input.is_pending && is_undescribed) return {};
    if (origin == value_origin::undefined && is_undescribed) {
      check.fail(error_kind::value, "the input '{}' is defined by no node, input or parameter",
                 {source.value_name(input.value)});
    } else if (origin == value_origin::literal || origin == value_origin::undefined) {
      return literal_as_tensor(check, described);
    } else {
      const bool is_tuple = described.kind() == abstract_kind::tuple;
      check.fail(error_kind::type, "an input must be a tensor, not {}{}",
                 {to_string(described), is_tuple ? "; TupleGetItem takes one out" : ""});
    }
    return {};
  }

  constexpr const abstract& keep(abstract made) {
    // Operands point here, so there is room for all from the start: a pending list needs two.
    if (made_.empty()) made_.reserve(2 * input_count_);
    made_.push_back(moved(made));
    return made_.back();
  }

  dynamic_array<abstract> made_;
  std::size_t input_count_ = 0;
};

}  // namespace foreshape::detail
