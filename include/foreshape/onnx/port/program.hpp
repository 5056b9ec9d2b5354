#pragma once

// What a port is written from: calls of typed ops, each made once however often it is asked for.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foreshape/io/unusable.hpp"
#include "foreshape/onnx/port/spelling.hpp"
#include "foreshape/onnx/port/typed_rules.hpp"

namespace foreshape::detail::port {

class program;
struct term;

/// A term, as the operand of another. It may be empty.
class value {
 public:
  value() = default;
  explicit value(term& made) : term_(&made) {}

  explicit operator bool() const { return term_ != nullptr; }
  term* operator->() const { return term_; }
  term& operator*() const { return *term_; }
  /// Its operand.
  value operator[](std::size_t position) const;
  friend bool operator==(value left, value right) = default;

 private:
  term* term_ = nullptr;
};

using values = std::vector<value>;

enum class term_kind : std::uint8_t {
  input,
  weight,
  /// A number, a word or `none`.
  literal,
  call,
  /// A member of a call's tuple.
  item,
  /// The result of a node that cannot be ported.
  obstacle,
};

struct term {
  program* owner = nullptr;
  term_kind kind = term_kind::call;
  /// A call's op; the name of an input or a weight; the C++ of a literal that has no formula.
  std::string name{};
  abstract described{};
  values operands{};
  template_arguments arguments{};
  /// Its position in the program. Operands come first.
  std::size_t id = 0;
  /// So many of the last operands are inputs that only lend the sizes of their names.
  std::size_t lenders = 0;
  bool is_checked = false;
  /// The one value of all its elements, if that is known.
  std::optional<element> fill{};
  bool is_non_negative = false;
  /// The label of the node that asked for it first.
  std::string node{};
  /// A weight's TensorProto, or else its elements.
  std::string_view stored{};
  std::string bytes{};

  [[nodiscard]] bool is(std::string_view op) const { return kind == term_kind::call && name == op; }
  [[nodiscard]] dtype type() const { return described.info().type; }
  [[nodiscard]] const shape& dims() const { return described.info().dims; }
  [[nodiscard]] std::int64_t rank() const { return static_cast<std::int64_t>(dims().rank()); }
  [[nodiscard]] bool is_float() const { return dtypes::floats.contains(type()); }

  /// `given` counted from the front.
  [[nodiscard]] std::int64_t axis(std::int64_t given) const {
    if (given < -rank() || given >= rank()) give_up("axis {} is out of range for rank {}", {given, rank()});
    return given < 0 ? given + rank() : given;
  }

  [[nodiscard]] const dimension& size(std::int64_t given) const {
    return dims()[static_cast<std::size_t>(axis(given))];
  }

  /// The number that fills it.
  [[nodiscard]] std::optional<double> number() const {
    if (!fill || !fill->is_constant()) return std::nullopt;
    return fill->is_real() ? fill->as_real() : static_cast<double>(fill->as_dimension().number());
  }
};

inline value value::operator[](std::size_t position) const {
  return term_->operands.at(position);
}

/// Orders values as the program does, so that nothing depends on addresses.
struct is_earlier {
  bool operator()(value left, value right) const { return left->id < right->id; }
};

using value_set = std::set<value, is_earlier>;
template <class Mapped>
using value_map = std::map<value, Mapped, is_earlier>;

/// The names whose sizes a call needs, beyond those of its tensors.
inline std::set<std::string> names_spelled_by(const term& made) {
  std::set<std::string> names;
  for (const dimension& size : made.arguments.dims) add_names(size, names);
  for (const value operand : made.operands) add_names(operand->described.scalar_value().as_dimension(), names);
  return names;
}

class program {
 public:
  values inputs;
  values outputs;
  /// What the sizes satisfy in any run that succeeds.
  condition_list facts;
  /// The label of the node that is being ported.
  std::string node;

  program() = default;
  program(const program&) = delete;
  program& operator=(const program&) = delete;
  ~program() = default;

  /// Gives the earlier term with this key, if the key is not empty and there is one.
  value add(term made, const std::string& key = "") {
    if (const auto known = by_key_.find(key); known != by_key_.end()) return known->second;
    made.owner = this;
    made.id = terms_.size();
    made.node = node;
    const value added(terms_.emplace_back(std::move(made)));
    if (!key.empty()) by_key_[key] = added;
    return added;
  }

