#pragma once

// MindSpore Lite's ops for audio.

#include <cstddef>
#include <cstdint>

#include "foreshape/graph/lite/arguments.hpp"

namespace foreshape::detail::lite {

/// From `[samples, channels]` to `[channels, frames, frequencies]`. Lite rounds the window down to a power of two.
constexpr tensor_info spectrogram(rule_context& check, std::int64_t frame, std::int64_t step,
                                  const tensor_info& input) {
  const shape dims = check.dims_of_rank(input.dims, 2, "the input", 0);
  check.at_most(2, frame, "a window must have several samples");
  if (!check.at_most(1, step, "the stride must be positive")) return {};
  std::int64_t transformed = 2;
  while (transformed <= frame / 2) transformed *= 2;
  return {input.type, {dims[1], at_least(check, 0, (dims[0] - frame) / step + 1), transformed / 2 + 1}};
}

constexpr tensor_info cepstrum(rule_context& check, std::int64_t coefficients, const tensor_info& input,
                               const tensor_info& sample_rate) {
  const shape dims = check.dims_of_rank(input.dims, 3, "the spectrogram", 0);
  check.equal(sample_rate.dims.element_count(), 1, "the sample rate must have one element", {1});
  return {input.type, {dims[0], dims[1], coefficients}};
}

/// Although its dtype is complex, Lite's result ends in an axis for the real and the imaginary part.
constexpr tensor_info real_fft(rule_context& check, std::int64_t length, const tensor_info& input,
                               const tensor_info* /*length_again*/) {
  check.at_most(0, length, "the length must not be negative");
  if (!rules::has_rank_at_least(check, input.dims, 1, "the input", 0)) return {dtype::c64};
  tensor_info result{dtype::c64, input.dims};
  result.dims.back() = length / 2 + 1;
  result.dims.push_back(2);
  return result;
}

constexpr tensor_info fft_part(rule_context& check, const tensor_info& input) {
  if (!rules::has_rank_at_least(check, input.dims, 1, "the input", 0)) return {dtype::f32};
  return {dtype::f32, input.dims.part(0, input.rank() - 1)};
}

/// Each frame of the result joins as many of the input's as `context` has, and `sources` lists them all.
constexpr tensor_info splice(rule_context& check, array_view<std::int64_t> context, array_view<std::int64_t> sources,
                             std::int64_t features, const tensor_info& input) {
  const shape dims = check.dims_of_rank(input.dims, 3, "the input", 0);
  if (context.empty() || sources.size() % context.size() != 0) {
    check.fail(error_kind::value, "{} indexes do not fill contexts of {} frames", {sources.size(), context.size()});
    return {};
  }
  std::int64_t last = -1;
  for (const std::int64_t source : sources) last = source > last ? source : last;
  check.at_most(last, dims[1] - 1, "the input must have each frame that is named", rules::on_axis(1, 0));
  return {input.type, {dims[0], static_cast<std::int64_t>(sources.size() / context.size()), features}};
}

inline constexpr builtin signal_ops[] = {
    {"AudioSpectrogram", adapted<spectrogram>, {"window_size", "stride"}},
    {"Mfcc", adapted<cepstrum>, {"dct_coeff_num"}},
    {"Rfft", adapted<real_fft>, {"fft_length"}},
    {"FftReal", adapted<fft_part>},
    {"FftImag", adapted<fft_part>},
    {"Splice", adapted<splice>, {"context", "forward_indexes", "output_dim"}},
};

}  // namespace foreshape::detail::lite
