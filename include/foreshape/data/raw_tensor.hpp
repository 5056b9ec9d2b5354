#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "foreshape/core/dtype.hpp"

namespace foreshape {

/// A tensor that belongs to no library, such as one in a mapped file. A backend that takes it shares its elements.
struct raw_tensor {
  dtype type = dtype::unknown;
  std::vector<std::int64_t> sizes;
  /// Row-major, aligned for the dtype, and writable.
  std::shared_ptr<void> elements;
};

}  // namespace foreshape
