// The shapes of an ONNX model, written by `foreshape header`. Do not edit.
#pragma once

#include <foreshape/foreshape.hpp>
#include <foreshape/typed/imported_model.hpp>

namespace models {

struct odd_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("a\"b\\c\012*/\0001?\?/", "f32['it\\x27s \"n\"'{0..}]"),
      sequence_input("class", "f32[?,3]"),
      optional_input("\377", "i64[2]"),
      input("", "any"),
      output("\320\262\321\213\321\205\320\276\320\264", "f32['it\\x27s \"n\"'{0..},?]"),
      output("list", "list<f32[3]...>"),
      output("ragged", "any"),
      output("shape", "i64[2]"),
      output("declared", "f32[?,4]"),  // not proved: the model file declares it
      condition("*/ \"x\"\012", "'it\\x27s \"n\"'{0..}", "<=", "8"),
      condition("on data", "?", "==", "?"),  // not checked: "it needs a size that does not follow from the shapes of the inputs"
      condition("skipped", "?", "==", "?"),  // not checked: "the op a\012b\\ is unknown"
  };
};

inline constexpr foreshape::imported_model<"models::odd", odd_contract> odd{};

}  // namespace models
