#include "foreshape/onnx/header.hpp"

#include <fstream>
#include <iterator>
#include <string>

#include "support/catch.hpp"

namespace {

namespace fs = foreshape;
using fs::onnx::value_kind;

fs::tensor_info tensor_from(const char* written) {
  return fs::parse(written).info();
}

fs::onnx::report odd_report() {
  const fs::dimension length = fs::dimension::named("it's \"n\"", 0);
  const fs::dimension found_count = fs::dimension::named("_7", 0);
  const fs::dimension unknown = fs::dimension::unknown();
  fs::onnx::report found;
  found.inputs = {{std::string("a\"b\\c\n*/\0001?\?/", 13), value_kind::tensor, {fs::dtype::f32, {length}}},
                  {"class", value_kind::sequence, tensor_from("f32[?,3]")},
                  {"\xff", value_kind::optional, tensor_from("i64[2]")},
                  {"", value_kind::unknown}};
  const fs::onnx::output listed{{"list", value_kind::sequence, tensor_from("f32[3]")}};
  found.outputs = {{{"выход", value_kind::tensor, {fs::dtype::f32, {length, found_count + 1}}}},
                   listed,
                   listed,
                   {{"ragged", value_kind::sequence, tensor_from("f32[?]")}},
                   {{"shape", value_kind::tensor, tensor_from("i64[2]{4,5}")}},
                   {{"declared", value_kind::tensor, tensor_from("f32[boxes,4]"), true}}};
  found.conditions = {{"*/ \"x\"\n", {fs::relation::at_most, length, 8, "", {}}},
                      {"on data", {fs::relation::at_most, 1, found_count, "", {}}},
                      {"skipped", {fs::relation::equal, unknown, unknown, "", {}}, "the op a\nb\\ is unknown"}};
  return found;
}

std::string complaint(const fs::onnx::report& found, const char* name) {
  return fs::onnx::try_generate_header(found, name).error().message;
}

TEST_CASE("The generator writes the header that the tests of imported models compile") {
  std::ifstream file("tests/typed/contracts/odd_names.h", std::ios::binary);
  CHECK(fs::onnx::generate_header(odd_report(), "models::odd") ==
        std::string(std::istreambuf_iterator<char>(file), {}));
}

TEST_CASE("The generator refuses a name that C++ would not take") {
  for (const char* name : {"", "2x", "my-model", "a::", "::a", "a:b", "a\"; int b", "модель"}) {
    CHECK(complaint(odd_report(), name).find("is no C++ name") != std::string::npos);
  }
  CHECK(complaint(odd_report(), "models::class") == "the name \"class\" is reserved in C++");
}

TEST_CASE("The generator refuses a report that makes no contract") {
  fs::onnx::report found = odd_report();
  found.inputs[0].info = tensor_from("i64[2]{4,5}");
  CHECK(complaint(found, "model").ends_with("without its elements"));
  found.outputs.clear();
  CHECK(complaint(found, "model") == "the model has no outputs");
  found.errors.push_back({"head", {fs::error_kind::value, "it clashes"}});
  CHECK(complaint(found, "model") == "the model is inconsistent: ValueError: it clashes");
}

}  // namespace
