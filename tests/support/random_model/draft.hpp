#pragma once

// A model in the making, in the form of model_text.hpp. Its inputs use the named dims A, B and C.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/infer_text.hpp"
#include "support/random_model/choices.hpp"

namespace support {

/// Values for A, B and C.
using dim_values = std::array<std::int64_t, 3>;

inline foreshape::onnx::options fixing(const dim_values& sizes) {
  return {.dims = {{"A", sizes[0], sizes[0]}, {"B", sizes[1], sizes[1]}, {"C", sizes[2], sizes[2]}}};
}

struct model_draft {
  std::string text = "input named: f32[A,B,C]\n";
  /// Sizes for which the model is meant to be valid.
  dim_values witness{};
  std::size_t value_count = 0;
  std::size_t subgraph_count = 0;

  explicit model_draft(choices& source) {
    for (std::int64_t& size : witness) size = source.between(1, 8);
  }

  std::string new_name() { return "v" + std::to_string(value_count++); }

  /// Adds an `input` or a `weight`, and gives its name. Both go first, so that they are in the main graph.
  std::string add(const std::string& statement, const std::string& tensor) {
    const std::string name = new_name();
    text = statement + " " + name + ": " + tensor + "\n" + text;
    return name;
  }

  std::string add_vector(const std::string& type, std::string items) {
    if (items.ends_with(',')) items.pop_back();  // a wild list at the end was empty
    const std::size_t length = items.empty() ? 0 : split(items, ',').size();
    return add("weight", type + "[" + std::to_string(length) + "]{" + items + "}");
  }

  /// A refusal, as of an input that overflows at the witness, becomes the report's one error.
  [[nodiscard]] foreshape::onnx::report infer_at_witness() const {
    const auto found = try_infer(foreshape::onnx::model::from_bytes(model_bytes(text)), fixing(witness));
    if (found) return found.value();
    foreshape::onnx::report refused;
    refused.errors.push_back({"", found.error()});
    return refused;
  }
};

}  // namespace support
