#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "foreshape/abstract/tensor_info.hpp"

namespace foreshape::onnx {

/// The sizes that a named dim may have. Equal bounds fix it.
struct dim_range {
  std::string name;
  std::int64_t lower = 1;
  std::int64_t upper = detail::int64_max;
};

/// A description to use for an input in place of the one in the file.
struct input_choice {
  std::string name;
  tensor_info info;
};

/// What to assume while a model is inferred.
struct options {
  /// A dim that is not listed is at least 1.
  std::vector<dim_range> dims{};
  /// A size given here also holds for the other inputs that share the declared dim's name.
  std::vector<input_choice> inputs{};
  /// Takes an initializer that is also an input as a constant, although a caller could replace it.
  bool constant_defaults = false;
};

}  // namespace foreshape::onnx
