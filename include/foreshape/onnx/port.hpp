#pragma once

// Writes an ONNX model as C++ that calls the typed ops. It needs what onnx.hpp does.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/onnx/port/try_port.hpp"

#endif
#include "foreshape/core/epilogue.inc"
