#pragma once

// Runs ops on Eigen's data, with the kernels of the CPU backend. It needs that backend's headers and Eigen 3.4, and
// nothing to link.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/backends/eigen/backend.hpp"

#endif
#include "foreshape/core/epilogue.inc"
