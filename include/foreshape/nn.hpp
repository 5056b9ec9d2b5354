#pragma once

// For writing a model beside its PyTorch source: modules that take their weights under PyTorch's keys, the types of
// those weights, and `scan` for a stack of layers. It needs Boost's headers.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/foreshape.hpp"

#include "foreshape/nn/attention.hpp"
#include "foreshape/nn/empty_cache.hpp"
#include "foreshape/nn/layers.hpp"
#include "foreshape/nn/recurrent.hpp"
#include "foreshape/nn/scan.hpp"
#include "foreshape/nn/weight_norm.hpp"
#include "foreshape/nn/weights.hpp"

#endif
#include "foreshape/core/epilogue.inc"
