#pragma once

// The half of foreshape.hpp that is about tensors: dims, the ops on tensors, and real sizes at run time.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

// It comes first so that a compile error shows the shortest include chain.
#include "foreshape/typed/op.hpp"

#include "foreshape/typed/always.hpp"
#include "foreshape/typed/as_typed.hpp"
#include "foreshape/typed/bindings.hpp"
#include "foreshape/typed/described_by.hpp"
#include "foreshape/typed/expect.hpp"
#include "foreshape/typed/iterate.hpp"
#include "foreshape/typed/operators.hpp"
#include "foreshape/typed/ops/creation.hpp"
#include "foreshape/typed/ops/elementwise.hpp"
#include "foreshape/typed/ops/layout.hpp"
#include "foreshape/typed/ops/nn.hpp"
#include "foreshape/typed/ops/reduction.hpp"
#include "foreshape/typed/sizes.hpp"
#include "foreshape/typed/type_as.hpp"
#include "foreshape/typed/update_operators.hpp"
#include "foreshape/typed/with_dims.hpp"

#endif
#include "foreshape/core/epilogue.inc"
