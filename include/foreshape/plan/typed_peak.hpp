#pragma once

// The peak memory of a tape. For a model such as Swin it takes many times the steps that clang allows a constant
// expression. So one lists the high moments, others compare a few of them each, and others spell one peak each.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "foreshape/plan/stored_total.hpp"
#include "foreshape/plan/usage.hpp"
#include "foreshape/typed/detail/step_limit.hpp"

namespace foreshape::detail {

inline constexpr text_view too_many_peaks = "its memory may peak at more moments than the compiler can compare";

/// Moments and their table, in a form that outlives a constant expression.
struct stored_moments {
  static constexpr std::size_t most_words = 4096;
  static constexpr std::size_t most_characters = 4096;

  stored_text<256> why_unknown;
  std::size_t count = 0;
  /// Lists, each after its length: the factors' lengths, the products, and for each moment its shares and samples.
  std::int64_t words[most_words]{};
  stored_text<most_characters> factors;

  static constexpr stored_moments unknown_since(text_view pattern, text_view op = {}) {
    return {decltype(why_unknown)::of(format_message(pattern, {op})), 0, {}, {}};
  }

  static constexpr stored_moments of(const product_table& table, array_view<moment> moments) {
    if (moments[0].bytes.is_unknown()) return unknown_since(too_many_peaks);
    stored_moments stored;
    std::size_t used = 0;
    const auto put = [&](auto word) {
      if (used < most_words) stored.words[used] = static_cast<std::int64_t>(word);
      ++used;
    };
    text spelled_factors;
    put(table.factors().size());
    for (const dimension& size : table.factors()) {
      put(dim_access::formula(size).size());
      spelled_factors += dim_access::formula(size);
    }
    put(table.product_count());
    for (std::size_t i = 0; i < table.product_count(); ++i) {
      put(table.product(i).size());
      for (const std::size_t position : table.product(i)) put(position);
    }
    const dynamic_array<amount_samples> samples = samples_of(table, moments);
    for (std::size_t i = 0; i < moments.size(); ++i) {
      put(moments[i].bytes.shares().size());
      for (const amount::share& next : moments[i].bytes.shares()) {
        put(next.product);
        put(next.count);
      }
      put(samples[i].small);
      put(samples[i].large);
    }
    if (used > most_words || spelled_factors.size() > most_characters) return unknown_since(too_many_peaks);
    stored.count = moments.size();
    stored.factors = decltype(factors)::of(spelled_factors);
    return stored;
  }
};

/// What `stored_moments` holds. The step of a moment is its position.
struct restored_moments {
  product_table table;
  dynamic_array<moment> moments;
  dynamic_array<amount_samples> samples;

  constexpr explicit restored_moments(const stored_moments& stored) {
    const std::int64_t* word = stored.words;
    const auto take = [&] { return static_cast<std::size_t>(*word++); };
    dynamic_array<dimension> factors(take(), 0);
    const char* spelling = stored.factors.characters;
    for (dimension& size : factors) {
      const std::size_t length = take();
      size = dim_access::borrowing(spelling, length);
      spelling += length;
    }
    dynamic_array<dynamic_array<std::size_t>> products;
    products.resize(take());
    for (dynamic_array<std::size_t>& product : products) {
      product = dynamic_array<std::size_t>(take(), 0);
      for (std::size_t& position : product) position = take();
    }
    table = product_table(moved(factors), moved(products));
    moments.resize(stored.count);
    for (moment& next : moments) {
      for (std::size_t left = take(); left > 0; --left, word += 2)
        next.bytes.add(static_cast<std::size_t>(word[0]), word[1]);
      next.step = samples.size();
      samples.push_back({word[0], word[1]});
      word += 2;
    }
  }
};

constexpr stored_moments moments_of(const usage_view& usage) {
  const tape_view& tape = usage.tape;
  if (tape.has_lost_track) return stored_moments::unknown_since(lost_track);
  product_table table;
  dynamic_array<measure> sizes;
  dynamic_array<std::size_t> first_sizes;
  for (const counted_call& call : usage.calls) {
    if (call.cost->origin == op_origin::imported) {
      return stored_moments::unknown_since("the results inside {} are not known", call.cost->op);
    }
    first_sizes.push_back(sizes.size());
    if (call.cost->shares_buffer) continue;
    for (const result_size& result : call.cost->results) {
      sizes.push_back(table.bytes_of(result.type, table.count_of(result.dims)));
      if (sizes.back().list != measure::unknown) continue;
      return stored_moments::unknown_since("the size of what {} gives is not known", call.cost->op);
    }
  }
  first_sizes.push_back(sizes.size());

  dynamic_array<buffer_life> buffers;
  buffers.resize(static_cast<std::size_t>(tape.sizes.values));
  buffer_life* next = buffers.begin();
  std::size_t now = 0;
  for (const tape_step* step = tape.steps; step != tape.steps + tape.sizes.steps; ++step, ++now) {
    const std::size_t* const places = first_sizes.begin() + step->call;
    const int* last_use = usage.last_uses + step->first_result;
    for (std::size_t i = places[0]; i < places[1]; ++i, ++last_use) {
      *next++ = {sizes[i], now, *last_use == 0 ? now : static_cast<std::size_t>(*last_use)};
    }
  }
  const array_view<buffer_life> made{buffers.begin(), static_cast<std::size_t>(next - buffers.begin())};
  return stored_moments::of(table, high_moments(table, made, now));
}

template <class... Traced>
struct listing_moments {
  usage_view usage = usage_of<Traced...>;

