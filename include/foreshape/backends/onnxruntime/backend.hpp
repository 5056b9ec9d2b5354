#pragma once

// ONNX Runtime's values as real data.

#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/backends/attach.hpp"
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

/// A tensor with the elements of `source`. Null if that is no tensor.
inline shared_value copy_of(const Ort::Value& source) {
  if (source == nullptr || !source.IsTensor()) return nullptr;
  if (source.GetTensorMemoryInfo().GetDeviceType() != OrtMemoryInfoDeviceType_CPU) {
    throw_error({error_kind::value, "attach: a value on a device is not copied; move it, or give a shared_ptr to it"});
  }
  const auto info = source.GetTensorTypeAndShapeInfo();
  const std::vector<std::int64_t> sizes = info.GetShape();
  Ort::AllocatorWithDefaultOptions allocator;
  Ort::Value copy = Ort::Value::CreateTensor(allocator, sizes.data(), sizes.size(), info.GetElementType());
  if (info.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING) {
    for (std::size_t i = 0; i < info.GetElementCount(); ++i) {
      const std::string item = source.GetStringTensorElement(i);
      item.copy(copy.GetResizedStringTensorElementBuffer(i, item.size()), item.size());
    }
  } else {
    std::copy_n(static_cast<const std::byte*>(source.GetTensorRawData()),
                byte_size(abstract(read_real_tensor(source, {}))),
                static_cast<std::byte*>(copy.GetTensorMutableRawData()));
  }
  return std::make_shared<Ort::Value>(std::move(copy));
}

}  // namespace detail::onnxruntime

/// Holds an `Ort::Value` for an `onnxruntime_session`. It has no kernels, since ONNX Runtime runs only whole models.
struct onnxruntime_backend {
  static constexpr text_view name = "ONNX Runtime";

  template <class>
  using data = std::shared_ptr<const Ort::Value>;

  /// Copies a variable, takes over a temporary, and shares a `shared_ptr`.
  template <class Tensor, class Given>
  static data<Tensor> hold(Given&& given) {
    using real = std::remove_cvref_t<Given>;
    data<Tensor> held;
    if constexpr (std::is_same_v<real, raw_tensor>) {
      held = detail::onnxruntime::value_over(given);
    } else if constexpr (!std::is_same_v<real, Ort::Value>) {
      held = std::forward<Given>(given);
    } else if constexpr (!std::is_same_v<Given, Ort::Value>) {
      held = detail::onnxruntime::copy_of(given);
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

  /// It shares the elements.
  static raw_tensor to_raw(const data<void>& held) {
    if (held->GetTensorMemoryInfo().GetDeviceType() != OrtMemoryInfoDeviceType_CPU) {
      detail::throw_error({error_kind::value, "ONNX Runtime gives the elements of a value only on the CPU"});
    }
    return {dtype_of(held), sizes_of(held), {held, const_cast<void*>(held->GetTensorRawData())}};
  }
};

template <class Real>
  requires(std::same_as<Real, Ort::Value> || std::same_as<Real, onnxruntime_backend::data<void>>)
struct backend_for<Real> {
  using type = onnxruntime_backend;
};

}  // namespace foreshape
