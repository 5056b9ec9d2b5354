#pragma once

// Calls a shared rule for a node. The types of the rule's parameters say what to read: attributes first, then inputs.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "foreshape/graph/ops/builtin.hpp"
#include "foreshape/rules/recurrent.hpp"
#include "foreshape/rules/reduction.hpp"
#include "foreshape/rules/signal.hpp"
#include "foreshape/rules/window.hpp"

namespace foreshape::detail {

/// The sizes that an integer tensor lists, with `?` for those not known. Without even their number, the call defers.
constexpr dynamic_array<dimension> listed_sizes(rule_context& check, node_call& call, const tensor_info& list) {
  check.dtype_in(list.type, dtypes::indices, "a list of sizes");
  if (list.rank() > 1) check.fail(error_kind::value, "a list of sizes must have rank 0 or 1, not {}", {list.rank()});
  const dimension count = list.dims.element_count();
  dynamic_array<dimension> sizes;
  if (!count.is_number()) {
    call.defer();
  } else if (check.at_most(count, 2 * max_rank, "a list of sizes must be within twice the highest rank")) {
    sizes = dynamic_array<dimension>(static_cast<std::size_t>(count.number()), dimension::unknown());
    for (std::size_t i = 0; i < sizes.size() && list.has_contents; ++i) sizes[i] = list.at(i).as_dimension();
  }
  return sizes;
}

/// The sizes in an attribute, which may be a tensor so as to hold names.
constexpr dynamic_array<dimension> attribute_sizes(rule_context& check, node_call& call, const char* name) {
  const attribute& found = call.get(name);
  dynamic_array<dimension> sizes;
  if (found.kind() != attribute_kind::described) {
    for (const std::int64_t size : call.integers(name)) sizes.push_back(size);
  } else if (found.described().is_tensor()) {
    sizes = listed_sizes(check, call, found.described().info());
  } else {
    check.fail(error_kind::type, "the attribute '{}' must be integers or an integer tensor", {name});
  }
  return sizes;
}

/// Moves the axis at `from` of a shape with spatial dims to `to`.
constexpr void move_channels(shape& dims, std::size_t from, std::size_t to) {
  if (dims.rank() < 3) return;
  dimension channels = dims[from];
  dims.erase(from);
  dims.insert(to, moved(channels));
}

/// Whether a rule is written for channels on axis 1, so that an NHWC input has to be rearranged for it.
enum class channel_order : std::uint8_t { irrelevant, first };

class rule_arguments {
 public:
  template <class T>
  struct as {};

  constexpr rule_arguments(rule_context& check, node_call& call, const builtin& row, std::size_t operand_count,
                           channel_order order)
      : check_(check),
        call_(call),
        row_(row),
        next_extra_(operand_count),
        moves_channels_(order == channel_order::first && call.input_layout(0) == data_layout::nhwc) {}

  [[nodiscard]] constexpr node_call& call() const { return call_; }
  [[nodiscard]] constexpr const tensor_info& input(std::size_t position) const { return call_.input(position); }
  [[nodiscard]] constexpr array_view<const tensor_info*> all_inputs() const { return rest_; }

  /// What the row's setting at `position` came to.
  [[nodiscard]] constexpr std::int64_t integer(std::size_t position) const {
    const attribute_slot& wanted = row_.settings[position];
    return wanted.is_optional ? call_.integer(wanted.name, wanted.otherwise) : call_.integer(wanted.name);
  }
  [[nodiscard]] constexpr const dimension& size(std::size_t position) const { return sizes_[position][0]; }

  constexpr std::int64_t read(as<std::int64_t>) { return integer(next_setting_++); }
  constexpr dtype read(as<dtype>) { return call_.type(row_.settings[next_setting_++].name); }
  constexpr text_view read(as<text_view>) { return call_.string(row_.settings[next_setting_++].name); }

  constexpr array_view<std::int64_t> read(as<array_view<std::int64_t>>) {
    const attribute_slot& wanted = row_.settings[next_setting_++];
    if (!wanted.is_optional) call_.get(wanted.name);
    return call_.integers(wanted.name);
  }

