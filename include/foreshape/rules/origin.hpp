#pragma once

// What an op's result is made of, where its rule does not say: data if an operand is, and otherwise elements that
// follow from sizes and constants. So no rule, a user's own included, can turn those into data by leaving them out.

#include <cstddef>

#include "foreshape/abstract/abstract.hpp"

namespace foreshape::detail::rules {

class result_origin {
 public:
  constexpr explicit result_origin(array_view<abstract> operands = {}) {
    for (std::size_t i = 0; i < operands.size() && !has_data_; ++i) take_in(operands[i]);
  }

  constexpr void take_in(const abstract& operand) {
    const tensor_info& tensor = operand.info();
    if (!operand.is_tensor()) {
      has_data_ = has_data_ || operand.kind() == abstract_kind::any;
      for (const abstract& item : operand.items()) take_in(item);
    } else if (tensor.has_contents || !tensor.range.is_data()) {
      has_derived_ = true;
      has_binding_ = has_binding_ || tensor.range.is_binding();
    } else {
      (tensor.type == dtype::boolean || tensor.range.kind == range_kind::mask ? has_mask_ : has_data_) = true;
    }
  }

  /// Gives each tensor in `result` the range that its rule left out.
  constexpr void complete(abstract& result) const {
    abstract_parts& parts = parts_of(result);
    for (abstract& item : parts.items) complete(item);
    tensor_info& tensor = parts.info;
    if (tensor.range.is_stated) return;
    tensor.range.drop_unless_stated();
    if (has_data_ || !result.is_tensor() || tensor.has_contents) return;
    const bool is_integer = dtypes::integers.contains(tensor.type);
    // A mask of data may pick any of the positions that it is applied to, so those do not become data.
    if (has_mask_ && !(is_integer && has_derived_)) return;
    tensor.range.lose(is_integer || has_binding_ ? range_kind::partial : range_kind::filler);
  }

 private:
  bool has_data_ = false;
  bool has_mask_ = false;
  bool has_derived_ = false;
  bool has_binding_ = false;
};

}  // namespace foreshape::detail::rules
