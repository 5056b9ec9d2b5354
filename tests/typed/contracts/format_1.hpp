#pragma once

// Contracts in format 1, as users have them checked in. Add to this file, but never change what it has.

#include <foreshape/foreshape.hpp>
#include <foreshape/typed/imported_model.hpp>

namespace format_1 {

struct decoder_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("ids", "i64[batch,seq{1..512}]"),
      input("mask", "i64[batch,past{0..}+seq{1..512}]"),
      output("logits", "f32[batch,seq{1..512},100]"),
      output("cache", "f32[batch,past{0..},8]"),
      output("kept", "f32[?,8]"),
      condition("/positions", "past{0..}+seq{1..512}", "<=", "1024"),
  };
};

inline constexpr foreshape::imported_model<"decoder", decoder_contract> decoder{};

struct patches_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("image", "f32[N,3,H,W]"),
      output("tokens", "f32[N,(H/4)*(W/4),8]"),
      condition("conv", "4", "<=", "H"),
      condition("split", "W", "is a multiple of", "4"),
  };
};

inline constexpr foreshape::imported_model<"patches", patches_contract> patches{};

struct relations_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("x", "f32[a,b,c,d,e,f]"),
      output("y", "f32[broadcast(c,d),min(a,e),max(a,e),e%a]"),
      condition("same", "a", "==", "b"),
      condition("add", "c", "broadcasts with", "d"),
      condition("expand", "f", "is 1 or", "a"),
      condition("squeeze", "e", "!=", "5"),
      condition("gather", "a", "is an index within", "e"),
  };
};

inline constexpr foreshape::imported_model<"relations", relations_contract> relations{};

struct formulas_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      input("x", "f32[2*n+1,n*m,p+q,(h+1)/2]"),
      output("y", "f32[n,m,p+q,p,h]"),
  };
};

inline constexpr foreshape::imported_model<"formulas", formulas_contract> formulas{};

struct kinds_contract : foreshape::contract_format<1> {
  static constexpr line lines[] = {
      sequence_input("frames", "f32[?,3]"),
      optional_input("bias", "f32[3]"),
      input("free", "f32[*]"),
      input("table", "any"),
      output("rows", "list<f32[3]...>"),
      output("unranked", "i64[*]"),
      output("opaque", "any"),
      output("untyped", "?[2]"),
  };
};

inline constexpr foreshape::imported_model<"kinds", kinds_contract> kinds{};

}  // namespace format_1