  constexpr array_view<double> read(as<array_view<double>>) {
    const attribute& found = call_.get(row_.settings[next_setting_++].name);
    if (found.reals().empty()) check_.fail(error_kind::type, "the attribute '{}' must be floats", {found.name()});
    return found.reals();
  }

  /// Sizes come from an attribute or, failing that, from an input after the rule's operands.
  constexpr array_view<dimension> read(as<array_view<dimension>>) {
    const attribute_slot& wanted = row_.settings[next_setting_];
    if (sizes_.empty()) sizes_ = dynamic_array<dynamic_array<dimension>>(max_settings, {});
    dynamic_array<dimension>& sizes = sizes_[next_setting_++];
    if (call_.has_attribute(wanted.name) || (next_extra_ >= call_.input_count() && !wanted.is_optional)) {
      sizes = attribute_sizes(check_, call_, wanted.name);
    } else if (next_extra_ < call_.input_count()) {
      sizes = listed_sizes(check_, call_, call_.input(next_extra_++));
    }
    return sizes;
  }

  constexpr const dimension& read(as<dimension>) {
    const attribute_slot& wanted = row_.settings[next_setting_];
    const std::size_t count = read(as<array_view<dimension>>{}).size();
    if (count > 1 || (count == 0 && !wanted.is_optional && !call_.is_deferred())) {
      check_.fail(error_kind::value, "'{}' must be one number, not {}", {wanted.name, count});
    }
    if (count == 0) sizes_[next_setting_ - 1].push_back(wanted.otherwise);
    return size(next_setting_ - 1);
  }

  constexpr rules::reduction read(as<rules::reduction>) {
    return {call_.integers("axes"), call_.integer("keepdim", 0) != 0};
  }

  constexpr recurrence read(as<recurrence>) {
    return {call_.integer("layers", 1), call_.integer("bidirectional", 0) != 0, call_.integer("batch_first", 0) != 0};
  }

  constexpr framing read(as<framing>) {
    return {call_.integer("center", 1) != 0, call_.integer("onesided", 1) != 0,
            call_.integer("return_complex", 1) != 0};
  }

  /// A setting is an input after all the others or, if it is a word, an attribute.
  constexpr rules::given_settings read(as<rules::given_settings>) {
    rules::given_settings given;
    for (const rules::setting_slot& wanted : row_.after_tensors) {
      given.values.push_back(of_kind(abstract_kind::none));
      if (!wanted.words.empty() && call_.has_attribute(wanted.name)) {
        given.values.back() = abstract::string_of(call_.string(wanted.name));
      } else if (next_extra_ < call_.input_count()) {
        given.values.back() = call_.described_input(next_extra_++);
      }
    }
    return given;
  }

  constexpr window read(as<window>) {
    return {axes_of("kernel"),
            axes_of("stride"),
            axes_of("padding"),
            axes_of("dilation"),
            call_.integer("groups", 1),
            axes_of("output_padding"),
            call_.integer("ceil_mode", 0) != 0};
  }

  constexpr const tensor_info& read(as<tensor_info>) {
    const tensor_info& given = call_.input(next_input_++);
    if (!moves_channels_ || given.rank() < 3) return given;
    if (rearranged_.empty()) rearranged_.reserve(call_.input_count());
    rearranged_.push_back({given.type, given.dims});
    move_channels(rearranged_.back().dims, given.rank() - 1, 1);
    return rearranged_.back();
  }

  constexpr const abstract& read(as<abstract>) { return call_.described_input(next_input_++); }

  constexpr const tensor_info* read(as<const tensor_info*>) {
    const std::size_t position = next_input_++;
    return call_.has_input(position) ? &call_.input(position) : nullptr;
  }

  constexpr const abstract* read(as<const abstract*>) {
    const std::size_t position = next_input_++;
    return call_.has_input(position) ? &call_.described_input(position) : nullptr;
  }

