#pragma once

// MindSpore Lite's ops for text. It keeps strings as a vector whose length depends on them.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"

namespace foreshape::detail::lite {

constexpr tensor_info rewritten_text(rule_context& check, const tensor_info& input) {
  return {input.type, {check.data_dependent()}};
}

/// Gives `count` ids, and a weight for each.
constexpr void give_weighted_ids(node_call& call, const dimension& count) {
  give_first(call, {{dtype::i32, {count}}, {dtype::f32, {count}}});
}

constexpr void extract_features(rule_context& check, node_call& call) {
  if (call.expect_inputs(1)) give_weighted_ids(call, check.data_dependent(1));
}

constexpr void predict(rule_context& /*check*/, node_call& call) {
  if (call.expect_inputs(1, 4)) give_weighted_ids(call, call.integer("output_num"));
}

/// The inputs are the keys to look up, the table's keys and its values. The second output says which were found.
constexpr void look_up_in_table(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const shape wanted = check.dims_of_rank(call.input(0).dims, 1, "the keys to look up", 0);
  give_first(call, {rewritten_text(check, call.input(2)), {dtype::u8, wanted}});
}

/// The seeds are `[hashes, bits]`. A sparse projection has a number for each hash, and a dense one for each bit.
constexpr void project_by_hashing(rule_context& check, node_call& call) {
  constexpr std::int64_t sparse = 1;
  if (!call.expect_inputs(2, 3)) return;
  const shape seeds = check.dims_of_rank(call.input(0).dims, 2, "the seeds", 0);
  check.at_most(seeds[1], 32, "a hash must fit in an i32", rules::on_axis(1, 0));
  const std::int64_t kind = read_choice(check, call, "type", {"unknown", "sparse", "dense"});
  if (kind == 0) check.fail(error_kind::value, "'type' must be 'sparse' (1) or 'dense' (2)");
  give_sized(check, call, dtype::i32, {seeds.product(0, kind == sparse ? 1 : 2)});
}

inline constexpr builtin text_ops[] = {
    {"CustomNormalize", adapted<rewritten_text>},        {"SkipGram", adapted<rewritten_text>},
    {"CustomExtractFeatures", direct<extract_features>}, {"CustomPredict", direct<predict>},
    {"HashtableLookup", direct<look_up_in_table>},       {"LshProjection", direct<project_by_hashing>},
};

}  // namespace foreshape::detail::lite
