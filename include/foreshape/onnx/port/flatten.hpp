#pragma once

// Infers a model node by node, and follows it into every subgraph that is sure to run.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/onnx/inference/model_inference.hpp"
#include "foreshape/onnx/port/flat_model.hpp"

namespace foreshape::detail::port {

inline constexpr std::int64_t max_trips = 256;
inline constexpr std::size_t max_flat_nodes = 200'000;

class flattener {
 public:
  /// The file's declarations are not used, since they prove nothing.
  flattener(const onnx::model_graphs& model, const foreshape::onnx::options& chosen)
      : model_(model),
        budget_(model.node_count),
        inputs_(model, chosen, onnx::purpose::reporting),
        handlers_(onnx::find_handlers(model, chosen.ops)),
        run_{model, handlers_, inputs_.names(), {false, {}}} {}

  flat_model flatten() && {
    graph_pass pass(model_.main);
    scope names;
    for (const onnx::model_input& input : inputs_.all()) {
      pass.bind(input.value, input.described);
      if (input.has_default) continue;
      const std::string_view name = onnx::standard_view(model_.main.value_name(input.value));
      flat_.inputs.push_back(names.own[name] = add_value(name, input.described));
    }
    flat_.errors = walk(pass, 0, {}, names);
    if (flat_.errors.empty()) flat_.outputs = outputs_of(0, names);
    flat_.facts = condition_list(pass.known().facts());
    return std::move(flat_);
  }

 private:
  using ids = std::vector<std::size_t>;

  struct scope {
    const scope* outer = nullptr;
    std::map<std::string_view, std::size_t> own{};

    [[nodiscard]] std::size_t find(std::string_view name) const {
      const auto found = own.find(name);
      if (found != own.end()) return found->second;
      return outer != nullptr ? outer->find(name) : omitted;
    }
  };

  /// A node with subgraphs, and where it stands.
  struct site {
    node_visit& visit;
    const flat_node& node;
    const scope& names;
    array_view<onnx::attribute> arguments;

    [[nodiscard]] const onnx::attribute& attribute(std::string_view name) const {
      static const onnx::attribute absent;
      for (const onnx::attribute& next : node.attributes) {
        if (next.name == name) return next;
      }
      return absent;
    }
  };

  std::size_t add_value(std::string_view name, abstract described, std::string_view stored = {}) {
    flat_.values.push_back({name, std::move(described), stored});
    return flat_.values.size() - 1;
  }

  [[nodiscard]] ids outputs_of(std::size_t position, const scope& names) const {
    ids found;
    for (const onnx::declaration& output : model_.message.graphs[position].outputs) {
      found.push_back(names.find(output.name));
    }
    return found;
  }

  std::vector<foreshape::onnx::node_error> walk(graph_pass& pass, std::size_t position,
                                                array_view<onnx::attribute> arguments, scope& names) {
    const onnx::graph_message& message = model_.message.graphs[position];
    for (const onnx::stored_tensor& initializer : message.initializers) {
      if (names.own.contains(initializer.name)) continue;
      const abstract& described = pass.source().declared(pass.source().find(initializer.name));
      names.own[initializer.name] = add_value(initializer.name, described, initializer.message);
    }
    onnx::inference_step step(run_, position, arguments);
    std::vector<std::pair<value_id, std::size_t>> results;
    pass.run([&](node_visit& visit) {
      step(visit);
      if (visit.check.failed()) return;
      const onnx::node_message& node = message.nodes[index_of(visit.node)];
      const std::size_t first_new = flat_.values.size();
      const ids outputs = add_node(visit, step, node, names, arguments);
      for (std::size_t i = 0; i < outputs.size() && i < node.outputs.size(); ++i) {
        if (node.outputs[i].empty() || outputs[i] == omitted) continue;
        names.own[node.outputs[i]] = outputs[i];
        if (outputs[i] >= first_new) results.emplace_back(visit.source.outputs(visit.node)[i], outputs[i]);
        visit.outputs[i] = flat_.values[outputs[i]].described;
      }
    });
    // The pass simplifies each result once its step is over.
    for (const auto& [value, id] : results) flat_.values[id].described = pass.described(value);
    std::vector<foreshape::onnx::node_error> errors;
    for (const graph_error& fault : pass.errors()) errors.push_back(step.error_of(fault));
    return errors;
  }

