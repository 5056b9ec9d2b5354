#pragma once

// The nodes that compute nothing: Depend, MakeTuple, TupleGetItem, UpdateState and the control ops. Their consumers
// look through most of them, but each still gets a result of its own.

#include <cstddef>

#include "foreshape/graph/detail/operands.hpp"

namespace foreshape::detail {

/// How deep MakeTuple and subgraphs may nest.
inline constexpr std::size_t max_graph_nesting = 64;

/// Takes the parts of `whole` from `room`. False if they are too many, or nest too deep.
constexpr bool fits_in_tuple(const abstract& whole, std::size_t depth, std::size_t& room) {
  if (room == 0 || depth > max_graph_nesting) return false;
  --room;
  for (const abstract& item : whole.items()) {
    if (!fits_in_tuple(item, depth + 1, room)) return false;
  }
  return true;
}

class plumbing {
 public:
  constexpr plumbing(inference_state& state, node_visit& visit)
      : state_(state), visit_(visit), inputs_(visit.source.inputs(visit.node)), walk_(state, visit.check) {}

  constexpr void infer(op_role role) {
    const array_view<value_id> outputs = visit_.source.outputs(visit_.node);
    if (role == op_role::control) {
      for (std::size_t i = 0; i < outputs.size(); ++i) visit_.outputs[i] = visit_.source.declared(outputs[i]);
      if (!inputs_.empty()) take_layout(walk_.resolve(inputs_[0]));
    } else if (outputs.size() != 1) {
      visit_.check.fail(error_kind::value, "it gives 1 output, but the node has {}", {outputs.size()});
    } else if (role == op_role::update_state) {
      const bool is_io = !inputs_.empty() && visit_.inputs[0]->kind() == abstract_kind::io_monad;
      parts_of(visit_.outputs[0]).kind = is_io ? abstract_kind::io_monad : abstract_kind::memory_monad;
    } else if (role == op_role::get_item) {
      forward(walk_.resolve_item(visit_.node));
    } else if (role == op_role::depend && inputs_.size() == 2) {
      note_end_of_chain();
      forward(walk_.resolve(inputs_[0]));
    } else {
      pack();
    }
    if (!visit_.check.failed()) state_.notes[index_of(visit_.node)].layout = layout_;
  }

 private:
  constexpr void take_layout(const found_input& input) { layout_ = state_.value_layout(input.value, input.item); }

  constexpr abstract trusted_part(const found_input& input) {
    if (!input.is_pending) return abridged(*input.described);
    visit_.is_deferred = true;
    return dtype_only(*input.described);
  }

  constexpr void forward(const found_input& input) {
    visit_.outputs[0] = trusted_part(input);
    take_layout(input);
  }

  constexpr void note_end_of_chain() {
    value_id end = inputs_[0];
    const node_id producer = visit_.source.producer(end);
    if (producer != node_id::none && state_.notes[index_of(producer)].stands_for != value_id::absent) {
      end = state_.notes[index_of(producer)].stands_for;
    }
    state_.notes[index_of(visit_.node)].stands_for = end;
  }

  constexpr void pack() {
    dynamic_array<abstract> members;
    std::size_t room = max_node_inputs;
    for (const value_id input : inputs_) {
      const found_input member = walk_.resolve(input);
      if (!fits_in_tuple(*member.described, 1, room)) {
        visit_.check.fail(error_kind::value, "a tuple may have {} parts and nest {} deep, but no more",
                          {max_node_inputs, max_graph_nesting});
      }
      if (visit_.check.failed()) return;
      if (members.empty()) take_layout(member);
      members.push_back(trusted_part(member));
    }
    visit_.outputs[0] = abstract::tuple_of(moved(members));
  }

  inference_state& state_;
  node_visit& visit_;
  array_view<value_id> inputs_;
  input_walk walk_;
  data_layout layout_ = data_layout::unset;
};

}  // namespace foreshape::detail
