#pragma once

// Writes a model's report as the C++ header that typed/imported_model.hpp reads.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "foreshape/io/cpp_syntax.hpp"
#include "foreshape/onnx/report.hpp"
#include "foreshape/onnx/values.hpp"
#include "foreshape/rules/contract.hpp"

namespace foreshape::detail::onnx {

/// The lines of a contract. They hold nothing but the model's names and shapes, so equal models give equal bytes.
class contract_writer {
 public:
  explicit contract_writer(const foreshape::onnx::report& found) {
    for (const foreshape::onnx::value& input : found.inputs) {
      add_input(input);
    }
    std::set<std::string_view> written;
    for (const foreshape::onnx::output& output : found.outputs) {
      if (written.insert(output.name).second) add_output(output);
    }
    for (const foreshape::onnx::node_condition& next : found.conditions) {
      add_condition(next);
    }
  }

  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  using value_kind = foreshape::onnx::value_kind;

  void add_line(std::string_view kind, std::initializer_list<std::string> arguments, std::string_view remark = "") {
    lines_ += "      ";
    lines_ += kind;
    const char* separator = "(";
    for (const std::string& argument : arguments) {
      lines_ += separator + cpp_literal(argument);
      separator = ", ";
    }
    lines_ += "),";
    lines_ += remark;
    lines_ += '\n';
  }

  void add_input(const foreshape::onnx::value& input) {
    if (input.kind == value_kind::unknown) return add_line("input", {input.name, "any"});
    const std::string described = to_string(input.info);
    if (input.kind == value_kind::sequence) return add_line("sequence_input", {input.name, described});
    if (input.kind == value_kind::optional) return add_line("optional_input", {input.name, described});
    for (const dimension& size : input.info.dims) {
      collect_names(size, input_names_);
    }
    add_line("input", {input.name, described});
  }

  void add_output(const foreshape::onnx::output& output) {
    tensor_info info{output.info.type, output.info.dims};
    for (dimension& size : info.dims) {
      if (!follows_from_inputs(size)) size = dimension::unknown();
    }
    abstract described;
    if (output.kind == value_kind::tensor) described = abstract(info);
    if (output.kind == value_kind::sequence) described = sequence_of(abstract(info));
    add_line("output", {output.name, to_string(described)},
             output.is_declared ? "  // not proved: the model file declares it" : "");
  }

  void add_condition(const foreshape::onnx::node_condition& asked) {
    const condition& claim = asked.claim;
    if (claim.is_opaque()) return add_open_condition(asked.node, asked.why_unchecked);
    if (uses_made_up_name(claim.left) || uses_made_up_name(claim.right)) {
      return add_open_condition(asked.node, "it needs a size that does not follow from the shapes of the inputs");
    }
    add_line("condition", {asked.node, to_string(claim.left), relation_words[static_cast<std::size_t>(claim.demands)],
                           to_string(claim.right)});
  }

  /// A condition that no call settles. Each lengthens the type of every result, so only the first few are written.
  void add_open_condition(const std::string& node, const std::string& reason) {
    constexpr std::size_t most_written = 4;
    if (open_nodes_.size() == most_written || !open_nodes_.insert(node).second) return;
    add_line("condition", {node, "?", "==", "?"}, "  // not checked: " + cpp_literal(reason));
  }

  [[nodiscard]] bool follows_from_inputs(const dimension& size) const {
    dynamic_array<name_token> names = input_names_;
    collect_names(size, names);
    return names.size() == input_names_.size();
  }

  dynamic_array<name_token> input_names_;
  std::set<std::string> open_nodes_;
  std::string lines_;
};

/// Why `found` can be no contract; empty if it can.
inline text why_no_contract(const foreshape::onnx::report& found) {
  if (!found.errors.empty()) return "the model is inconsistent: " + to_string(found.errors[0].reason);
  if (found.outputs.empty()) return "the model has no outputs";
  for (const foreshape::onnx::value& input : found.inputs) {
    if (!input.info.has_contents) continue;
    return format_message("a contract holds shapes only, so describe the input {} without its elements",
                          {quoted_name(input.name)});
  }
  return {};
}

}  // namespace foreshape::detail::onnx

namespace foreshape::onnx {

/// The text of a header that declares the inferred model as an op object called `name`, which may have namespaces, as
/// in "models::resnet". It is a ValueError if C++ does not take that name, or if the report has errors.
inline outcome<std::string> try_generate_header(const report& found, std::string_view name) {
  text problem = detail::why_no_cpp_name(name);
  if (problem.empty()) problem = detail::onnx::why_no_contract(found);
  if (!problem.empty()) return refusal{error_kind::value, problem};

  const std::string_view object = detail::unqualified(name);
  const text body = detail::format_message(
      "struct {}_contract : foreshape::contract_format<{}> {\n"
      "  static constexpr line lines[] = {\n{}  };\n"
      "};\n\n"
      "inline constexpr foreshape::imported_model<\"{}\", {}_contract> {}{};\n",
      {object, detail::newest_contract_format, detail::onnx::contract_writer(found).lines(), name, object, object,
       "{}"});
  return "// The shapes of an ONNX model, written by `foreshape header`. Do not edit.\n"
         "#pragma once\n\n"
         "#include <foreshape/foreshape.hpp>\n"
         "#include <foreshape/typed/imported_model.hpp>\n\n" +
         detail::in_namespace_of(name, body);
}

/// `try_generate_header`, but throws `error`.
inline std::string generate_header(const report& found, std::string_view name) {
  return try_generate_header(found, name).value();
}

}  // namespace foreshape::onnx
