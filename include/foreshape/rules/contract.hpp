#pragma once

// The signature of an imported model, as its generated header stores it: lines of text in the notation of abstracts.

#include <cstddef>
#include <cstdint>

#include "foreshape/abstract/notation.hpp"
#include "foreshape/core/rule_context.hpp"

namespace foreshape::detail {

/// The format that the generator writes. The library reads every format up to it.
inline constexpr int newest_contract_format = 1;

enum class line_kind : std::uint8_t { input, sequence_input, optional_input, output, condition };

struct contract_line {
  line_kind kind;
  /// Of the input or the output, or of the node that set the condition.
  text_view name;
  /// An abstract, or the left side of a condition.
  text_view description;
  text_view demands{};
  text_view right{};

  [[nodiscard]] constexpr bool is_input() const { return kind < line_kind::output; }
};

struct contract {
  text_view name;
  array_view<contract_line> lines;
  /// Whether the caller checks that each size is within the bounds of its name.
  bool leaves_ranges = false;
};

/// Part of the stored format. In the order of `relation`.
inline constexpr const char* relation_words[] = {
    "==", "<=", "is a multiple of", "!=", "is 1 or", "broadcasts with", "is an index within"};

constexpr text quoted_name(text_view name) {
  text out;
  append_quoted(out, name);
  return out;
}

constexpr void refuse_damaged(rule_context& check, const contract_line& line, text_view problem) {
  check.fail(error_kind::value, "the generated header is damaged at {}: {}", {quoted_name(line.name), problem});
}

constexpr abstract read_description(rule_context& check, const contract_line& line) {
  outcome<abstract> read = try_parse(line.description);
  if (read) return moved(read).value();
  refuse_damaged(check, line, read.error().message);
  return {};
}

/// The condition in the model's names. Its `op` names the node and the model.
constexpr condition read_condition(rule_context& check, text_view model, const contract_line& line) {
  const outcome<dimension> left = try_parse_dimension(line.description);
  const outcome<dimension> right = try_parse_dimension(line.right);
  int position = 0;
  for (const char* const words : relation_words) {
    if (left && right && line.demands == words) {
      return {static_cast<relation>(position), left.value(), right.value(),
              format_message("node {} of {}", {quoted_name(line.name), model}), site{}};
    }
    ++position;
  }
  refuse_damaged(check, line, "its condition cannot be read");
  return {};
}

/// Describes an ONNX sequence of `item`. Its items may differ wherever `item` is unknown, and those of a list may not.
constexpr abstract sequence_of(const abstract& item) {
  for (const dimension& size : item.info().dims) {
    if (size.is_unknown()) return {};
  }
  if (!item.info().has_rank()) return {};
  return of_kind(abstract_kind::dynamic_list, {item});
}

}  // namespace foreshape::detail
