#pragma once

// The values of bound names. Matching a tensor should cost about what the same checks cost by hand, so the usual few
// names stay inline, and a short one is compared as a single integer.

#include <cstddef>
#include <cstdint>

#include "foreshape/core/array.hpp"
#include "foreshape/core/text.hpp"

namespace foreshape::detail {

/// The spelling of a name, and an integer that differs for most others: for all others, if the name `is_short`.
struct name_key {
  std::uint64_t digest = 0;
  text_view spelling;

  constexpr explicit name_key(text_view name) : spelling(name) {
    for (const char character : name) {
      digest = (digest << 8 ^ digest >> 55) ^ static_cast<unsigned char>(character);
    }
    if (!is_short()) digest |= std::uint64_t{1} << 63;
  }

  [[nodiscard]] constexpr bool is_short() const { return spelling.size() < sizeof(digest); }
};

class name_table {
 public:
  // The slots are left as they are until used, but a constant expression may not copy such values.
  constexpr name_table() {  // NOLINT(cppcoreguidelines-pro-type-member-init)
    if (!__builtin_is_constant_evaluated()) return;
    for (slot& next : inline_) {
      next = {};
    }
  }

  [[nodiscard]] constexpr std::size_t size() const { return size_; }

  /// Whether `key` is bound; if so, `value` is set.
  constexpr bool find(const name_key& key, std::int64_t& value) const {
    for (std::size_t i = 0; i < size_; ++i) {
      const slot& next = i < inline_count ? inline_[i] : spilled_[i - inline_count];
      if (next.digest != key.digest || (!key.is_short() && spelling_of(next) != key.spelling)) continue;
      value = next.value;
      return true;
    }
    return false;
  }

  /// Binds a name that is not bound. A long spelling is copied unless it `lives_for_ever`, as a template argument does.
  constexpr void add(const name_key& key, std::int64_t value, bool lives_for_ever) {
    slot added{key.digest, value, key.spelling.data(), key.spelling.size()};
    if (!key.is_short() && !lives_for_ever) added = copy_spelling(added);
    if (size_ < inline_count) {
      inline_[size_] = added;
    } else {
      spilled_.push_back(added);
    }
    ++size_;
  }

  /// Forgets all but the first `count` names.
  constexpr void truncate(std::size_t count) {
    for (; size_ > count; --size_) {
      if (size_ > inline_count) spilled_.pop_back();
    }
  }

 private:
  static constexpr std::size_t inline_count = 16;
  static constexpr std::size_t copied_flag = ~(~std::size_t{0} >> 1);

  struct slot {
    std::uint64_t digest;
    std::int64_t value;
    const char* spelling;
    std::size_t size;  // or, with `copied_flag`, a position in `copies_`
  };

  [[nodiscard]] constexpr text_view spelling_of(const slot& bound) const {
    if ((bound.size & copied_flag) != 0) return copies_[bound.size & ~copied_flag];
    return {bound.spelling, bound.size};
  }

  constexpr slot copy_spelling(const slot& added) {
    std::size_t position = 0;
    while (position < copies_.size() && copies_[position] != spelling_of(added)) ++position;
    if (position == copies_.size()) copies_.push_back(text(spelling_of(added)));
    return {added.digest, added.value, "", position | copied_flag};
  }

  std::size_t size_ = 0;
  dynamic_array<slot> spilled_;
  dynamic_array<text> copies_;
  slot inline_[inline_count];
};

}  // namespace foreshape::detail
