#pragma once

// Replaces `operator new` to count its calls, so only one unit of a program may include it.

#include <cstddef>
#include <cstdlib>
#include <new>

namespace support {

inline thread_local int allocations = 0;

[[gnu::noinline]] inline void* counted_block(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) {
  ++allocations;
  void* block = nullptr;
  if (posix_memalign(&block, alignment, bytes == 0 ? 1 : bytes) != 0) std::abort();
  return block;
}

/// How often `work()` allocates on this thread.
int allocations_in(const auto& work) {
  const int before = allocations;
  (void)work();
  return allocations - before;
}

}  // namespace support

// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline
// clang-format off
void* operator new(std::size_t bytes) { return support::counted_block(bytes); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return support::counted_block(bytes); }
void* operator new(std::size_t bytes, std::align_val_t unit) { return support::counted_block(bytes, std::size_t(unit)); }
void* operator new(std::size_t bytes, std::align_val_t unit, const std::nothrow_t&) noexcept { return operator new(bytes, unit); }
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t, std::align_val_t) noexcept { std::free(block); }
// clang-format on
// NOLINTEND(misc-definitions-in-headers)
