#pragma once

// Resize is `interpolate` where the two agree. Otherwise each axis is looked up at coordinates that are worked out in
// `f32`, step by step as in the standard, since a tie in rounding picks another element.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "foreshape/onnx/port/node.hpp"

namespace foreshape::detail::port {

class resizing {
 public:
  explicit resizing(node& n)
      : whole_(n.whole),
        result_(n.dims()),
        scales_(result_.size(), 0),
        mode_(n.word("mode", "nearest")),
        coordinates_(n.word("coordinate_transformation_mode", n.opset() < 11 ? "asymmetric" : "half_pixel")),
        rounding_(n.word("nearest_mode", n.opset() < 11 ? "" : "round_prefer_floor")),
        steepness_(n.real("cubic_coeff_a", -0.75)),
        excludes_outside_(n.flag("exclude_outside")) {
    n.ignore({"extrapolation_value"});
    if (coordinates_ == "tf_crop_and_resize") give_up("it crops");
    if (mode_ == "bilinear") mode_ = "linear";
    if (n.flag("antialias") && mode_ != "nearest") give_up("antialiasing has no exact counterpart");
    if (n.word("keep_aspect_ratio_policy", "stretch") != "stretch") give_up("it keeps the aspect ratio");
    if (mode_ != "nearest" && !n[0]->is_float()) give_up("runtimes round interpolated integers differently");
    read_scales(n);
  }

  [[nodiscard]] value of(value x) const {
    if (const value direct = interpolated(x)) return direct;
    for (std::int64_t axis = x->rank(); axis-- > 0;) {
      if (!is_kept(x, axis)) x = resized(x, axis);
    }
    return x;
  }

 private:
  void read_scales(node& n) {
    std::vector<double> given = n.reals("scales");
    if (n.opset() < 7 && given.empty()) given = {1, 1, n.real("height_scale", 1), n.real("width_scale", 1)};
    if (const std::size_t input = n.opset() < 11 ? 1 : 2; n.has(input)) {
      for (const element& scale : n.contents(input)) {
        if (!scale.is_real()) give_up("its scales are not constants");
        given.push_back(scale.as_real());
      }
    }
    const numbers axes = n.integers("axes", counted(0, n[0]->rank()));
    for (std::size_t i = 0; i < given.size(); ++i)
      scales_.at(static_cast<std::size_t>(n[0]->axis(axes.at(i)))) = given[i];
  }

  [[nodiscard]] const dimension& length(std::int64_t axis) const { return result_.at(static_cast<std::size_t>(axis)); }

  /// 0 if the node gives sizes, and their ratio is no constant.
  [[nodiscard]] double scale(value x, std::int64_t axis) const {
    const dimension times = length(axis) / max(x->size(axis), 1);
    const double given = scales_.at(static_cast<std::size_t>(axis));
    const bool is_whole = times.is_number() && times * x->size(axis) == length(axis);
    return given == 0 && is_whole ? static_cast<double>(times.number()) : given;
  }

  [[nodiscard]] bool is_kept(value x, std::int64_t axis) const {
    return whole_.are_equal(x->size(axis), length(axis)) && (scale(x, axis) == 1 || scale(x, axis) == 0);
  }

  [[nodiscard]] value interpolated(value x) const {
    if (x->rank() < 3 || x->rank() > 5 || !x->is_float() || !is_kept(x, 0) || !is_kept(x, 1)) return {};
    const bool is_centred = coordinates_ == "half_pixel" || coordinates_ == "pytorch_half_pixel";
    for (std::int64_t axis = 2; axis < x->rank(); ++axis) {
      const double factor = scale(x, axis);
      const bool doubles = factor >= 1 && factor <= 1024 && factor == std::exp2(std::round(std::log2(factor)));
      const bool follows_sizes = scales_.at(static_cast<std::size_t>(axis)) == 0 || factor == std::floor(factor);
      if (mode_ == "nearest" ? !doubles : !follows_sizes) return {};
      if (coordinates_ == "pytorch_half_pixel" && !whole_.proves(relation::at_most, 2, length(axis))) return {};
    }
    const template_arguments spatial{sizes(result_.begin() + 2, result_.end())};
    if (mode_ == "nearest") {
      const bool repeats = coordinates_ == "asymmetric" ? rounding_ == "floor" || rounding_.empty()
                                                        : is_centred && rounding_.starts_with("round");
      return repeats ? call("interpolate", spatial, {x}) : value();
    }
    const bool is_cubic = mode_ == "cubic";
    if (!is_centred && coordinates_ != "align_corners") return {};
    if (is_cubic && (x->rank() != 4 || steepness_ != -0.75 || excludes_outside_)) return {};
    const strings linear{"linear", "bilinear", "trilinear"};
    const value mode = whole_.word(is_cubic ? "bicubic" : linear[spatial.dims.size() - 1]);
    return call("interpolate", spatial, {x, mode, whole_.flag(!is_centred)});
  }

