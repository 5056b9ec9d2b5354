#pragma once

#include <cstddef>
#include <type_traits>

#include "foreshape/graph/node_call.hpp"

namespace foreshape {

namespace detail {

/// What std::function would do, in a constant expression too.
class stored_rule {
 public:
  constexpr stored_rule() = default;

  template <class Rule>
  [[nodiscard]] static constexpr stored_rule of(const Rule& rule) {
    stored_rule stored;
    stored.held_ = new holder<Rule>(rule);
    return stored;
  }

  constexpr stored_rule(const stored_rule& other) : held_(other.held_ == nullptr ? nullptr : other.held_->copy()) {}
  constexpr stored_rule(stored_rule&& other) noexcept : held_(other.held_) { other.held_ = nullptr; }

  constexpr stored_rule& operator=(stored_rule other) noexcept {
    callable* const old = held_;
    held_ = other.held_;
    other.held_ = old;
    return *this;
  }

  constexpr ~stored_rule() { delete held_; }

  constexpr void operator()(rule_context& check, node_call& call) const { held_->run(check, call); }

 private:
  // g++ 12 cannot run a defaulted virtual destructor in a constant expression.
  struct callable {
    constexpr virtual ~callable() {}  // NOLINT(modernize-use-equals-default)
    [[nodiscard]] constexpr virtual callable* copy() const = 0;
    constexpr virtual void run(rule_context& check, node_call& call) const = 0;
  };

  template <class Rule>
  struct holder final : callable {
    constexpr explicit holder(const Rule& given) : rule(given) {}
    constexpr ~holder() override {}  // NOLINT(modernize-use-equals-default)
    [[nodiscard]] constexpr callable* copy() const override { return new holder(rule); }
    constexpr void run(rule_context& check, node_call& call) const override { rule(check, call); }
    Rule rule;
  };

  callable* held_ = nullptr;
};

}  // namespace detail

/// A function or a copyable lambda that infers a node: it reads the call, checks, and gives the outputs.
template <class Rule>
concept node_rule = std::is_invocable_v<const Rule&, rule_context&, node_call&> &&
                    std::is_void_v<std::invoke_result_t<const Rule&, rule_context&, node_call&>>;

/// The user's own rules. One of them comes before the built-in rule for the same op, and its answer is final.
class rule_registry {
 public:
  /// Lets `rule` infer `op` in `domain`, in place of any earlier rule.
  template <node_rule Rule>
  constexpr rule_registry& add(text_view domain, text_view op, Rule rule) {
    const std::size_t position = keys_.intern(key_of(domain, op));
    if (position == rules_.size()) rules_.push_back({});
    rules_[position] = detail::stored_rule::of(rule);
    return *this;
  }

  /// Lets `rule` infer `op` in the default domain, which is that of the built-in rules.
  template <node_rule Rule>
  constexpr rule_registry& add(text_view op, Rule rule) {
    return add({}, op, rule);
  }

  /// The rule for an op, or null. For the library's own use.
  [[nodiscard]] friend constexpr const detail::stored_rule* find_rule(const rule_registry& registry, text_view domain,
                                                                      text_view op) {
    const std::size_t position = registry.keys_.find(key_of(domain, op));
    return position < registry.rules_.size() ? &registry.rules_[position] : nullptr;
  }

 private:
  static constexpr text key_of(text_view domain, text_view op) {
    text key(domain);
    (key += '\0') += op;
    return key;
  }

  detail::text_numbering keys_;
  dynamic_array<detail::stored_rule> rules_;
};

}  // namespace foreshape
