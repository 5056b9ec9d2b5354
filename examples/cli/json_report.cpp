#include <algorithm>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "foreshape/io.hpp"
#include "reports.hpp"

namespace cli {
namespace {

namespace onnx = foreshape::onnx;
using foreshape::io::with_escapes;
using nlohmann::json;

/// JSON holds only UTF-8. A name that is none is spelled with escapes, and differs from every other all the same.
class name_writer {
 public:
  explicit name_writer(const onnx::report& found) : found_(found) {}

  std::string operator()(const std::string& name) {
    const auto is_ascii = [](char byte) { return (byte & 0x80) == 0; };
    if (std::all_of(name.begin(), name.end(), is_ascii) || with_escapes(name, [](char32_t) { return false; }) == name) {
      return name;
    }
    if (taken_.empty()) {
      for (const onnx::value& value : found_.values) {
        taken_.insert(value.name);
      }
    }
    std::string spelled = with_escapes(name, [](char32_t code) { return code == '\\'; });
    while (taken_.contains(spelled) || found_.symbols.contains(spelled)) {
      spelled += '\\';
    }
    return spelled;
  }

 private:
  const onnx::report& found_;
  std::set<std::string_view> taken_;
};

/// Describes tensors. A model repeats a few formulas many times, so each is put into Python once.
class tensor_writer {
 public:
  explicit tensor_writer(const onnx::report& found) : found_(found) {}

  json describe(const onnx::value& value) {
    json described = json::object();
    described["dtype"] =
        value.info.type == foreshape::dtype::unknown ? json() : json(to_string(value.info.type).c_str());
    json& dims = described["shape"] = value.info.has_rank() ? json::array() : json();
    for (const foreshape::dimension& size : value.info.dims) {
      dims.push_back(describe(size));
    }
    if (value.is_declared) described["declared"] = true;
    return described;
  }

  /// With its name, and its kind if it is no tensor.
  json describe_port(const onnx::value& value, name_writer& names) {
    json described = describe(value);
    described["name"] = names(value.name);
    if (value.kind == onnx::value_kind::sequence) described["kind"] = "sequence";
    if (value.kind == onnx::value_kind::optional) described["kind"] = "optional";
    return described;
  }

  json describe(const foreshape::dimension& size) {
    if (size.is_unknown()) return nullptr;
    if (size.is_number()) return size.number();
    const auto [place, is_new] = formulas_.try_emplace(to_string(size));
    if (is_new) place->second = found_.to_python(size);
    return place->second;
  }

 private:
  const onnx::report& found_;
  std::unordered_map<std::string, std::string> formulas_;
};

json describe_bound(std::int64_t upper) {
  return upper == std::numeric_limits<std::int64_t>::max() ? json() : json(upper);
}

void add_values(json& document, const onnx::report& found) {
  tensor_writer tensors(found);
  name_writer names(found);
  json& values = document["values"];
  for (const onnx::value& value : found.values) {
    const bool may_be_tensor = value.kind == onnx::value_kind::tensor || value.kind == onnx::value_kind::unknown;
    if (may_be_tensor) values[names(value.name)] = tensors.describe(value);
  }
  for (const onnx::value& input : found.inputs) {
    document["inputs"].push_back(tensors.describe_port(input, names));
  }
  for (const onnx::output& output : found.outputs) {
    json described = tensors.describe_port(output, names);
    if (!output.why_unknown.empty()) described["why_unknown"] = output.why_unknown;
    document["outputs"].push_back(std::move(described));
  }
  for (const auto& [name, symbol] : found.symbols) {
    document["symbols"][symbol.identifier] = {
        {"name", names(name)}, {"min", symbol.lower}, {"max", describe_bound(symbol.upper)}};
    if (symbol.is_assumed) document["assumed"].push_back(symbol.identifier);
  }
}

void add_findings(json& document, const onnx::report& found) {
  for (const onnx::node_condition& next : found.conditions) {
    document["conditions"].push_back({{"node", next.node}, {"expr", found.to_python(next.claim)}});
    if (!next.why_unchecked.empty()) document["conditions"].back()["why_unchecked"] = next.why_unchecked;
  }
  for (const onnx::node_error& fault : found.errors) {
    document["errors"].push_back({{"node", fault.node},
                                  {"kind", std::string(to_string(fault.reason.kind))},
                                  {"message", std::string(fault.reason.message)}});
  }
  for (const onnx::warning& next : found.warnings) {
    document["warnings"].push_back({{"node", next.node}, {"message", next.message}});
  }
}

json describe_sizes(const foreshape::size_set& sizes) {
  const auto listed = [](const auto& numbers) { return std::vector<std::int64_t>(numbers.begin(), numbers.end()); };
  return {{"text", std::string(to_string(sizes))},
          {"small", listed(sizes.small)},
          {"start", sizes.start},
          {"last", describe_bound(sizes.last)},
          {"period", sizes.period},
          {"remainders", listed(sizes.remainders)}};
}

void add_working_sizes(json& document, const onnx::report& found) {
  json& by_symbol = document["working_sizes"] = json::object();
  for (const size_summary& next : summarize_sizes(found)) {
    by_symbol[found.symbols.at(next.name).identifier] = describe_sizes(next.sizes);
  }
}

void add_cost(json& document, const onnx::report& found, const foreshape::model_cost& cost) {
  tensor_writer sizes(found);
  json ops = json::array();
  for (const foreshape::op_cost& share : cost.ops) {
    ops.push_back({{"op", std::string(share.op)}, {"nodes", share.nodes}, {"macs", sizes.describe(share.macs)}});
  }
  json peaks = json::array();
  std::string listed;
  for (const foreshape::memory_peak& peak : cost.peaks) {
    peaks.push_back({{"node", std::string(peak.node)}, {"bytes", sizes.describe(peak.bytes)}});
    const json& bytes = peaks.back()["bytes"];
    listed += (listed.empty() ? "" : ", ") + (bytes.is_string() ? bytes.get<std::string>() : bytes.dump());
  }
  // Several peaks may be too long for one dim, and never are for Python.
  document["cost"] = {{"macs", sizes.describe(cost.macs)},
                      {"weight_bytes", sizes.describe(cost.weight_bytes)},
                      {"peak_bytes", peaks.size() > 1 ? json("max(" + listed + ")") : sizes.describe(cost.peak_bytes)}};
  document["cost_details"] = {
      {"constant_bytes", sizes.describe(cost.constant_bytes)},
      {"ops", std::move(ops)},
      {"peaks", std::move(peaks)},
      {"why_unknown", std::vector<std::string>(cost.why_unknown.begin(), cost.why_unknown.end())}};
}

}  // namespace

void print_json(std::ostream& out, const onnx::report& found) {
  json document = {{"values", json::object()},  {"symbols", json::object()},   {"inputs", json::array()},
                   {"outputs", json::array()},  {"conditions", json::array()}, {"errors", json::array()},
                   {"warnings", json::array()}, {"assumed", json::array()}};
  add_values(document, found);
  add_findings(document, found);
  add_working_sizes(document, found);
  if (found.cost) add_cost(document, found, *found.cost);
  // In ASCII, so that no control character of a name reaches a terminal. A message may quote bytes that are not UTF-8.
  out << document.dump(-1, ' ', true, json::error_handler_t::replace) << '\n';
}

}  // namespace cli
