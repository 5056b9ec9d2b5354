#pragma once

// Describes the main graph's inputs, from their declarations and the caller's options.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/onnx/inference/dim_names.hpp"
#include "foreshape/onnx/inference/model_graphs.hpp"
#include "foreshape/onnx/options.hpp"
#include "foreshape/onnx/proto/type_reader.hpp"

namespace foreshape::detail::onnx {

/// An input that a caller gives, or may give.
struct model_input {
  value_id value = value_id::absent;
  abstract described;
  bool has_default = false;
};

class model_inputs {
 public:
  /// Throws `unusable` for options that do not fit the model.
  model_inputs(const model_graphs& model, const foreshape::onnx::options& chosen) : model_(model), chosen_(chosen) {
    for (const declaration& input : declarations()) {
      read_type(input.type, [this](std::string_view param) { return names_.announce(param), dimension::unknown(); });
    }
    for (const foreshape::onnx::dim_range& range : chosen.dims) {
      define_range(range);
    }
    for (const foreshape::onnx::input_choice& choice : chosen.inputs) {
      share_sizes(choice);
    }
    std::vector<bool> is_seen(model.main.value_count());
    for (const declaration& input : declarations()) {
      const value_id value = model.main.find(input.name);
      if (value == value_id::absent || is_seen[index_of(value)]) continue;
      is_seen[index_of(value)] = true;
      add_input(input, value);
    }
    for (const foreshape::onnx::dim_range& range : chosen.dims) {
      if (!names_.used().contains(range.name)) refuse_unknown_dim(range.name);
    }
  }

  [[nodiscard]] const std::vector<model_input>& all() const { return inputs_; }
  dim_names& names() { return names_; }
  /// The declared numbers that the options replace. Other declarations that have them are not to be trusted.
  [[nodiscard]] const std::set<std::int64_t>& replaced_sizes() const { return replaced_sizes_; }

 private:
  [[nodiscard]] const std::vector<declaration>& declarations() const { return model_.message.graphs[0].inputs; }

  void define_range(const foreshape::onnx::dim_range& range) {
    if (range.lower < 0 || range.lower > range.upper) {
      give_up("the dim \"{}\" cannot range from {} to {}", {range.name, range.lower, range.upper});
    }
    if (range.lower == range.upper) return names_.define(range.name, range.lower);
    names_.define(range.name, dimension::named(dim_names::unlike_made_up(range.name), range.lower, range.upper));
  }

  [[noreturn]] void refuse_unknown_dim(const std::string& name) const {
    std::string known;
    for (const std::string& used : names_.used()) {
      known += (known.empty() ? "" : ", ") + used;
    }
    give_up("no input has a dim called \"{}\"; the named dims are: {}", {name, known.empty() ? "(none)" : known});
  }

  /// The choice's description, with the ranges that its names have elsewhere.
  tensor_info chosen_info(const foreshape::onnx::input_choice& choice) {
    name_replacer replacer([this](const std::string& name, const name_token& token) {
      return names_.named(name, token.lower, token.upper);
    });
    tensor_info info = choice.info;
    for (dimension& size : info.dims) {
      size = replacer.rewrite(size);
    }
    for (element& item : info.elements) {
      if (item.as_dimension().is_symbolic()) item = element::integer(replacer.rewrite(item.as_dimension()));
    }
    return info;
  }

  /// Gives the names in an input's declaration the sizes that were chosen for it.
  void share_sizes(const foreshape::onnx::input_choice& choice) {
    const auto input = std::find_if(declarations().begin(), declarations().end(),
                                    [&](const declaration& next) { return next.name == choice.name; });
    if (input == declarations().end()) give_up("the model has no input called \"{}\"", {choice.name});
    const shape given = chosen_info(choice).dims;
    const abstract declared = read_type(input->type, [](std::string_view param) { return dimension::named(param); });
    if (!declared.is_tensor() || declared.info().rank() != given.rank()) return;
    for (std::size_t axis = 0; axis < given.rank(); ++axis) {
      const dimension& size = declared.info().dims[axis];
      if (size.is_number() && size != given[axis]) replaced_sizes_.insert(size.number());
      if (!size.is_symbolic() || given[axis].is_unknown()) continue;
      const std::string param = name_of(token_of(size));
      names_.define(param, given[axis]);
      if (!dim_names::is_placeholder(param)) names_.named(param);
    }
  }

  void add_input(const declaration& input, value_id value) {
    const foreshape::onnx::input_choice* choice = nullptr;
    for (const foreshape::onnx::input_choice& next : chosen_.inputs) {
      if (next.name == input.name) choice = &next;
    }
    const abstract& initializer = model_.main.declared(value);
    const bool is_constant = chosen_.constant_defaults || !model_.has_replaceable_defaults();
    if (initializer.is_tensor() && is_constant && choice == nullptr) return;

    abstract described = choice != nullptr ? abstract(chosen_info(*choice)) : declared_input(input);
    if (initializer.is_tensor() && !described.is_tensor()) described = abstract(tensor_info{initializer.info().type});
    name_open_dims(described, input.name);
    const text problem = why_impossible(described.info().dims);
    if (!problem.empty()) give_up("for the input \"{}\", {}", {input.name, problem});
    inputs_.push_back({value, std::move(described), initializer.is_tensor()});
  }

  abstract declared_input(const declaration& input) {
    // The items of a sequence may differ in size, whatever its type calls their dims.
    abstract described = read_type(input.type);
    if (!described.is_tensor()) return described;
    return read_type(input.type, [this](std::string_view param) { return names_.read_input(param); });
  }

  void name_open_dims(abstract& described, std::string_view input) {
    shape& dims = parts_of(described).info.dims;
    for (std::size_t axis = 0; axis < dims.rank(); ++axis) {
      if (!dims[axis].is_unknown()) continue;
      const std::string suffix = described.is_tensor() ? "_dim" + std::to_string(axis) : "_length";
      dims[axis] = names_.named(names_.unused_name(std::string(input) + suffix), described.is_tensor() ? 1 : 0);
    }
  }

  const model_graphs& model_;
  const foreshape::onnx::options& chosen_;
  dim_names names_;
  std::vector<model_input> inputs_;
  std::set<std::int64_t> replaced_sizes_;
};

}  // namespace foreshape::detail::onnx
