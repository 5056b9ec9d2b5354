#pragma once

// The ops that make, reshape, join and cut tensors.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "foreshape/onnx/port/node.hpp"

namespace foreshape::detail::port {

inline void port_constant(node& n) {
  n.ignore({"value_ints", "value_floats"});
  if (!n.inferred().info().has_contents) give_up("it is sparse, text or too long a list");
  n.give(listed_weight(n.whole, n.inferred().info()));
}

inline void port_constant_of_shape(node& n) {
  const onnx::attribute* const given = n.attribute("value");
  if (given != nullptr && !given->tensor.has_contents) give_up("its value cannot be read");
  n.give(filled(n.whole, n.type(), n.dims(), given != nullptr ? given->tensor.at(0) : element::real(0)));
}

inline void port_range(node& n) {
  n.ignore({"stash_type"});
  const dimension count = n.dims().at(0);
  if (n.type() == dtype::i64 && n[0]->fill && n[2]->number() == 1 && n[0]->number() != 0) {
    const dimension start = n.formulas(0).at(0);
    return n.give(call("new_arange", {{start, start + count}}, {n.whole.inputs.at(0)}));
  }
  n.give(cast(positions(n.whole, count), n.type()) * reshape(n[2], {}) + reshape(n[0], {}));
}

inline void port_eye_like(node& n) {
  n.ignore({"dtype"});
  const value rows = unsqueeze(positions(n.whole, n.dims().at(0)), 1);
  n.give(
      cast(apply("eq", rows + like(rows, dimension(n.integer("k", 0))), positions(n.whole, n.dims().at(1))), n.type()));
}

inline void port_identity(node& n) {
  if (n.sequence_if_any(0)) return n.give_sequence(n.sequence(0));
  n.give(n[0]);
}

inline void port_reshape(node& n) {
  n.ignore({"allowzero", "axes", "axis", "shape"});
  n.give(reshape(n[0], n.dims()));
}

inline void port_transpose(node& n) {
  numbers reversed = counted(0, n[0]->rank());
  std::ranges::reverse(reversed);
  numbers order = n.integers("perm", reversed);
  for (std::int64_t& axis : order) axis = n[0]->axis(axis);
  n.give(permute(n[0], order));
}

inline void port_concat(node& n) {
  values parts = n.inputs();
  std::erase_if(parts, [&](value part) { return part->size(n.integer("axis", 1)) == 0; });
  n.give(parts.empty() ? n[0] : concat(parts, n.integer("axis", 1)));
}

inline values split(value x, std::int64_t axis, const sizes& lengths) {
  if (lengths.size() == 1) return {x};
  const bool are_equal = std::cmp_equal(std::ranges::count(lengths, lengths.at(0)), lengths.size());
  const bool is_even = are_equal && x->size(axis).is_number() && lengths[0] != 0;
  const value pieces = call("split", {sizes{axis} + (is_even ? sizes{lengths[0]} : lengths)}, {x});
  values items;
  for (std::size_t i = 0; i < pieces->described.items().size(); ++i) items.push_back(item_of(pieces, i));
  return items;
}

inline void port_split(node& n) {
  n.ignore({"num_outputs", "split"});
  const std::int64_t axis = n[0]->axis(n.integer("axis", 0));
  sizes lengths;
  for (std::size_t i = 0; i < n.output_count(); ++i) lengths.push_back(n.dims(i).at(static_cast<std::size_t>(axis)));
  const values pieces = split(n[0], axis, lengths);
  for (std::size_t i = 0; i < pieces.size(); ++i) n.give(pieces[i], i);
}

/// `length` is what ONNX gives.
inline value slice(value x, std::int64_t axis, const dimension& start, dimension end, const dimension& step,
                   const dimension& length) {
  if (step == 1 && start == 0) return narrow(x, axis, 0, length);
  if (step == 1 && x->owner->are_equal(length, x->size(axis))) return x;
  if (end.is_number() && end.number() >= INT32_MAX - 1) end = int64_max;
  if (end.is_number() && end.number() <= -INT32_MAX) end = int64_min;
  if (step == -1 && length == x->size(axis)) return flip(x, axis);
  const value cut = rearranged("slice", {axis, start, end, step}, x);
  const program& whole = *x->owner;
  // What the rest of the model requires may make the length simpler than the typed op knows.
  if (cut->size(axis) != length && step == 1 && whole.proves(relation::at_most, 0, start) &&
      whole.proves(relation::at_most, start + length, x->size(axis))) {
    return narrow(x, axis, start, length);
  }
  return cut;
}

inline void port_slice(node& n) {
  const sizes starts = n.formulas(1, "starts");
  const sizes ends = n.formulas(2, "ends");
  const numbers axes = n.constants(3, "axes");
  const sizes steps = n.formulas(4);
  value x = n[0];
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::int64_t axis = x->axis(axes.empty() ? static_cast<std::int64_t>(i) : axes.at(i));
    const dimension step = steps.empty() ? dimension(1) : steps.at(i);
    x = slice(x, axis, starts[i], ends.at(i), step, n.dims().at(static_cast<std::size_t>(axis)));
  }
  n.give(x);
}

