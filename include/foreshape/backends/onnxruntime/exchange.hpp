#pragma once

// Hands the operands of any backend to a session, and its outputs back, sharing the elements.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "foreshape/backends/onnxruntime/backend.hpp"
#include "foreshape/data/to_raw.hpp"
#include "foreshape/rules/contract.hpp"

namespace foreshape::detail::onnxruntime {

template <class Backend, class Data>
shared_value tensor_input(const Data& data) {
  if constexpr (std::is_same_v<Backend, onnxruntime_backend>) {
    return data;
  } else {
    if constexpr (torch_tensor<Data>) {
      if (!data.is_cpu()) throw_error({error_kind::value, "a session takes libtorch's tensors only on the CPU"});
      if (data.requires_grad()) {
        throw_error({error_kind::value,
                     "no gradient flows through a session; detach the operand, or run under torch::NoGradGuard"});
      }
    }
    // A session does not write to its inputs.
    return value_over(to_raw<Backend>(data));
  }
}

/// For no items it is a value that holds nothing, which `opened_model` replaces.
inline shared_value sequence_of(const std::vector<shared_value>& items) {
  if (items.empty()) return std::make_shared<Ort::Value>(nullptr);
  std::vector<const OrtValue*> plain;
  plain.reserve(items.size());
  for (const shared_value& item : items) plain.push_back(*item);
  OrtValue* made = nullptr;
  Ort::ThrowOnError(Ort::GetApi().CreateValue(plain.data(), plain.size(), ONNX_TYPE_SEQUENCE, &made));
  return kept_with(Ort::Value(made), std::make_shared<std::vector<shared_value>>(items));
}

/// Null for `none`, which leaves an optional input out.
template <class Backend, class Operand>
shared_value input_of([[maybe_unused]] const Operand& operand) {
  using described = described_t<Operand>;
  if constexpr (std::is_same_v<described, none_type>) {
    return nullptr;
  } else if constexpr (tensor_leaf<described>) {
    return tensor_input<Backend>(operand.data());
  } else if constexpr (is_sequence_leaf<described>) {
    std::vector<shared_value> items;
    for (const auto& item : operand.data()) items.push_back(tensor_input<Backend>(item));
    return sequence_of(items);
  } else {
    return hana::unpack(data_in(operand),
                        [](const auto&... items) { return sequence_of({tensor_input<Backend>(items)...}); });
  }
}

inline shared_value item_of(const shared_value& sequence, std::size_t position) {
  return std::make_shared<Ort::Value>(
      sequence->GetValue(static_cast<int>(position), Ort::AllocatorWithDefaultOptions()));
}

/// A file can declare what the contract says and still compute something else, and so each output is checked.
template <class Tensor>
tensor_info checked_output(const std::string& name, const Ort::Value& value, [[maybe_unused]] const auto& sizes) {
  tensor_info wanted = Tensor::describe().info();
  if constexpr (requires { real_dims(Tensor{}, sizes); }) {
    std::size_t axis = 0;
    for (const std::int64_t size : real_dims(Tensor{}, sizes)) {
      if (size >= 0) wanted.dims[axis] = size;
      ++axis;
    }
  }
  const outcome<void> fits = bindings().try_match(abstract(wanted), value);
  if (!fits) {
    throw_error({fits.error().kind, format_message("the model does not keep its contract for output {}: {}",
                                                   {quoted_name(name), fits.error().message})});
  }
  return read_real_tensor(value, wanted);
}

/// An output as the data of `Description`. `sizes` are those of its names.
template <class Description, class Backend>
data_t<Description, Backend> output_as([[maybe_unused]] const std::string& name,
                                       [[maybe_unused]] const shared_value& value, [[maybe_unused]] const auto& sizes) {
  if constexpr (tensor_leaf<Description>) {
    using plain = tensor_of<Description>;
    (void)checked_output<plain>(name, *value, sizes);
    if constexpr (std::is_same_v<Backend, onnxruntime_backend>) {
      return value;
    } else {
      return Backend::template hold<plain>(onnxruntime_backend::to_raw(value));
    }
  } else if constexpr (is_sequence_leaf<Description>) {
    data_t<Description, Backend> items;
    for (std::size_t i = 0; i < value->GetCount(); ++i) {
      items.push_back(output_as<mp11::mp_front<Description>, Backend>(name, item_of(value, i), sizes));
    }
    return items;
  } else {
    return container_data<Description, Backend>([&](auto position) {
      return output_as<member_t<Description, position>, Backend>(name, item_of(value, position), sizes);
    });
  }
}

}  // namespace foreshape::detail::onnxruntime
