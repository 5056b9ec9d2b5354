#pragma once

// How a backend's tensor leaves it, for a file or another library.

#include <memory>

#include "foreshape/data/builtin_kernel.hpp"
#include "foreshape/data/raw_tensor.hpp"

namespace foreshape::detail {

/// It shares the elements where it can, and so they must not be written to.
template <class Backend, class Data>
raw_tensor to_raw(const Data& data) {
  if constexpr (requires { Backend::to_raw(data); }) {
    return Backend::to_raw(data);
  } else {
    static_assert(builtin_backend<Backend>, "the backend needs a static to_raw(data) that gives a raw_tensor");
    const auto& sizes = Backend::sizes_of(data);
    const auto kept = std::make_shared<Data>(data);
    return {Backend::dtype_of(data),
            {sizes.begin(), sizes.end()},
            {kept, const_cast<void*>(static_cast<const void*>(kept->data()))}};
  }
}

}  // namespace foreshape::detail
