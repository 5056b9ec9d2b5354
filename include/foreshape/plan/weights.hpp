#pragma once

// The size of a model's weights.

#include <cstdint>

#include "foreshape/plan/call_cost.hpp"

namespace foreshape {
namespace detail {

enum class weight_unit : std::uint8_t { elements, bytes };

class weight_count {
 public:
  constexpr explicit weight_count(weight_unit unit) : unit_(unit) {}

  constexpr void add(dtype type, measure elements) {
    table_.add(total_, unit_ == weight_unit::bytes ? table_.bytes_of(type, elements) : elements);
  }

  constexpr void add(array_view<result_size> tensors) {
    for (const result_size& next : tensors) add(next.type, table_.count_of(next.dims));
  }

  constexpr void add(const abstract& weights) {
    const abstract_kind kind = weights.kind();
    if (weights.is_tensor()) return add(weights.info().type, table_.count_of(weights.info().dims));
    if (kind == abstract_kind::any || kind == abstract_kind::dynamic_list || kind == abstract_kind::dynamic_tuple) {
      total_.make_unknown();
    }
    for (const abstract& member : weights.items()) add(member);
  }

  [[nodiscard]] constexpr dimension total() const { return table_.to_dimension(total_); }

 private:
  weight_unit unit_;
  product_table table_;
  amount total_;
};

template <weight_unit Unit, class Weights>
constexpr extent count_typed_weights() {
  weight_count count(Unit);
  count.add(result_sizes<leaves_t<description_t<Weights>>>::value);
  return extent(count.total());
}

template <weight_unit Unit, class Weights>
inline constexpr extent typed_weight_count = count_typed_weights<Unit, Weights>();

template <weight_unit Unit, class Weights>
constexpr auto count_weights([[maybe_unused]] const Weights& weights) {
  if constexpr (!typed_abstract<Weights>) {
    weight_count count(Unit);
    count.add(weights);
    return count.total();
  } else if constexpr (typed_weight_count<Unit, Weights>.formula[0] == '\0') {
    return typed_weight_count<Unit, Weights>.number;
  } else {
    return typed_weight_count<Unit, Weights>;
  }
}

}  // namespace detail

/// The number of elements in all the tensors of `weights`, at any depth. For typed weights it is an integer, or a dim
/// if their sizes have names. For an `abstract` it is a `dimension`. It is `?` where a size or a length is.
template <detail::any_abstract Weights>
constexpr auto parameter_count(const Weights& weights) {
  return detail::count_weights<detail::weight_unit::elements>(weights);
}

/// The bytes that `weights` take, in the forms that `parameter_count` gives. Elements of less than a byte are packed.
template <detail::any_abstract Weights>
constexpr auto weight_bytes(const Weights& weights) {
  return detail::count_weights<detail::weight_unit::bytes>(weights);
}

}  // namespace foreshape
