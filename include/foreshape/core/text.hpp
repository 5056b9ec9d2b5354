#pragma once

// std::string is not usable in constant expressions on every supported compiler, and is dear to include.

#include <cstddef>
#include <cstdint>

namespace foreshape {

namespace detail {

/// std::string, std::string_view and their like, recognised without their headers.
template <class String>
concept standard_string = requires(const String& value, const char* characters) {
  typename String::traits_type;
  characters = value.data();
  String(characters, value.size());
};

}  // namespace detail

/// A read-only view of characters. It must not outlive them.
class text_view {
 public:
  constexpr text_view() = default;
  constexpr text_view(const char* characters, std::size_t count) : data_(characters), size_(count) {}

  constexpr text_view(const char* terminated) : data_(terminated) {
    while (terminated[size_] != '\0') {
      ++size_;
    }
  }

  template <detail::standard_string String>
  constexpr text_view(const String& source) : data_(source.data()), size_(source.size()) {}

  [[nodiscard]] constexpr const char* data() const { return data_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr const char* begin() const { return data_; }
  [[nodiscard]] constexpr const char* end() const { return data_ + size_; }
  constexpr char operator[](std::size_t position) const { return data_[position]; }

  /// The characters from `first` up to, but without, `last`.
  [[nodiscard]] constexpr text_view part(std::size_t first, std::size_t last) const {
    return {data_ + first, last - first};
  }

  /// Negative, zero or positive as this sorts before, with or after `other`, byte by byte.
  [[nodiscard]] constexpr int compare(text_view other) const {
    const std::size_t shared = size_ < other.size_ ? size_ : other.size_;
    std::size_t i = 0;
    while (i < shared && data_[i] == other.data_[i]) ++i;
    if (i < shared) return static_cast<unsigned char>(data_[i]) - static_cast<unsigned char>(other.data_[i]);
    return size_ == other.size_ ? 0 : (size_ < other.size_ ? -1 : 1);
  }

  /// Whether `character` occurs.
  [[nodiscard]] constexpr bool contains(char character) const {
    std::size_t i = 0;
    while (i < size_ && data_[i] != character) ++i;
    return i < size_;
  }

  /// Whether the first characters are `prefix`.
  [[nodiscard]] constexpr bool starts_with(text_view prefix) const {
    return size_ >= prefix.size_ && prefix.compare({data_, prefix.size_}) == 0;
  }

 private:
  const char* data_ = "";
  std::size_t size_ = 0;
};

/// Compares any two of `text`, `text_view`, C strings and standard strings.
constexpr bool operator==(text_view left, text_view right) {
  return left.size() == right.size() && left.compare(right) == 0;
}

/// An owning string that works in constant expressions. It converts to std::string and can be streamed.
class text {
 public:
  constexpr text() = default;
  constexpr explicit text(text_view source) { *this += source; }
  constexpr text(const char* terminated) { *this += terminated; }
  constexpr text(const text& other) { *this += other; }

  constexpr text(text&& other) noexcept : data_(other.data_), size_(other.size_), capacity_(other.capacity_) {
    other.size_ = other.capacity_ = 0;
  }

  constexpr text& operator=(const text& other) {
    if (this != &other && size_ + other.size_ != 0) *this = text(other);
    return *this;
  }

  constexpr text& operator=(text&& other) noexcept {
    if (this == &other) return *this;
    if (capacity_ != 0) delete[] data_;
    data_ = other.data_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.size_ = other.capacity_ = 0;
    return *this;
  }

  constexpr ~text() {
    if (capacity_ != 0) delete[] data_;
  }

  [[nodiscard]] constexpr const char* c_str() const { return size_ == 0 ? "" : data_; }
  [[nodiscard]] constexpr const char* data() const { return c_str(); }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr text_view view() const { return {size_ == 0 ? "" : data_, size_}; }
  constexpr operator text_view() const { return {size_ == 0 ? "" : data_, size_}; }

  template <detail::standard_string String>
  constexpr operator String() const {
    return String(c_str(), size_);
  }

  [[gnu::noinline]] constexpr text& operator+=(text_view more) {
    const std::size_t count = more.size();
    if (count == 0) return *this;
    const char* const source = more.data();
    const bool grows = size_ + count >= capacity_;
    char* const target = grows ? new char[2 * size_ + count + spare] : data_;
    for (std::size_t i = 0; i < count; ++i) target[size_ + i] = source[i];
    if (grows) {
      // The old characters go last, since `more` may view them.
      for (std::size_t i = 0; i < size_; ++i) target[i] = data_[i];
      if (capacity_ != 0) delete[] data_;
      data_ = target;
      capacity_ = 2 * size_ + count + spare;
    }
    size_ += count;
    data_[size_] = '\0';
    return *this;
  }

  constexpr text& operator+=(char character) { return append_char(character); }

  /// `+=` for one character, but cheaper to compile: for each such `+=`, clang tries some 800 built-in operators.
  constexpr text& append_char(char character) {
    if (size_ + 1 >= capacity_) return *this += text_view(&character, 1);
    data_[size_++] = character;
    data_[size_] = '\0';
    return *this;
  }

  /// Appends `number` in decimal.
  [[gnu::noinline]] constexpr text& append_unsigned(std::uint64_t number) {
    if (number >= 10) append_unsigned(number / 10);
    return append_char(static_cast<char>('0' + number % 10));
  }

  /// Appends `number` in decimal, with its sign if it is negative.
  constexpr text& append_number(std::int64_t number) {
    if (number >= 0) return append_unsigned(static_cast<std::uint64_t>(number));
    append_char('-');
    return append_unsigned(0 - static_cast<std::uint64_t>(number));
  }

  friend constexpr text operator+(text left, const text& right) {
    left += right;
    return left;
  }

  template <class Stream>
    requires requires(Stream& stream) { stream.rdbuf(); }
  friend Stream& operator<<(Stream& stream, const text& value) {
    stream << value.c_str();
    return stream;
  }

 private:
  static constexpr std::size_t spare = 16;

  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace foreshape