inline void port_pad(node& n) {
  const value x = n[0];
  const sizes amounts = n.formulas(1, n.opset() < 2 ? "paddings" : "pads");
  const numbers axes = n.has(3) ? n.constants(3) : counted(0, x->rank());
  sizes before(x->dims().rank(), 0);
  sizes after = before;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    before.at(static_cast<std::size_t>(x->axis(axes[i]))) = amounts.at(i);
    after.at(static_cast<std::size_t>(x->axis(axes[i]))) = amounts.at(axes.size() + i);
  }
  const std::string mode = n.word("mode", "constant");
  const value filler = n.has(2) && n[2]->dims().element_count() != 0 ? n[2] : like(x, n.real("value", 0));
  if (mode == "constant") {
    if (filler->number())
      return n.give(pad(x, before, after, "pad", n.whole.scalar(x->type(), filler->fill.value_or(element()))));
    const value inside = filled(n.whole, dtype::boolean, sizes_of(x->dims()), element::integer(1));
    return n.give(where(pad(inside, before, after), pad(x, before, after), reshape(filler, {})));
  }
  const auto crops = [](const dimension& amount) { return amount.is_number() && amount.number() < 0; };
  if (mode != "edge" && std::ranges::any_of(amounts, crops))
    give_up("it both crops and pads by {}", {cpp_literal(mode)});
  if (mode == "edge") return n.give(pad(x, before, after, "replication_pad"));
  n.give(pad(x, before, after, mode == "reflect" ? "reflection_pad" : "circular_pad"));
}

inline void port_tile(node& n) {
  if (n.opset() < 6) give_up("it has another meaning before opset 6");
  const sizes counts = n.formulas(1);
  n.give(counts == sizes(counts.size(), 1) ? n[0] : rearranged("repeat", counts, n[0]));
}

inline void port_depth_to_space(node& n) {
  const value x = n[0];
  const std::int64_t block = n.integer("blocksize", 1);
  if (n.word("mode", "DCR") == "CRD") return n.give(call("pixel_shuffle", {{block}}, {x}));
  const value blocks = reshape(x, {x->size(0), block, block, n.dims().at(1), x->size(2), x->size(3)});
  n.give(reshape(permute(blocks, {0, 3, 4, 1, 5, 2}), n.dims()));
}

inline void port_space_to_depth(node& n) {
  const value x = n[0];
  const std::int64_t block = n.integer("blocksize", 1);
  const value blocks = reshape(x, {x->size(0), x->size(1), n.dims().at(2), block, n.dims().at(3), block});
  n.give(reshape(permute(blocks, {0, 3, 5, 1, 2, 4}), n.dims()));
}

inline void port_trilu(node& n) {
  const dimension diagonal = n.has(1) ? n.formulas(1).at(0) : dimension(0);
  const value offset = n.whole.scalar(dtype::i64, element::integer(diagonal));
  n.give(call(n.flag("upper", true) ? "triu" : "tril", diagonal == 0 ? values{n[0]} : values{n[0], offset}));
}

