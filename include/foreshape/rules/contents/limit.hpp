#pragma once

#include <cstddef>

namespace foreshape {

/// The most elements that a tensor's known contents list one by one. Of a larger tensor only the shape is known, unless
/// a single element fills it.
inline constexpr std::size_t max_known_elements = 1024;

}  // namespace foreshape
