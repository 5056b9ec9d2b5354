#pragma once

// Finds the layers that repeat, from the program's structure alone: the same calls, each time on the last result, with
// other weights.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/onnx/port/names.hpp"

namespace foreshape::detail::port {

/// Layers that become one function and a `scan`. The second layer is the pattern that the function is written from.
struct block {
  /// What the pattern starts from, and what it gives.
  value state;
  value result;
  /// What every layer reads alike.
  value_set shared{};
  /// For each layer, its term for each of the pattern's.
  std::vector<value_map<value>> layers{};
  /// The terms of the pattern that are, in some layer, outputs of the model.
  value_set entries{};

  [[nodiscard]] value first_state() const { return layers.front().at(state); }
  [[nodiscard]] value last_result() const { return layers.back().at(result); }
  [[nodiscard]] bool computes(value own) const { return own != state && own->kind >= term_kind::call; }

  /// The pattern's weights, or its inputs.
  [[nodiscard]] values own_terms(term_kind kind) const {
    values found;
    for (const auto& [own, unused] : layers.front()) {
      if (own != state && own->kind == kind) found.push_back(own);
    }
    return found;
  }
};

class block_finder {
 public:
  explicit block_finder(const program& whole)
      : needed_(needed_for(whole.outputs)),
        readers_(readers_among(needed_)),
        outputs_(whole.outputs.begin(), whole.outputs.end()) {
    for (const value next : needed_) forms_[next] = form_of(next);
  }

  /// Those that save the most, of which no two share a call.
  std::vector<block> find() {
    by_worth candidates = find_candidates();
    std::vector<block> chosen;
    value_set taken;
    for (auto& [worth, next] : candidates) {
      const values calls = calls_of(next);
      if (std::ranges::any_of(calls, [&](value own) { return taken.contains(own); })) continue;
      taken.insert(calls.begin(), calls.end());
      chosen.push_back(std::move(next));
    }
    std::ranges::sort(chosen, is_earlier(), &block::result);
    return chosen;
  }

 private:
  using by_worth = std::multimap<std::size_t, block, std::greater<>>;

  /// How many later calls of the same form are tried as the end of the next layer.
  static constexpr std::size_t most_tried = 24;
  static constexpr std::size_t fewest_calls = 4;
  /// Bounds the search on a very large model, which then keeps more of its layers written out.
  static constexpr std::size_t most_steps = 4'000'000;

  static std::string form_of(value x) {
    const std::string described = to_string(tensor_info{x->type(), x->dims()});
    if (x->kind == term_kind::literal) return "literal " + std::to_string(x->id);
    if (x->kind < term_kind::literal) return (x->kind == term_kind::input ? "input " : "weight ") + described;
    return x->name + '<' + spell_arguments(x->name, x->arguments, nullptr) + '>' + std::to_string(x->operands.size());
  }

  static values calls_of(const block& found) {
    values calls;
    for (const value_map<value>& layer : found.layers) {
      for (const auto& [own, actual] : layer) {
        if (found.computes(own)) calls.push_back(actual);
      }
    }
    return calls;
  }

  by_worth find_candidates() {
    std::map<std::string, values> alike;
    for (const value next : needed_) {
      if (next->kind == term_kind::call && next->described.is_tensor()) alike[forms_.at(next)].push_back(next);
    }
    by_worth candidates;
    for (const auto& [form, ends] : alike) {
      // A run that starts inside a longer one is no better.
      value_set covered;
      for (auto first = ends.begin(); first != ends.end(); ++first) {
        for (auto second = first + 1;
             second != ends.end() && second <= first + std::min<std::ptrdiff_t>(most_tried, ends.end() - first - 1) &&
             !covered.contains(*first);
             ++second) {
          std::optional<block> found = run_from(*first, *second, ends);
          if (!found) continue;
          for (const value_map<value>& layer : found->layers) covered.insert(layer.at(found->result));
          const std::size_t worth = worth_of(*found);
          candidates.emplace(worth, std::move(*found));
        }
      }
    }
    return candidates;
  }

