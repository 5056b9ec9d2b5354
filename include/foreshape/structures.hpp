#pragma once

// The half of foreshape.hpp that is about structures: scalars, tuples, lists and dicts, joins and fixed points.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

// It comes first so that a compile error shows the shortest include chain.
#include "foreshape/typed/op.hpp"

#include "foreshape/typed/always.hpp"
#include "foreshape/typed/cast_members.hpp"
#include "foreshape/typed/detail/long_dict.hpp"
#include "foreshape/typed/expect.hpp"
#include "foreshape/typed/fixed_point.hpp"
#include "foreshape/typed/ops/structures.hpp"
#include "foreshape/typed/repeated.hpp"

#endif
#include "foreshape/core/epilogue.inc"
