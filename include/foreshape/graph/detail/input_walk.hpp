#pragma once

// Finds what a node's inputs really are, looking through Depend, MakeTuple and TupleGetItem.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/detail/constants.hpp"
#include "foreshape/graph/detail/inference_state.hpp"

namespace foreshape {

/// The most inputs of a node after clean-up, and the most parts of what a MakeTuple builds.
inline constexpr std::size_t max_node_inputs = std::size_t{1} << 18;

namespace detail {

/// An input after clean-up: `value`, or a part of it.
struct found_input {
  value_id value = value_id::absent;
  const abstract* described = nullptr;
  /// Which of the producer's outputs it is in, if those form a tuple.
  std::size_t item = 0;
  bool is_pending = false;
};

class input_walk {
 public:
  constexpr input_walk(const inference_state& state, rule_context& check)
      : state_(state), graph_(state.pass.source()), check_(check) {}

  /// Adds what `input` stands for to `found`: nothing for a monad, and all its members for a MakeTuple.
  constexpr void flatten(value_id input, dynamic_array<found_input>& found) {
    take(input, found);
    while (!waiting_.empty() && !check_.failed()) {
      const value_id next = waiting_.back();
      waiting_.pop_back();
      take(next, found);
    }
  }

  /// Looks through each Depend and TupleGetItem, but not into a tuple that is taken whole.
  constexpr found_input resolve(value_id value) {
    while (spend_step()) {
      const node_id producer = graph_.producer(value);
      if (producer == node_id::none) break;
      role_ = state_.rules.find(producer).role;
      if (role_ < op_role::depend && indices_.empty()) break;
      if (!look_through(producer, value)) break;
    }
    const node_id producer = graph_.producer(value);
    if (producer == node_id::none) role_ = op_role::unknown;
    found_input found{value, &state_.pass.described(value), 0,
                      producer != node_id::none && state_.pass.status(producer) != node_status::ok};
    if (!indices_.empty()) take_items(found);
    return found;
  }

  /// What a TupleGetItem node gives.
  constexpr found_input resolve_item(node_id get_item) {
    value_id whole = value_id::absent;
    read_index(get_item, whole);
    return resolve(whole);
  }

 private:
  constexpr void take(value_id input, dynamic_array<found_input>& found) {
    const found_input next = resolve(input);
    const abstract_kind kind = next.described->kind();
    if (role_ == op_role::make_tuple || role_ == op_role::depend) {
      const array_view<value_id> members = graph_.inputs(graph_.producer(next.value));
      for (std::size_t i = members.size(); i-- > 0 && spend_step();) waiting_.push_back(members[i]);
    } else if (role_ != op_role::update_state && kind != abstract_kind::memory_monad &&
               kind != abstract_kind::io_monad) {
      found.push_back(next);
      if (found.size() > max_node_inputs) refuse_size();
    }
  }

  /// Moves `value` one step towards its source. False if it is there.
  constexpr bool look_through(node_id producer, value_id& value) {
    const array_view<value_id> inputs = graph_.inputs(producer);
    if (role_ == op_role::get_item) return read_index(producer, value);
    if (role_ == op_role::depend && inputs.size() == 2) {
      const std::size_t at = index_of(producer);
      const bool has_shortcut = at < state_.notes.size() && state_.notes[at].stands_for != value_id::absent;
      value = has_shortcut ? state_.notes[at].stands_for : inputs[0];
      return true;
    }
    if (indices_.empty()) return false;
    const array_view<value_id> outputs = graph_.outputs(producer);
    const bool packs_inputs = role_ == op_role::make_tuple || role_ == op_role::depend;
    if (!packs_inputs && (outputs.size() == 1 || outputs[0] != value)) return false;
    const array_view<value_id> members = packs_inputs ? inputs : outputs;
    const std::size_t position = next_position(members.size());
    if (check_.failed()) return false;
    value = members[position];
    return packs_inputs;
  }

  constexpr bool read_index(node_id get_item, value_id& whole) {
    const array_view<value_id> inputs = graph_.inputs(get_item);
    if (inputs.size() != 2)
      return check_.fail(error_kind::type, "TupleGetItem takes 2 inputs, not {}", {inputs.size()});
    const abstract& index = state_.pass.described(inputs[1]);
    if (!is_index_scalar(index) || !scalar_value(index).is_number()) {
      return check_.fail(error_kind::type, "the index of TupleGetItem must be a constant i32 or i64, not {}",
                         {to_string(abridged(index))});
    }
    indices_.push_back(scalar_value(index).number());
    whole = inputs[0];
    return true;
  }

  constexpr std::size_t next_position(std::size_t count) {
    const std::int64_t index = indices_.back();
    indices_.pop_back();
    const auto length = static_cast<std::int64_t>(count);
    if (index >= -length && index < length) return static_cast<std::size_t>(index < 0 ? index + length : index);
    check_.fail(error_kind::index, "TupleGetItem asks for item {} of a tuple of {}", {index, count});
    return 0;
  }

  constexpr void take_items(found_input& found) {
    for (bool is_outermost = true; !indices_.empty() && !check_.failed(); is_outermost = false) {
      const abstract& whole = *found.described;
      if (whole.kind() == abstract_kind::any && found.is_pending) break;
      if (whole.kind() != abstract_kind::tuple && whole.kind() != abstract_kind::list) {
        check_.fail(error_kind::type, "TupleGetItem needs a tuple, not {}", {to_string(abridged(whole))});
        break;
      }
      const std::size_t position = next_position(whole.items().size());
      if (is_outermost) found.item = position;
      if (!check_.failed()) found.described = &whole.items()[position];
    }
    indices_ = {};
  }

  /// A cycle, or tuples that double at each level, would never end.
  constexpr bool spend_step() {
    if (++steps_ > graph_.node_count() + 4 * max_node_inputs) refuse_size();
    return !check_.failed();
  }

  constexpr void refuse_size() {
    check_.fail(error_kind::value, "the inputs form a cycle, or unpack to more than {}", {max_node_inputs});
  }

  const inference_state& state_;
  const graph& graph_;
  rule_context& check_;
  dynamic_array<value_id> waiting_;
  dynamic_array<std::int64_t> indices_;  // of the TupleGetItems passed, the innermost last
  op_role role_ = op_role::unknown;      // of the producer at which `resolve` stopped
  std::size_t steps_ = 0;
};

}  // namespace detail
}  // namespace foreshape
