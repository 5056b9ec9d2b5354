#pragma once

#include "foreshape/core/prologue.inc"
#if FORESHAPE_DETAIL_HAS_CXX20

#include <cstddef>
#include <cstdint>

#include "foreshape/abstract/abstract.hpp"
#include "foreshape/core/rule_context.hpp"

namespace foreshape {

/// Consecutive slots of a tensor list that are alike: `count` tensors of one shape, or `count` slots not set yet.
struct list_slots {
  /// One slot that is not set.
  constexpr list_slots() = default;
  constexpr list_slots(shape each, std::int64_t repeats = 1)
      : dims(detail::moved(each)), count(repeats), is_set(true) {}

  [[nodiscard]] static constexpr list_slots unset(std::int64_t repeats = 1) {
    list_slots slots;
    slots.count = repeats;
    return slots;
  }

  friend constexpr bool operator==(const list_slots& left, const list_slots& right) {
    return left.is_set == right.is_set && left.count == right.count && left.dims == right.dims;
  }

  shape dims;
  std::int64_t count = 1;
  bool is_set = false;
};

namespace detail {

inline constexpr const char* tensor_list_keyword = "tensor_list";

/// Requires `actual` to match `pattern`, in which `?` and `[*]` allow anything, and gives the better informed shape.
constexpr shape fit_pattern(rule_context& check, const shape& pattern, const shape& actual, const char* need) {
  if (!pattern.has_rank()) return actual;
  if (pattern.rank() != actual.rank() || !actual.has_rank()) return check.merge(pattern, actual, need);
  shape merged = actual;
  for (std::size_t axis = 0; axis < pattern.rank(); ++axis) {
    if (pattern[axis].is_unknown()) continue;
    merged[axis] = check.merge(pattern[axis], actual[axis], need, {-1, static_cast<int>(axis)});
  }
  return merged;
}

struct tensor_list_access;

}  // namespace detail

/// The most slots of a tensor list.
inline constexpr std::int64_t max_list_length = INT32_MAX;

/// A list of tensors of one dtype, as converted loops use: `tl(dtype, element shape, slots)`. Slots that are alike are
/// stored once, so a long list costs no more than a short one.
class tensor_list {
 public:
  /// Nothing is known: `tl(?, [*], ?)`.
  constexpr tensor_list() = default;

  /// A list of unknown length. `element_shape` may be partial, or `[*]`.
  constexpr tensor_list(dtype type, shape element_shape) : type_(type), element_(detail::moved(element_shape)) {}

  /// A list of known length. A set slot that contradicts the element shape is a ValueError.
  [[nodiscard]] static constexpr outcome<tensor_list> try_make(dtype type, const shape& element_shape,
                                                               array_view<list_slots> slots) {
    tensor_list list(type, element_shape);
    list.length_ = 0;
    rule_context check("tensor_list");
    check.possible(element_shape);
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const list_slots& next = slots[i];
      if (next.count < 0 || next.count > max_list_length - list.length_) {
        return refusal{error_kind::value, detail::format_message("a list has 0 to {} slots", {max_list_length})};
      }
      if (next.is_set && check.possible(next.dims)) {
        detail::fit_pattern(check, element_shape, next.dims, "a slot must match the element shape");
      }
      list.append(next);
    }
    if (check.failed()) return check.reason();
    return list;
  }

  /// `try_make`, but throws `error`.
  [[nodiscard]] static constexpr tensor_list make(dtype type, const shape& element_shape,
                                                  array_view<list_slots> slots) {
    return try_make(type, element_shape, slots).value();
  }

  /// Whether `described` is what `to_abstract` gives for some list.
  [[nodiscard]] static constexpr bool is_list(const abstract& described) {
    if (described.kind() != abstract_kind::keyword || parts_of(described).name != detail::tensor_list_keyword) {
      return false;
    }
    const dynamic_array<abstract>& parts = described.items()[0].items();
    if (parts.empty() || !parts[0].is_tensor()) return false;
    for (std::size_t i = 2; i < parts.size(); i += 2) {
      const tensor_info& count = parts[i].info();
      if (count.elements.size() != 1 || !count.at(0).as_dimension().is_number()) return false;
      if (count.at(0).as_unsigned() > max_list_length) return false;
    }
    return parts.size() % 2 == 1 || parts.size() == 2;
  }

