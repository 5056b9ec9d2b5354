#pragma once

// What one typed call costs. It is worked out once, as a constant of the call's type, however often the call is made.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "foreshape/data/attach.hpp"
#include "foreshape/rules/cost/memory.hpp"
#include "foreshape/rules/model_call.hpp"

namespace foreshape::detail {

/// Text that outlives the constant expression that made it. What does not fit is cut off.
template <std::size_t Capacity>
struct stored_text {
  char characters[Capacity]{};
  std::size_t size = 0;

  // No constructor, since g++ 12 takes its writes for those to a const object.
  static constexpr stored_text of(text_view source) {
    stored_text stored;
    stored.size = source.size() < Capacity ? source.size() : Capacity;
    const char* const from = source.data();
    for (std::size_t i = 0; i < stored.size; ++i) stored.characters[i] = from[i];
    return stored;
  }

  [[nodiscard]] constexpr text_view view() const { return {characters, size}; }
};

/// A dim that outlives the constant expression that made it.
template <std::size_t Capacity>
struct stored_dim {
  stored_text<Capacity> canonical;

  static constexpr stored_dim of(text_view spelled) {
    return {stored_text<Capacity>::of(spelled.size() <= Capacity ? spelled : "?")};
  }

  [[nodiscard]] constexpr dimension borrowed() const {
    if (canonical.view() == "?") return dimension::unknown();
    formula_scanner scanner(canonical.view());
    const std::int64_t number = scanner.read_number();
    if (!scanner.failed() && scanner.position() == canonical.size) return number;
    return dim_access::borrowing(canonical.characters, canonical.size);
  }
};

constexpr text spelled(const dimension& size) {
  text canonical;
  append_canonical(canonical, size);
  return canonical;
}

struct result_size {
  dtype type = dtype::unknown;
  array_view<dimension> dims;
};

/// A variable scalar is a plain number, and takes no buffer. The size of a sequence of dynamic length is not known.
template <class Leaf>
struct size_of_leaf {
  static constexpr dimension dims[] = {borrow(is_sequence_leaf<Leaf> ? unknown : extent(0))};
  static constexpr result_size value{dtype::unknown, {dims, 1}};
};

template <class Dtype, extent... Dims>
struct size_of_leaf<tensor<Dtype, Dims...>> {
  static constexpr dimension dims[] = {borrow(Dims)..., 1};
  static constexpr result_size value{dtype_of<Dtype>, {dims, sizeof...(Dims)}};
};

template <class Dtype>
struct size_of_leaf<unranked<Dtype>> {
  static constexpr dimension dims[] = {dimension::unknown()};
  static constexpr result_size value{dtype_of<Dtype>, {dims, 1}};
};

template <class Leaves>
struct result_sizes;

template <class... Leaves>
struct result_sizes<mp11::mp_list<Leaves...>> {
  static constexpr result_size all[] = {size_of_leaf<mp11::mp_eval_or<Leaves, tensor_of, Leaves>>::value..., {}};
  static constexpr array_view<result_size> value{all, sizeof...(Leaves)};
};

enum class op_origin : std::uint8_t { built_in, custom, imported };

template <class Parts>
struct op_rule;

template <class Tag, auto... Attributes>
struct op_rule<op_parts<Tag, Attributes...>> {
  static constexpr text_view name = Tag::name.view();
  static constexpr op_origin origin =
      (std::is_convertible_v<decltype(Attributes), contract> || ...)
          ? op_origin::imported
          : (has_trait<Tag, tags::user_defined> ? op_origin::custom : op_origin::built_in);

  /// What the rule states. A built-in one that states nothing multiplies no matrices.
  static constexpr dimension macs(array_view<abstract> operands) {
    dynamic_array<shape> products;
    rule_context check(name);
    list_macs(check, &products);
    operands_of<sizeof...(Attributes), signature_t<Tag>>::template call<Tag::rule, Attributes...>(check, operands);
    if (products.empty() && origin == op_origin::built_in) return 0;
    if (products.empty() || check.failed()) return dimension::unknown();
    product_table table;
    amount total;
    for (const shape& factors : products) table.add(total, table.count_of(factors));
    return table.to_dimension(total);
  }
};

struct call_cost {
  text_view op;
  op_origin origin = op_origin::built_in;
  dimension macs;
  /// Those that need a buffer of their own.
  array_view<result_size> results;
  /// Helps to find the call among others.
  std::uint64_t hash = 0;
};

constexpr call_cost with_hash(call_cost call) {
  call.hash = hash_of_text(call.op);
  for (const result_size& result : call.results) {
    for (const dimension& size : result.dims) {
      call.hash = hash_step(call.hash, static_cast<std::uint64_t>(size.number()) + dim_access::formula(size).size());
    }
  }
  return call;
}

template <class Call>
struct cost_of_call;

template <class Op, class Result, class Sizes, std::size_t Rank, class... Operands>
struct cost_of_call<kernel_call<Op, Result, Sizes, Rank, Operands...>> {
  using rule = op_rule<op_parts_t<Op>>;

  static constexpr bool is_built_in = rule::origin == op_origin::built_in;
  static constexpr bool shares_buffer = has_trait<typename Op::tag, tags::renames_axes>;

  /// Most calls make one tensor of one. That takes no product, so their rules need not run again.
  static constexpr bool may_multiply = !is_built_in || (leaf_count<Operands> + ...) > 1 || !tensor_leaf<Result>;

  static constexpr text stated_macs() {
    if constexpr (may_multiply) {
      return spelled(rule::macs({describe_type<Operands>()...}));
    } else {
      return "0";
    }
  }

  static constexpr auto macs = stored_dim<(may_multiply ? max_formula_size : 1)>::of(stated_macs());
  static constexpr call_cost value =
      with_hash({rule::name, rule::origin, macs.borrowed(),
                 result_sizes<mp11::mp_if_c<shares_buffer, mp11::mp_list<>, leaves_t<Result>>>::value});
};

}  // namespace foreshape::detail
