#pragma once

// `attach`, and all that the backends share. Include a backend's own header, or this one to write a backend.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/data/attach.hpp"
#include "foreshape/data/declared.hpp"

#endif
#include "foreshape/core/epilogue.inc"
