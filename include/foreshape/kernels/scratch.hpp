#pragma once

#include <cstddef>

#include "foreshape/kernels/simd.hpp"

namespace foreshape::detail::kernels {

/// What the start of a kernel's scratch space should be a multiple of.
inline constexpr index scratch_alignment = greater(sizeof(pack<float>), 8);

/// The bytes that `scratch_space::take` uses up.
template <class T>
constexpr index scratch_for(index count) {
  return round_up(count * index{sizeof(T)}, scratch_alignment);
}

/// Memory that a kernel may overwrite. Each kernel that takes it has a function `KERNEL_scratch` for its size in bytes.
struct scratch_space {
  std::byte* next = nullptr;

  template <class T>
  T* take(index count) {
    T* const taken = reinterpret_cast<T*>(next);
    next += scratch_for<T>(count);
    return taken;
  }
};

}  // namespace foreshape::detail::kernels
