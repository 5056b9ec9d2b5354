#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/abstract/notation.hpp"
#include "printable.hpp"
#include "reports.hpp"

namespace cli {

namespace onnx = foreshape::onnx;

std::vector<size_summary> summarize_sizes(const onnx::report& found) {
  std::set<std::string> alone;
  std::set<std::string> shared;
  for (const onnx::node_condition& next : found.conditions) {
    std::set<std::string> names = next.names();
    (names.size() == 1 ? alone : shared).merge(names);
  }
  std::vector<size_summary> summaries;
  for (const std::string& name : alone) {
    foreshape::size_set sizes = found.working_sizes(name);
    if (sizes.is_known) summaries.push_back({name, std::move(sizes), shared.contains(name)});
  }
  return summaries;
}

void print_section(std::ostream& out, std::string_view title, const std::vector<row>& rows) {
  if (rows.empty()) return;
  constexpr std::size_t widest_column = 40;
  std::size_t width = 0;
  for (const row& next : rows) {
    if (next.left.size() <= widest_column) width = std::max(width, next.left.size());
  }
  out << title << '\n';
  for (const row& next : rows) {
    const std::string padding(width - std::min(width, next.left.size()) + 2, ' ');
    out << "  " << printable(next.left) << padding << printable(next.right) << '\n';
  }
}

namespace {

std::string describe(const onnx::value& value) {
  if (value.kind == onnx::value_kind::unknown) return "unknown";
  constexpr std::size_t most_shown = 8;
  foreshape::tensor_info shown{value.info.type, value.info.dims};
  if (foreshape::dtypes::indices.contains(shown.type) && value.info.elements.size() <= most_shown) shown = value.info;
  std::string words = to_string(foreshape::abstract(shown));
  if (value.kind == onnx::value_kind::sequence) words.insert(0, "sequence of ");
  if (value.kind == onnx::value_kind::optional) words.insert(0, "optional ");
  return value.is_declared ? words + " (as declared)" : words;
}

std::vector<row> rows_of(const std::vector<onnx::value>& values) {
  std::vector<row> rows;
  rows.reserve(values.size());
  for (const onnx::value& value : values) {
    rows.push_back({value.name, describe(value)});
  }
  return rows;
}

std::vector<row> rows_of(const std::vector<size_summary>& summaries) {
  std::vector<row> rows;
  rows.reserve(summaries.size());
  for (const size_summary& next : summaries) {
    const char* const caveat = next.has_shared_conditions ? ", if its conditions with other dims hold" : "";
    rows.push_back({to_string(foreshape::dimension::named(next.name)), to_string(next.sizes) + caveat});
  }
  return rows;
}

/// The dims that are taken to be at least 1, unless a condition asks that much anyway.
std::vector<row> assumptions_of(const onnx::report& found) {
  std::set<std::string> bounded;
  for (const onnx::node_condition& next : found.conditions) {
    const foreshape::condition& claim = next.claim;
    if (claim.demands == foreshape::relation::at_most && claim.left.is_number()) bounded.insert(to_string(claim.right));
  }
  constexpr std::size_t most_shown = 8;
  std::vector<row> rows;
  for (const auto& [name, symbol] : found.symbols) {
    const std::string spelled = to_string(foreshape::dimension::named(name));
    if (symbol.is_assumed && !bounded.contains(spelled)) {
      rows.push_back({spelled + " >= 1", "to allow 0, give --dim " + spelled + "=0.."});
    }
  }
  if (rows.size() > most_shown) {
    rows[most_shown - 1] = {"and " + std::to_string(rows.size() - most_shown + 1) + " more", "--json lists them"};
    rows.resize(most_shown);
  }
  return rows;
}

void print_problem(std::ostream& out, std::string_view severity, const std::string& node, const std::string& message) {
  out << severity << ": " << printable(node.empty() ? message : "node \"" + node + "\": " + message) << '\n';
}

}  // namespace

void print_summary(std::ostream& out, const onnx::report& found, bool lists_all) {
  print_section(out, "inputs", rows_of(found.inputs));
  if (lists_all) print_section(out, "values", rows_of(found.values));

  std::vector<row> outputs;
  for (const onnx::output& output : found.outputs) {
    outputs.push_back({output.name, describe(output)});
    if (!output.why_unknown.empty()) outputs.push_back({"", "because " + output.why_unknown});
  }
  print_section(out, "outputs", outputs);

  std::vector<row> conditions;
  conditions.reserve(found.conditions.size());
  for (const onnx::node_condition& next : found.conditions) {
    if (next.why_unchecked.empty()) {
      conditions.push_back({to_string(next.claim), "from " + next.node});
    } else {
      conditions.push_back({"not checked", "from " + next.node + ": " + next.why_unchecked});
    }
  }
  print_section(out, "conditions", conditions);
  print_section(out, "sizes that work", rows_of(summarize_sizes(found)));
  print_section(out, "assumed", assumptions_of(found));
  if (found.cost) print_cost(out, *found.cost);
}

void print_problems(std::ostream& out, const onnx::report& found, bool lists_all) {
  // One changed input makes every declaration stale.
  const std::size_t shown = std::min(found.warnings.size(), lists_all ? found.warnings.size() : 10);
  for (std::size_t i = 0; i < shown; ++i) {
    print_problem(out, "warning", found.warnings[i].node, found.warnings[i].message);
  }
  if (shown < found.warnings.size()) out << "warning: " << found.warnings.size() - shown << " more; --all lists them\n";
  for (const onnx::node_error& fault : found.errors) {
    print_problem(out, "error", fault.node, to_string(fault.reason));
  }
}

}  // namespace cli
