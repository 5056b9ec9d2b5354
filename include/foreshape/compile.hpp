#pragma once

// `compile` plans a model while the program compiles, and a `runner` then runs it without a heap. It needs what the CPU
// backend does.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/plan/any_runner.hpp"
#include "foreshape/plan/runner.hpp"
#include "foreshape/plan/table.hpp"

#endif
#include "foreshape/core/epilogue.inc"
