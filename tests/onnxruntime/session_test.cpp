#include <unistd.h>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/backends/eigen.hpp"
#include "foreshape/backends/onnxruntime.hpp"
#include "support/catch.hpp"
#include "support/model_text.hpp"
#include "support/toy_backend.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::get, fs::tensor;
using support::thrown_by;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
using rows = tensor<f32, B, T>;
using matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct stack_contract : fs::contract_format<1> {
  static constexpr line lines[] = {input("x", "f32[n,m]"),
                                   input("y", "f32[n,m]"),
                                   output("both", "f32[2*n,m]"),
                                   output("places", "i64[2,?]"),
                                   condition("limit", "m", "<=", "8"),
                                   condition("skipped", "?", "==", "?")};
};
constexpr fs::imported_model<"stack", stack_contract> stack{};

std::string stack_file(const std::string& input = "y: f32[n,m]", const std::string& axis = "0") {
  return "input x: f32[n,m]\ninput " + input + "\nboth = Concat<axis=" + axis + ">(x, " + input[0] +
         ")\nplaces = NonZero(x)\noutput both: f32[_,_]\noutput places: i64[2,_]\n";
}

struct echo_contract : fs::contract_format<1> {
  static constexpr line lines[] = {input("x", "f32[n,m]"), output("x", "f32[n,m]")};
};
constexpr fs::imported_model<"echo", echo_contract> echo{};

struct split_contract : fs::contract_format<1> {
  static constexpr line lines[] = {input("x", "f32[n,m]"), output("parts", "any"), output("x", "f32[n,m]")};
};
constexpr fs::imported_model<"split", split_contract> split{};

struct insert_contract : fs::contract_format<1> {
  static constexpr line lines[] = {sequence_input("items", "f32[?,?]"), input("x", "f32[n,m]"),
                                   optional_input("unused", "f32[1]"), output("more", "list<f32[n,m]...>")};
};
constexpr fs::imported_model<"insert", insert_contract> insert{};

std::string insert_file(const std::string& type = "f32") {
  return "input items: seq<" + type + "[_,_]>\ninput x: " + type + "[n,m]\ninput unused: opt<f32[1]>\n" +
         "more = SequenceInsert(items, x)\noutput more: seq<" + type + "[_,_]>\n";
}

const Ort::Env& environment() {
  static const Ort::Env only(ORT_LOGGING_LEVEL_FATAL);
  return only;
}

/// A session on the model that `source` describes, in the form of model_text.hpp.
template <class Model>
fs::onnxruntime_session<Model> session_on(const Model& model, const std::string& source) {
  struct scratch_file {
    std::filesystem::path path;
    ~scratch_file() { ::unlink(path.c_str()); }
  };
  const scratch_file file{std::filesystem::temp_directory_path() /
                          ("foreshape-" + std::to_string(::getpid()) + ".onnx")};
  std::ofstream(file.path, std::ios::binary) << support::model_bytes(source);
  return {model, environment(), file.path};
}

Ort::Value value_over(matrix& elements) {
  const std::vector<std::int64_t> sizes{elements.rows(), elements.cols()};
  return Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU), elements.data(),
                                  static_cast<std::size_t>(elements.size()), sizes.data(), sizes.size());
}

matrix matrix_in(const fs::eigen_data<float, 2>& data) {
  return matrix::Map(data.data(), data.dimension(0), data.dimension(1));
}

matrix matrix_in(const Ort::Value& value) {
  const std::vector<std::int64_t> sizes = value.GetTensorTypeAndShapeInfo().GetShape();
  return matrix::Map(value.GetTensorData<float>(), sizes.at(0), sizes.at(1));
}

bool are_equal(const matrix& one, const matrix& other) {
  return one.rows() == other.rows() && one.cols() == other.cols() && one == other;
}

TEST_CASE("A session gives typed results on the backend of its operands") {
  const auto run = session_on(stack, stack_file());
  std::mt19937 random(GENERATE(range(0U, 8U)));
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const int height = 1 + below(5);
  matrix x = matrix::NullaryExpr(height, 1 + below(8), [&] { return static_cast<float>(below(3)); });
  matrix y = x.array() + 10;
  matrix expected(2 * x.rows(), x.cols());
  expected << x, y;

  const auto on_eigen = run(fs::attach(rows{}, x), fs::attach(rows{}, Eigen::MatrixXf(y)));
  static_assert(fs::description_t<decltype(get<"both">(on_eigen))>{} == tensor<f32, 2 * B, T>{});
  CHECK(are_equal(matrix_in(get<"both">(on_eigen).data()), expected));
  CHECK(are_equal(matrix_in((-get<"both">(on_eigen)).data()), -expected));
  CHECK(get<"places">(on_eigen).data().dimension(1) == (x.array() != 0).count());

  const Ort::Value variable = value_over(x);
  const auto on_its_own = run(fs::attach(rows{}, variable), fs::attach(rows{}, value_over(y)));
  CHECK(are_equal(matrix_in(*get<"both">(on_its_own).data()), expected));
}

