#pragma once

// A window that slides over one channel at a time, for depthwise convolutions and pools.
//
// The channel is first *staged*: copied with its padding, and split by the remainder of each position over the stride.
// Then what a tap sees from all the places of the window is one contiguous run, however narrow the rows are.

#include <cstddef>

#include "foreshape/kernels/scratch.hpp"
#include "foreshape/kernels/shuffle.hpp"

namespace foreshape::detail::kernels {

/// Tap `t` of place `p` reads the input at `p * stride + t * dilation - padding`.
struct sliding_axis {
  index input = 1;
  index places = 1;
  index taps = 1;
  index stride = 1;
  index dilation = 1;
  index padding = 0;

  [[nodiscard]] constexpr index position(index place, index tap) const {
    return place * stride + tap * dilation - padding;
  }
  [[nodiscard]] constexpr bool has(index position) const { return position >= 0 && position < input; }
  /// Of `count` positions that are `stride` apart from `start` on, how many come before the input.
  [[nodiscard]] constexpr index count_before(index start, index count) const {
    return start >= 0 ? 0 : lesser(stride == 1 ? -start : divide_up(-start, stride), count);
  }
  /// Likewise, how many come before its end.
  [[nodiscard]] constexpr index count_until_end(index start, index count) const {
    return start + (count - 1) * stride < input ? count : count_before(start - input, count);
  }
};

/// Fewer than three spatial axes leave the first as they are.
struct sliding {
  sliding_axis depth;
  sliding_axis height;
  sliding_axis width;

  [[nodiscard]] constexpr index inputs() const { return depth.input * height.input * width.input; }
  [[nodiscard]] constexpr index places() const { return depth.places * height.places * width.places; }
  [[nodiscard]] constexpr index taps() const { return depth.taps * height.taps * width.taps; }
};

/// A staged channel is `[phases of each axis..., extents of each axis...]`.
struct staged_layout {
  static constexpr index tile_packs = 8;

  index row_pitch;
  index slice_pitch;
  index phase_pitch;
  /// From the first place to the last, with the gaps after rows and slices.
  index span;
  index size;

  static constexpr index reach(const sliding_axis& axis) { return (axis.taps - 1) * axis.dilation; }
  static constexpr index phases(const sliding_axis& axis) { return lesser(axis.stride, reach(axis) + 1); }
  static constexpr index extent(const sliding_axis& axis) { return axis.places + reach(axis) / axis.stride; }

  constexpr staged_layout(const sliding& window, index lane_count) {
    const sliding_axis& width = window.width;
    // The padding before a row can also be that after the row above.
    const index shared =
        width.stride == 1 ? greater(lesser(width.padding, extent(width) - width.input - width.padding), 0) : 0;
    row_pitch = greater(extent(width) - shared, width.places);
    slice_pitch = row_pitch * extent(window.height);
    phase_pitch = slice_pitch * extent(window.depth);
    span = round_up((window.depth.places - 1) * slice_pitch + (window.height.places - 1) * row_pitch + width.places,
                    tile_packs * lane_count);
    size =
        phase_pitch * phases(window.depth) * phases(window.height) * phases(width) + shared + tile_packs * lane_count;
  }
};

template <class Lane>
constexpr index slider_scratch(const sliding& window) {
  const staged_layout layout(window, lanes<Lane>);
  return scratch_for<index>(window.taps()) + scratch_for<Lane>(layout.size) +
         scratch_for<Lane>(layout.span + lanes<Lane>);
}

/// `Window` is `sliding`, or a `known` one. No size may be 0.
template <class Lane, class Window = sliding>
class slider {
 public:
  /// The padding holds `border`.
  slider(const Window& given, Lane border, scratch_space scratch) : given_(given), border_(border) {
    const sliding& window = given_;
    offsets_ = scratch.take<index>(window.taps());
    staged_ = scratch.take<Lane>(layout_.size);
    results_ = scratch.take<Lane>(layout_.span + lanes<Lane>);
    for (index i = 0; i < layout_.size; ++i) staged_[i] = border;
    store_to(results_ + layout_.span, pack<Lane>(border));
    const auto offset_along = [](const sliding_axis& axis, index tap, index phase_pitch, index pitch) {
      return tap * axis.dilation % axis.stride * phase_pitch + tap * axis.dilation / axis.stride * pitch;
    };
    const index row_phase = layout_.phase_pitch * staged_layout::phases(window.width);
    const index slice_phase = row_phase * staged_layout::phases(window.height);
    index* offset = offsets_;
    for (index z = 0; z < window.depth.taps; ++z) {
      for (index y = 0; y < window.height.taps; ++y) {
        const index row = offset_along(window.depth, z, slice_phase, layout_.slice_pitch) +
                          offset_along(window.height, y, row_phase, layout_.row_pitch);
        for (index x = 0; x < window.width.taps; ++x) {
          *offset++ = row + offset_along(window.width, x, layout_.phase_pitch, 1);
        }
      }
    }
  }

  template <class T>
  [[gnu::noinline]] void stage(const T* channel) {
    const sliding& window = given_;
    Lane* phase = staged_;
    for (index z = 0; z < staged_layout::phases(window.depth); ++z) {
      for (index y = 0; y < staged_layout::phases(window.height); ++y) {
        for (index x = 0; x < staged_layout::phases(window.width); ++x, phase += layout_.phase_pitch) {
          stage_phase(phase, channel, inside(window.depth, z), inside(window.height, y), inside(window.width, x));
        }
      }
    }
  }

