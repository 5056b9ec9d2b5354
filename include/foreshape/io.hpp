#pragma once

// For a program that turns models into files and reports: writing safely, and showing any bytes as text. It needs
// exceptions and POSIX.

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include "foreshape/io/same_file.hpp"
#include "foreshape/io/utf8.hpp"
#include "foreshape/io/write_files.hpp"

#endif
#include "foreshape/core/epilogue.inc"