  constexpr array_view<const tensor_info*> read(as<array_view<const tensor_info*>>) {
    while (next_input_ < call_.input_count()) rest_.push_back(&call_.input(next_input_++));
    return rest_;
  }

  /// Whether all was read that the rule needs. A call that has to wait keeps its first input's dtype.
  constexpr bool are_complete() {
    if (call_.input_count() > next_extra_) call_.expect_inputs(0, next_extra_);
    if (call_.is_deferred()) call_.give(tensor_info{next_input_ > 0 ? input(0).type : dtype::unknown});
    return !check_.failed() && !call_.is_deferred();
  }

  constexpr void give(tensor_info result) {
    if (check_.failed()) return;
    if (moves_channels_) move_channels(result.dims, 1, result.rank() - 1);
    row_.flow(check_, *this, result);
    call_.give(moved(result));
  }

  constexpr void give(const dynamic_array<tensor_info>& results) {
    for (const tensor_info& result : results) call_.give(result);
  }

  /// The pieces of a split. If their number is not known, the node's outputs tell it.
  constexpr void give(const abstract& pieces) {
    if (pieces.kind() == abstract_kind::tuple || pieces.items().empty()) {
      for (const abstract& piece : pieces.items()) call_.give(piece);
    } else {
      for (std::size_t i = 0; i < call_.output_count(); ++i) call_.give(pieces.items()[0]);
    }
  }

 private:
  constexpr per_axis axes_of(const char* name) {
    const array_view<std::int64_t> given = call_.integers(name);
    per_axis axes;
    if (given.size() > 3) check_.fail(error_kind::value, "'{}' may have 3 values, not {}", {name, given.size()});
    for (; axes.count < given.size() && axes.count < 3; ++axes.count) axes.values[axes.count] = given[axes.count];
    return axes;
  }

  rule_context& check_;
  node_call& call_;
  const builtin& row_;
  std::size_t next_setting_ = 0;
  std::size_t next_input_ = 0;
  std::size_t next_extra_;  // the next input that is no operand
  bool moves_channels_;
  dynamic_array<dynamic_array<dimension>> sizes_;
  dynamic_array<tensor_info> rearranged_;
  dynamic_array<const tensor_info*> rest_;
};

/// Runs a rule in its constructor, since only braces fix the order in which the arguments are read.
struct rule_invocation {
  template <class Rule, class... Arguments>
  constexpr rule_invocation(Rule rule, rule_context& check, rule_arguments& arguments, const Arguments&... read) {
    if (arguments.are_complete()) arguments.give(rule(check, read...));
  }
};

template <class Result, class... Parameters>
constexpr void invoke_rule(Result (*rule)(rule_context&, Parameters...), rule_context& check, node_call& call,
                           const builtin& row, channel_order order) {
  constexpr std::size_t needed =
      (0U + ... + (std::is_same_v<Parameters, const tensor_info&> || std::is_same_v<Parameters, const abstract&>));
  constexpr std::size_t optional = (0U + ... + std::is_pointer_v<Parameters>);
  constexpr bool takes_all = (... || std::is_same_v<Parameters, array_view<const tensor_info*>>);
  constexpr std::size_t sizes =
      (0U + ... + (std::is_same_v<Parameters, const dimension&> || std::is_same_v<Parameters, array_view<dimension>>));
  if (!call.expect_inputs(needed, takes_all ? SIZE_MAX : needed + optional + sizes + row.after_tensors.size())) return;
  rule_arguments arguments(check, call, row, takes_all ? SIZE_MAX : needed + optional, order);
  [[maybe_unused]] const rule_invocation invocation{
      rule, check, arguments, arguments.read(rule_arguments::as<std::remove_cvref_t<Parameters>>{})...};
}

/// A row's `run` for a shared rule.
template <auto Rule, channel_order Order = channel_order::irrelevant>
constexpr void adapted(rule_context& check, node_call& call, const builtin& row) {
  invoke_rule(Rule, check, call, row, Order);
}

}  // namespace foreshape::detail
