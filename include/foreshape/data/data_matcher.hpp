#pragma once

// Checks real tensors against their descriptions, finds the sizes of the names, and collects all that does not fit.

#include <cstddef>
#include <cstdint>

#include "foreshape/data/attached.hpp"

namespace foreshape::detail {

/// It allocates only for a refusal, and for a formula that must wait for the names of a later tensor.
class data_matcher {
 public:
  /// Takes the size of a name from `given`, if it is bound there.
  void start_from(const bindings& given, const name_token& name) {
    const name_key key(name.spelling);
    std::int64_t size = 0;
    if (names_bound_in(given).find(key, size)) (void)solver_.names.agree(key, size);
  }

  template <class Tensor, class Sizes>
  void match(text_view path, dtype type, const Sizes& sizes) {
    const name_table::state before = solver_.names.current_state();
    if (type == leaf_dtype<Tensor> && matches_plainly(solver_.names, Tensor{}, sizes)) [[likely]]
      return;
    solver_.names.restore(before);
    match_fully(path, Tensor{}, type, sizes);
  }

  /// Notes a fault of the entry at `path`, which is empty for the whole.
  [[gnu::cold]] void report(text_view path, error_kind kind, text_view sentence) {
    if (faults_++ == 0) kind_ = kind;
    if (faults_ > 1) sentences_ += "; ";
    if (!path.empty()) sentences_ += format_message("\"{}\": ", {path});
    sentences_ += sentence;
  }

  /// Tries again the formulas that had to wait.
  void solve_formulas() {
    if (!solver_.open.empty()) [[unlikely]]
      solve_waiting();
  }

  /// -1 while nothing has told it.
  [[nodiscard]] std::int64_t size_so_far(const name_token& name) const {
    const name_key key(name.spelling);
    std::int64_t size = key.is_short() ? solver_.names.glance(key.digest) : -1;
    if (size < 0) solver_.names.find(key, size);
    return size;
  }

  std::int64_t size_of(const name_token& name) {
    const std::int64_t size = size_so_far(name);
    if (size < name.lower || size > name.upper) [[unlikely]]
      report_size(name, size);
    return size;
  }

  /// Throws if anything was reported.
  void conclude(text_view heading) const {
    if (faults_ != 0) [[unlikely]]
      refuse(heading);
  }

 private:
  template <class Dtype, extent... Dims>
  [[gnu::noinline]] void match_fully(text_view path, tensor<Dtype, Dims...>, dtype type, const auto& sizes) {
    // The array has a spare item, since it may not be empty.
    dim_equation equations[] = {{borrow(Dims), 0}..., {}};
    std::size_t rank = 0;
    for (const auto size : sizes) {
      if (rank < sizeof...(Dims)) equations[rank].given = static_cast<std::int64_t>(size);
      ++rank;
    }
    solve(path, dtype_of<Dtype>, type, equations, sizeof...(Dims), rank);
  }

  template <class Dtype>
  void match_fully(text_view path, unranked<Dtype>, dtype type, const auto&) {
    solve(path, dtype_of<Dtype>, type, nullptr, 0, 0);
  }

  [[gnu::noinline]] void solve(text_view path, dtype wanted, dtype type, dim_equation* equations, std::size_t count,
                               std::size_t rank) {
    const name_table::state before = solver_.names.current_state();
    const std::size_t waiting = solver_.open.size();
    rule_context check(size_solver::matching);
    if (type == dtype::unknown && wanted != type) {
      check.fail(error_kind::type, "the dtype must be {}, but the real elements have no known dtype", {wanted});
    }
    for (std::size_t axis = 0; axis < count; ++axis) equations[axis].where.axis = static_cast<int>(axis);
    if (size_solver::match_frame(check, wanted, type, count, rank)) solver_.match_sizes(check, equations, count);
    if (!check.failed()) return;
    solver_.names.restore(before);
    while (solver_.open.size() > waiting) solver_.open.pop_back();
    report(path, check.reason().kind, check.reason().message);
  }

  [[gnu::cold, gnu::noinline]] void solve_waiting() {
    rule_context check(size_solver::matching);
    solver_.match_waiting(check);
    if (check.failed()) report("", check.reason().kind, check.reason().message);
  }

  [[gnu::cold, gnu::noinline]] void report_size(const name_token& name, std::int64_t size) {
    if (size >= 0) return report("", error_kind::value, format_message("{} cannot be {}", {name.whole, size}));
    if (faults_ != 0) return;
    report("", error_kind::key,
           format_message("the data does not tell the size of {}; pass bindings that have it", {name.spelling}));
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse(text_view heading) const {
    throw_error({kind_, text(heading) + sentences_});
  }

  size_solver solver_;
  std::size_t faults_ = 0;
  error_kind kind_ = error_kind::value;
  text sentences_;
};

}  // namespace foreshape::detail
