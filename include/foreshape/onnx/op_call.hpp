#pragma once

// All that an op adapter sees of a node. An adapter reads attributes and inputs, calls a rule, and sets the outputs.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/abstract/tensor_info.hpp"
#include "foreshape/graph/attribute.hpp"
#include "foreshape/onnx/attribute.hpp"
#include "foreshape/rules/contents/limit.hpp"

namespace foreshape::detail::onnx {

/// A list that an op takes from an attribute or from an input's contents. It is absent, known, or neither.
template <class T>
struct list_argument {
  /// The node does not give it, so the op's default applies.
  bool is_absent = false;
  /// `items` is the whole list.
  bool is_known = false;
  dynamic_array<T> items{};
  /// The element count of an input that is not known because that count is no small number.
  dimension open_length = dimension::unknown();

  [[nodiscard]] dimension length() const {
    if (is_known) return static_cast<std::int64_t>(items.size());
    return open_length;
  }
};

/// What a node is, apart from the values that reach it.
struct op_description {
  std::string_view op;
  /// Empty for ai.onnx.
  std::string_view domain;
  std::int64_t opset = 0;
  array_view<attribute> attributes;
  /// Bit `i` is set if output `i` has no name.
  std::uint64_t omitted_outputs = 0;
};

/// One node being inferred. `check` is what to pass to rules. A getter that cannot answer refuses the call and gives a
/// harmless value.
class op_call : public attribute_reader<attribute> {
 public:
  /// Stands for no input in `needed_input`.
  static constexpr std::size_t no_input = ~std::size_t{0};

  /// An omitted input is null. `outputs` has `output_count` items.
  op_call(rule_context& context, const op_description& node, array_view<const tensor_info*> inputs, abstract* outputs,
          std::size_t output_count)
      : attribute_reader{context, node.attributes, error_kind::value},
        node_(node),
        inputs_(inputs),
        outputs_(outputs),
        output_count_(output_count) {}

  [[nodiscard]] std::string_view op() const { return node_.op; }
  [[nodiscard]] std::string_view domain() const { return node_.domain; }
  /// The version at which the model imports the op's domain.
  [[nodiscard]] std::int64_t opset() const { return node_.opset; }

  /// The number of inputs, with the omitted ones.
  [[nodiscard]] std::size_t input_count() const { return inputs_.size(); }
  [[nodiscard]] bool has_input(std::size_t position) const { return optional_input(position) != nullptr; }

  /// An input that the op requires.
  const tensor_info& input(std::size_t position) {
    if (has_input(position)) return *inputs_[position];
    check.fail(error_kind::type, "input {} is required", {position});
    static const tensor_info nothing_known;
    return nothing_known;
  }

  /// An input that may be omitted, and is then null.
  [[nodiscard]] const tensor_info* optional_input(std::size_t position) const {
    return position < inputs_.size() ? inputs_[position] : nullptr;
  }

  /// The inputs from `first` on, for a variadic op. None is null.
  array_view<const tensor_info*> inputs(std::size_t first = 0) {
    for (std::size_t position = first; position < inputs_.size(); ++position) {
      if (!has_input(position)) return input(position), array_view<const tensor_info*>();
    }
    return inputs_.from(first);
  }

  /// The number of outputs, with the omitted ones.
  [[nodiscard]] std::size_t output_count() const { return output_count_; }
  [[nodiscard]] bool has_output(std::size_t position) const {
    return position < output_count_ && (position >= 64 || (node_.omitted_outputs >> position & 1U) == 0);
  }

  /// Sets an output, if the node has it. Of an output that is never set nothing is known, not even that it is a tensor.
  void set_output(std::size_t position, tensor_info result) {
    if (position >= output_count_) return;
    parts_of(outputs_[position]).kind = abstract_kind::tensor;
    parts_of(outputs_[position]).info = moved(result);
  }

  void set_output(tensor_info result) { set_output(0, moved(result)); }

  void set_outputs(dynamic_array<tensor_info> results) {
    for (std::size_t position = 0; position < results.size(); ++position) {
      set_output(position, moved(results[position]));
    }
  }

  [[nodiscard]] bool has_attribute(std::string_view name) const { return find_attribute(name) != nullptr; }

  /// A required attribute.
  std::int64_t int_attribute(std::string_view name) { return require_attribute(name), int_attribute(name, 0); }

