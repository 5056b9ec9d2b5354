// The shapes of an ONNX model, written by `foreshape header`. Do not edit.
#pragma once

#include <foreshape/foreshape.hpp>
#include <foreshape/typed/imported_model.hpp>

namespace e10a467 {

struct swin_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("image", "f32[batch,3,height,width]"),
      output("logits", "f32[batch,100]"),
      output("map", "f32[batch,?,?,32]"),
      condition("/stages/stages.2/stages.2.1/attn/Reshape_15", "((height+24*(height/8)+24)/28)*(width/8)+((width+24*(width/8)+24)/28)*(height/8)", "<=", "((height+24*(height/8)+24)/28)*((width+24*(width/8)+24)/28)+(height/8)*(width/8)+1"),
      condition("/stages/stages.2/stages.2.0/attn/Reshape_3", "((height+24*(height/8)+24)/28)*batch*(width/8)+((width+24*(width/8)+24)/28)*batch*(height/8)", "<=", "((height+24*(height/8)+24)/28)*((width+24*(width/8)+24)/28)*batch+batch*(height/8)*(width/8)+1"),
      condition("/stages/stages.2/stages.2.0/attn/Reshape_2", "((height+24*(height/8)+24)/28)*max((width+24*(width/8)+24)/28-width/8,8*(width/8)+8-8*((width+24*(width/8)+24)/28),1)+((height+24*(height/8)+24)/28)*(width/8)+((width+24*(width/8)+24)/28)*(height/8)", "==", "((height+24*(height/8)+24)/28)*((width+24*(width/8)+24)/28)+(height/8)*max((width+24*(width/8)+24)/28-width/8,8*(width/8)+8-8*((width+24*(width/8)+24)/28),1)+(height/8)*(width/8)"),
      condition("/stages/stages.2/stages.2.0/attn/Reshape_7", "((height+24*(height/8)+24)/28)*max(49*(width/8)+7-49*((width+24*(width/8)+24)/28),7*((width+24*(width/8)+24)/28)-7*(width/8),1)", "==", "(height/8)*max(49*(width/8)+7-49*((width+24*(width/8)+24)/28),7*((width+24*(width/8)+24)/28)-7*(width/8),1)+7*max((height+24*(height/8)+24)/28-height/8,49*(height/8)+49-49*((height+24*(height/8)+24)/28))*max((width+24*(width/8)+24)/28-width/8,8*(width/8)+8-8*((width+24*(width/8)+24)/28),1)"),
      condition("/stages/stages.2/stages.2.1/attn/Reshape_2", "49*((height+24*(height/8)+24)/28)*max((width+24*(width/8)+24)/28-width/8,8*(width/8)+8-8*((width+24*(width/8)+24)/28),1)+7*(height/8)*max(7*((width+24*(width/8)+24)/28)-7*(width/8)-3,0)+7*(height/8)*min(7*((width+24*(width/8)+24)/28)-7*(width/8),3)+3*max(7*((width+24*(width/8)+24)/28)-7*(width/8)-3,0)+3*min(7*((width+24*(width/8)+24)/28)-7*(width/8),3)", "==", "7*((height+24*(height/8)+24)/28)*max(7*((width+24*(width/8)+24)/28)-7*(width/8)-3,0)+7*((height+24*(height/8)+24)/28)*min(7*((width+24*(width/8)+24)/28)-7*(width/8),3)+49*(height/8)*max((width+24*(width/8)+24)/28-width/8,8*(width/8)+8-8*((width+24*(width/8)+24)/28),1)+max(7*((width+24*(width/8)+24)/28)-7*(width/8)-3,0)*min(7*((height+24*(height/8)+24)/28)-7*(height/8),3)+min(7*((height+24*(height/8)+24)/28)-7*(height/8),3)*min(7*((width+24*(width/8)+24)/28)-7*(width/8),3)"),
      condition("/stages/stages.2/stages.2.1/attn/ScatterND", "7*((height+24*(height/8)+24)/28)", "==", "broadcast(7*((height+24*(height/8)+24)/28)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)+1-7*(height/8)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)-8*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1),7*((height+24*(height/8)+24)/28)-7*(height/8)-7)+7*(height/8)+7"),
      condition("/stages/stages.2/stages.2.1/attn/Concat_9", "7*((height+24*(height/8)+24)/28)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)+1", "==", "7*(height/8)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)+broadcast(7*((height+24*(height/8)+24)/28)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)+1-7*(height/8)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)-8*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1),7*((height+24*(height/8)+24)/28)-7*(height/8)-7)+8*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)"),
      condition("/stages/stages.2/stages.2.1/attn/Expand_1", "7*((height+24*(height/8)+24)/28)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)+1-7*(height/8)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)-8*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)", "broadcasts with", "7*((height+24*(height/8)+24)/28)-7*(height/8)-7"),
      condition("/stages/stages.2/stages.2.1/attn/Expand_1", "7*(height/8)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)+8*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)", "<=", "7*((height+24*(height/8)+24)/28)*min(max(7*((height+24*(height/8)+24)/28)-7*(height/8)-6,7*(height/8)+6-7*((height+24*(height/8)+24)/28)),1)+1"),
      condition("/stem/Conv", "4", "<=", "height"),
      condition("/stages/stages.2/stages.2.1/Add", "height/4-height/8", "broadcasts with", "max(min(7*((height+24*(height/8)+24)/28)+min(7*((height+24*(height/8)+24)/28)-7*(height/8),3)-7*(height/8)-3,height/4-height/8),0)"),
      condition("/stages/stages.2/stages.2.0/attn/Reshape_7", "height/8+1", "<=", "(height+24*(height/8)+24)/28"),
      condition("/stages/stages.2/stages.2.1/Add", "max(min(7*((width+24*(width/8)+24)/28)+min(7*((width+24*(width/8)+24)/28)-7*(width/8),3)-7*(width/8)-3,width/4-width/8),0)", "broadcasts with", "width/4-width/8"),
      condition("/stem/Conv", "4", "<=", "width"),
      condition("/stages/stages.2/stages.2.1/attn/Reshape_14", "width/8+1", "<=", "(width+24*(width/8)+24)/28"),
  };
};

inline constexpr foreshape::imported_model<"e10a467::swin", swin_contract> swin{};

}  // namespace e10a467
