#pragma once

// What a checkpoint's header tells: `describe` and `generate_header`. Unlike safetensors.hpp, it needs no Boost.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/safetensors/describe.hpp"
#include "foreshape/safetensors/header_writer.hpp"

#endif
#include "foreshape/core/epilogue.inc"
