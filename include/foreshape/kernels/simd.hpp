#pragma once

// Packs: as many elements as a vector register holds. They are xsimd's batches for `float` and `double` on x86 and on
// 64-bit ARM. For other types and processors a pack is one plain element, so the same kernel runs there too.

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "foreshape/kernels/widen.hpp"

namespace foreshape::detail::kernels {

template <class T>
struct pack_of {
  using type = T;
};

#if defined(__SSE2__) || (defined(__aarch64__) && defined(__ARM_NEON))
template <class T>
  requires std::is_floating_point_v<T>
struct pack_of<T> {
  using type = xsimd::batch<T>;
};

template <class T>
[[gnu::always_inline]] inline xsimd::batch<T> choose(const xsimd::batch_bool<T>& holds,
                                                     const xsimd::batch<T>& when_true,
                                                     const xsimd::batch<T>& when_false) {
  return xsimd::select(holds, when_true, when_false);
}

template <class T>
[[gnu::always_inline]] inline xsimd::batch<T> multiply_add(const xsimd::batch<T>& a, const xsimd::batch<T>& b,
                                                           const xsimd::batch<T>& c) {
  return xsimd::fma(a, b, c);
}
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr index vector_registers = 32;
#else
inline constexpr index vector_registers = 16;
#endif

template <class T>
using pack = typename pack_of<T>::type;

template <class T>
inline constexpr index lanes = std::is_floating_point_v<T> ? index{sizeof(pack<T>)} / index{sizeof(T)} : 1;

/// A pack of several lanes.
template <class Pack>
concept vector_pack = requires { typename Pack::arch_type; };

template <class Pack>
struct lane_of {
  using type = Pack;
};

template <vector_pack Pack>
struct lane_of<Pack> {
  using type = typename Pack::value_type;
};

template <class Pack>
using lane = typename lane_of<Pack>::type;

/// `value` in every lane.
template <class Pack>
[[gnu::always_inline]] inline Pack number(auto value) {
  return Pack(convert<lane<Pack>>(value));
}

template <class T>
[[gnu::always_inline]] inline T choose(bool holds, const T& when_true, const T& when_false) {
  return holds ? when_true : when_false;
}

/// `a * b + c`, in one instruction where there is one.
template <class T>
[[gnu::always_inline]] inline T multiply_add(const T& a, const T& b, const T& c) {
  return a * b + c;
}

template <class T>
using native = native_vector<T, lanes<T>>;

/// A pack of `Lane`, from elements of that or a narrower type, at any alignment.
template <class Lane, class T>
[[gnu::always_inline]] inline pack<Lane> load(const T* from) {
  if constexpr (lanes<Lane> == 1) {
    return convert<Lane>(*from);
  } else if constexpr (std::is_same_v<T, Lane>) {
    return pack<Lane>::load_unaligned(from);
  } else {
    return std::bit_cast<pack<Lane>>(__builtin_convertvector(load_widened(from, known<lanes<Lane>>{}), native<Lane>));
  }
}

/// Rounds to `T` if that is narrower than the lanes. (A plain `store` would find xsimd's, which wants alignment.)
template <class T, class Pack>
[[gnu::always_inline]] inline void store_to(T* to, const Pack& values) {
  if constexpr (!vector_pack<Pack>) {
    *to = convert<T>(values);
  } else if constexpr (std::is_same_v<T, lane<Pack>>) {
    values.store_unaligned(to);
#if defined(__AVX2__) && defined(__F16C__)
  } else if constexpr (std::is_same_v<T, float16> && Pack::size == 8 && sizeof(Pack) == 32) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
#endif
  } else {
    lane<Pack> each[Pack::size];
    values.store_unaligned(each);
#pragma GCC unroll 1
    for (std::size_t i = 0; i < Pack::size; ++i) to[i] = convert<T>(each[i]);
  }
}

