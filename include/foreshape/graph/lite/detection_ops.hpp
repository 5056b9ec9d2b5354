#pragma once

// MindSpore Lite's ops for boxes and regions.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"
#include "foreshape/rules/vision.hpp"

namespace foreshape::detail::lite {

/// The inputs are the boxes, their scores and the anchors. The outputs are the boxes that are kept, their classes,
/// their scores and their number.
constexpr void detection_post_process(rule_context& check, node_call& call) {
  if (!call.expect_inputs(3)) return;
  const shape boxes = check.dims_of_rank(call.input(0).dims, 3, "the boxes", 0);
  const shape scores = check.dims_of_rank(call.input(1).dims, 3, "the scores", 1);
  const shape anchors = check.dims_of_rank(call.input(2).dims, 2, "the anchors", 2);
  const dimension classes = call.integer("num_classes");
  check.at_most(classes, scores[2], "there must be a score for each class", {1});
  check.at_most(scores[2], classes + 1, "only the background may have a score beside the classes", {1});
  check.equal(boxes[1], scores[1], "each box must have scores", {1});
  check.equal(boxes[1], anchors[0], "each box must have an anchor", {2});
  const dimension kept = dimension(call.integer("max_detections")) * call.integer("max_classes_per_detection");
  give_first(call, {{dtype::f32, {1, kept, 4}}, {dtype::f32, {1, kept}}, {dtype::f32, {1, kept}}, {dtype::f32, {1}}});
}

/// The inputs are the boxes, the scores, and perhaps a limit for each class and two thresholds. Boxes with a batch give
/// rows of batch, class and box; those without give just the boxes' positions.
constexpr void suppress_boxes(rule_context& check, node_call& call) {
  if (!call.expect_inputs(2, 5)) return;
  shape operands[] = {call.input(0).dims, call.input(1).dims};
  for (shape& dims : operands) {
    while (dims.has_rank() && dims.rank() < 3) dims.insert(0, 1);
  }
  std::int64_t limit = int64_max;
  if (call.has_input(2)) {
    const dimension allowed = rules::element_or_unknown(call.input(2), 0).as_dimension();
    if (allowed.is_number()) limit = allowed.number();
  }
  shape dims{rules::kept_box_count(check, check.dims_of_rank(operands[0], 3, "the boxes", 0),
                                   check.dims_of_rank(operands[1], 3, "the scores", 1), limit)};
  if (call.input(0).rank() == 3) dims.push_back(3);
  if (!call.input(0).has_rank()) dims = shape::unranked();
  call.give(tensor_info{dtype::i32, moved(dims)});
}

/// How many different aspect ratios the priors have: 1, those listed, and with `flip` their inverses.
constexpr std::int64_t count_aspect_ratios(rule_context& check, node_call& call) {
  constexpr double tolerance = 1e-6;
  if (!call.has_attribute("aspect_ratios")) return 1;
  dynamic_array<double> listed(call.get("aspect_ratios").reals());
  if (listed.empty() && call.get("aspect_ratios").kind() != attribute_kind::reals) {
    for (const std::int64_t whole : call.integers("aspect_ratios")) listed.push_back(static_cast<double>(whole));
  }
  if (listed.size() > max_rank)
    check.fail(error_kind::value, "there may be {} aspect ratios, not {}", {max_rank, listed.size()});
  dynamic_array<double> different{1};
  for (const double ratio : listed) {
    if (!(ratio >= tolerance)) check.fail(error_kind::value, "an aspect ratio must be positive");
    if (check.failed()) break;
    bool is_new = true;
    for (const double seen : different) is_new = is_new && (ratio - seen >= tolerance || seen - ratio >= tolerance);
    if (is_new) different.push_back(ratio);
    if (is_new && call.integer("flip", 0) != 0) different.push_back(1 / ratio);
  }
  return static_cast<std::int64_t>(different.size());
}

/// The inputs are a feature map and perhaps the image. Each of a prior's four coordinates comes with a variance.
constexpr void prior_boxes(rule_context& check, node_call& call) {
  if (!call.expect_inputs(1, 2)) return;
  const std::size_t height = axes_of_image(call).height;
  const auto count = [&](const char* name) { return static_cast<std::int64_t>(call.integers(name).size()); };
  const std::int64_t per_cell = count("min_sizes") * count_aspect_ratios(check, call) + count("max_sizes");
  give_sized(check, call, dtype::f32, {1, read_image(check, call).product(height, height + 2) * per_cell * 4, 1, 2});
}

/// Gives an image of `height` by `width` for each row of input 1.
constexpr void give_regions(rule_context& check, node_call& call, const dimension& height, const dimension& width) {
  shape dims = read_image(check, call);
  dims[0] = check.dims_of_rank(call.input(1).dims, 2, "the regions", 1)[0];
  dims[axes_of_image(call).height] = height;
  dims[axes_of_image(call).height + 1] = width;
  give_sized(check, call, call.input(0).type, dims);
}

constexpr void pool_regions(rule_context& check, node_call& call) {
  if (call.expect_inputs(2)) give_regions(check, call, call.integer("pooled_h"), call.integer("pooled_w"));
}

/// The inputs are the images, the boxes, the image of each box, and the new height and width.
constexpr void crop_and_resize(rule_context& check, node_call& call) {
  if (!call.expect_inputs(4)) return;
  const dynamic_array<dimension> sizes = sizes_in(check, call, call.input(3));
  if (call.is_deferred()) return call.give(tensor_info{call.input(0).type});
  if (!check.equal(static_cast<std::int64_t>(sizes.size()), 2, "the new size must be a height and a width", {3}))
    return;
  give_regions(check, call, sizes[0], sizes[1]);
}

inline constexpr builtin detection_ops[] = {
    {"DetectionPostProcess", direct<detection_post_process>},
    {"NonMaxSuppression", direct<suppress_boxes>},
    {"PriorBox", direct<prior_boxes>},
    {"ROIPooling", direct<pool_regions>},
    {"CropAndResize", direct<crop_and_resize>},
};

}  // namespace foreshape::detail::lite