  /// The list that `described` stands for. Anything else is a TypeError, which is thrown.
  [[nodiscard]] static constexpr tensor_list from_abstract(const abstract& described) {
    if (!is_list(described)) detail::throw_error({error_kind::type, "the abstract is no tensor list"});
    const dynamic_array<abstract>& parts = described.items()[0].items();
    tensor_list list(parts[0].info().type, parts[0].info().dims);
    if (parts.size() != 2) list.length_ = 0;
    for (std::size_t i = 2; i < parts.size(); i += 2) {
      list_slots next = list_slots::unset(parts[i].info().at(0).as_dimension().number());
      if (parts[i - 1].is_tensor()) next = {parts[i - 1].info().dims, next.count};
      list.append(next);
    }
    return list;
  }

  /// The list as a value of a graph: `kw("tensor_list", (element, slot, count, slot, count...))`. An unset slot is
  /// `none`, and `any` in place of the slots is an unknown length.
  [[nodiscard]] constexpr abstract to_abstract() const {
    dynamic_array<abstract> parts;
    parts.reserve(2 * slots_.size() + 2);
    parts.push_back(abstract(tensor_info{type_, element_}));
    if (!has_length()) parts.push_back({});
    for (const list_slots& next : slots_) {
      parts.push_back(abstract(detail::abstract_parts{abstract_kind::none}));
      if (next.is_set) parts.back() = abstract(tensor_info{type_, next.dims});
      parts.push_back(abstract::scalar_of(dtype::i64, element::integer(next.count)));
    }
    detail::abstract_parts keyword{.kind = abstract_kind::keyword, .has_name = true};
    keyword.name = detail::tensor_list_keyword;
    keyword.items.push_back(abstract::tuple_of(detail::moved(parts)));
    return abstract(detail::moved(keyword));
  }

  [[nodiscard]] constexpr dtype type() const { return type_; }
  [[nodiscard]] constexpr const shape& element_shape() const { return element_; }
  [[nodiscard]] constexpr bool has_length() const { return length_ >= 0; }
  /// The number of slots; -1 if it is unknown.
  [[nodiscard]] constexpr std::int64_t length() const { return length_; }
  /// All slots in order, with neighbours that are alike put together.
  [[nodiscard]] constexpr array_view<list_slots> slot_runs() const { return slots_; }

  /// The one slot at `position`. Outside the list it is not set.
  [[nodiscard]] constexpr list_slots slot(std::int64_t position) const {
    for (const list_slots& next : slots_) {
      if (position >= 0 && position < next.count && next.is_set) return next.dims;
      if (position < next.count) break;
      position -= next.count;
    }
    return {};
  }

  /// The list seen as a tensor, of shape `[length]`.
  [[nodiscard]] constexpr tensor_info as_tensor() const {
    tensor_info tensor{type_, shape::filled(1)};
    if (has_length()) tensor.dims[0] = length_;
    return tensor;
  }

  friend constexpr bool operator==(const tensor_list& left, const tensor_list& right) {
    return left.type_ == right.type_ && left.element_ == right.element_ && left.length_ == right.length_ &&
           left.slots_ == right.slots_;
  }

 private:
  friend detail::tensor_list_access;

  constexpr void append(const list_slots& more) {
    length_ += more.count;
    if (!slots_.empty() && slots_.back().is_set == more.is_set && slots_.back().dims == more.dims) {
      slots_.back().count += more.count;
    } else if (more.count > 0) {
      slots_.push_back(more);
    }
  }

  dtype type_ = dtype::unknown;
  shape element_ = shape::unranked();
  std::int64_t length_ = -1;
  dynamic_array<list_slots> slots_;
};

namespace detail {

struct tensor_list_access {
  /// A list of slots that a rule has already checked.
  static constexpr tensor_list of(dtype type, const shape& element_shape, array_view<list_slots> slots) {
    tensor_list list(type, element_shape);
    list.length_ = 0;
    for (const list_slots& next : slots) list.append(next);
    return list;
  }
};

}  // namespace detail

/// The list as in "tl(f32, [?,3], {[2,3], _})". Many slots that are alike are written as in "[3] x 100".
constexpr text to_string(const tensor_list& list) {
  constexpr std::int64_t most_spelled = 4;
  text slots;
  for (const list_slots& next : list.slot_runs()) {
    text one = "_";
    if (next.is_set) one = to_string(next.dims);
    if (next.count > most_spelled) (one += " x ").append_number(next.count);
    for (std::int64_t left = next.count > most_spelled ? 1 : next.count; left > 0; --left) {
      if (!slots.empty()) slots += ", ";
      slots += one;
    }
  }
  return detail::format_message(list.has_length() ? "tl({}, {}, {{}})" : "tl({}, {}, ?)",
                                {list.type(), list.element_shape(), slots});
}

}  // namespace foreshape

#endif
#include "foreshape/core/epilogue.inc"