/// For a pack that several instructions use. When tuning for AMD, g++ 12 would make each of them load it again.
template <class Pack>
[[gnu::always_inline]] inline Pack in_register(Pack values) {
#if defined(__AVX__) && !defined(__clang__)
  if constexpr (vector_pack<Pack>) asm("" : "+v"(values.data));
#endif
  return values;
}

/// The count of a pack that is full.
template <class Lane>
using all_lanes = known<lanes<Lane>>;

/// Reads only `count` elements, from none to a full pack. The other lanes are 0.
template <class Lane, class T, class Count>
[[gnu::always_inline]] inline pack<Lane> load(const T* from, Count count) {
  if constexpr (std::is_same_v<Count, all_lanes<Lane>>) {
    return load<Lane>(from);
#if defined(__AVX512F__)
  } else if constexpr (std::is_same_v<T, float> && lanes<Lane> == 16) {
    return _mm512_maskz_loadu_ps(static_cast<__mmask16>((1U << count) - 1), from);
#elif defined(__AVX2__)
  } else if constexpr (std::is_same_v<T, float> && lanes<Lane> == 8) {
    const __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    return _mm256_maskload_ps(from, _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(count)), places));
#endif
  } else {
    if (count == lanes<Lane>) return load<Lane>(from);
    T each[static_cast<std::size_t>(lanes<Lane>)];
    for (index i = 0; i < lanes<Lane>; ++i) each[i] = i < count ? from[i] : T{};
    return load<Lane>(each);
  }
}

/// Writes only the first `count` lanes.
template <class T, class Pack, class Count>
[[gnu::always_inline]] inline void store_to(T* to, const Pack& values, Count count) {
  constexpr index all = lanes<lane<Pack>>;
  if (count == all) return store_to(to, values);
  if constexpr (!std::is_same_v<Count, known<all>>) {
    T each[static_cast<std::size_t>(all)];
    store_to(each, values);
    // In halves, since a loop would become a call of `memcpy`.
    index done = 0;
#pragma GCC unroll 4
    for (index piece = all / 2; piece > 0; piece /= 2) {
      if ((count & piece) == 0) continue;
      std::memcpy(to + done, each + done, sizeof(T) * static_cast<std::size_t>(piece));
      done += piece;
    }
  }
}

/// Whether each lane's position is at least `first` and below `last`.
template <class Lane>
[[gnu::always_inline]] inline auto lanes_between(index first, index last) {
  if constexpr (lanes<Lane> == 1) {
    return first <= 0 && last > 0;
  } else {
    static constexpr Lane positions[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const pack<Lane> position = load<Lane>(positions);
    return (position >= number<pack<Lane>>(first)) & (position < number<pack<Lane>>(last));
  }
}

/// Calls `visit(first, count)` for each pack of `length` elements. For full packs, `count` is a constant.
template <class Lane>
[[gnu::always_inline]] inline void for_each_pack(index length, const auto& visit) {
  const index whole = length - length % lanes<Lane>;
  for (index first = 0; first < whole; first += lanes<Lane>) visit(first, all_lanes<Lane>{});
  if constexpr (lanes<Lane> > 1) {
    if (whole < length) visit(whole, length - whole);
  }
}

/// Calls `visit(first)` for full packs that cover `length` elements, which fill at least one. The last may overlap.
template <class Lane>
[[gnu::always_inline]] inline void for_overlapping_packs(index length, const auto& visit) {
  const index last = length - lanes<Lane>;
  for (index first = 0; first < last; first += lanes<Lane>) visit(first);
  visit(last);
}

/// The last step of a kernel that can have pointwise ops fused into it. It is given each pack of results before that is
/// rounded and stored, with the pack's position in the destination and the count of its lanes that matter.
struct no_epilogue {
  template <class Pack>
  Pack operator()(const Pack& results, index, index) const {
    return results;
  }
};

}  // namespace foreshape::detail::kernels