  /// The calls that it saves. Of runs that are shifted against each other, the one that follows the modules wins.
  static std::size_t worth_of(const block& found) {
    const auto without_digits = [](std::string name) { return std::erase_if(name, is_digit), name; };
    const values weights = found.own_terms(term_kind::weight);
    const bool follows_modules = std::ranges::all_of(weights, [&](value own) {
      return without_digits(own->name) == without_digits(found.layers.front().at(own)->name) &&
             without_digits(own->name) == without_digits(found.layers.back().at(own)->name);
    });
    return calls_of(found).size() / found.layers.size() * (found.layers.size() - 1) * 2 + (follows_modules ? 1 : 0);
  }

  /// The pattern's terms in the layer that ends at `end`. The first match also finds what is shared.
  std::optional<value_map<value>> match(block& pattern, value end) {
    const bool is_first = pattern.layers.empty();
    value_map<value> actual;
    for (std::vector<std::pair<value, value>> pending{{pattern.result, end}}; !pending.empty();) {
      const auto [own, other] = pending.back();
      pending.pop_back();
      if (++steps_ > most_steps) return std::nullopt;
      if (is_first && own == other && own != pattern.state && !actual.contains(own)) pattern.shared.insert(own);
      if (pattern.shared.contains(own)) {
        if (own != other) return std::nullopt;
        continue;
      }
      const auto [place, is_new] = actual.try_emplace(own, other);
      if (place->second != other) return std::nullopt;
      if (!is_new || own == pattern.state) continue;
      if (forms_.at(own) != forms_.at(other) || (pattern.computes(own) && own->id < pattern.state->id))
        return std::nullopt;
      for (std::size_t i = 0; i < own->operands.size(); ++i) pending.emplace_back(own[i], other[i]);
    }
    if (!actual.contains(pattern.state)) return std::nullopt;
    return actual;
  }

  std::optional<block> run_from(value first, value second, const values& ends) {
    block found{first, second};
    std::optional<value_map<value>> layer = match(found, first);
    if (!layer || !layer->at(first)->described.is_tensor() || layer->at(first)->dims() != first->dims())
      return std::nullopt;
    found.layers.push_back(std::move(*layer));
    if (calls_of(found).size() < fewest_calls || found.own_terms(term_kind::weight).empty()) return std::nullopt;
    value last = first;
    std::size_t tried = 0;
    for (auto end = std::ranges::find(ends, second); end != ends.end() && tried++ < most_tried; ++end) {
      layer = match(found, *end);
      if (!layer || layer->at(first) != last) continue;
      found.layers.push_back(std::move(*layer));
      last = *end;
      tried = 0;
    }
    while (found.layers.size() > 1 && steps_ <= most_steps && !is_closed(found)) found.layers.pop_back();
    if (found.layers.size() < 2 || steps_ > most_steps) return std::nullopt;
    return found;
  }

  /// Whether nothing but the model's outputs looks into the layers. It notes those outputs.
  bool is_closed(block& found) {
    found.entries.clear();
    value_map<std::size_t> layer_of;
    for (std::size_t i = 0; i < found.layers.size(); ++i) {
      for (const auto& [own, actual] : found.layers[i]) {
        if (found.computes(own) && (!layer_of.try_emplace(actual, i).second || found.shared.contains(actual)))
          return false;
      }
    }
    steps_ += layer_of.size();
    for (std::size_t i = 0; i < found.layers.size(); ++i) {
      for (const auto& [own, actual] : found.layers[i]) {
        if (!found.computes(own) || actual == found.last_result()) continue;
        if (outputs_.contains(actual)) found.entries.insert(own);
        for (const value reader : readers_.at(actual)) {
          const auto place = layer_of.find(reader);
          if (place == layer_of.end() || place->second != (own == found.result ? i + 1 : i)) return false;
        }
      }
    }
    return true;
  }

  value_set needed_;
  value_map<values> readers_;
  value_set outputs_;
  value_map<std::string> forms_;
  std::size_t steps_ = 0;
};

}  // namespace foreshape::detail::port
