#pragma once

// Which rule infers a node. Each op of a graph is looked up by name once.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/ops/builtins.hpp"
#include "foreshape/graph/registry.hpp"

namespace foreshape::detail {

/// What an op is to the step. Those from `depend` on give no call to a rule.
enum class op_role : std::uint8_t { unlooked, unknown, builtin, depend, make_tuple, get_item, update_state, control };

struct op_entry {
  op_role role = op_role::unlooked;
  const builtin* row = nullptr;
  const stored_rule* user_rule = nullptr;
};

constexpr op_entry look_up_builtin(text_view op) {
  if (op == "Depend") return {op_role::depend};
  if (op == "MakeTuple" || op == "make_tuple") return {op_role::make_tuple};
  if (op == "TupleGetItem") return {op_role::get_item};
  if (op == "UpdateState") return {op_role::update_state};
  if (op == "PartialFusion" || op == "Switch" || op == "SwitchLayer" || op == "Call") return {op_role::control};
  for (const array_view<array_view<builtin>> tables : {tensor_op_tables, rows_of(builtin_tables)}) {
    for (const array_view<builtin> table : tables) {
      for (const builtin& row : table) {
        if (!op.empty() && row.op[0] == op[0] && op == row.op) return {op_role::builtin, &row};
      }
    }
  }
  return {op_role::unknown};
}

class rule_book {
 public:
  constexpr rule_book(const graph& source, rule_registry rules) : graph_(&source), rules_(moved(rules)) {}
  // The entries point into the registry.
  constexpr rule_book(const rule_book& other) : graph_(other.graph_), rules_(other.rules_) {}
  constexpr rule_book(rule_book&&) noexcept = default;
  constexpr rule_book& operator=(const rule_book& other) { return *this = rule_book(other); }
  constexpr rule_book& operator=(rule_book&&) noexcept = default;
  constexpr ~rule_book() = default;

  [[nodiscard]] constexpr const rule_registry& user_rules() const { return rules_; }

  [[nodiscard]] constexpr op_entry find(node_id node) const {
    const text_view domain = graph_->domain(node);
    const std::size_t number = graph_->op_number(node);
    if (domain.empty() && number < entries_.size() && entries_[number].role != op_role::unlooked) {
      return entries_[number];
    }
    op_entry entry{op_role::unknown};
    if (domain.empty()) entry = look_up_builtin(graph_->op(node));
    entry.user_rule = find_rule(rules_, domain, graph_->op(node));
    return entry;
  }

  /// `find`, and remembers the answer.
  constexpr op_entry learn(node_id node) {
    const op_entry entry = find(node);
    const std::size_t number = graph_->op_number(node);
    while (entries_.size() <= number) entries_.push_back({});
    if (entries_[number].role == op_role::unlooked && graph_->domain(node).empty()) entries_[number] = entry;
    return entry;
  }

 private:
  const graph* graph_;
  rule_registry rules_;
  dynamic_array<op_entry> entries_;
};

}  // namespace foreshape::detail
