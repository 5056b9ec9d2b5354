#pragma once

// What keeps the time and memory of inference in proportion to the file. docs/onnx.md lists these for users.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "foreshape/rules/contents/limit.hpp"

namespace foreshape::detail::onnx {

/// The newest versions of ai.onnx and ai.onnx.ml that the adapters know.
inline constexpr std::int64_t newest_opset = 28;
inline constexpr std::int64_t newest_ml_opset = 5;

constexpr std::int64_t newest_opset_of(std::string_view domain) {
  return domain.empty() ? newest_opset : newest_ml_opset;
}

/// Whether this is a version of a standard domain that came after this library.
constexpr bool is_newer_than_known(std::string_view domain, std::int64_t opset) {
  return (domain.empty() || domain == "ai.onnx.ml") && opset > newest_opset_of(domain);
}

/// How deep subgraphs, function calls and types may nest.
inline constexpr int max_nesting = 64;

/// The most attributes of one node.
inline constexpr std::size_t max_attributes = 1024;

/// A stored float tensor with more elements is a weight, and is not read.
inline constexpr std::size_t max_stored_floats = 64;

/// So is an operand of a quantized op with more elements, whatever its dtype.
inline constexpr std::size_t max_stored_weights = 8;

/// The range of a stored tensor of indices is worked out up to this many elements.
inline constexpr std::size_t max_scanned_indices = 65'536;

/// The most trips of a loop that are followed one by one.
inline constexpr std::int64_t max_unrolled_trips = 64;

/// How many nodes after an If are tried with each of its branches, where these differ in rank.
inline constexpr std::size_t max_lookahead = 256;
/// How many such Ifs in a row are tried together.
inline constexpr int max_tried_branches = 3;
/// The most characters in a formula that picks between the sizes of two branches.
inline constexpr std::size_t max_branch_formula = 80;

/// A longer sequence has one description for all its items.
inline constexpr std::size_t max_listed_items = 256;

/// How many nodes of subgraphs and functions are inferred in all, beyond four times the nodes in the file.
inline constexpr std::size_t spare_nested_nodes = 200'000;

/// The most elements of known contents that a function or an op on whole values is given in all.
inline constexpr std::size_t max_copied_elements = std::size_t{512} * max_known_elements;

/// How many elements cost as much to copy as a node does to infer.
inline constexpr std::size_t elements_per_node = 32;

/// How many steps of work, as `work_meter` counts them, a model may take: these, and more for each node in the file.
inline constexpr std::size_t spare_steps = 150'000'000;
inline constexpr std::size_t steps_per_node = 2'000;

/// How many steps one node may take before its long formulas are given up.
inline constexpr std::size_t formula_steps_per_node = 200'000;

/// Bounds the memory that known contents take in all. Lists as short as a shape are always kept.
class element_budget {
 public:
  /// Whether `count` more elements may be kept.
  bool take(std::size_t count) {
    if (count <= always_kept) return true;
    if (count > remaining_) return false;
    remaining_ -= count;
    return true;
  }

 private:
  static constexpr std::size_t always_kept = 8;
  std::size_t remaining_ = std::size_t{512} * max_known_elements;
};

}  // namespace foreshape::detail::onnx
