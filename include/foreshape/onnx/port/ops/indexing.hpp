#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "foreshape/onnx/port/node.hpp"

namespace foreshape::detail::port {

/// The slices of `x` along `axis` at indices of any shape, none of them negative.
inline value take(value x, std::int64_t axis, value indices) {
  if (axis == 0 && x->rank() == 2 && x->is_float()) return call("embedding", {indices, x});
  const sizes dims = dims_between(x, 0, axis) + sizes_of(indices->dims()) + dims_between(x, axis + 1, x->rank());
  return reshape(call("index_select", {{axis}}, {x, flattened(indices)}), dims);
}

inline void port_gather(node& n) {
  const std::int64_t axis = n[0]->axis(n.integer("axis", 0));
  if (n[1]->fill && n[1]->dims().element_count() == 1) {
    return n.give(reshape(select(n[0], axis, n[1]->fill.value_or(element()).as_dimension()), n.dims()));
  }
  n.give(take(n[0], axis, from_front(n[1], n[0]->size(axis))));
}

inline void port_gather_elements(node& n) {
  const std::int64_t axis = n[0]->axis(n.integer("axis", 0));
  n.give(call("gather", {{axis}}, {n[0], from_front(n[1], n[0]->size(axis))}));
}

/// One coordinate of each index, or what broadcasts to it. Exporters expand and join the coordinates just before.
inline value coordinate(value indices, std::int64_t place) {
  const sizes dims = dims_between(indices, 0, indices->rank() - 1);
  if (indices->is("concat") && indices->axis(indices->arguments.dims[0].number()) == indices->rank() - 1) {
    const auto is_column = [&](value part) { return part->size(-1) == 1; };
    if (std::ranges::all_of(indices->operands, is_column)) {
      const value column = reshape(indices[static_cast<std::size_t>(place)], dims);
      return column->is("expand") ? column[0] : column;
    }
  }
  return select(indices, -1, place);
}

/// `x` with the axes that `indices` point into merged, and the places in that axis.
struct merged_lookup {
  value rows;
  value places;

  merged_lookup(value x, value indices, std::int64_t batch_axes) {
    const std::int64_t end = batch_axes + node::number_of(indices->size(-1));
    rows = reshape(x, sizes{shape_of(dims_between(x, 0, end)).element_count()} + dims_between(x, end, x->rank()));
    for (std::int64_t axis = 0; axis < end; ++axis) {
      const dimension& length = x->size(axis);
      const value place = axis < batch_axes ? along(positions(*x->owner, length), axis, indices->rank() - 1)
                                            : from_front(coordinate(indices, axis - batch_axes), length);
      places = places ? places * like(place, length) + place : place;
    }
    if (!places) give_up("its indices have no coordinates");
    places = expand(places, dims_between(indices, 0, indices->rank() - 1));
  }
};

inline void port_gather_nd(node& n) {
  const merged_lookup lookup(n[0], n[1], n.integer("batch_dims", 0));
  n.give(take(lookup.rows, 0, lookup.places));
}

/// Writes or adds each of `updates` at its place among `rows`.
inline value scatter_rows(node& n, value rows, value places, value updates) {
  const std::string reduction = n.word("reduction", "none");
  const sizes dims = sizes{places->dims().element_count()} + dims_between(rows, 1, rows->rank());
  if (reduction == "add") return call("index_add", {{0}}, {rows, flattened(places), reshape(updates, dims)});
  if (reduction != "none") give_up("its reduction {} has no counterpart", {cpp_literal(reduction)});
  return call("scatter", {{0}}, {rows, expand(along(places, 0, rows->rank()), dims), reshape(updates, dims)});
}

inline void port_scatter_nd(node& n) {
  const merged_lookup lookup(n[0], n[1], 0);
  n.give(reshape(scatter_rows(n, lookup.rows, lookup.places, n[2]), n.dims()));
}

inline void port_scatter_elements(node& n) {
  const value x = n[0];
  const std::int64_t chosen = x->axis(n.integer("axis", 0));
  const value indices = from_front(cast(n[1], dtype::i64), x->size(chosen));
  if (n.word("reduction", "none") == "none") return n.give(call("scatter", {{chosen}}, {x, indices, n[2]}));
  value places = like(indices, 0);
  for (std::int64_t axis = 0; axis < x->rank(); ++axis) {
    const value place = axis == chosen ? indices : along(positions(n.whole, indices->size(axis)), axis, x->rank());
    places = axis == 0 ? place : places * like(place, x->size(axis)) + place;
  }
  n.give(reshape(scatter_rows(n, flattened(x), places, n[2]), n.dims()));
}

/// Whether each position of a new `axis` is the index.
inline value is_at_index(value indices, std::int64_t axis, const dimension& length) {
  return apply("eq", unsqueeze(indices, axis), along(positions(*indices->owner, length), axis, indices->rank() + 1));
}

inline void port_one_hot(node& n) {
  const std::int64_t given = n.integer("axis", -1);
  const std::int64_t axis = given < 0 ? given + n[0]->rank() + 1 : given;
  const dimension depth = n.dims().at(static_cast<std::size_t>(axis));
  const auto choice = [&](std::size_t i) {
    const tensor_info& both = n.known(2);
    if (both.has_contents && both.at(i).is_constant()) return filled(n.whole, n.type(), {}, both.at(i));
    return select(n[2], 0, static_cast<std::int64_t>(i));
  };
  n.give(where(is_at_index(from_front(cast(n[0], dtype::i64), depth), axis, depth), choice(1), choice(0)));
}

inline void port_top_k(node& n) {
  n.ignore({"k", "sorted"});
  const std::int64_t axis = n[0]->axis(n.integer("axis", -1));
  const dimension count = n.dims(n.wants(0) ? 0 : 1).at(static_cast<std::size_t>(axis));
  const value both = call("topk", {{count, axis}}, {n[0], n.whole.flag(n.flag("largest", true))});
  n.give(item_of(both, 0));
  n.give(item_of(both, 1), 1);
}

inline void port_reverse_sequence(node& n) {
  n.ignore({"batch_axis"});
  const std::int64_t time = n.integer("time_axis", 0);
  const value steps = along(positions(n.whole, n[0]->size(time)), time, n[0]->rank());
  const value lengths = along(n[1], 1 - time, n[0]->rank());
  const value sources = where(apply("lt", steps, lengths), lengths - 1 - steps, steps);
  n.give(call("gather", {{time}}, {n[0], expand(sources, n.dims())}));
}

inline constexpr translator indexing_translators[] = {
    {"Gather", port_gather},
    {"GatherElements", port_gather_elements},
    {"GatherND", port_gather_nd},
    {"OneHot", port_one_hot},
    {"ReverseSequence", port_reverse_sequence},
    {"Scatter", port_scatter_elements},
    {"ScatterElements", port_scatter_elements},
    {"ScatterND", port_scatter_nd},
    {"TopK", port_top_k},
};

}  // namespace foreshape::detail::port