  /// Starting from `start`, folds the taps of each place by `combine(so_far, seen, tap)`.
  [[gnu::noinline]] void fold(Lane start, const auto& combine) {
    const index taps = static_cast<const sliding&>(given_).taps();
    constexpr index packs = staged_layout::tile_packs;
    for (index first = 0; first < layout_.span; first += packs * lanes<Lane>) {
      pack<Lane> folded[packs];
#pragma GCC unroll 8
      for (pack<Lane>& each : folded) each = pack<Lane>(start);
      for (index tap = 0; tap < taps; ++tap) {
        const Lane* const seen = staged_ + first + offsets_[tap];
#pragma GCC unroll 8
        for (index i = 0; i < packs; ++i) folded[i] = combine(folded[i], load<Lane>(seen + i * lanes<Lane>), tap);
      }
      Lane* const to = results_ + first;
#pragma GCC unroll 8
      for (index i = 0; i < packs; ++i) store_to(to + i * lanes<Lane>, folded[i]);
    }
  }

  /// Stores what `fold` found at `to + at`. It may also overwrite what follows, up to `to + end`.
  template <class To>
  [[gnu::noinline]] void unstage(To* to, index at, index end, const auto& epilogue) const {
    const sliding& window = given_;
    const index width = window.width.places;
    const index height = window.height.places;
    const index pitch = layout_.row_pitch;
    for (index z = 0; z < window.depth.places; ++z) {
      const Lane* from = results_ + z * layout_.slice_pitch;
      const index stop = at + height * width;
      if (width >= lanes<Lane>) {
        for (; at < stop; at += width, from += pitch) {
          for_overlapping_packs<Lane>(width, [&](index x) {
            store_to(to + at + x, epilogue(load<Lane>(from + x), at + x, all_lanes<Lane>{}));
          });
        }
      }
      // A narrow row is stored as a full pack too, while there is room.
      for (const index roomy = lesser(stop, end - lanes<Lane>); at < roomy; at += width, from += pitch) {
        store_to(to + at, epilogue(load<Lane>(from), at, width));
      }
      for (; at < stop; at += width, from += pitch) store_to(to + at, epilogue(load<Lane>(from), at, width), width);
    }
  }

 private:
  /// The staged positions of one phase of an axis that hold input, and where in the input the first of them is.
  struct range {
    index first;
    index last;
    index source;
  };

  static range inside(const sliding_axis& axis, index phase) {
    const index start = phase - axis.padding;
    const index first = axis.count_before(start, staged_layout::extent(axis));
    return {first, axis.count_until_end(start, staged_layout::extent(axis)), start + first * axis.stride};
  }

  template <class T>
  void stage_phase(Lane* phase, const T* channel, range slices, range rows, range columns) {
    const sliding& window = given_;
    const index step = window.width.stride;
    const index count = columns.last - columns.first;
    if (count <= 0 || rows.last <= rows.first) return;
    const auto each_row = [&](const auto& copy) {
      const index pitch = layout_.row_pitch;
      const index source_pitch = window.height.stride * window.width.input;
      for (index z = slices.first, source = slices.source; z < slices.last; ++z, source += window.depth.stride) {
        const T* const from =
            channel + (source * window.height.input + rows.source) * window.width.input + columns.source;
        Lane* const to = phase + z * layout_.slice_pitch + rows.first * pitch + columns.first;
        for (index y = 0; y < rows.last - rows.first; ++y) copy(to + y * pitch, from + y * source_pitch);
      }
    };
    if constexpr (lanes<Lane> > 1) {
      if (step == 1 && count >= lanes<Lane>) {
        return each_row([&](Lane* to, const T* from) {
          for_overlapping_packs<Lane>(count, [&](index x) { store_to(to + x, load<Lane>(from + x)); });
        });
      }
      // The last pack of a row spills border into what is border or is staged later.
      const index whole = (count - 1) / lanes<Lane> * lanes<Lane>;
      const auto is_input = lanes_between<Lane>(0, count - whole);
      const pack<Lane> border(border_);
      if (step == 1) {
        return each_row(
            [&](Lane* to, const T* from) { store_to(to, choose(is_input, load<Lane>(from, count), border)); });
      }
      if (step == 2) {
        const index low = lesser(2 * (count - whole) - 1, lanes<Lane>);
        const index high = 2 * (count - whole) - 1 - low;
        return each_row([&](Lane* to, const T* from) {
          for (index x = 0; x < whole; x += lanes<Lane>, from += 2 * lanes<Lane>) {
            store_to(to + x, even_lanes(load<Lane>(from), load<Lane>(from + lanes<Lane>)));
          }
          store_to(to + whole,
                   choose(is_input, even_lanes(load<Lane>(from, low), load<Lane>(from + low, high)), border));
        });
      }
    }
    each_row([&](Lane* to, const T* from) {
      for (index x = 0; x < count; ++x) to[x] = convert<Lane>(from[x * step]);
    });
  }

  Window given_;
  staged_layout layout_{given_, lanes<Lane>};
  Lane border_;
  /// Of each tap, from a place to what it sees.
  index* offsets_;
  Lane* staged_;
  Lane* results_;
};

}  // namespace foreshape::detail::kernels
