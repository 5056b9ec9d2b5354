#include "request.hpp"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

#include "foreshape/abstract/notation.hpp"

namespace cli {
namespace {

bool read_size(std::string_view digits, std::int64_t& size) {
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
  return problem == std::errc() && end == digits.data() + digits.size() && size >= 0;
}

bool read_range(std::string_view sizes, foreshape::onnx::dim_range& range) {
  const std::size_t dots = sizes.find("..");
  if (dots == std::string_view::npos) return read_size(sizes, range.lower) && read_size(sizes, range.upper);
  const std::string_view lower = sizes.substr(0, dots);
  const std::string_view upper = sizes.substr(dots + 2);
  return (lower.empty() || read_size(lower, range.lower)) && (upper.empty() || read_size(upper, range.upper));
}

// Both split at the last `=`, since a name in a model may have one.

foreshape::onnx::dim_range read_dim(const std::string& argument) {
  const std::size_t sign = argument.rfind('=');
  foreshape::onnx::dim_range range{argument.substr(0, sign)};
  if (sign == std::string::npos || !read_range(std::string_view(argument).substr(sign + 1), range)) {
    throw std::runtime_error("--dim " + argument +
                             ": expected a name and a size or a range, as in batch=1 or past=0..");
  }
  return range;
}

foreshape::onnx::input_choice read_input(const std::string& argument) {
  const std::size_t sign = argument.rfind('=');
  std::string problem = "expected a name and a tensor, as in image=f32[1,3,224,224]";
  if (sign != std::string::npos) {
    const auto described = foreshape::try_parse(argument.substr(sign + 1));
    if (described && described.value().is_tensor()) return {argument.substr(0, sign), described.value().info()};
    if (!described) problem = described.error().message.c_str();
  }
  throw std::runtime_error("--input " + argument + ": " + problem);
}

}  // namespace

foreshape::onnx::options read_options(const model_request& request) {
  foreshape::onnx::options chosen{.constant_defaults = request.constant_defaults};
  for (const std::string& argument : request.dims) {
    chosen.dims.push_back(read_dim(argument));
  }
  for (const std::string& argument : request.inputs) {
    chosen.inputs.push_back(read_input(argument));
  }
  return chosen;
}

}  // namespace cli
