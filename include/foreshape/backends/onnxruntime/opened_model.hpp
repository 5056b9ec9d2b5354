#pragma once

// A session that was checked against a contract. Nothing here depends on the contract's type.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/backends/onnxruntime/backend.hpp"
#include "foreshape/rules/contract.hpp"

namespace foreshape::detail::onnxruntime {

/// What a file declares of a tensor. ONNX Runtime gives no dims both for a scalar and for an unknown rank.
inline tensor_info declared_tensor(const Ort::TypeInfo& type) {
  const auto declared = type.GetTensorTypeAndShapeInfo();
  tensor_info found;
  found.type = dtype_of_onnx_runtime_code(declared.GetElementType());
  const std::vector<std::int64_t> sizes = declared.GetShape();
  if (sizes.empty()) return found;
  found.dims = shape();
  for (const std::int64_t size : sizes) found.dims.push_back(size < 0 ? dimension::unknown() : dimension(size));
  return found;
}

/// An input that the file fixes must be fixed in the contract. An output's declared size is often that of the example
/// it was exported with, and so it counts only against a number.
inline bool can_be(const tensor_info& declared, const tensor_info& promised, bool is_input) {
  if (promised.type != dtype::unknown && promised.type != declared.type) return false;
  if (!declared.has_rank() || !promised.has_rank()) return true;
  if (declared.rank() != promised.rank()) return false;
  for (std::size_t axis = 0; axis < declared.rank(); ++axis) {
    const dimension& size = promised.dims[axis];
    if (declared.dims[axis].is_number() && declared.dims[axis] != size && (is_input || size.is_number())) return false;
  }
  return true;
}

/// Empty if the file's declaration agrees with the line.
inline text disagreement(const contract_line& line, const Ort::TypeInfo& type) {
  rule_context check("session");
  const abstract promised = read_description(check, line);
  if (promised.kind() == abstract_kind::any) return {};
  if (line.kind == line_kind::optional_input) {
    return type.GetONNXType() == ONNX_TYPE_OPTIONAL ? "" : "is not optional in the file";
  }
  const auto compare = [&](const Ort::TypeInfo& tensor_type, const abstract& tensor) -> text {
    if (tensor_type.GetONNXType() != ONNX_TYPE_TENSOR) return "is no tensor in the file";
    const tensor_info declared = declared_tensor(tensor_type);
    if (can_be(declared, tensor.info(), line.is_input())) return {};
    return format_message("is {} in the file, not {}", {to_string(declared), to_string(tensor)});
  };
  if (promised.is_tensor() && line.kind != line_kind::sequence_input) return compare(type, promised);
  if (type.GetONNXType() != ONNX_TYPE_SEQUENCE) return "is no sequence in the file";
  if (!promised.is_tensor() && promised.items().empty()) return {};
  const text fault = compare(type.GetSequenceTypeInfo().GetSequenceElementType(),
                             promised.is_tensor() ? promised : promised.items()[0]);
  if (fault.empty()) return {};
  return "has an item that " + fault;
}

/// ONNX Runtime has no function that makes an empty sequence, but its op SequenceEmpty does.
inline shared_value empty_sequence(const Ort::Env& environment, Ort::ConstTypeInfo type) {
  if (type.GetONNXType() == ONNX_TYPE_OPTIONAL) {
    return empty_sequence(environment, type.GetOptionalTypeInfo().GetOptionalElementType().GetConst());
  }
  if (type.GetONNXType() != ONNX_TYPE_SEQUENCE) throw_error({error_kind::type, "an empty list is given for a tensor"});
  const auto code = type.GetSequenceTypeInfo().GetSequenceElementType().GetTensorTypeAndShapeInfo().GetElementType();
  // The model `s = SequenceEmpty<dtype = code>()`, at opset 11.
  const std::string model = "\x08\x06:*\n \x12\x01s\"\rSequenceEmpty*\x0c\n\005dtype\x18" +
                            std::string(1, static_cast<char>(code)) + "\xa0\x01\x02\x12\001gb\x03\n\001sB\x02\x10\x0b";
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  const char* const output = "s";
  Ort::Session session(environment, model.data(), model.size(), options);
  return std::make_shared<Ort::Value>(std::move(session.Run({}, nullptr, nullptr, 0, &output, 1).front()));
}

class opened_model {
 public:
  opened_model(const contract& model, const Ort::Env& environment, const std::filesystem::path& path,
               const Ort::SessionOptions& options)
      : environment_(environment) {
    try {
      session_ = Ort::Session(environment, path.c_str(), options);
    } catch (const Ort::Exception& problem) {
      throw_error({error_kind::value, format_message("cannot open {}: {}", {path.string(), problem.what()})});
    }
    const text faults = compare_with(model);
    if (!faults.empty()) {
      throw_error({error_kind::value,
                   format_message("{} does not match the contract of {}: {}", {path.string(), model.name, faults})});
    }
  }

