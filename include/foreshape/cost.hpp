#pragma once

// What a model costs, as formulas: `cost_of`, `largest`, `parameter_count` and `weight_bytes`.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/foreshape.hpp"
#include "foreshape/plan/steps_of.hpp"
#include "foreshape/plan/typed_cost.hpp"
#include "foreshape/plan/weights.hpp"

#endif
#include "foreshape/core/epilogue.inc"