inline void port_center_crop_pad(node& n) {
  n.ignore({"axes"});
  sizes before;
  sizes after;
  for (const dimension& size : n.dims()) {
    const dimension growth = size - n[0]->dims()[before.size()];
    before.push_back(max(growth, 0) / 2 - max(-growth, 0) / 2);
    after.push_back(growth - before.back());
  }
  n.give(pad(n[0], before, after));
}

// Sequences exist only while a model is ported.

inline values::iterator place_in(values& items, node& n, std::size_t input, std::int64_t fallback, bool may_be_end) {
  const auto count = static_cast<std::int64_t>(items.size());
  const std::int64_t given = n.has(input) ? n.constants(input).at(0) : fallback;
  if (given < -count || given > count - (may_be_end ? 0 : 1)) give_up("its position is outside the sequence");
  return items.begin() + (given < 0 ? given + count : given);
}

inline void port_sequence_edit(node& n) {
  values items = n.sequence(0);
  if (n.op() == "SequenceAt") return n.give(*place_in(items, n, 1, 0, false));
  if (n.op() == "SequenceErase") {
    items.erase(place_in(items, n, 1, -1, false));
  } else {
    items.insert(place_in(items, n, 2, static_cast<std::int64_t>(items.size()), true), n[1]);
  }
  n.give_sequence(items);
}

inline void port_split_to_sequence(node& n) {
  if (n.inferred().kind() != abstract_kind::list) give_up("its count of pieces is not known");
  const std::int64_t axis = n[0]->axis(n.integer("axis", 0));
  const bool keeps_axis = n.flag("keepdims", true) || n.has(1);
  values items;
  dimension start = 0;
  for (const abstract& item : n.inferred().items()) {
    const dimension length = keeps_axis ? item.info().dims[static_cast<std::size_t>(axis)] : dimension(1);
    items.push_back(keeps_axis ? narrow(n[0], axis, start, length) : select(n[0], axis, start));
    start = start + length;
  }
  n.give_sequence(items);
}

inline void port_concat_from_sequence(node& n) {
  if (n.sequence(0).empty()) give_up("its sequence is empty");
  n.give((n.flag("new_axis") ? stack : concat)(n.sequence(0), n.integer("axis", 0)));
}

inline void port_unrolled(node& n) {
  const numbers place = n.integers("axis and index");
  n.give(n.op() == "Stack" ? stack(n.inputs(), place.at(0)) : select(n[0], place.at(0), place.at(1)));
}

inline constexpr translator rearrange_translators[] = {
    {"CenterCropPad", port_center_crop_pad},
    {"Concat", port_concat},
    {"ConcatFromSequence", port_concat_from_sequence},
    {"Constant", port_constant},
    {"ConstantOfShape", port_constant_of_shape},
    {"DepthToSpace", port_depth_to_space},
    {"Expand", [](node& n) { n.give(expand(n[0], n.dims())); }},
    {"EyeLike", port_eye_like},
    {"Flatten", port_reshape},
    {"Identity", port_identity},
    {"Pad", port_pad},
    {"Range", port_range},
    {"Reshape", port_reshape},
    {"Select", port_unrolled, unrolling_domain},
    {"SequenceAt", port_sequence_edit},
    {"SequenceConstruct", [](node& n) { n.give_sequence(n.inputs()); }},
    {"SequenceEmpty", [](node& n) { n.ignore({"dtype"}), n.give_sequence({}); }},
    {"SequenceErase", port_sequence_edit},
    {"SequenceInsert", port_sequence_edit},
    {"Shape", [](node&) { give_up("a size depends on data"); }},
    {"Slice", port_slice},
    {"SpaceToDepth", port_space_to_depth},
    {"Split", port_split},
    {"SplitToSequence", port_split_to_sequence},
    {"Squeeze", port_reshape},
    {"Stack", port_unrolled, unrolling_domain},
    {"Tile", port_tile},
    {"Transpose", port_transpose},
    {"Trilu", port_trilu},
    {"Unsqueeze", port_reshape},
};

}  // namespace foreshape::detail::port
