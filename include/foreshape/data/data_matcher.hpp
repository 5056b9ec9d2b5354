#pragma once

// Checks real tensors against their descriptions, finds the sizes of the names, and collects all that does not fit.

#include <cstddef>
#include <cstdint>
#include <string>

#include "foreshape/data/attached.hpp"

namespace foreshape::detail {

/// Whether some dim is more than a number or a name. Only then is the code that solves equations compiled.
constexpr bool has_formula(const abstract& described) {
  for (const dimension& size : described.info().dims) {
    if (size.is_symbolic() && !is_name(size)) return true;
  }
  for (const abstract& item : described.items()) {
    if (has_formula(item)) return true;
  }
  return false;
}

template <class Leaf>
using leaf_has_formula = mp11::mp_bool<has_formula(Leaf::describe())>;

/// A tensor that has no formula, as plain data.
struct plain_pattern {
  dtype type = dtype::unknown;
  bool has_rank = false;
  array_view<plain_dim> dims;
};

// The array has a spare item, since it may not be empty.
template <extent... Dims>
inline constexpr plain_dim plain_dims[] = {{lone_name<Dims>, Dims.formula[0] == '\0' ? Dims.number : -1}..., {}};

template <class Tensor>
inline constexpr plain_pattern plain_pattern_of{leaf_dtype<Tensor>, false, {}};

template <class Dtype, extent... Dims>
inline constexpr plain_pattern plain_pattern_of<tensor<Dtype, Dims...>>{
    dtype_of<Dtype>, true, {plain_dims<Dims...>, sizeof...(Dims)}};

class data_matcher {
 public:
  /// Takes the size of a name from `given`, if it is bound there.
  void start_from(const bindings& given, const name_token& name) {
    const outcome<std::int64_t> size = given.try_get(dim_of(name));
    if (size) (void)solver_.names.agree(name_key(name.spelling), size.value());
  }

  template <class Tensor, class Sizes>
  void match(text_view path, dtype type, const Sizes& sizes) {
    if constexpr (leaf_has_formula<Tensor>::value) {
      match_formulas(path, &Tensor::describe, type, listed(sizes));
    } else {
      match_plain(path, plain_pattern_of<Tensor>, type, listed(sizes));
    }
  }

  /// Notes a fault of the entry at `path`, which is empty for the whole.
  [[gnu::cold]] void report(text_view path, error_kind kind, text_view sentence) {
    if (faults_++ == 0) kind_ = kind;
    if (faults_ > 1) sentences_ += "; ";
    if (!path.empty()) sentences_ += format_message("\"{}\": ", {path});
    sentences_ += sentence;
  }

  void solve_formulas() {
    rule_context check(size_solver::matching);
    solver_.settle(check);
    if (check.failed()) report("", check.reason().kind, check.reason().message);
  }

  /// -1 while nothing has told it.
  std::int64_t size_so_far(const name_token& name) {
    std::int64_t size = 0;
    return solver_.names.find(name_key(name.spelling), size) ? size : -1;
  }

  std::int64_t size_of(const name_token& name) {
    std::int64_t size = 0;
    if (!solver_.names.find(name_key(name.spelling), size)) {
      if (faults_ == 0) {
        report("", error_kind::key,
               format_message("the data does not tell the size of {}; pass bindings that have it", {name.spelling}));
      }
    } else if (size < name.lower || size > name.upper) {
      report("", error_kind::value, format_message("{} cannot be {}", {name.whole, size}));
    }
    return size;
  }

  /// Throws if anything was reported.
  void conclude(text_view heading) const {
    if (faults_ != 0) throw_error({kind_, text(heading) + sentences_});
  }

 private:
  [[gnu::noinline]] static dynamic_array<std::int64_t> listed(const auto& sizes) {
    dynamic_array<std::int64_t> all;
    for (const auto size : sizes) all.push_back(static_cast<std::int64_t>(size));
    return all;
  }

  static void match_dtype(rule_context& check, dtype wanted, dtype type) {
    if (type == dtype::unknown && wanted != type) {
      check.fail(error_kind::type, "the dtype must be {}, but the real elements have no known dtype", {wanted});
    }
    size_solver::match_dtype(check, wanted, type);
  }

  [[gnu::noinline]] void match_plain(text_view path, const plain_pattern& pattern, dtype type,
                                     array_view<std::int64_t> sizes) {
    const name_table::state before = solver_.names.current_state();
    rule_context check(size_solver::matching);
    match_dtype(check, pattern.type, type);
    if (pattern.has_rank) solver_.match_plain_shape(check, pattern.dims, sizes);
    if (!check.failed()) return;
    solver_.names.restore(before);
    report(path, check.reason().kind, check.reason().message);
  }

  [[gnu::noinline]] void match_formulas(text_view path, describer describe, dtype type,
                                        array_view<std::int64_t> sizes) {
    const abstract pattern = describe();
    rule_context check(size_solver::matching);
    match_dtype(check, pattern.info().type, type);
    size_solver attempt = solver_;
    attempt.match_tensor(check, pattern.info(), sizes, type);
    for (const condition& equation : attempt.open) {
      if (!equation.left.is_number() || equation.left == equation.right) continue;
      size_solver::refuse_size(check, equation.left.number(), equation.right.number(), equation.where.axis);
    }
    if (check.failed()) return report(path, check.reason().kind, check.reason().message);
    solver_ = moved(attempt);
  }

  size_solver solver_;
  std::size_t faults_ = 0;
  error_kind kind_ = error_kind::value;
  text sentences_;
};

}  // namespace foreshape::detail