  ids add_node(node_visit& visit, onnx::inference_step& step, const onnx::node_message& source, const scope& names,
               array_view<onnx::attribute> arguments) {
    const array_view<onnx::attribute> attributes = step.attributes_of(source);
    flat_node node{node_label(visit.source, visit.node), source.op, source.domain,
                   model_.ops[visit.source.tag(visit.node)].opset};
    node.attributes.assign(attributes.begin(), attributes.end());
    for (const std::string_view name : source.inputs) node.inputs.push_back(name.empty() ? omitted : names.find(name));
    const site here{visit, node, names, arguments};
    try {
      const onnx::op_handler& handler = handlers_[visit.source.tag(visit.node)];
      if (handler.function) return inline_function(here, *handler.function);
      if (node.domain.empty() && node.op == "If") return inline_branch(here, step.taken_branch());
      if (node.domain.empty() && node.op == "Loop") return unroll_loop(here);
      if (node.domain.empty() && node.op == "Scan" && node.opset >= 9) return unroll_scan(here);
    } catch (const unusable& problem) {
      node.obstacle = problem.sentence;
    }
    const bool is_constant = node.domain.empty() && node.op == "Constant";
    const std::string_view stored = is_constant ? here.attribute("value").string : "";
    for (std::size_t i = 0; i < source.outputs.size(); ++i) {
      const std::string_view name = source.outputs[i];
      node.outputs.push_back(name.empty() ? omitted : add_value(name, visit.outputs[i], stored));
    }
    flat_.nodes.push_back(std::move(node));
    return flat_.nodes.back().outputs;
  }

  ids inline_body(node_visit& visit, const graph& body, std::size_t position, array_view<onnx::attribute> arguments,
                  const scope* outer, const ids& given) {
    if (visit.pass.depth() >= onnx::max_nesting || flat_.nodes.size() > max_flat_nodes) {
      give_up("inlining it passes the limit of {} nodes, or of {} levels", {max_flat_nodes, onnx::max_nesting});
    }
    graph_pass pass(body, visit);
    scope names{outer};
    const std::vector<onnx::declaration>& inputs = model_.message.graphs[position].inputs;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (i >= given.size() && outer != nullptr) break;
      const std::size_t id = names.own[inputs[i].name] = i < given.size() ? given[i] : omitted;
      pass.bind(body.inputs()[i], id == omitted ? onnx::empty_optional() : flat_.values[id].described);
    }
    const std::vector<foreshape::onnx::node_error> errors = walk(pass, position, arguments, names);
    if (!errors.empty()) give_up("its node \"{}\" fails: {}", {errors[0].node, errors[0].reason.message});
    return outputs_of(position, names);
  }

  ids inline_subgraph(const site& here, std::size_t position, const ids& given) {
    if (position == 0) give_up("its body is passed to a function as an attribute");
    const graph& body = here.visit.source.subgraph(model_.notes[position].id);
    return inline_body(here.visit, body, position, here.arguments, &here.names, given);
  }

  ids inline_function(const site& here, std::size_t position) {
    const onnx::function_message& function = model_.message.functions[position];
    std::vector<onnx::attribute> arguments = here.node.attributes;
    arguments.insert(arguments.end(), function.defaults.begin(), function.defaults.end());
    return inline_body(here.visit, model_.function_bodies[position], function.body,
                       {arguments.data(), arguments.size()}, nullptr, here.node.inputs);
  }

  ids inline_branch(const site& here, std::size_t taken) {
    if (taken == 0) give_up("its condition is not decided; if it follows from sizes, --dim can decide it");
    return inline_subgraph(here, taken, {});
  }

  /// A node that takes a trip's part of a tensor, or stacks the parts.
  std::size_t add_unrolled(const site& here, std::string_view op, const ids& inputs, std::int64_t axis,
                           std::int64_t index) {
    if (inputs.empty()) give_up("it collects results, and runs no trip");
    tensor_info result{flat_.values[inputs[0]].described.info().type, flat_.values[inputs[0]].described.info().dims};
    if (!result.has_rank()) give_up("a rank is not known");
    const auto rank = static_cast<std::int64_t>(result.rank()) + (op == "Stack" ? 1 : 0);
    const auto place = static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
    if (op == "Stack") {
      result.dims.insert(place, static_cast<std::int64_t>(inputs.size()));
    } else {
      result.dims.erase(place);
    }
    onnx::attribute where;
    where.name = "axis and index";
    where.integers = {axis, index};
    const std::size_t output = add_value("", abstract(std::move(result)));
    flat_.nodes.push_back({here.node.label, op, unrolling_domain, 1, {where}, inputs, {output}});
    return output;
  }

