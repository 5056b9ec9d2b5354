#pragma once

// ONNX Runtime's values as real data.

#include <onnxruntime_cxx_api.h>

#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "foreshape/data/attach.hpp"
#include "foreshape/data/raw_tensor.hpp"
#include "foreshape/typed/buffer_sizes.hpp"

namespace foreshape {
namespace detail::onnxruntime {

using shared_value = std::shared_ptr<const Ort::Value>;

/// `value`, which keeps the `owner` of its elements alive.
inline shared_value kept_with(Ort::Value value, std::shared_ptr<const void> owner) {
  const auto both =
      std::make_shared<std::pair<std::shared_ptr<const void>, Ort::Value>>(std::move(owner), std::move(value));
  return {both, &both->second};
}

inline ONNXTensorElementDataType element_type_of(dtype type) {
  constexpr int last_code = 26;
  for (int code = 1; type != dtype::str && code <= last_code; ++code) {
    if (dtype_of_onnx_runtime_code(code) == type) return static_cast<ONNXTensorElementDataType>(code);
  }
  throw_error({error_kind::type, format_message("ONNX Runtime cannot share elements of {}", {type})});
}

inline shared_value value_over(const raw_tensor& raw) {
  const ONNXTensorElementDataType type = element_type_of(raw.type);
  const std::size_t bytes = byte_size(abstract(tensor_info{raw.type, shape_of_sizes(raw.sizes)}));
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
  return kept_with(
      Ort::Value::CreateTensor(memory, raw.elements.get(), bytes, raw.sizes.data(), raw.sizes.size(), type),
      raw.elements);
}

}  // namespace detail::onnxruntime

/// Holds an `Ort::Value` for an `onnxruntime_session`. It has no kernels, since ONNX Runtime runs only whole models.
struct onnxruntime_backend {
  static constexpr text_view name = "ONNX Runtime";

  template <class>
  using data = std::shared_ptr<const Ort::Value>;

  /// Borrows a variable, and takes over a temporary.
  template <class Tensor, class Given>
  static data<Tensor> hold(Given&& given) {
    using real = std::remove_cvref_t<Given>;
    data<Tensor> held;
    if constexpr (std::is_same_v<real, raw_tensor>) {
      held = detail::onnxruntime::value_over(given);
    } else if constexpr (!std::is_same_v<real, Ort::Value>) {
      held = std::forward<Given>(given);
    } else if constexpr (std::is_lvalue_reference_v<Given>) {
      held = {std::shared_ptr<void>(), &given};
    } else {
      held = std::make_shared<Ort::Value>(std::forward<Given>(given));
    }
    if (held == nullptr || !detail::read_real_tensor(*held, {}).has_rank()) {
      detail::throw_error({error_kind::type, "attach: the real value holds no tensor"});
    }
    return held;
  }

  static dtype dtype_of(const data<void>& held) {
    return detail::dtype_of_onnx_runtime_code(held->GetTensorTypeAndShapeInfo().GetElementType());
  }

  static std::vector<std::int64_t> sizes_of(const data<void>& held) {
    return held->GetTensorTypeAndShapeInfo().GetShape();
  }
};

template <class Real>
  requires(std::same_as<Real, Ort::Value> || std::same_as<Real, onnxruntime_backend::data<void>>)
struct backend_for<Real> {
  using type = onnxruntime_backend;
};

}  // namespace foreshape