  /// Where in `x` each position of the result lies.
  [[nodiscard]] value source_of(value x, std::int64_t axis) const {
    const value at = cast(positions(whole_, length(axis)), dtype::f32);
    const value from = like(at, x->size(axis));
    const value to = like(at, length(axis));
    const value factor = scale(x, axis) != 0 ? like(at, scale(x, axis)) : to / from;
    if (coordinates_ == "asymmetric") return at / factor;
    if (coordinates_ == "tf_half_pixel_for_nn") return (at + 0.5) / factor;
    if (coordinates_ == "align_corners") {
      const double exact =
          scale(x, axis) * (x->size(axis).is_number() ? static_cast<double>(x->size(axis).number()) : 1);
      if (exact != std::floor(exact))
        give_up("runtimes disagree on the corners where a scaled size is no whole number");
      return at * (from - 1) / like(at, max(length(axis) - 1, 1));
    }
    const value centred = (at + 0.5) / factor - 0.5;
    if (coordinates_ == "half_pixel") return centred;
    if (coordinates_ == "pytorch_half_pixel") return centred * like(at, min(length(axis) - 1, 1));
    if (coordinates_ == "half_pixel_symmetric")
      return from / 2 * (1 - to / (factor * from)) + (at + 0.5) / factor - 0.5;
    give_up("its coordinate_transformation_mode {} has no counterpart", {cpp_literal(coordinates_)});
  }

  [[nodiscard]] value resized(value x, std::int64_t axis) const {
    const value source = source_of(x, axis);
    const auto at = [&](value place) {
      const value index = cast(place, dtype::i64);
      return call("index_select", {{axis}}, {x, clamp(index, like(index, 0), like(index, x->size(axis) - 1))});
    };
    const auto weight = [&](value each) { return along(cast(each, x->type()), axis, x->rank()); };
    if (mode_ == "nearest") {
      if (rounding_ == "round_prefer_floor") return at(apply("ceil", source - 0.5));
      if (rounding_ == "round_prefer_ceil") return at(apply("floor", source + 0.5));
      return at(apply(rounding_ == "ceil" || (rounding_.empty() && scale(x, axis) < 1) ? "ceil" : "floor", source));
    }
    const value left = apply("floor", source);
    const value part = source - left;
    if (mode_ == "linear") return at(left) * weight(1 - part) + at(left + 1) * weight(part);

    value sum;
    value total;
    for (int tap = -1; tap <= 2; ++tap) {
      const value far = tap <= 0 ? part - tap : tap - part;
      value share = tap == 0 || tap == 1 ? (far * (steepness_ + 2) - (steepness_ + 3)) * far * far + 1
                                         : (((far - 5) * far + 8) * far - 4) * steepness_;
      if (excludes_outside_) {
        const value inside = clamp(left + tap, like(left, 0), like(left, x->size(axis) - 1));
        share = where(apply("eq", inside, left + tap), share, like(share, 0));
      }
      sum = sum ? sum + at(left + tap) * weight(share) : at(left + tap) * weight(share);
      total = total ? total + share : share;
    }
    return excludes_outside_ ? sum / weight(total) : sum;
  }

  program& whole_;
  sizes result_;
  /// 0 where the node gives none.
  std::vector<double> scales_;
  std::string mode_;
  std::string coordinates_;
  /// Empty before opset 11, which rounds down to enlarge, and up to shrink.
  std::string rounding_;
  double steepness_;
  bool excludes_outside_;
};

inline void port_grid_sample(node& n) {
  std::string mode = n.word("mode", "linear");
  if (mode == "linear" || mode == "cubic") mode.insert(0, "bi");
  const std::string padding = n.word("padding_mode", "zeros");
  if (mode == "bicubic" && padding != "zeros") give_up("its cubic taps are padded otherwise than the typed op's");
  n.give(call("grid_sample",
              {n[0], n[1], n.whole.word(mode), n.whole.word(padding), n.whole.flag(n.flag("align_corners"))}));
}

inline constexpr translator resize_translators[] = {
    {"GridSample", port_grid_sample},
    {"Resize", [](node& n) { n.give(resizing(n).of(n[0])); }},
    {"Upsample", [](node& n) { n.give(resizing(n).of(n[0])); }},
};

}  // namespace foreshape::detail::port
