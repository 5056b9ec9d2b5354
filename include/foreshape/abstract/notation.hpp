#pragma once

// The text notation of abstracts, both ways: `to_string`, `parse` and `try_parse`.

#include "foreshape/abstract/notation/reader.hpp"
#include "foreshape/abstract/notation/writer.hpp"
