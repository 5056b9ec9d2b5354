#pragma once

// Reads and writes checkpoints in the safetensors format. It needs nlohmann/json, Boost and POSIX.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/safetensors/header.hpp"
#include "foreshape/safetensors/load.hpp"
#include "foreshape/safetensors/save.hpp"

#endif
#include "foreshape/core/epilogue.inc"
