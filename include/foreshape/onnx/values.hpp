#pragma once

// How ONNX's values are described. A tensor is a tensor. A sequence is a list if its items are known one by one, and
// otherwise a dynamic list; either keeps the dtype of its items in `info`, and the latter its length as the one dim
// there. If its items differ on one axis only, a second dim may give their total length on it, and a third the length
// that all but the last have. An optional is `none`, its element, or a dynamic tuple if it may be either. A map is
// `any`.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/onnx/limits.hpp"

namespace foreshape::detail::onnx {

inline bool is_sequence(const abstract& value) {
  return value.kind() == abstract_kind::list || value.kind() == abstract_kind::dynamic_list;
}

/// Whether `value` is an optional that may or may not have an element.
inline bool is_undecided_optional(const abstract& value) {
  return value.kind() == abstract_kind::dynamic_tuple;
}

inline abstract empty_optional() {
  return abstract(abstract_parts{abstract_kind::none});
}

inline abstract undecided_optional(abstract element) {
  abstract result(abstract_parts{abstract_kind::dynamic_tuple});
  parts_of(result).items.push_back(moved(element));
  return result;
}

/// A sequence of `length` items that each fit `item`. A `?` in `item` may differ from one to the next.
inline abstract uniform_sequence(abstract item, dimension length) {
  abstract result(abstract_parts{abstract_kind::dynamic_list, {item.info().type, {moved(length)}}});
  parts_of(result).items.push_back(moved(item));
  return result;
}

/// Whether the elements of `value` are known to follow from sizes and constants alone.
inline bool follows_from_sizes(const abstract& value) {
  const tensor_info& info = value.info();
  const auto is_unknown = [](const element& item) { return item.is_unknown(); };
  return !info.range.values.empty() || (info.has_contents && std::ranges::none_of(info.elements, is_unknown));
}

/// For a value that changes from trip to trip: of its element range, keeps only that it is no data.
inline void blur_range(abstract& value) {
  if (!value.info().has_contents && !value.info().range.values.empty()) parts_of(value).info.range.lose();
}

inline abstract join_values(const abstract& left, const abstract& right);

/// Describes each item of a sequence, or of a value of which nothing is known.
inline abstract any_item(const abstract& sequence) {
  if (sequence.items().empty()) return abstract(tensor_info{sequence.info().type});
  abstract item = sequence.items()[0];
  for (std::size_t i = 1; i < sequence.items().size(); ++i) {
    item = join_values(item, sequence.items()[i]);
  }
  return item;
}

inline abstract listed_sequence(dtype type, dynamic_array<abstract> items) {
  abstract result(abstract_parts{.kind = abstract_kind::list, .info = {type}, .items = moved(items)});
  if (result.items().size() <= max_listed_items) return result;
  return uniform_sequence(any_item(result), static_cast<std::int64_t>(result.items().size()));
}

inline dimension sequence_length(const abstract& sequence) {
  if (sequence.kind() == abstract_kind::list) return static_cast<std::int64_t>(sequence.items().size());
  if (sequence.kind() == abstract_kind::dynamic_list) return sequence.info().dims[0];
  return dimension::unknown();
}

/// The one axis on which the items of a sequence that are not listed may differ, if there is just one.
inline std::optional<std::size_t> ragged_axis(const abstract& sequence) {
  if (sequence.kind() != abstract_kind::dynamic_list) return std::nullopt;
  const shape& dims = sequence.items()[0].info().dims;
  std::optional<std::size_t> found;
  for (std::size_t axis = 0; axis < dims.rank(); ++axis) {
    if (!dims[axis].is_unknown()) continue;
    if (found) return std::nullopt;
    found = axis;
  }
  return found;
}

/// The sum of the items' lengths on `axis`.
inline dimension total_along(const abstract& sequence, std::size_t axis) {
  if (ragged_axis(sequence) == axis && sequence.info().rank() > 1) return sequence.info().dims[1];
  if (sequence_length(sequence) == 0) return 0;
  if (!is_sequence(sequence)) return dimension::unknown();
  dimension total = 0;
  for (const abstract& item : sequence.items()) {
    total = total + (axis < item.info().rank() ? item.info().dims[axis] : dimension::unknown());
  }
  return sequence.kind() == abstract_kind::list ? total : total * sequence_length(sequence);
}

/// Gives a sequence with a `ragged_axis` the total length of its items on it.
inline void set_ragged_total(abstract& sequence, const dimension& total) {
  parts_of(sequence).info.dims = {sequence_length(sequence), total};
}

inline abstract join_sequences(const abstract& left, const abstract& right) {
  dimension length = sequence_length(left);
  if (length != sequence_length(right)) length = dimension::unknown();
  if (left.kind() == abstract_kind::list && right.kind() == abstract_kind::list && !length.is_unknown()) {
    abstract joined = left;
    for (std::size_t i = 0; i < left.items().size(); ++i) {
      parts_of(joined).items[i] = join_values(left.items()[i], right.items()[i]);
    }
    return joined;
  }
  if (left.items().empty()) return uniform_sequence(any_item(right), length);
  if (right.items().empty()) return uniform_sequence(any_item(left), length);
  return uniform_sequence(join_values(any_item(left), any_item(right)), length);
}

/// Describes a value that is `left` or `right`. Unlike `join` it never refuses, and it keeps lengths and the one dtype
/// that ONNX allows the two.
inline abstract join_values(const abstract& left, const abstract& right) {
  if (left == right && left.info().range.values.empty()) return left;
  if (left.kind() == abstract_kind::none) return is_undecided_optional(right) ? right : undecided_optional(right);
  if (right.kind() == abstract_kind::none) return join_values(right, left);
  if (is_undecided_optional(left) || is_undecided_optional(right)) {
    return undecided_optional(join_values(is_undecided_optional(left) ? left.items()[0] : left,
                                          is_undecided_optional(right) ? right.items()[0] : right));
  }
  if (is_sequence(left) && is_sequence(right)) return join_sequences(left, right);
  if (!left.is_tensor() || !right.is_tensor()) return {};
  const dtype type = left.info().type == right.info().type ? left.info().type : dtype::unknown;
  tensor_info joined{type, join_shapes(left.info().dims, right.info().dims)};
  if (left == right) joined = left.info();
  joined.range = {};
  if (!joined.has_contents && follows_from_sizes(left) && follows_from_sizes(right)) joined.range.lose();
  return abstract(moved(joined));
}

/// What a description takes to hold or to copy, in elements.
inline std::size_t bulk_of(const abstract& value) {
  constexpr std::size_t per_item = 4;
  std::size_t bulk = value.info().elements.size();
  for (const abstract& item : value.items()) {
    bulk += per_item + item.info().rank() + bulk_of(item);
  }
  return bulk;
}

/// Reduces `value` to its shape, and a sequence to one item, unless `budget` has room for it.
inline void fit_to_budget(abstract& value, element_budget& budget) {
  if (budget.take(bulk_of(value))) return;
  if (value.kind() == abstract_kind::list) value = uniform_sequence(any_item(value), sequence_length(value));
  parts_of(value).info.has_contents = false;
  parts_of(value).info.elements = {};
  for (abstract& item : parts_of(value).items) {
    fit_to_budget(item, budget);
  }
}

/// Whether `name` has the form of those that inference makes up for sizes that depend on data, such as `_7` or `_7_1`.
inline bool is_made_up(text_view name) {
  return name.size() >= 2 && name[0] == '_' && is_digit(name[1]);
}

inline bool uses_made_up_name(const dimension& size) {
  if (!size.is_symbolic() || !dim_access::formula(size).contains('_')) return false;
  dynamic_array<name_token> names;
  collect_names(size, names);
  for (const name_token& token : names) {
    if (is_made_up(token.spelling)) return true;
  }
  return false;
}

/// Whether `size` is neither a number nor a formula of the model's own names.
inline bool is_open(const dimension& size) {
  return size.is_unknown() || uses_made_up_name(size);
}

/// The tensor that `value` is, or that describes whatever tensors it holds.
inline tensor_info tensor_within(const abstract& value) {
  if (value.is_tensor()) return value.info();
  if (is_sequence(value) || is_undecided_optional(value)) return tensor_within(any_item(value));
  return {};
}

}  // namespace foreshape::detail::onnx
