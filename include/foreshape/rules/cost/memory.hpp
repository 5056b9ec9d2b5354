#pragma once

// The most bytes of results that are alive at once. A buffer lives from the step that makes it to its last use.

#include <cstddef>

#include "foreshape/rules/cost/peak_choice.hpp"

namespace foreshape::detail {

/// Keeps those of the moments offered that no other has in it whole.
class peak_finder {
 public:
  /// With more moments of which none is known to be below another, the peak is unknown.
  static constexpr std::size_t most_peaks = 256;

  constexpr void offer(const amount& bytes, std::size_t step) {
    is_known_ = is_known_ && !bytes.is_unknown() && peaks_.size() < most_peaks;
    if (!is_known_) return;
    count_work(peaks_.size());
    for (std::size_t i = peaks_.size(); i-- > 0;) {
      if (bytes.is_within(peaks_[i].bytes)) return;
    }
    for (std::size_t i = peaks_.size(); i-- > 0;) {
      if (peaks_[i].bytes.is_within(bytes)) peaks_.erase(i);
    }
    peaks_.push_back({bytes, step});
  }

  /// At least one, in order. If the peak is not known, one that is unknown.
  constexpr dynamic_array<moment> moments() && {
    if (!is_known_ || peaks_.empty()) {
      peaks_ = {moment{}};
      if (!is_known_) peaks_[0].bytes.make_unknown();
    }
    return moved(peaks_);
  }

 private:
  dynamic_array<moment> peaks_;
  bool is_known_ = true;
};

/// The memory of one result. A `last_use` after the last step keeps it to the end.
struct buffer_life {
  measure bytes;
  std::size_t made = 0;
  std::size_t last_use = 0;
};

/// What a step holds for itself while it runs a body: `beside_results`, or else before it has them.
struct inner_moment : moment {
  bool beside_results = false;
};

/// The moments that are not plainly below another. `buffers` and `inner` are in the order of their steps.
constexpr dynamic_array<moment> high_moments(const product_table& table, array_view<buffer_life> buffers,
                                             std::size_t steps, array_view<inner_moment> inner = {}) {
  // For each step, a chain of the buffers that end there, counted from 1.
  dynamic_array<std::size_t> chains(steps + buffers.size() + 1, 0);
  std::size_t* const first_to_end = chains.begin();
  std::size_t* const next_to_end = first_to_end + steps;
  const buffer_life* const lives = buffers.begin();
  peak_finder finder;
  amount live;
  const inner_moment* next_inner = inner.begin();
  const auto offer_inner = [&](std::size_t step, bool beside_results) {
    for (; next_inner != inner.end() && next_inner->step == step && next_inner->beside_results == beside_results;
         ++next_inner) {
      amount whole = live;
      whole.add(next_inner->bytes);
      finder.offer(whole, step);
    }
  };
  const bool has_inner = !inner.empty();
  const std::size_t count = buffers.size();
  std::size_t made = 0;
  std::size_t offered = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    if (has_inner) offer_inner(step, false);
    while (made < count && lives[made].made == step) {
      const buffer_life& added = lives[made++];
      table.add(live, added.bytes);
      if (added.last_use >= steps) continue;
      next_to_end[made] = first_to_end[added.last_use];
      first_to_end[added.last_use] = made;
    }
    if (has_inner) offer_inner(step, true);
    if (offered < made && (first_to_end[step] != 0 || step + 1 == steps)) {
      finder.offer(live, lives[made - 1].made);
      offered = made;
    }
    for (std::size_t ended = first_to_end[step]; ended != 0; ended = next_to_end[ended]) {
      table.add(live, lives[ended - 1].bytes, -1);
    }
  }
  return moved(finder).moments();
}

/// The moments that may be the greatest.
constexpr dynamic_array<moment> find_peaks(const product_table& table, array_view<buffer_life> buffers,
                                           std::size_t steps, array_view<inner_moment> inner = {}) {
  return choose_peaks(table, high_moments(table, buffers, steps, inner));
}

/// The canonical text of the greatest of `sizes`, none of which is known to be below another. It may be too long for a
/// dim, and is "?" if one of them is.
constexpr text spell_greatest(array_view<dimension> sizes) {
  // `max` would compare each pair again, which is affordable only for a few short ones.
  constexpr std::size_t most_compared = 64;
  dynamic_array<dimension> sorted;
  for (const dimension& size : sizes) {
    if (size.is_unknown()) return "?";
    std::size_t place = sorted.size();
    while (place > 0 && compare_dims(size, sorted[place - 1]) < 0) --place;
    sorted.insert(place, size);
  }
  text call;
  for (const dimension& size : sorted) {
    call += call.empty() ? "max(" : ",";
    append_canonical(call, size);
  }
  call += ')';
  if (sorted.size() > 1 && call.size() > most_compared) return call;
  dimension greatest = sorted[0];
  for (std::size_t i = 1; i < sorted.size(); ++i) greatest = max(greatest, sorted[i]);
  text spelled;
  append_canonical(spelled, greatest);
  return spelled;
}

}  // namespace foreshape::detail
