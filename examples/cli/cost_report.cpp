#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iomanip>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "foreshape/graph.hpp"
#include "reports.hpp"

namespace cli {
namespace {

using foreshape::dimension;

std::string with_one_decimal(double number) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(1) << number;
  return out.str();
}

/// As in "3211264 (3.1 MiB)".
std::string describe_number(std::int64_t number, bool is_bytes) {
  const double step = is_bytes ? 1024 : 1000;
  auto scaled = static_cast<double>(number);
  std::string unit;
  for (const char prefix : std::string_view("KMGTPE")) {
    if (scaled < step) break;
    scaled /= step;
    unit = prefix;
  }
  if (unit.empty()) return std::to_string(number);
  return std::to_string(number) + " (" + with_one_decimal(scaled) + " " + unit + (is_bytes ? "iB)" : ")");
}

std::string describe(const dimension& size, bool is_bytes) {
  if (size.is_unknown()) return "unknown";
  if (size.is_number()) return describe_number(size.number(), is_bytes);
  return to_string(size);
}

/// A row for a total that is the greatest of `sizes`, and one for its greatest value if its names have bounds.
void add_total(std::vector<row>& rows, const char* name, const std::vector<dimension>& sizes, bool is_bytes) {
  std::string words = sizes.empty() ? "unknown" : describe(sizes[0], is_bytes);
  if (sizes.size() > 1) words = "the greatest of the " + std::to_string(sizes.size()) + " below";
  rows.push_back({name, words});
  if (sizes.empty() || (sizes.size() == 1 && !sizes[0].is_symbolic())) return;
  std::int64_t most = 0;
  for (const dimension& size : sizes) {
    const foreshape::outcome<std::int64_t> greatest = foreshape::try_largest(size);
    if (!greatest) return;
    most = std::max(most, greatest.value());
  }
  rows.push_back({"", "at most " + describe_number(most, is_bytes)});
}

std::vector<row> shares_of(const foreshape::model_cost& cost) {
  std::vector<foreshape::op_cost> ops(cost.ops.begin(), cost.ops.end());
  const auto is_number = [](const foreshape::op_cost& share) { return share.macs.is_number(); };
  const bool has_shares = cost.macs.is_number() && cost.macs != 0 && std::ranges::all_of(ops, is_number);
  if (has_shares) std::ranges::sort(ops, std::greater(), [](const auto& share) { return share.macs.number(); });
  std::vector<row> rows;
  for (const foreshape::op_cost& share : ops) {
    rows.push_back({std::string(share.op) + " x" + std::to_string(share.nodes), describe(share.macs, false)});
    if (!has_shares) continue;
    const double part = static_cast<double>(share.macs.number()) / static_cast<double>(cost.macs.number());
    rows.back().right += ", " + with_one_decimal(100 * part) + "%";
  }
  return rows;
}

}  // namespace

void print_cost(std::ostream& out, const foreshape::model_cost& cost) {
  std::vector<dimension> peak_sizes;
  std::vector<row> peaks;
  for (const foreshape::memory_peak& peak : cost.peaks) {
    peak_sizes.push_back(peak.bytes);
    if (peak.bytes != 0) peaks.push_back({peak.node, describe(peak.bytes, true)});
  }
  std::vector<row> totals;
  add_total(totals, "macs", {cost.macs}, false);
  add_total(totals, "weight_bytes", {cost.weight_bytes}, true);
  if (cost.constant_bytes != 0) add_total(totals, "constant_bytes", {cost.constant_bytes}, true);
  add_total(totals, "peak_bytes", peak_sizes, true);
  for (const foreshape::text& sentence : cost.why_unknown) totals.push_back({"", sentence});
  print_section(out, "cost", totals);
  print_section(out, "macs by op", shares_of(cost));
  print_section(out, "memory peaks at", peaks);
}

}  // namespace cli
