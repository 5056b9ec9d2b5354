#pragma once

// Models of one random node, of any op and opset. The dtypes and the number of operands fit the op's signature, so that
// the node reaches its adapter.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/random_model/attribute_forms.hpp"
#include "support/random_model/draft.hpp"
#include "support/random_model/numbers.hpp"

namespace support {

struct op_name {
  std::string_view domain;
  std::string op;
  std::int64_t first_opset = 1;
};

inline const std::vector<op_name>& ops_with_signatures() {
  static const std::vector<op_name> all = [] {
    std::vector<op_name> ops;
    const auto add = [&](std::string_view domain, const auto& table) {
      for (const foreshape::detail::onnx::op_history& row : table) {
        for (const std::string& op : split(row.ops, ' ')) ops.push_back({domain, op, row.versions[0].since});
      }
    };
    add("", foreshape::detail::onnx::signature_table::default_ops);
    add("ai.onnx.ml", foreshape::detail::onnx::signature_table::ml_ops);
    return ops;
  }();
  return all;
}

class node_generator {
 public:
  node_generator(choices& source, bool is_wild) : source_(source), numbers_(source, is_wild), draft_(source) {}

  model_draft make(const op_name& name) {
    namespace onnx = foreshape::detail::onnx;
    const std::int64_t newest = name.domain.empty() ? onnx::newest_opset : onnx::newest_ml_opset;
    opset_ = source_.between(name.first_opset, newest);
    signature_ = onnx::find_signature(name.domain, name.op, opset_);
    first_dims_ = random_dims();

    std::vector<std::string> inputs;
    for (const char letter : letters(signature_->inputs)) inputs.push_back(operand(letter, inputs.empty()));
    std::vector<std::string> outputs;
    std::string declarations;
    for (const char letter : letters(signature_->outputs)) {
      outputs.push_back(letter == ' ' ? "_" : draft_.new_name());
      if (letter != ' ') declarations += "output " + outputs.back() + "\n";
    }
    const std::string domain(name.domain);
    draft_.text += joined(outputs) + " = " + domain + (domain.empty() ? "" : ".") + name.op + attributes(name.op) +
                   "(" + joined(inputs) + ")\n" + declarations + "opset " + domain + " " + std::to_string(opset_) +
                   "\n";
    return draft_;
  }

 private:
  /// A letter for each operand, and a space for one that is omitted.
  std::string letters(std::string_view parameters) {
    std::string chosen;
    for (const std::string& parameter : split(parameters, ' ')) {
      if (parameter.empty()) continue;
      if (parameter.size() == 1 || parameter[1] == '?') {
        chosen += parameter.size() == 1 || source_.one_in(2) ? parameter[0] : ' ';
      } else {
        chosen.append(1 + source_.below(3), parameter[0]);
      }
    }
    return chosen.substr(0, std::max(chosen.find_last_not_of(' ') + 1, std::min<std::size_t>(chosen.size(), 1)));
  }

  std::string attributes(const std::string& op) {
    std::vector<std::string> settings;
    for (const attribute_form& form : attribute_forms) {
      for (const std::string& entry : split(form.ops, ' ')) {
        const std::string stem = entry.substr(0, entry.find_first_of("*-!"));
        const std::size_t dash = entry.find('-');
        if (entry.find('*') == std::string::npos ? op != stem : !op.starts_with(stem)) continue;
        if (dash != std::string::npos && opset_ > std::stoll(entry.substr(dash + 1))) continue;
        if (entry.ends_with('!') ? numbers_.goes_wild() : source_.one_in(2)) continue;
        settings.push_back(numbers_.fill(form.pattern, first_dims_.size()));
      }
    }
    return settings.empty() ? "" : "<" + joined(settings) + ">";
  }

  std::string random_dim() { return numbers_.fill("%(A|B|C|A|B|C|%p|1|2|2|4|%z)", 0); }

  std::vector<std::string> random_dims() {
    std::vector<std::string> dims(numbers_.goes_wild() && source_.one_in(4) ? 64 : (1 + source_.below(9)) / 2);
    if (source_.one_in(8)) dims.resize(5);
    for (std::string& size : dims) size = random_dim();
    return dims;
  }

