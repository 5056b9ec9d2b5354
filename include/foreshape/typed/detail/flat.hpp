#pragma once

// What a constant expression allocates cannot outlive it, so an answer is copied into plain arrays before types are
// made of it. The first try has room for nearly any; if not, it has counted what the second try needs.

#include <cstddef>
#include <cstdint>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/core/error.hpp"
#include "foreshape/typed/extent.hpp"

namespace foreshape::detail {

struct flat_range {
  std::size_t first;
  std::size_t count;
};

/// A dim: its number, or, if that has any, its characters.
struct flat_dim {
  std::int64_t number;
  flat_range characters;
};

/// An integer is in `value`; a float (as a double) or a large `u64` is in `bits`.
struct flat_element {
  flat_dim value;
  std::uint64_t bits;
  bool uses_bits;
};

/// An abstract. Its items are consecutive nodes.
struct flat_node {
  abstract_kind kind;
  dtype type;
  bool has_rank;
  bool has_contents;
  bool has_name;
  flat_range dims;
  flat_range elements;
  flat_range name;
  flat_range items;
};

struct flat_condition {
  relation demands;
  flat_dim left;
  flat_dim right;
  flat_range op;
  int argument;
  int axis;
  error_kind kind;
};

/// The next value in the element range of the abstract that is `node`th in depth-first order.
struct flat_range_value {
  std::size_t node;
  flat_dim value;
  range_kind kind;
};

struct flat_sizes {
  std::size_t nodes = 0;
  std::size_t dims = 0;
  std::size_t elements = 0;
  std::size_t conditions = 0;
  std::size_t characters = 0;
  std::size_t ranges = 0;
};

inline constexpr flat_sizes usual_flat_sizes{6, 16, 4, 6, 512, 2};

enum class flat_status : std::uint8_t { plain, conditional, refused, needs_room };

/// Node 0 is the answer. A refusal has only its sentence, in `characters`.
template <flat_sizes Room>
struct flat_answer {
  flat_status status;
  flat_sizes used;
  flat_node nodes[Room.nodes + 1];
  flat_dim dims[Room.dims + 1];
  flat_element elements[Room.elements + 1];
  flat_condition conditions[Room.conditions + 1];
  char characters[Room.characters + 1];
  flat_range_value ranges[Room.ranges + 1];
};

/// Fills a `flat_answer` of any size. Each array has one spare slot, which takes whatever does not fit.
struct flat_writer {
  flat_sizes room;
  flat_sizes& used;
  flat_node* nodes;
  flat_dim* dims;
  flat_element* elements;
  flat_condition* conditions;
  char* characters;
  flat_range_value* ranges;
  std::size_t nodes_seen = 0;
  bool has_long_formula = false;

  constexpr flat_status write(const outcome<abstract>& answer) {
    if (!answer.has_value()) return write_refusal(answer.error());
    const abstract_parts& whole = parts_of(answer.value());
    used.nodes = 1;
    write_node(whole, 0);
    for (const condition& next : whole.conditions) {
      conditions[slot(used.conditions++, room.conditions)] = {
          next.demands,        write_dim(next.left), write_dim(next.right), write_text(next.op),
          next.where.argument, next.where.axis,      next.where.kind};
    }
    if (has_long_formula) {
      return write_refusal(
          {error_kind::value, format_message("a formula in the result is longer than the {} characters "
                                             "that a type can hold, or overflows 64 bits",
                                             {max_typed_formula_size})});
    }
    if (used.nodes > room.nodes || used.dims > room.dims || used.elements > room.elements ||
        used.conditions > room.conditions || used.characters > room.characters || used.ranges > room.ranges) {
      return flat_status::needs_room;
    }
    return used.conditions == 0 ? flat_status::plain : flat_status::conditional;
  }

  static constexpr std::size_t slot(std::size_t position, std::size_t count) {
    return position < count ? position : count;
  }

  constexpr flat_status write_refusal(const refusal& reason) {
    used = {};
    write_text(to_string(reason));
    return used.characters > room.characters ? flat_status::needs_room : flat_status::refused;
  }

