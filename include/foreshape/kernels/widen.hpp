#pragma once

// Loads of narrow floats into vectors, which xsimd lacks.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "foreshape/kernels/element.hpp"
#include "foreshape/kernels/sizes.hpp"

// 32-bit NEON is left out, since it drops denormals and only estimates a quotient.
#if defined(__SSE2__) || (defined(__aarch64__) && defined(__ARM_NEON))
#pragma GCC diagnostic push
#if defined(__AVX512F__) && !defined(__clang__)
// g++ 12 warns of its own AVX-512 intrinsics, wherever they are inlined (its bug 105593).
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop
#endif

namespace foreshape::detail::kernels {

template <class T, index Count>
struct native_of {
  using type [[gnu::vector_size(sizeof(T) * Count)]] = T;
};

/// The compiler's own vector type.
template <class T, index Count>
using native_vector = typename native_of<T, Count>::type;

/// `Count` elements as `wide<T>`. The overloads below are for where compilers do not find the best instructions.
template <index Count, class T>
[[gnu::always_inline]] inline native_vector<wide<T>, Count> load_widened(const T* from, known<Count>) {
  native_vector<wide<T>, Count> values;
  if constexpr (std::is_same_v<T, wide<T>>) {
    std::memcpy(&values, from, sizeof values);
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    native_vector<std::uint16_t, Count> bits;
    std::memcpy(&bits, from, sizeof bits);
    values = std::bit_cast<decltype(values)>(__builtin_convertvector(bits, native_vector<std::uint32_t, Count>) << 16);
  } else {
    float widened[static_cast<std::size_t>(Count)];
    for (index i = 0; i < Count; ++i) widened[i] = from[i];
    std::memcpy(&values, widened, sizeof values);
  }
  return values;
}

#if defined(__SSE2__)
[[gnu::always_inline]] inline __m128 load_widened(const bfloat16* from, known<index{4}>) {
  return _mm_castsi128_ps(_mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadu_si64(from)));
}

[[gnu::always_inline]] inline __m128 load_widened(const float16* from, known<index{4}>) {
#if defined(__F16C__)
  return _mm_cvtph_ps(_mm_loadu_si64(from));
#else
  using ints = native_vector<std::int32_t, 4>;
  const auto high = std::bit_cast<ints>(_mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadu_si64(from)));
  const ints magnitude = (high & 0x7FFF0000) >> 3;
  // Each of the two readings is too large where it is wrong.
  const auto as_normal = std::bit_cast<__m128>(magnitude + (112 << 23));
  const auto as_denormal = std::bit_cast<__m128>(magnitude + (113 << 23)) - 0x1p-14F;
  const ints infinite = (magnitude >= (31 << 23)) & (255 << 23);
  return std::bit_cast<__m128>(std::bit_cast<ints>(_mm_min_ps(as_normal, as_denormal)) | infinite | (high & INT32_MIN));
#endif
}
#endif

#if defined(__AVX2__) && defined(__F16C__)
[[gnu::always_inline]] inline __m256 load_widened(const bfloat16* from, known<index{8}>) {
  const __m256i bits = _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
  return _mm256_castsi256_ps(_mm256_slli_epi32(bits, 16));
}

[[gnu::always_inline]] inline __m256 load_widened(const float16* from, known<index{8}>) {
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
#endif

#if defined(__AVX512F__)
[[gnu::always_inline]] inline __m512 load_widened(const float16* from, known<index{16}>) {
  return _mm512_maskz_cvtph_ps(0xFFFF, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
}
#endif

#if defined(__aarch64__) && defined(__ARM_NEON)
[[gnu::always_inline]] inline float32x4_t load_widened(const float16* from, known<index{4}>) {
  return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(&from->bits)));
}
#endif

}  // namespace foreshape::detail::kernels
