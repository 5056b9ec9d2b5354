#pragma once

// Runs ops on C++'s own buffers, with foreshape's kernels. It needs the headers of Boost and xsimd, and nothing to
// link.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/backends/cpu/adapter.hpp"

#endif
#include "foreshape/core/epilogue.inc"
