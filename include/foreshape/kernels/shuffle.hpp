#pragma once

// Moves between the lanes of packs. All are rounds of one shuffle, first within 128 bits and then across, because each
// such round is a single instruction on every processor.

#include <bit>
#include <utility>

#include "foreshape/kernels/simd.hpp"

namespace foreshape::detail::kernels {

/// Within each `Span` lanes: every other run of `Run` lanes of `a`, and then of `b`, starting with run `Parity`.
template <index Run, index Span, index Parity, class Pack, index... Lanes>
[[gnu::always_inline]] inline Pack unzip(const Pack& a, const Pack& b, std::integer_sequence<index, Lanes...>) {
  using plain = native<lane<Pack>>;
  constexpr auto source = [](index at) {
    const index place = (at % Span / Run * 2 + Parity) * Run + at % Run;
    return at / Span * Span + place % Span + place / Span * index{sizeof...(Lanes)};
  };
  return std::bit_cast<Pack>(
      __builtin_shufflevector(std::bit_cast<plain>(a), std::bit_cast<plain>(b), known<source(Lanes)>::value...));
}

/// The shuffle of the round that leaves `Left` lanes, or packs, still to be merged.
template <index Left, index Parity, class Pack>
[[gnu::always_inline]] inline Pack unzip_round(const Pack& a, const Pack& b) {
  constexpr index all = lanes<lane<Pack>>;
  constexpr index near = 16 / sizeof(lane<Pack>);
  constexpr bool is_near = Left >= all / near;
  return unzip<(is_near ? 1 : near), (is_near ? near : all), Parity>(a, b, std::make_integer_sequence<index, all>{});
}

/// The even lanes of `a`, then those of `b`.
template <vector_pack Pack>
[[gnu::always_inline]] inline Pack even_lanes(const Pack& a, const Pack& b) {
  constexpr index all = lanes<lane<Pack>>;
  return unzip<1, all, 0>(a, b, std::make_integer_sequence<index, all>{});
}

/// All the lanes, combined in any order.
template <class Pack, index Left = lanes<lane<Pack>> / 2>
[[gnu::always_inline]] inline lane<Pack> fold_lanes(const Pack& x, const auto& combine) {
  if constexpr (!vector_pack<Pack>) {
    return x;
  } else if constexpr (Left == 0) {
    return std::bit_cast<native<lane<Pack>>>(x)[0];
  } else {
    return fold_lanes<Pack, Left / 2>(combine(unzip_round<Left, 0>(x, x), unzip_round<Left, 1>(x, x)), combine);
  }
}

template <class Pack>
[[gnu::always_inline]] inline lane<Pack> lane_sum(const Pack& x) {
  return fold_lanes(x, [](const Pack& a, const Pack& b) { return a + b; });
}

/// Lane `i` is the sum of the lanes of `packs[i]`. There are as many packs as lanes, and they are overwritten.
template <class Pack, index Left = lanes<lane<Pack>> / 2>
[[gnu::always_inline]] inline Pack lane_sums(Pack* packs) {
  if constexpr (Left == 0) {
    return packs[0];
  } else {
#pragma GCC unroll 8
    for (index i = 0; i < Left; ++i) {
      packs[i] =
          unzip_round<Left, 0>(packs[2 * i], packs[2 * i + 1]) + unzip_round<Left, 1>(packs[2 * i], packs[2 * i + 1]);
    }
    return lane_sums<Pack, Left / 2>(packs);
  }
}

/// Transposes a square of as many packs as lanes.
template <class Pack, index Left = lanes<lane<Pack>> / 2>
[[gnu::always_inline]] inline void transpose_lanes(Pack* packs) {
  if constexpr (Left > 0) {
    constexpr index half = lanes<lane<Pack>> / 2;
    Pack odd[static_cast<std::size_t>(half)];
#pragma GCC unroll 8
    for (index i = 0; i < half; ++i) {
      odd[i] = unzip_round<Left, 1>(packs[2 * i], packs[2 * i + 1]);
      packs[i] = unzip_round<Left, 0>(packs[2 * i], packs[2 * i + 1]);
    }
#pragma GCC unroll 8
    for (index i = 0; i < half; ++i) packs[half + i] = odd[i];
    transpose_lanes<Pack, Left / 2>(packs);
  }
}

}  // namespace foreshape::detail::kernels