  [[nodiscard]] constexpr stored_moments run() const { return moments_of(usage); }
  static constexpr stored_moments give_up() { return stored_moments::unknown_since(too_many_peaks); }
};

template <class... Traced>
inline constexpr stored_moments high_moments_of = within_step_limit<listing_moments<Traced...>>(0);

inline constexpr std::size_t moments_in_a_batch = 4;

/// Gives a bit for each moment of a batch that another covers. To drop none is still right.
template <const stored_moments& Stored, std::size_t Batch>
struct comparing_moments {
  const stored_moments* stored = &Stored;
  std::size_t first = Batch * moments_in_a_batch;

  [[nodiscard]] constexpr unsigned run() const {
    const restored_moments all(*stored);
    amount_comparison compared(all.table);
    unsigned covered = 0;
    for (std::size_t i = 0; i < moments_in_a_batch && first + i < stored->count; ++i) {
      if (is_covered(first + i, all.moments, all.samples, compared)) covered |= 1U << i;
    }
    return covered;
  }
  static constexpr unsigned give_up() { return 0; }
};

template <const stored_moments& Stored, std::size_t Batch>
inline constexpr unsigned covered_in_batch = within_step_limit<comparing_moments<Stored, Batch>>(0);

/// The positions of the moments that may be the greatest.
struct chosen_peaks {
  std::size_t count = 0;
  std::size_t positions[peak_finder::most_peaks]{};
};

constexpr chosen_peaks chosen_among(const stored_moments& stored, array_view<unsigned> covered) {
  const restored_moments all(stored);
  dynamic_array<moment> peaks;
  for (const moment& next : all.moments) {
    if ((covered[next.step / moments_in_a_batch] >> next.step % moments_in_a_batch & 1U) == 0) peaks.push_back(next);
  }
  drop_peaks_between_others(peaks);
  chosen_peaks chosen;
  for (const moment& next : peaks) chosen.positions[chosen.count++] = next.step;
  return chosen;
}

template <const stored_moments& Stored, std::size_t... Batches>
constexpr chosen_peaks choose_in_batches(std::index_sequence<Batches...>) {
  constexpr unsigned covered[] = {covered_in_batch<Stored, Batches>...};
  return chosen_among(Stored, {covered, sizeof...(Batches)});
}

constexpr stored_dim<max_formula_size> spell_moment(const stored_moments& stored, std::size_t position) {
  const restored_moments all(stored);
  return stored_dim<max_formula_size>::of(spelled(all.table.to_dimension(all.moments[position].bytes)));
}

template <const stored_moments& Stored, std::size_t Position>
inline constexpr auto spelled_moment = spell_moment(Stored, Position);

template <const stored_moments& Stored>
inline constexpr chosen_peaks peaks_in =
    choose_in_batches<Stored>(std::make_index_sequence<(Stored.count + moments_in_a_batch - 1) / moments_in_a_batch>{});

template <const stored_moments& Stored, std::size_t... Peaks>
constexpr stored_total greatest_peak(std::index_sequence<Peaks...>) {
  return stored_total::of(spell_greatest({spelled_moment<Stored, peaks_in<Stored>.positions[Peaks]>.borrowed()...}));
}

template <class... Traced>
struct peak_of_model {
  static constexpr stored_total find() {
    if constexpr (high_moments_of<Traced...>.count == 0) {
      return stored_total::unknown_since("{}", high_moments_of<Traced...>.why_unknown.view());
    } else {
      return greatest_peak<high_moments_of<Traced...>>(
          std::make_index_sequence<peaks_in<high_moments_of<Traced...>>.count>{});
    }
  }
};

}  // namespace foreshape::detail
