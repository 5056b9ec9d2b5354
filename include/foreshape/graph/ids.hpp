#pragma once

#include <cstddef>
#include <cstdint>

namespace foreshape {

/// A value of one graph, numbered from 0 in the order of first mention. `absent` is an omitted input or output.
enum class value_id : std::uint32_t { absent = UINT32_MAX };

/// A node of one graph, numbered from 0 in the order of addition.
enum class node_id : std::uint32_t { none = UINT32_MAX };

/// A graph that another one holds.
enum class subgraph_id : std::uint32_t {};

/// The order of an image tensor's axes: channels before the spatial axes, or after them.
enum class data_layout : std::uint8_t { nchw = 0, nhwc = 1, unset };

namespace detail {

constexpr std::size_t index_of(value_id value) {
  return static_cast<std::size_t>(value);
}

constexpr std::size_t index_of(node_id node) {
  return static_cast<std::size_t>(node);
}

}  // namespace detail
}  // namespace foreshape
