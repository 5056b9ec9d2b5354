#pragma once

// `raw_tensor` alone, for code that reads tensors and knows no backend.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/data/raw_tensor.hpp"

#endif
#include "foreshape/core/epilogue.inc"
