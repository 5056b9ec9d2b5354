#pragma once

// Random graphs of many nodes, in which computed sizes feed the ops that take them.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "support/random_model/draft.hpp"
#include "support/random_model/numbers.hpp"
#include "support/random_model/steps.hpp"

namespace support {

class graph_generator {
 public:
  graph_generator(choices& source, bool is_wild)
      : source_(source), numbers_(source, is_wild), draft_(source), is_wild_(is_wild) {}

  /// A model whose steps are all valid at its witness, except perhaps the last.
  model_draft make(std::size_t step_count) {
    for (int input = 0; input < 3; ++input) add_input();
    note_values(draft_.infer_at_witness());
    // Wild inputs may be refused, and then there is nothing to build on.
    for (std::size_t step = 0; step < step_count && !tensors_.empty(); ++step) {
      const model_draft before = draft_;
      add_step(step < 2 || source_.one_in(3) ? source_.among(size_steps) : source_.among(tensor_steps));
      const foreshape::onnx::report found = draft_.infer_at_witness();
      if (found.errors.empty() && (is_wild_ || is_small(found))) {
        note_values(found);
      } else if (step + 1 < step_count || found.errors.empty() || !source_.one_in(2)) {
        draft_ = before;
      }
    }
    for (const known_tensor& tensor : tensors_) draft_.text += "output " + tensor.name + "\n";
    return draft_;
  }

 private:
  struct known_tensor {
    std::string name;
    std::size_t rank = 0;
  };

  void add_input() {
    std::vector<std::string> dims(1 + source_.below(4));
    for (std::string& size : dims) size = numbers_.fill("%(A|B|C|A|B|C|%p|2|4|A + B|2*C)", 0);
    if (dims.size() > 2 && source_.one_in(2)) dims[1] = "2";
    draft_.add("input", "f32[" + joined(dims) + "]");
  }

  /// Whether a runtime could run it in no time.
  static bool is_small(const foreshape::onnx::report& found) {
    for (const foreshape::onnx::value& next : found.values) {
      const foreshape::dimension count = next.info.dims.element_count();
      if (next.info.rank() > 6 || (count.is_number() && count.number() > 20'000)) return false;
    }
    return true;
  }

  void note_values(const foreshape::onnx::report& found) {
    tensors_.clear();
    sizes_.clear();
    truths_.clear();
    for (const foreshape::onnx::value& next : found.values) {
      if (next.kind != foreshape::onnx::value_kind::tensor) continue;
      const bool is_single = next.info.dims == foreshape::shape{1};
      const bool is_weight = draft_.text.find("weight " + next.name + ":") != std::string::npos;
      if (next.info.type == foreshape::dtype::f32 && !is_weight) tensors_.push_back({next.name, next.info.rank()});
      if (next.info.type == foreshape::dtype::i64 && is_single && !is_weight) sizes_.push_back(next.name);
      if (next.info.type == foreshape::dtype::boolean && is_single) truths_.push_back(next.name);
    }
  }

  void add_step(std::string_view pattern) {
    const known_tensor subject = source_.among(tensors_);
    const std::string step = numbers_.fill(pattern, subject.rank);
    std::vector<std::string> own(10);
    for (std::string& name : own) name = draft_.new_name();
    std::string lines;
    for (std::size_t i = 0; i < step.size(); ++i) {
      if (step[i] == '#') {
        const std::size_t end = step.find('}', i);
        lines += constant(step[i + 1], step.substr(i + 3, end - i - 3));
        i = end;
      } else if (step[i] != '$') {
        lines += step[i] == ';' ? '\n' : step[i];
      } else if (const char code = step[++i]; code >= '0' && code <= '9') {
        lines += own[static_cast<std::size_t>(code - '0')];
      } else {
        lines += code == 'x' ? subject.name : operand(code);
      }
    }
    draft_.text += lines + "\n";
  }

  std::string constant(char code, const std::string& items) {
    if (code == 's') return draft_.add("weight", "i64[]{" + items + "}");
    return draft_.add_vector(code == 'f' ? "f32" : "i64", items);
  }

  std::string operand(char code) {
    if (code == 'y') return source_.among(tensors_).name;
    if (code == 'g' || code == 'h') return std::to_string(draft_.subgraph_count++);
    if (code == 'd') {
      return sizes_.empty() || source_.one_in(5) ? constant('i', numbers_.fill("%n", 0)) : source_.among(sizes_);
    }
    if (!truths_.empty() && source_.one_in(2)) return source_.among(truths_);
    const std::string left = operand('d');
    const std::string right = operand('d');
    const std::string name = draft_.new_name();
    draft_.text += name + numbers_.fill(" = %(Less|Equal)(", 0) + left + "," + right + ")\n";
    return name;
  }

  choices& source_;
  number_filler numbers_;
  model_draft draft_;
  bool is_wild_;
  std::vector<known_tensor> tensors_;
  std::vector<std::string> sizes_;
  std::vector<std::string> truths_;
};

}  // namespace support
