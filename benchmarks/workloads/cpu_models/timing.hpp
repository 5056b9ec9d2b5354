#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <limits>
#include <memory>
#include <span>

/// The floats that models.py wrote. Each tensor starts at a multiple of 64 bytes.
class stored_floats {
 public:
  explicit stored_floats(const char* path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "rb"), std::fclose);
    if (file == nullptr || std::fseek(file.get(), 0, SEEK_END) != 0) fail(path);
    count_ = static_cast<std::size_t>(std::ftell(file.get())) / sizeof(line);
    lines_ = std::make_unique<line[]>(count_);
    if (std::fseek(file.get(), 0, SEEK_SET) != 0) fail(path);
    if (std::fread(lines_.get(), sizeof(line), count_, file.get()) != count_) fail(path);
  }

  std::span<float> next(std::size_t count) {
    const std::size_t first = taken_;
    taken_ += lines_for(count);
    if (taken_ > count_) fail("the model has more parameters than its file");
    return {reinterpret_cast<float*>(lines_.get() + first), count};
  }

  /// Ends the program unless these are the file's last tensor.
  void check(std::span<const float> outputs) const {
    const auto* const wanted = reinterpret_cast<const float*>(lines_.get() + count_ - lines_for(outputs.size()));
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!(std::abs(outputs[i] - wanted[i]) <= 1e-4F * (1 + std::abs(wanted[i])))) fail("not PyTorch's result");
    }
  }

 private:
  struct alignas(64) line {
    float values[16];
  };

  static std::size_t lines_for(std::size_t count) { return (count + 15) / 16; }

  [[noreturn]] static void fail(const char* what) {
    std::fprintf(stderr, "%s\n", what);
    std::exit(1);
  }

  std::unique_ptr<line[]> lines_;
  std::size_t count_ = 0;
  std::size_t taken_ = 0;
};

/// The CPU seconds of a call, in the best round of a millisecond or more.
inline double best_time(const std::function<void()>& call, double seconds) {
  const auto time_of = [&](int calls) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < calls; ++i) call();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  int calls = 1;
  while (time_of(calls) < 1e-3) calls *= 2;
  double best = std::numeric_limits<double>::infinity();
  do {
    const double round = time_of(calls);
    best = std::min(best, round / calls);
    seconds -= round;
  } while (seconds > 0);
  return best;
}
