#pragma once

// A model as graphs. Each keeps its nodes in the file's order, so that a node's id is its position in the message.

#include <cstddef>
#include <cstdint>

#include <map>
#include <string_view>

#include <unordered_map>
#include <utility>
#include <vector>

#include "foreshape/graph/graph.hpp"
#include "foreshape/onnx/proto/messages.hpp"

namespace foreshape::detail::onnx {

inline std::string_view standard_view(text_view view) {
  return {view.data(), view.size()};
}

/// An op as some nodes use it. A node's tag is the position of its use.
struct op_use {
  std::string_view op;
  std::string_view domain;
  std::string_view overload;
  std::int64_t opset = 0;
  bool is_imported = false;

  friend bool operator==(const op_use& left, const op_use& right) = default;
};

/// What goes with one `graph_message`.
struct graph_notes {
  /// For a subgraph, its id in the graph that holds it.
  subgraph_id id{};
  /// The declared type of each value, by id. Empty if the graph declares none.
  std::vector<std::string_view> declared_types;

  [[nodiscard]] std::string_view declared_type(value_id value) const {
    return index_of(value) < declared_types.size() ? declared_types[index_of(value)] : std::string_view();
  }
};

struct model_graphs {
  model_message message;
  graph main;
  /// In the order of `message.functions`.
  std::vector<graph> function_bodies;
  /// In the order of `message.graphs`.
  std::vector<graph_notes> notes;
  std::vector<op_use> ops;
  std::size_t node_count = 0;

  /// Before IR version 4 every initializer had to be listed as an input, and was a constant all the same.
  [[nodiscard]] bool has_replaceable_defaults() const { return message.ir_version >= 4; }
};

class graph_builder {
 public:
  explicit graph_builder(model_graphs& model) : model_(model) {}

  /// Fills the rest of the model from its message.
  void build() {
    const model_message& message = model_.message;
    model_.notes.resize(message.graphs.size());
    for (const opset_import& opset : message.opsets) {
      model_opsets_[opset.domain] = opset.version;
    }
    model_.main = build_graph(0);
    for (const function_message& function : message.functions) {
      function_opsets_.clear();
      latest_uses_.clear();
      for (const opset_import& opset : function.opsets) {
        function_opsets_[opset.domain] = opset.version;
      }
      model_.function_bodies.push_back(build_graph(function.body));
    }
  }

 private:
  struct op_hash {
    std::size_t operator()(const op_use& use) const {
      return hash_text(use.op) + hash_text(use.domain) + hash_text(use.overload) + static_cast<std::size_t>(use.opset);
    }
  };

  graph build_graph(std::size_t position) {
    graph_message& message = model_.message.graphs[position];
    graph built;
    std::size_t values = message.inputs.size() + message.initializers.size();
    for (const node_message& node : message.nodes) values += node.outputs.size();
    reserve_room(built, message.nodes.size(), values);
    for (const declaration& input : message.inputs) {
      // Inference binds the main graph's inputs, and a repeated one is harmless there.
      if (position != 0 || built.find(input.name) == value_id::absent) built.input(input.name, abstract());
    }
    for (stored_tensor& initializer : message.initializers) {
      // The contents move to the graph.
      tensor_info& stored = initializer.info;
      abstract described(tensor_info{stored.type, stored.dims, std::exchange(stored.has_contents, false),
                                     std::move(stored.elements), std::move(stored.range)});
      const value_id known = built.find(initializer.name);
      if (known == value_id::absent) {
        built.parameter(initializer.name, std::move(described));
      } else {
        built.declare(known, std::move(described));
      }
    }
    node_spec spec;
    for (const node_message& node : message.nodes) {
      add_node(built, node, spec);
    }
    for (const declaration& output : message.outputs) {
      built.add_output(value_called(built, output.name));
    }
    note_declarations(built, message.value_info, model_.notes[position]);
    note_declarations(built, message.outputs, model_.notes[position]);
    model_.node_count += message.nodes.size();
    return built;
  }

  /// `spec` serves node after node, to save allocations.
  void add_node(graph& built, const node_message& node, node_spec& spec) {
    spec.op = node.op;
    spec.name = node.name;
    spec.domain = node.domain;
    spec.tag = use_of(node);
    list_values(built, node.inputs, spec.inputs);
    list_values(built, node.outputs, spec.outputs);
    if (spec.outputs.empty()) spec.outputs.push_back(value_id::absent);
    for (const attribute& setting : node.attributes) {
      if (setting.graph == 0) continue;
      const subgraph_id body = built.add_subgraph(build_graph(setting.graph));
      model_.notes[setting.graph].id = body;
      spec.attributes.push_back({setting.name, body});
    }
    add_reusing(built, spec);
  }

  /// Mostly it is the use of the last node with the same op.
  std::size_t use_of(const node_message& node) {
    const std::size_t op = op_numbers_.intern(node.op);
    if (op >= latest_uses_.size()) latest_uses_.resize(op + 1, SIZE_MAX);
    std::size_t& latest = latest_uses_[op];
    if (latest == SIZE_MAX || model_.ops[latest].domain != node.domain ||
        model_.ops[latest].overload != node.overload) {
      latest = find_use(node);
    }
    return latest;
  }

  std::size_t find_use(const node_message& node) {
    op_use use{node.op, node.domain, node.overload, newest_opset_of(node.domain)};
    for (const auto* opsets : {&model_opsets_, &function_opsets_}) {
      const auto found = opsets->find(node.domain);
      if (found == opsets->end()) continue;
      use.opset = found->second;
      use.is_imported = true;
    }
    const auto [place, is_new] = positions_.try_emplace(use, model_.ops.size());
    if (is_new) model_.ops.push_back(use);
    return place->second;
  }

  static value_id value_called(graph& built, std::string_view name) {
    return name.empty() ? value_id::absent : built.value(name);
  }

  static void list_values(graph& built, array_view<std::string_view> names, dynamic_array<value_id>& values) {
    while (values.size() > names.size()) values.pop_back();
    values.resize(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) values[i] = value_called(built, names[i]);
  }

  static void note_declarations(const graph& built, const std::vector<declaration>& declarations, graph_notes& notes) {
    for (const declaration& declared : declarations) {
      const value_id value = built.find(declared.name);
      if (value == value_id::absent || declared.type.empty()) continue;
      notes.declared_types.resize(built.value_count());
      notes.declared_types[index_of(value)] = declared.type;
    }
  }

  model_graphs& model_;
  std::map<std::string_view, std::int64_t> model_opsets_;
  std::map<std::string_view, std::int64_t> function_opsets_;
  std::unordered_map<op_use, std::size_t, op_hash> positions_;
  text_numbering op_numbers_;
  std::vector<std::size_t> latest_uses_;
};

}  // namespace foreshape::detail::onnx