TEST_CASE("A session checks what the compiler could not, and refuses the rest as it compiles") {
  const auto run = session_on(stack, stack_file());
  const auto narrow = fs::attach(rows{}, matrix::Ones(2, 3));
  const auto wide = fs::attach(rows{}, matrix::Ones(2, 9));
  CHECK(thrown_by([&] { return run(wide, wide); }).find("T <= 8") != std::string::npos);
  CHECK(
      thrown_by([&] { return run(narrow, fs::attach(rows{}, matrix::Ones(1, 3))); }).starts_with("ValueError: stack"));
  CHECK(thrown_by([] { return fs::attach(rows{}, Ort::Value(nullptr)); }).ends_with("holds no tensor"));

  using session = decltype(run);
  using on_eigen = decltype(narrow);
  using on_its_own = decltype(fs::attach(rows{}, std::declval<Ort::Value>()));
  static_assert(std::invocable<session, rows, rows>);
  static_assert(!std::invocable<session, on_eigen>);
  static_assert(!std::invocable<session, on_eigen, rows>);
  static_assert(!std::invocable<session, on_eigen, on_its_own>);
  static_assert(!std::invocable<decltype(fs::relu), on_its_own>);
}

TEST_CASE("A file that does not match the contract is refused when it is opened") {
  const auto refusal_of = [](const auto& model, const std::string& source) {
    return thrown_by([&] { return session_on(model, source); });
  };
  using Catch::Matchers::EndsWith;
  CHECK_THAT(refusal_of(stack, stack_file("z: f32[n,m]")),
             EndsWith(R"(contract of stack: input "y" is not in the file; input "z" is not in the contract)"));
  CHECK_THAT(refusal_of(stack, stack_file("y: f32[3,m]")), EndsWith(R"("y" is f32[3,?] in the file, not f32[n,m])"));
  CHECK_THAT(refusal_of(stack, stack_file() + "output x: f32[n,m]"), EndsWith(R"(output "x" is not in the contract)"));
  CHECK_THAT(refusal_of(echo, "input x: f64[n,m]\noutput x: f64[n,m]"), EndsWith("f64[?,?] in the file, not f32[n,m]"));
  CHECK_THAT(refusal_of(echo, "input x: f32[n]\noutput x: f32[n]"), EndsWith("f32[?] in the file, not f32[n,m]"));
  CHECK_THAT(refusal_of(insert, insert_file("f64")),
             EndsWith(R"(output "more" has an item that is f64[?,?] in the file, not f32[n,m])"));
  CHECK(thrown_by([] {
          return fs::onnxruntime_session(echo, environment(), "absent.onnx");
        }).starts_with("ValueError: cannot open absent.onnx"));
}

TEST_CASE("A file that computes other shapes than the contract's is refused when it runs") {
  const auto run = session_on(stack, stack_file("y: f32[n,m]", "1"));
  const auto x = fs::attach(rows{}, matrix::Ones(2, 3));
  CHECK(thrown_by([&] { return run(x, x); }).find(R"(its contract for output "both")") != std::string::npos);
}

TEST_CASE("A result outlives its session and a temporary operand") {
  const auto same = session_on(echo, "input x: f32[n,m]\noutput x: f32[n,m]")(fs::attach(rows{}, matrix::Ones(40, 50)));
  const matrix reuses_freed_memory = matrix::Zero(40, 50);
  CHECK(are_equal(matrix_in(same.data()), reuses_freed_memory.array() + 1));
}

TEST_CASE("An output that the contract cannot describe does not keep the others from a caller") {
  const auto run = session_on(split,
                              "input x: f32[n,m]\nparts = SplitToSequence(x)\n"
                              "output parts: seq<f32[_,_]>\noutput x: f32[n,m]");
  CHECK(are_equal(matrix_in(get<"x">(run(fs::attach(rows{}, matrix::Ones(2, 3)))).data()), matrix::Ones(2, 3)));
}

TEST_CASE("A session takes and gives sequences, and leaves out an optional input") {
  const auto run = session_on(insert, insert_file());
  const auto x = fs::attach(rows{}, matrix::Ones(2, 3));
  const auto two = run(fs::make_list(-x), x, fs::none_c);
  const auto three = run(two, x + x, fs::none_c);
  REQUIRE(fs::len(three) == 3);
  CHECK(are_equal(matrix_in(three.data()[0]), matrix::Constant(2, 3, -1)));
  CHECK(are_equal(matrix_in(three.data()[2]), matrix::Constant(2, 3, 2)));

  const auto one = run(fs::make_list(), x, fs::none_c);
  REQUIRE(fs::len(one) == 1);
  CHECK(are_equal(matrix_in(one.data()[0]), matrix::Ones(2, 3)));
}

TEST_CASE("An attached variable is a copy of its value") {
  matrix buffer = matrix::Ones(2, 3);
  const Ort::Value numbers = value_over(buffer);
  const auto attached = fs::attach(rows{}, numbers);
  buffer.setZero();
  CHECK(are_equal(matrix_in(*attached.data()), matrix::Ones(2, 3)));

  const std::int64_t count = 1;
  Ort::AllocatorWithDefaultOptions allocator;
  Ort::Value words = Ort::Value::CreateTensor(allocator, &count, 1, ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING);
  words.FillStringTensorElement("kept", 0);
  const auto word = fs::attach(tensor<fs::str, 1>{}, words);
  words.FillStringTensorElement("changed", 0);
  CHECK(word.data()->GetStringTensorElement(0) == "kept");
}

}  // namespace
