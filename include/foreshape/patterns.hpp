#pragma once

// Ops and constraints that are written as text, which is read while the program compiles: Python's subscripts, einops'
// patterns, and the signatures of a user's own functions.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/foreshape.hpp"

#include "foreshape/typed/patterns/einops.hpp"
#include "foreshape/typed/patterns/index.hpp"
#include "foreshape/typed/patterns/signature.hpp"

#endif
#include "foreshape/core/epilogue.inc"
