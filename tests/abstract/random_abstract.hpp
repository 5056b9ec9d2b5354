#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>

#include "foreshape/abstract/notation.hpp"

namespace support {

/// Makes abstracts of every kind. Those with one `frame` seed have the same kinds and dtypes, so most of them join.
class random_abstract {
 public:
  random_abstract(std::uint32_t frame, std::uint32_t details) : frame_(frame), details_(details) {}

  foreshape::abstract make() { return foreshape::parse(spell(3)); }

 private:
  static std::string pick(std::mt19937& random, std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  }

  std::string spell_leaf() {
    switch (frame_() % 8) {
      case 0: return pick(details_, {"1", "2", "i64(?)", "i64(B)", "any"});
      case 1: return pick(details_, {"f32(0)", "f32(-0)", "f32(nan)", "f32(0.1)", "f32(?)"});
      case 2: return pick(details_, {R"("a")", R"("")", R"("\"\x01")", "str(?)"});
      case 3: return pick(details_, {"f32[2]", "f32[3]", "f32[?]", "f32[B]", "f32[*]", "f32[2,B+1]"});
      case 4:
        return pick(details_, {"i32[2]{1,1}", "i32[2]{1...}", "i32[2]{1,2}", "i32[2]", "i32[0]{}", "i32[0]{4...}"});
      case 5: return pick(details_, {R"(ref("a", u8[2]))", R"(ref("b", u8[2]{1,2}))", "ref(?, u8[2])", "u8[2]"});
      case 6: return pick(details_, {R"(refkey("a"))", R"(refkey("b"))", "list<...>", "list<i64(?)...>", "[1]"});
      default: return pick(frame_, {"none", "U", "IO", "type(f32)", "true", "slice(1, none, 2)"});
    }
  }

  /// Up to three items with one frame.
  std::string spell_alike(int depth) {
    const std::mt19937 start = frame_;
    std::string items;
    for (auto left = details_() % 4; left > 0; --left) {
      items += spell(depth) + ",";
      frame_ = start;
    }
    return items;
  }

  std::string spell(int depth) {
    const auto form = frame_() % 7;
    if (depth == 0 || form < 3) return spell_leaf();
    if (form == 3) return "[" + spell_alike(depth - 1) + "]";
    const std::string first = spell(depth - 1);
    if (form == 4) return R"(kw("k", )" + first + ")";
    const std::string second = spell(depth - 1);
    if (form == 5) return "(" + first + ", " + second + ")";
    return pick(frame_, {R"({"a": )", "{(1, none): ", "strict{true: "}) + first + ", 1: " + second + "}";
  }

  std::mt19937 frame_;
  std::mt19937 details_;
};

}  // namespace support