  /// Throws `unusable` with the op's own sentence if its rule refuses.
  value call(std::string_view op, template_arguments arguments, values operands) {
    for (dimension& size : arguments.dims) size = without_broadcasts(size);
    std::string key = std::string(op) + '<' + spell_arguments(op, arguments, nullptr);
    dynamic_array<abstract> described;
    for (const value operand : operands) {
      key += ' ' + std::to_string(operand->id);
      described.push_back(operand->described);
    }
    if (const auto known = by_key_.find(key); known != by_key_.end()) return known->second;

    outcome<abstract> answer = answer_of_rule(op, arguments, described, true);
    const bool is_checked = !answer;
    if (is_checked) answer = answer_of_rule(op, arguments, described, false);
    if (!answer) throw unusable(answer.error().message);
    term made{.name = std::string(op),
              .described = std::move(answer).value(),
              .operands = std::move(operands),
              .arguments = std::move(arguments),
              .is_checked = is_checked};
    lend_sizes(made);
    return add(std::move(made), key);
  }

  value literal(const std::string& spelled, abstract described) {
    const std::string key = "literal " + spelled + to_string(described).c_str();
    return add({.kind = term_kind::literal, .name = spelled, .described = std::move(described)}, key);
  }

  value none() { return literal("fs::none_c", of_kind(abstract_kind::none)); }
  value flag(bool truth) { return literal(truth ? "true" : "false", abstract::scalar_of(dtype::boolean)); }
  value word(const std::string& letters) {
    return literal("fs::str_c<" + cpp_literal(letters) + '>', abstract::string_of(letters));
  }

  /// A plain operand, as it stands beside a tensor of `type`. Integers are constants, so that indices stay proved.
  value scalar(dtype type, const element& number) {
    if (type == dtype::boolean) return flag(number.as_dimension() != 0);
    value made;
    if (number.is_real()) {
      const bool is_single = type == dtype::f32;
      made = literal(spell_real(number.as_real(), is_single), abstract::scalar_of(is_single ? type : dtype::f64));
    } else {
      const dimension integer = without_broadcasts(number.as_dimension());
      made = literal("", abstract::scalar_of(dtype::i64, element::integer(integer)));
    }
    made->fill = number;
    return made;
  }

  /// A setting, such as an epsilon. ONNX keeps those in `f32`.
  value setting(double number) { return scalar(dtype::f32, element::real(static_cast<float>(number))); }

  /// Whether the relation holds in every run that succeeds.
  [[nodiscard]] bool proves(relation demands, const dimension& left, const dimension& right) const {
    return rule_context("", {.known = facts}).proves(demands, left, right);
  }

  [[nodiscard]] bool are_equal(const dimension& left, const dimension& right) const {
    return left == right || ((left.is_symbolic() || right.is_symbolic()) && proves(relation::equal, left, right));
  }

  [[nodiscard]] bool are_equal(const shape& left, const shape& right) const {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [this](const dimension& first, const dimension& second) { return are_equal(first, second); });
  }

 private:
  /// On real data, an op knows only the sizes of the names that its operands have.
  void lend_sizes(term& made) const {
    std::set<std::string> missing = names_spelled_by(made);
    const auto take_from = [&](value lender) {
      std::set<std::string> names;
      for (const dimension& size : lender->dims()) add_names(size, names);
      return std::erase_if(missing, [&](const std::string& name) { return names.contains(name); }) != 0;
    };
    for (const value operand : made.operands) take_from(operand);
    for (const value input : inputs) {
      if (missing.empty() || !take_from(input)) continue;
      made.operands.push_back(input);
      ++made.lenders;
    }
    if (!missing.empty()) give_up("it needs a size that depends on data");
  }

  std::deque<term> terms_;
  std::map<std::string, value> by_key_;
};

inline value call(std::string_view op, template_arguments arguments, const values& operands) {
  return operands.at(0)->owner->call(op, std::move(arguments), operands);
}

inline value call(std::string_view op, const values& operands) {
  return call(op, {}, operands);
}

inline value item_of(value tuple, std::size_t position) {
  term made{.kind = term_kind::item,
            .described = tuple->described.items()[position],
            .operands = {tuple},
            .arguments = {{static_cast<std::int64_t>(position)}}};
  parts_of(made.described).conditions = parts_of(tuple->described).conditions;
  return tuple->owner->add(std::move(made), format_message("item {} {}", {position, tuple->id}));
}

/// `roots` and all that they need, where `needs(x)` gives what `x` needs directly.
template <class Needs>
value_set needed_for(values roots, const Needs& needs) {
  value_set found;
  while (!roots.empty()) {
    const value next = roots.back();
    roots.pop_back();
    if (!found.insert(next).second) continue;
    for (const value operand : needs(next)) roots.push_back(operand);
  }
  return found;
}

inline value_set needed_for(const values& roots) {
  return needed_for(roots, [](value next) -> const values& { return next->operands; });
}

/// The calls that read each of `terms`.
inline value_map<values> readers_among(const value_set& terms) {
  value_map<values> readers;
  for (const value reader : terms) {
    readers[reader];
    for (const value operand : reader->operands) readers[operand].push_back(reader);
  }
  return readers;
}

}  // namespace foreshape::detail::port