  constexpr flat_range write_text(text_view source) {
    const flat_range written{used.characters, source.size()};
    used.characters += written.count;
    if (used.characters > room.characters) return written;
    const char* const from = source.data();
    for (std::size_t i = 0; i < written.count; ++i) characters[written.first + i] = from[i];
    return written;
  }

  constexpr flat_dim write_dim(const dimension& size) {
    if (size.is_number()) return {size.number(), {}};
    const text_view formula = size.is_unknown() ? text_view("?") : dim_access::formula(size);
    if (formula.size() > max_typed_formula_size || dim_access::fault(size) != dim_fault::none) has_long_formula = true;
    return {0, write_text(formula)};
  }

  constexpr flat_element write_element(const element& value) {
    if (value.is_real()) return {{}, __builtin_bit_cast(std::uint64_t, value.as_real()), true};
    if (value.is_large_unsigned()) return {{}, value.as_unsigned(), true};
    return {write_dim(value.as_dimension()), 0, false};
  }

  /// Equal contents must be written alike: a repeated element once, and none for an empty tensor.
  static constexpr std::size_t distinct_elements(const abstract_parts& source) {
    if (source.kind == abstract_kind::scalar) return 1;
    if (source.info.dims.element_count() == 0) return 0;
    return is_filled(source.info) ? 1 : source.info.elements.size();
  }

  /// Where a type has no room for a formula, it says only that the elements are no data.
  constexpr void write_range(element_range range) {
    bool fits = true;
    for (const element& value : range.values) {
      const dimension size = value.as_dimension();
      fits = fits && (size.is_symbolic() ? dim_access::formula(size).size() <= max_typed_formula_size
                                         : value.is_unknown() || size.is_number());
    }
    if (!fits) range.lose();
    for (const element& value : range.values) {
      ranges[slot(used.ranges++, room.ranges)] = {nodes_seen, write_dim(value.as_dimension()), range.kind};
    }
  }

  constexpr void write_node(const abstract_parts& source, std::size_t position) {
    const tensor_info& info = source.info;
    const flat_range items{used.nodes, source.items.size()};
    used.nodes += items.count;
    const std::size_t element_count = info.has_contents ? distinct_elements(source) : 0;
    flat_node& node = nodes[slot(position, room.nodes)];
    node = {source.kind,
            info.type,
            info.has_rank(),
            info.has_contents,
            source.has_name,
            {used.dims, info.rank()},
            {used.elements, element_count},
            {},
            items};
    if (source.has_name) node.name = write_text(source.name);
    for (const dimension& size : info.dims) {
      dims[slot(used.dims++, room.dims)] = write_dim(size);
    }
    for (std::size_t i = 0; i < element_count; ++i) {
      elements[slot(used.elements++, room.elements)] = write_element(info.elements[i]);
    }
    if (!info.range.values.empty()) write_range(info.range);
    ++nodes_seen;
    for (std::size_t i = 0; i < items.count; ++i) {
      write_node(parts_of(source.items[i]), items.first + i);
    }
  }
};

template <flat_sizes Room>
constexpr flat_answer<Room> make_flat(const outcome<abstract>& answer) {
  flat_answer<Room> flat{};
  flat_writer writer{Room,          flat.used,       flat.nodes,      flat.dims,
                     flat.elements, flat.conditions, flat.characters, flat.ranges};
  flat.status = writer.write(answer);
  return flat;
}

/// A dim of a flat answer whose `characters` are given.
constexpr extent extent_from(const flat_dim& size, const char* characters) {
  // Not by assignment: g++ 12 would keep the `const` of a zero that was never set, and take it for another argument.
  extent result(size.number);
  for (std::size_t i = 0; i < size.characters.count; ++i) result.formula[i] = characters[size.characters.first + i];
  return result;
}

/// A run of characters of a flat answer, as a template argument.
template <const auto& Flat, flat_range Characters>
inline constexpr fixed_text<Characters.count + 1> text_from{
    text_view(Flat.characters + Characters.first, Characters.count)};

}  // namespace foreshape::detail