  std::int64_t int_attribute(std::string_view name, std::int64_t fallback) {
    const attribute& found = of_kind(find_attribute(name), attribute_kind::integer, "an integer");
    return &found == &empty ? fallback : found.integer;
  }

  bool bool_attribute(std::string_view name, bool fallback = false) {
    return int_attribute(name, fallback ? 1 : 0) != 0;
  }

  double float_attribute(std::string_view name, double fallback) {
    const attribute* const found = find_attribute(name);
    return found != nullptr ? of_kind(found, attribute_kind::real, "a float").real : fallback;
  }

  std::string_view string_attribute(std::string_view name, std::string_view fallback = {}) {
    const attribute* const found = find_attribute(name);
    return found != nullptr ? of_kind(found, attribute_kind::string, "a string").string : fallback;
  }

  /// An attribute that holds a TensorProto.DataType code. Code 0 counts as absent.
  dtype dtype_attribute(std::string_view name, dtype fallback) {
    const std::int64_t code = int_attribute(name, 0);
    return code == 0 ? fallback : dtype_of_onnx_code(code);
  }

  /// Empty if absent, like the two below.
  array_view<std::int64_t> ints_attribute(std::string_view name) {
    return of_kind(find_attribute(name), attribute_kind::integers, "a list of integers").integers;
  }

  array_view<double> floats_attribute(std::string_view name) {
    return of_kind(find_attribute(name), attribute_kind::reals, "a list of floats").reals;
  }

  array_view<std::string_view> strings_attribute(std::string_view name) {
    return of_kind(find_attribute(name), attribute_kind::strings, "a list of strings").strings;
  }

  /// An input's elements in row-major order, whatever its rank. The list is known if its length is; an item may be `?`.
  list_argument<dimension> dims(std::size_t position) {
    list_argument<dimension> list = sized_list<dimension>(position);
    for (std::size_t i = 0; i < list.items.size(); ++i) {
      list.items[i] = element_of(position, i).as_dimension();
      if (list.items[i].is_unknown()) note_needed_contents(position);
    }
    return list;
  }

  /// An input's elements, known only if each is a number.
  list_argument<std::int64_t> integers(std::size_t position) {
    list_argument<std::int64_t> list = sized_list<std::int64_t>(position);
    for (std::size_t i = 0; i < list.items.size(); ++i) {
      const dimension item = element_of(position, i).as_dimension();
      if (!item.is_number()) return note_needed_contents(position), list_argument<std::int64_t>{};
      list.items[i] = item.number();
    }
    return list;
  }

  /// An input's elements, floats or integers, known only if each is a number.
  list_argument<double> floats(std::size_t position) {
    list_argument<double> list = sized_list<double>(position);
    for (std::size_t i = 0; i < list.items.size(); ++i) {
      const element& item = element_of(position, i);
      if (!item.is_real() && !item.as_dimension().is_number()) {
        return note_needed_contents(position), list_argument<double>{};
      }
      list.items[i] = item.is_real() ? item.as_real() : static_cast<double>(item.as_dimension().number());
    }
    return list;
  }

  /// A list that is the attribute `name` before opset `input_since`, and the input at `position` from then on.
  list_argument<std::int64_t> integers(std::string_view name, std::size_t position, std::int64_t input_since) {
    if (opset() >= input_since) return integers(position);
    return {!has_attribute(name), has_attribute(name), dynamic_array<std::int64_t>(ints_attribute(name))};
  }

  list_argument<double> floats(std::string_view name, std::size_t position, std::int64_t input_since) {
    if (opset() >= input_since) return floats(position);
    return {!has_attribute(name), has_attribute(name), dynamic_array<double>(floats_attribute(name))};
  }

  list_argument<dimension> dims(std::string_view name, std::size_t position, std::int64_t input_since) {
    if (opset() >= input_since) return dims(position);
    list_argument<dimension> list{!has_attribute(name), has_attribute(name)};
    for (const std::int64_t item : ints_attribute(name)) {
      list.items.push_back(item);
    }
    return list;
  }

