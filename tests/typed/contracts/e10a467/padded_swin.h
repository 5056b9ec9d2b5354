// The shapes of an ONNX model, written by `foreshape header`. Do not edit.
#pragma once

#include <foreshape/foreshape.hpp>
#include <foreshape/typed/imported_model.hpp>

namespace e10a467 {

struct padded_swin_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("image", "f32[batch,3,height,width]"),
      output("hidden", "f32[batch,((height+16)/32)*((width+16)/32)+(height/16)*(width/16)+height/16+width/16+1-((height+16)/32)*(width/16)-((width+16)/32)*(height/16)-(height+16)/32-(width+16)/32,48]"),
      condition("/m/encoder/layers.3/blocks.0/Reshape", "((height+16)/32)*(width/16)+((width+16)/32)*(height/16)+(height/32)*(width/32)+(height+16)/32+(width+16)/32+height/32+width/32", "==", "((height+16)/32)*((width+16)/32)+(height/16)*(width/16)+height/16+width/16"),
      condition("/m/encoder/layers.1/blocks.0/Reshape", "((height+4)/8)*(width/4)+((width+4)/8)*(height/4)+(height/8)*(width/8)+(height+4)/8+(width+4)/8+height/8+width/8", "==", "((height+4)/8)*((width+4)/8)+(height/4)*(width/4)+height/4+width/4"),
      condition("/m/encoder/layers.2/blocks.0/Reshape", "((height+8)/16)*(width/8)+((width+8)/16)*(height/8)+(height/16)*(width/16)+(height+8)/16+(width+8)/16+height/16+width/16", "==", "((height+8)/16)*((width+8)/16)+(height/8)*(width/8)+height/8+width/8"),
  };
};

inline constexpr foreshape::imported_model<"e10a467::padded_swin", padded_swin_contract> padded_swin{};

}  // namespace e10a467
