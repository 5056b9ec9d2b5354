#pragma once

// The third pass: where each buffer lies. Those whose lives do not overlap share memory. They are placed largest first,
// each at the lowest offset that is free for all its life.

#include <cstddef>

#include "foreshape/plan/draft.hpp"

namespace foreshape::detail::plan {

/// What the start of a plan's memory is a multiple of: a cache line.
inline constexpr index alignment = 64;

/// A buffer starts a cache line, unless it is smaller than one.
constexpr index room_taken(index bytes) {
  return kernels::round_up(bytes, bytes > 16 ? alignment : 16);
}

/// Places the buffers of a region that are needed only for a while, from `start` on.
class packer {
 public:
  constexpr packer(const buffer* buffers, int count, region chosen) {
    for (int i = 0; i < count; ++i) {
      const buffer& next = buffers[i];
      if (next.lies_in != chosen || next.lasts || next.first == no_step || next.bytes == 0) continue;
      items_.push_back({i, next.first, next.last, room_taken(next.bytes)});
    }
    find_neighbours();
  }

  /// Gives where they end.
  constexpr index place(index start, index* offsets) {
    index end = start;
    for (index size = next_size(int64_max); size != 0; size = next_size(size)) {
      for (item *next = items_.begin(), *const last = items_.end(); next != last; ++next) {
        if (next->bytes != size) continue;
        offsets[next->number] = next->offset = lowest_free(*next, start);
        if (next->offset + size > end) end = next->offset + size;
      }
    }
    return end;
  }

 private:
  struct item {
    int number = 0;
    int first = 0;
    int last = 0;
    index bytes = 0;
    /// -1 until it is placed.
    index offset = -1;
    /// The chain of those that are alive with it and are placed before it, counted from 1.
    int first_link = 0;
  };

  struct link {
    int other = 0;
    int next = 0;
  };

  /// Buffers are made in the order of their steps, so those still alive are all that a new one can meet.
  constexpr void find_neighbours() {
    item* const all = items_.begin();
    dynamic_array<int> storage(items_.size() + 1, 0);
    int* const alive = storage.begin();
    int links = 0;
    for (int added = 0, count = 0, total = static_cast<int>(items_.size()); added < total; ++added) {
      int kept = 0;
      for (int i = 0; i < count; ++i) {
        const int other = alive[i];
        if (all[other].last < all[added].first) continue;
        item& later = all[all[other].bytes >= all[added].bytes ? added : other];
        links_.push_back({&later == all + added ? other : added, later.first_link});
        later.first_link = ++links;
        alive[kept++] = other;
      }
      alive[kept] = added;
      count = kept + 1;
    }
  }

  [[nodiscard]] constexpr index next_size(index below) const {
    index found = 0;
    for (const item *next = items_.begin(), *const last = items_.end(); next != last; ++next) {
      found = next->bytes < below && next->bytes > found ? next->bytes : found;
    }
    return found;
  }

  [[nodiscard]] constexpr index lowest_free(const item& placed, index offset) const {
    const item* const all = items_.begin();
    const link* const links = links_.begin();
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
      for (int at = placed.first_link; at != 0; at = links[at - 1].next) {
        const item& other = all[links[at - 1].other];
        if (other.offset >= offset + placed.bytes || other.offset + other.bytes <= offset) continue;
        offset = other.offset + other.bytes;
        has_moved = true;
      }
    }
    return offset;
  }

  dynamic_array<item> items_;
  dynamic_array<link> links_;
};

template <int Count>
struct placement {
  room_for<index, Count> offsets{};
  /// Of the arena, the state and the prepared weights.
  index bytes[3]{};

  static constexpr placement of(const buffer* buffers) {
    placement placed;
    for (int i = 0; i < Count; ++i) {
      const buffer& next = buffers[i];
      if (next.replaces != no_buffer) {
        placed.offsets[i] = placed.offsets[next.replaces];
        continue;
      }
      if (next.lies_in != region::state && (next.lies_in != region::prepared || !next.lasts)) continue;
      index& end = placed.bytes[static_cast<int>(next.lies_in)];
      placed.offsets[i] = end;
      end += kernels::round_up(next.bytes, alignment);
    }
    for (const region chosen : {region::arena, region::prepared}) {
      index& end = placed.bytes[static_cast<int>(chosen)];
      end = packer(buffers, Count, chosen).place(end, placed.offsets);
    }
    return placed;
  }
};

}  // namespace foreshape::detail::plan