  /// The one element of a required input, such as TopK's `k`. It may be unknown.
  element scalar(std::size_t position) {
    const tensor_info& source = input(position);
    const dimension count = source.dims.element_count();
    if (count.is_symbolic()) check.equal(count, 1, "the input must have one element", {static_cast<int>(position)});
    if (count.is_number() && count != 1) {
      check.fail(error_kind::value, "input {} must have one element, but its shape is {}", {position, source.dims});
    } else if (source.has_contents && !source.at(0).is_unknown()) {
      return source.at(0);
    }
    note_needed_contents(position);
    return {};
  }

  /// Says that an output would be better known if this input's contents were. The getters above do so themselves.
  void note_needed_contents(std::size_t position) {
    if (needed_input_ == no_input) needed_input_ = position;
  }

  /// The first input whose contents were missed, or `no_input`.
  [[nodiscard]] std::size_t needed_input() const { return needed_input_; }

  /// Lets the node pass with a warning, where it breaks the standard in a way that runtimes accept.
  void warn(text_view pattern, std::initializer_list<message_part> parts = {}) {
    warning_ = format_message(pattern, parts);
  }

  /// Says that a check of the node cannot be made, which leaves the model an open condition. `reason` is a literal.
  void leave_unchecked(std::string_view reason) { why_unchecked_ = reason; }

  /// Empty if the adapter made all its checks.
  [[nodiscard]] std::string_view why_unchecked() const { return why_unchecked_; }

  /// Runs the adapter `infer` of a standard op on this node, as if it had `opset`, and `operands` for its inputs.
  void infer_as(void (*infer)(op_call&), std::int64_t opset, array_view<const tensor_info*> operands) {
    const array_view<const tensor_info*> own_inputs = std::exchange(inputs_, operands);
    const std::int64_t own_opset = std::exchange(node_.opset, opset);
    std::size_t needed = std::exchange(needed_input_, no_input);
    infer(*this);
    for (std::size_t position = 0; needed == no_input && position < own_inputs.size(); ++position) {
      if (has_input(needed_input_) && own_inputs[position] == operands[needed_input_]) needed = position;
    }
    inputs_ = own_inputs;
    node_.opset = own_opset;
    needed_input_ = needed;
  }

  /// The same with the node's own inputs.
  void infer_as(void (*infer)(op_call&), std::int64_t opset) { infer_as(infer, opset, inputs_); }

  /// An output that the node has, as far as it has been set.
  [[nodiscard]] const tensor_info& output(std::size_t position) const { return outputs_[position].info(); }

  /// Empty if there is none.
  [[nodiscard]] const text& warning() const { return warning_; }

 private:
  /// A list with as many items as the input has elements.
  template <class T>
  list_argument<T> sized_list(std::size_t position) {
    if (!has_input(position)) return {.is_absent = true};
    const dimension count = inputs_[position]->dims.element_count();
    if (!count.is_number() || static_cast<std::uint64_t>(count.number()) > max_known_elements) {
      return note_needed_contents(position), list_argument<T>{.open_length = count};
    }
    return {.is_known = true, .items = dynamic_array<T>(static_cast<std::size_t>(count.number()), T())};
  }

  [[nodiscard]] const element& element_of(std::size_t position, std::size_t index) const {
    static const element nothing_known;
    return inputs_[position]->has_contents ? inputs_[position]->at(index) : nothing_known;
  }

  op_description node_;
  array_view<const tensor_info*> inputs_;
  abstract* outputs_;
  std::size_t output_count_;
  std::size_t needed_input_ = no_input;
  text warning_;
  std::string_view why_unchecked_;
};

/// The domain of the classical machine learning ops.
inline constexpr std::string_view ml_domain = "ai.onnx.ml";
/// The domains of ONNX Runtime: its own ops, those on blocks of channels, and standard ops with the channels last.
inline constexpr std::string_view microsoft_domain = "com.microsoft";
inline constexpr std::string_view nchwc_domain = "com.microsoft.nchwc";
inline constexpr std::string_view nhwc_domain = "com.ms.internal.nhwc";

/// One op of a family's table. It serves every opset.
struct adapter {
  std::string_view op;
  void (*infer)(op_call&);
  /// Empty for ai.onnx.
  std::string_view domain{};
  /// Whether its result shares the buffer of its first input.
  bool renames_axes = false;
};

/// A family's array of adapters, whatever its length.
struct adapter_table : array_view<adapter> {
  template <std::size_t Count>
  constexpr adapter_table(const adapter (&rows)[Count]) : array_view(rows, Count) {}
};

}  // namespace foreshape::detail::onnx
