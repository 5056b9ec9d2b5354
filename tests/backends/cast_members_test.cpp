// `cast` of a whole container, and dicts that are named by structs at any depth.

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "foreshape/backends/cpu.hpp"
#include "foreshape/safetensors.hpp"
#include "support/catch.hpp"
#include "support/rule_checks.hpp"
#include "support/scratch_folder.hpp"

namespace {

namespace fs = foreshape;
using fs::bf16, fs::f32, fs::field, fs::get, fs::i64, fs::tensor;

constexpr auto N = fs::dim<"N">;

template <class Dtype>
struct norm : fs::dict<field<"weight", tensor<Dtype, N>>, field<"steps", tensor<i64, 1>>> {};

template <class Dtype>
struct model : fs::dict<field<"net", fs::tuple<norm<Dtype>, fs::none_type>>> {};

static_assert(fs::cast<bf16>(model<f32>{}) == model<bf16>{});
static_assert(model<f32>{} != model<bf16>{} && norm<f32>{} != model<f32>{});
static_assert(!std::invocable<decltype(fs::cast<i64>), model<f32>>);

constexpr auto limited = fs::narrow<0, 0, 4>(tensor<f32, N>{});
static_assert(fs::conditions(fs::cast<bf16>(fs::make_list(limited))).size() == 1);

TEST_CASE("cast changes the floats of a container at any depth, and nothing else") {
  CHECK(support::infer(fs::cast<bf16>, {R"({"a": (f32[N], i64[2], 1.5), "b": list<f64[3]...>, "c": bool[1]})"}) ==
        R"({"a": (bf16[N], i64[2], f64(1.5)), "b": list<bf16[3]...>, "c": bool[1]})");
  CHECK(support::infer(fs::cast<i64>, {"(f32[2],)"}) == "TypeError");
}

TEST_CASE("cast of a container computes, and keeps the sizes of its names") {
  using mixed = fs::tuple<tensor<f32, N>, tensor<i64, 1>, fs::dynamic_list<tensor<fs::f64, 1>>>;
  const std::tuple real{std::vector<float>{1, 257}, std::vector<std::int64_t>{257},
                        std::vector<std::vector<double>>{{1}, {259}}};
  const auto [floats, integers, sequence] = fs::cast<bf16>(fs::attach(mixed{}, real));
  CHECK(static_cast<float>(floats.data().data()[1]) == 256);
  CHECK(fs::bindings_of(floats)[N] == 2);
  CHECK(integers.data().data()[0] == 257);
  CHECK(static_cast<float>(sequence.data()[1].data()[0]) == 260);
}

TEST_CASE("Named dicts are attached, cast, saved and loaded under their dotted names") {
  struct inner : fs::dict<field<"weight", tensor<f32, 1>>> {};
  using outer = fs::dict<field<"net", fs::tuple<inner>>>;
  const auto weights = fs::attach(outer{}, std::map<std::string, std::vector<float>>{{"net.0.weight", {257}}});
  const support::scratch_folder folder;
  fs::safetensors::save(fs::cast<bf16>(weights), folder / "model.safetensors");
  CHECK(fs::safetensors::read(folder / "").at("net.0.weight").type == fs::dtype::bf16);
  const auto loaded = fs::safetensors::load<fs::cpu_backend>(outer{}, folder / "");
  CHECK(get<"weight">(get<0>(get<"net">(loaded))).data().data()[0] == 256);
}

}  // namespace
