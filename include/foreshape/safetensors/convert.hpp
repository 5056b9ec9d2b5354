#pragma once

// Reads floats as another dtype, a block at a time, so that the stored ones never take memory as a whole.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "foreshape/kernels/element.hpp"
#include "foreshape/safetensors/reader.hpp"

namespace foreshape::detail::safetensors {

inline std::size_t float_size(dtype type) {
  return static_cast<std::size_t>(bit_width(type) / 8);
}

/// Calls `use` with a zero of the C++ type of one of `dtypes::floats`.
void with_float_type(dtype type, const auto& use) {
  if (type == dtype::f16) return use(kernels::float16{});
  if (type == dtype::bf16) return use(kernels::bfloat16{});
  if (type == dtype::f32) return use(0.0F);
  return use(0.0);
}

/// By its bits, since -ffast-math makes `std::isinf` false.
template <class Float>
bool is_infinite(Float value) {
  using bits = std::conditional_t<sizeof(Float) == 8, std::uint64_t, std::uint32_t>;
  constexpr auto infinity = std::bit_cast<bits>(std::numeric_limits<kernels::wide<Float>>::infinity());
  return std::bit_cast<bits>(static_cast<kernels::wide<Float>>(value)) << 1 == infinity << 1;
}

template <class To, class From>
void read_floats(const input_file& file, const std::string& name, const stored_tensor& stored, dtype type, To* to) {
  constexpr std::size_t block_size = std::size_t{1} << 15;
  const std::size_t count = stored.byte_count / sizeof(From);
  std::vector<From> block(std::min(count, block_size));
  for (std::size_t done = 0; done < count; done += block.size()) {
    block.resize(std::min(block.size(), count - done));
    const From* const from = block.data();
    const std::size_t length = block.size();
    file.read_into(reinterpret_cast<char*>(block.data()), stored.offset + (done * sizeof(From)), length * sizeof(From));
    for (std::size_t i = 0; i < length; ++i) to[done + i] = kernels::convert<To>(from[i]);
    if constexpr (sizeof(To) <= sizeof(From)) {
      for (std::size_t i = 0; i < length; ++i) {
        if (!is_infinite(to[done + i]) || is_infinite(from[i])) continue;
        give_up("element {} of {} is {}, which would overflow {}; describe it as {}",
                {done + i, quoted_name(name), nlohmann::json(kernels::convert<double>(from[i])).dump(), type,
                 stored.info.type});
      }
    }
  }
}

/// Rounds to nearest, as `cast` does. Throws `unusable` if a finite value would become an infinity.
inline void read_converted(const input_file& file, const std::string& name, const stored_tensor& stored, dtype type,
                           void* room) {
  with_float_type(stored.info.type, [&]<class From>(From) {
    with_float_type(type,
                    [&]<class To>(To) { read_floats<To, From>(file, name, stored, type, static_cast<To*>(room)); });
  });
}

}  // namespace foreshape::detail::safetensors