  ids unroll_loop(const site& here) {
    const ids& inputs = here.node.inputs;
    const auto is_true = [&](std::size_t flag) {
      const std::optional<bool> truth = onnx::truth_of(here.visit.check, flat_.values[flag].described);
      if (!truth) give_up("when it stops is not known");
      return *truth;
    };
    dimension most = int64_max;
    if (inputs.at(0) != omitted) most = onnx::sole_integer(flat_.values[inputs[0]].described);
    if (!most.is_number()) give_up("its count of trips is {}, and must be a number", {most});

    const bool may_stop = inputs.size() > 1 && inputs[1] != omitted;
    ids carried(inputs.begin() + (inputs.size() > 1 ? 2 : 1), inputs.end());
    std::vector<ids> collected(here.visit.outputs.size() - carried.size());
    for (std::size_t flag = may_stop ? inputs[1] : omitted, trip = 0;
         std::cmp_less(trip, most.number()) && (flag == omitted || is_true(flag)); ++trip) {
      if (trip == max_trips) give_up("it has more than {} trips", {max_trips});
      ids given{add_value("", onnx::known_scalar(dtype::i64, static_cast<std::int64_t>(trip))),
                add_value("", onnx::known_scalar(dtype::boolean, 1))};
      given.insert(given.end(), carried.begin(), carried.end());
      const ids results = inline_subgraph(here, here.attribute("body").graph, given);
      // Without a condition the standard ignores the body's, but ONNX Runtime does not.
      if (!may_stop && !is_true(results.at(0))) give_up("runtimes disagree on when it stops");
      flag = results.at(0);
      for (std::size_t i = 0; i < carried.size(); ++i) carried[i] = results.at(1 + i);
      for (std::size_t i = 0; i < collected.size(); ++i) collected[i].push_back(results.at(1 + carried.size() + i));
    }
    for (const ids& parts : collected) carried.push_back(add_unrolled(here, "Stack", parts, 0, 0));
    return carried;
  }

  ids unroll_scan(const site& here) {
    const auto item = [&](std::string_view list, std::size_t i) {
      const array_view<std::int64_t> items = here.attribute(list).integers;
      return i < items.size() ? items[i] : 0;
    };
    const ids& inputs = here.node.inputs;
    ids carried(inputs.begin(), inputs.end() - here.attribute("num_scan_inputs").integer);
    const shape first = flat_.values[inputs.at(carried.size())].described.info().dims;
    if (!first.has_rank()) give_up("a rank is not known");
    const dimension& length = first[here.visit.check.axis(item("scan_input_axes", 0), first.rank())];
    if (!length.is_number() || length.number() > max_trips) {
      give_up("its count of trips is {}, and must be a number of at most {}", {length, max_trips});
    }
    std::vector<ids> collected(here.visit.outputs.size() - carried.size());
    for (std::int64_t trip = 0; trip < length.number(); ++trip) {
      ids given = carried;
      for (std::size_t i = 0; carried.size() + i < inputs.size(); ++i) {
        const std::int64_t index = item("scan_input_directions", i) == 0 ? trip : length.number() - 1 - trip;
        given.push_back(add_unrolled(here, "Select", {inputs[carried.size() + i]}, item("scan_input_axes", i), index));
      }
      const ids results = inline_subgraph(here, here.attribute("body").graph, given);
      for (std::size_t i = 0; i < carried.size(); ++i) carried[i] = results.at(i);
      for (std::size_t i = 0; i < collected.size(); ++i) {
        const auto place = item("scan_output_directions", i) == 0 ? collected[i].end() : collected[i].begin();
        collected[i].insert(place, results.at(carried.size() + i));
      }
    }
    for (std::size_t i = 0; i < collected.size(); ++i) {
      carried.push_back(add_unrolled(here, "Stack", collected[i], item("scan_output_axes", i), 0));
    }
    return carried;
  }

  const onnx::model_graphs& model_;
  onnx::work_budget budget_;
  onnx::model_inputs inputs_;
  std::vector<onnx::op_handler> handlers_;
  onnx::inference_run run_;
  flat_model flat_;
};

// The project's test build compiles this once for all its programs, in tests/support/linked_inference.cpp.
#ifdef FORESHAPE_DETAIL_LINKS_INFERENCE
flat_model flatten(const onnx::model_graphs& model, const foreshape::onnx::options& chosen);
#else
inline flat_model flatten(const onnx::model_graphs& model, const foreshape::onnx::options& chosen) {
  return flattener(model, chosen).flatten();
}
#endif

}  // namespace foreshape::detail::port
