// The shapes of an ONNX model, written by `foreshape header`. Do not edit.
#pragma once

#include <foreshape/foreshape.hpp>
#include <foreshape/typed/imported_model.hpp>

namespace f040553 {

struct swin_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("image", "f32[batch,3,height,width]"),
      output("logits", "f32[batch,100]"),
      output("map", "f32[batch,(height+28)/32,(width+28)/32,32]"),
      condition("/stem/Conv", "4", "<=", "height"),
      condition("/stem/Conv", "4", "<=", "width"),
  };
};

inline constexpr foreshape::imported_model<"f040553::swin", swin_contract> swin{};

}  // namespace f040553
