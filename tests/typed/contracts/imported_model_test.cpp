#include <concepts>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "format_1.hpp"
#include "odd_names.h"
#include "support/catch.hpp"

namespace {

namespace fs = foreshape;
using format_1::decoder, format_1::formulas, format_1::kinds, format_1::patches, format_1::relations;
using fs::f32, fs::i64, fs::tensor;
using namespace fs::literals;

constexpr auto B = fs::dim<"B">;
constexpr auto H = fs::dim<"H">;
constexpr auto W = fs::dim<"W">;
constexpr auto T = fs::dim<"T", 1, 512>;

/// The result and its conditions, or the refusal without the call.
template <class Model, class... Texts>
std::string called(Model model, Texts... operands) {
  const fs::outcome<fs::abstract> answer = model.try_call(fs::parse(operands)...);
  if (!answer) {
    const std::string sentence = answer.error().message;
    return std::string(to_string(answer.error().kind)) + sentence.substr(sentence.find("): ") + 1);
  }
  std::string written = to_string(answer.value());
  for (const fs::condition& open : conditions(answer.value())) written += " if " + std::string(to_string(open));
  return written;
}

static_assert(patches(tensor<f32, 2, 3, 9, 8>{}) == tensor<f32, 2, 4, 8>{});
static_assert(fs::proven(patches(tensor<f32, B, 3, 9, 8>{})));
static_assert(fs::relu(patches(fs::relu(tensor<f32, B, 3, H, 8>{}))) == tensor<f32, B, H / 4 * 2, 8>{});
static_assert(!std::invocable<decltype(patches), tensor<f32, B, 4, 8, 8>>);
static_assert(decoder(tensor<i64, 2, 5>{}, tensor<i64, 2, 12>{}) ==
              R"({"logits": f32[2,5,100], "cache": f32[2,7,8], "kept": f32[?,8]})"_abs);
static_assert(kinds("[f32[1,3], f32[2,3]]"_abs, fs::none_c, tensor<f32, 7>{}, fs::int_c<1>) == kinds.outputs());
static_assert(kinds.inputs() == R"({"frames": any, "bias": any, "free": f32[*], "table": any})"_abs);

// The caller's N, H and W are the model's W, N and H.
static_assert(patches(tensor<f32, W, 3, fs::dim<"N">, H>{}) == tensor<f32, W, fs::dim<"N"> / 4 * (H / 4), 8>{});

// As with any op, only the checked form takes an equality that it cannot prove.
static_assert(!std::invocable<decltype(decoder), tensor<i64, B, T>, tensor<i64, H, T>>);
static_assert(!fs::proven(fs::checked(decoder)(tensor<i64, B, T>{}, tensor<i64, H, T>{})));
static_assert(fs::proven(decoder(tensor<i64, B, T>{}, tensor<i64, B, T + 3>{})));
static_assert(!std::invocable<decltype(relations), tensor<f32, B, H, 1, 1, 9, 1>>);

TEST_CASE("A call that breaks the signature is refused with the input's name") {
  CHECK(called(decoder, "i64[1,1]") == R"(TypeError: it takes 2 inputs ("ids", "mask"), not 1)");
  CHECK(called(patches, "f16[1,3,8,8]") == R"(TypeError: input "image" must be f32[N,3,H,W], but its dtype is f16)");
  CHECK(called(patches, "(1, 2)") == R"(TypeError: input "image" must be f32[N,3,H,W], not (i64(1), i64(2)))");
  CHECK(called(patches, "f32[3,8,8]") == R"(ValueError: input "image" must be f32[N,3,H,W], but its rank is 3)");
  CHECK(called(patches, "f32[1,4,8,8]") == R"(ValueError: input "image" must be f32[N,3,H,W], but on axis 1, 4 != 3)");
  CHECK(called(decoder, "i64[2,5]", "i64[3,5]").ends_with("where batch is 2, but on axis 0, 3 != 2"));
  CHECK_THROWS_AS(patches(fs::parse("f32[1,4,8,8]")), fs::error);
}

TEST_CASE("A call that breaks a condition is refused with the node") {
  CHECK(called(patches, "f32[1,3,3,8]") ==
        R"(ValueError: node "conv" needs H >= 4, where H is 3, but 4 > 3; the nearest size that works for H is 4)");
  CHECK(called(relations, "f32[2,2,1,4,7,1]") == "f32[4,2,7,1]");
  for (const auto& [operand, node] : {std::pair{"f32[2,3,1,4,7,1]", "same"},
                                      {"f32[2,2,3,4,7,1]", "add"},
                                      {"f32[2,2,1,4,7,3]", "expand"},
                                      {"f32[2,2,1,4,5,1]", "squeeze"},
                                      {"f32[2,2,1,4,2,1]", "gather"}}) {
    CHECK(called(relations, operand).starts_with("ValueError: node \"" + std::string(node) + "\" needs"));
  }
}

TEST_CASE("A carried condition keeps its node") {
  constexpr auto tokens = patches(tensor<f32, 1, 3, H, W>{});
  fs::bindings sizes;
  sizes.match(tensor<f32, H, W>{}, {8, 6});
  const auto refused = sizes.try_match(tokens, {1, 2, 8});
  CHECK(std::string(refused.error().message)
            .ends_with(R"(node "split" of patches needs W % 4 == 0, which is false for W = 6)"
                       "; the nearest sizes that work for W are 4 and 8"));
  CHECK(!fs::try_element_count(tokens, sizes));
}

TEST_CASE("A size outside the assumed range is refused, and one that may be is not proven") {
  CHECK(called(patches, "f32[0,3,8,8]").find("import the model with --dim N=0..") != std::string::npos);
  CHECK(called(decoder, "i64[1,513]", "i64[1,513]").find("at most 512 (to allow") != std::string::npos);
  CHECK(called(decoder, "i64[1,5]", "i64[1,4]").find("where past cannot be negative") != std::string::npos);
  CHECK(called(decoder, "i64[1,5]", "i64[1,5]").find("\"cache\": f32[1,0,8]") != std::string::npos);
  CHECK(called(decoder, "i64[1,S]", "i64[1,S]").ends_with("} if S <= 512"));
  CHECK(called(patches, "f32[?,3,8,8]").starts_with("f32[?,4,8] if "));

  constexpr auto P = fs::dim<"P", 0>;
  constexpr auto tokens = patches(tensor<f32, P, 3, 8, 8>{});
  static_assert(!fs::proven(tokens));
  const auto refused = fs::bindings().try_match(tokens, {0, 4, 8});
  CHECK(std::string(refused.error().message).find("patches (unless imported with --dim N=0..) needs") !=
        std::string::npos);
}

TEST_CASE("What is unknown of the operands stays unknown, and unproven") {
  CHECK(called(patches, "f32[*]").starts_with("f32[?,?,8] if "));
  CHECK(called(patches, "?[1,3,8,8]") == "f32[1,4,8]");
  CHECK(called(decoder, "i64[?,5]", "i64[2,9]") ==
        R"({"logits": f32[2,5,100], "cache": f32[2,4,8], "kept": f32[?,8]} if ? == 2)");
}

TEST_CASE("A formula in an input gives the name that it is linear in") {
  CHECK(called(formulas, "f32[7,12,9,4]").starts_with("f32[3,4,9,?,?] if "));
  CHECK(called(formulas, "f32[2*A+1,A*C,D+2,4]").starts_with("f32[A,C,D+2,?,?] if "));
  CHECK(called(formulas, "f32[8,12,9,4]").ends_with("where n is 3, but on axis 0, 8 != 7"));
  CHECK(called(formulas, "f32[7,13,9,4]").ends_with("but on axis 1, 13 != 12"));
  CHECK(called(formulas, "f32[1,12,9,4]").find("--dim n=0..") != std::string::npos);
  CHECK(called(formulas, "f32[7,12,1,4]").ends_with("but on axis 2, 2 > 1"));
}

TEST_CASE("Sequences and optionals are checked item by item") {
  const std::string outputs = to_string(kinds.outputs());
  CHECK(called(kinds, "list<f32[n,3]...>", "f32[3]", "f32[]", "any") == outputs);
  CHECK(called(kinds, "[]", "none", "f32[1,2]", "f32[1]") == outputs);
  CHECK(called(kinds, "[f32[1,3], f32[1,4]]", "none", "f32[]", "any").ends_with("on axis 1, 4 != 3"));
  CHECK(called(kinds, "f32[1,3]", "none", "f32[]", "any").ends_with("must be a sequence of f32[?,3], not f32[1,3]"));
  CHECK(called(kinds, "[]", "f32[4]", "f32[]", "any").ends_with("must be f32[3] or none, but on axis 0, 4 != 3"));
}

TEST_CASE("The inputs and outputs are dicts that real sizes match") {
  using sizes_by_name = std::map<std::string, std::vector<int>>;
  fs::bindings sizes;
  CHECK(!sizes.try_match(decoder.inputs(), sizes_by_name{{"ids", {2, 5}}, {"mask", {2, 2000}}}));
  sizes.match(decoder.inputs(), sizes_by_name{{"ids", {2, 5}}, {"mask", {2, 12}}});
  CHECK(fs::byte_size(fs::get<"cache">(decoder.outputs()), sizes) == 2 * 7 * 8 * 4);
  CHECK(!fs::try_byte_size(fs::get<"kept">(decoder.outputs()), sizes));
}

TEST_CASE("Any name in a generated header stays text") {
  const fs::abstract inputs(models::odd.inputs());
  CHECK(inputs.items()[0].name() == std::string("a\"b\\c\n*/\0001?\?/", 13));
  CHECK(inputs.items()[2].name() == "class");
  static_assert(fs::get<"выход">(models::odd.outputs()) == tensor<f32, fs::dim<"it's \"n\"", 0>, fs::unknown>{});
  CHECK(called(models::odd, "f32[9]", "[]", "none", "any").starts_with(R"(ValueError: node "*/ \"x\"\n" needs)"));
}

TEST_CASE("A check that the generator could not make stays open, even for numbers") {
  const auto answer = models::odd.try_call(fs::parse("f32[3]"), fs::parse("[]"), fs::parse("none"), fs::parse("any"));
  CHECK(fs::conditions(answer.value()).size() == 2);
}

struct long_formula_contract : fs::contract_format<1> {
  static constexpr line lines[] = {
      input("x", "f32[first_long_name,second_long_name]"),
      output("y",
             "f32[(first_long_name+second_long_name)*(first_long_name+second_long_name)*"
             "(first_long_name+second_long_name)*(first_long_name+second_long_name)]"),
  };
};

struct damaged_contract : fs::contract_format<1> {
  static constexpr line lines[] = {input("x", "f32[2]"), output("y", "f32[2,")};
};

TEST_CASE("A formula too long for a type still gives numbers, and a damaged header says so") {
  constexpr fs::imported_model<"long_formula", long_formula_contract> long_formula{};
  static_assert(long_formula(tensor<f32, 1, 2>{}) == tensor<f32, 81>{});
  static_assert(fs::get<"y">(long_formula.outputs()) == tensor<f32, fs::unknown>{});
  CHECK(called(fs::imported_model<"damaged", damaged_contract>{}, "f32[2]")
            .starts_with(R"(ValueError: the generated header cannot be used at "y")"));
}

}  // namespace