  [[nodiscard]] const std::string& output_name(std::size_t position) const { return outputs_[position]; }

  /// Both are in the contract's order. An input that is null is left out, and one that holds nothing is an empty
  /// sequence.
  std::vector<shared_value> run(std::vector<shared_value> inputs) {
    std::vector<const char*> input_names;
    std::vector<const OrtValue*> given;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] == nullptr) continue;
      if (*inputs[i] == nullptr) inputs[i] = empty_sequence(environment_, input_types_[i].GetConst());
      input_names.push_back(inputs_[i].c_str());
      given.push_back(*inputs[i]);
    }
    std::vector<const char*> output_names;
    output_names.reserve(outputs_.size());
    for (const std::string& name : outputs_) output_names.push_back(name.c_str());
    std::vector<OrtValue*> made(outputs_.size());
    Ort::ThrowOnError(Ort::GetApi().Run(session_, nullptr, input_names.data(), given.data(), given.size(),
                                        output_names.data(), made.size(), made.data()));
    std::vector<shared_value> results;
    results.reserve(made.size());
    for (OrtValue* const output : made) results.push_back(result_of(Ort::Value(output), inputs));
    return results;
  }

 private:
  /// An output may be an input itself, or a sequence may hold one, and must then keep that alive.
  static shared_value result_of(Ort::Value output, const std::vector<shared_value>& inputs) {
    if (output.HasValue() && !output.IsTensor()) {
      return kept_with(std::move(output), std::make_shared<std::vector<shared_value>>(inputs));
    }
    for (const shared_value& input : inputs) {
      if (input == nullptr || !input->IsTensor() || !output.HasValue() || !output.IsTensor()) continue;
      if (input->GetTensorRawData() == output.GetTensorRawData()) return kept_with(std::move(output), input);
    }
    return std::make_shared<Ort::Value>(std::move(output));
  }

  text compare_with(const contract& model) {
    const Ort::AllocatorWithDefaultOptions allocator;
    std::map<std::string, Ort::TypeInfo> declared_inputs;
    std::map<std::string, Ort::TypeInfo> declared_outputs;
    for (std::size_t i = 0; i < session_.GetInputCount(); ++i) {
      declared_inputs.emplace(session_.GetInputNameAllocated(i, allocator).get(), session_.GetInputTypeInfo(i));
    }
    for (std::size_t i = 0; i < session_.GetOutputCount(); ++i) {
      declared_outputs.emplace(session_.GetOutputNameAllocated(i, allocator).get(), session_.GetOutputTypeInfo(i));
    }

    text faults;
    const auto report = [&](const char* side, const std::string& name, const text& fault) {
      if (!fault.empty())
        faults += format_message("{}{} {} {}", {faults.empty() ? "" : "; ", side, quoted_name(name), fault});
    };
    for (const contract_line& line : model.lines) {
      if (line.kind == line_kind::condition) continue;
      const std::string& name = (line.is_input() ? inputs_ : outputs_).emplace_back(line.name.data(), line.name.size());
      const auto declared = (line.is_input() ? declared_inputs : declared_outputs).extract(name);
      report(line.is_input() ? "input" : "output", name,
             declared ? disagreement(line, declared.mapped()) : text("is not in the file"));
      if (declared && line.is_input()) input_types_.push_back(std::move(declared.mapped()));
    }
    for (const auto& extra : declared_inputs) report("input", extra.first, "is not in the contract");
    for (const auto& extra : declared_outputs) report("output", extra.first, "is not in the contract");
    return faults;
  }

  const Ort::Env& environment_;
  Ort::Session session_{nullptr};
  std::vector<std::string> inputs_;
  std::vector<Ort::TypeInfo> input_types_;
  std::vector<std::string> outputs_;
};

}  // namespace foreshape::detail::onnxruntime