  /// Other operands mostly take their dims from the first.
  std::vector<std::string> related_dims() {
    const std::size_t form = source_.below(6);
    if (form == 0 || first_dims_.empty()) return random_dims();
    if (form == 1) return {};
    if (form == 2) return {source_.among(first_dims_)};
    std::vector<std::string> dims = first_dims_;
    if (form == 3) dims.erase(dims.begin() + source_.between(0, static_cast<std::int64_t>(dims.size()) - 1));
    for (std::string& size : dims) {
      if (source_.one_in(5)) size = random_dim();
    }
    return dims;
  }

  std::string dtype_for(char letter) {
    using foreshape::dtype;
    const auto [place, is_new] = dtypes_.try_emplace(letter, dtype::f32);
    if (is_new && letter != '_') {
      std::vector<dtype> allowed;
      for (const dtype type : {dtype::f32, dtype::i64, dtype::f32, dtype::i64, dtype::f32, dtype::i32, dtype::f64,
                               dtype::u8, dtype::i8, dtype::u64, dtype::f16, dtype::boolean, dtype::str}) {
        if (signature_->allowed[letter - 'A'].contains(type)) allowed.push_back(type);
      }
      place->second = source_.among(allowed);
    }
    return foreshape::detail::format_message("{}", {place->second});
  }

  std::string operand(char letter, bool is_first) {
    if (letter == ' ') return "_";
    const std::string type = dtype_for(letter);
    const bool is_index = type == "i64" || type == "i32";
    if ((is_index || type == "f32") && source_.below(8) < (is_index && !is_first ? 6U : 1U)) return contents(type);
    const std::vector<std::string> dims = is_first ? first_dims_ : related_dims();
    return draft_.add("input", type + (numbers_.goes_wild() && source_.one_in(3) ? "[*]" : "[" + joined(dims) + "]"));
  }

  /// A scalar or a vector whose elements are known: constants, or formulas made by Shape.
  std::string contents(const std::string& type) {
    const bool is_scalar = source_.one_in(3);
    const std::string item = type == "f32" ? "f" : numbers_.fill("%(p|p|z|n|a)", 0);
    std::string pattern = is_scalar ? "%" + item : std::string("%") + source_.among(std::string("rrRkll")) + item;
    std::vector<std::string> items = split(numbers_.fill(pattern, first_dims_.size()), ',');
    if (items[0].empty()) items.clear();
    if (type != "f32" && !items.empty() && items.size() < 9 && source_.one_in(3))
      return computed(type, is_scalar, items);
    for (std::string& next : items) {
      if (type == "i32") next = std::to_string(std::clamp<long long>(std::stoll(next), INT32_MIN, INT32_MAX));
    }
    return is_scalar ? draft_.add("weight", type + "[]{" + items[0] + "}") : draft_.add_vector(type, joined(items));
  }

  std::string computed(const std::string& type, bool is_scalar, const std::vector<std::string>& items) {
    std::vector<std::string> dims(items.size());
    for (std::string& size : dims) size = random_dim();
    std::string name = apply("Shape", draft_.add("input", "f32[" + joined(dims) + "]"));
    if (source_.one_in(3)) {
      const std::string op = numbers_.fill("%(Add|Sub|Mul)", 0);
      name = apply(op, name + "," + draft_.add_vector("i64", joined(items)));
    }
    if (is_scalar) name = apply("Squeeze", name);
    return type == "i32" ? apply("Cast<to=6>", name) : name;
  }

  std::string apply(const std::string& op, const std::string& operands) {
    const std::string name = draft_.new_name();
    draft_.text += name + " = " + op + "(" + operands + ")\n";
    return name;
  }

  choices& source_;
  number_filler numbers_;
  model_draft draft_;
  std::int64_t opset_ = 0;
  const foreshape::detail::onnx::signature* signature_ = nullptr;
  std::vector<std::string> first_dims_;
  std::map<char, foreshape::dtype> dtypes_;
};

/// The first of some random nodes of an op that is valid at its witness, or else the last.
inline model_draft random_node(choices& source, const op_name& name, bool is_wild, int attempts) {
  model_draft draft = node_generator(source, is_wild).make(name);
  while (--attempts > 0 && !draft.infer_at_witness().errors.empty()) draft = node_generator(source, is_wild).make(name);
  return draft;
}

}  // namespace support
