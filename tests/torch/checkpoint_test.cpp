#include <cstdint>
#include <map>
#include <string>

#include "foreshape/backends/torch.hpp"
#include "foreshape/safetensors.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace {

namespace fs = foreshape;
namespace st = foreshape::safetensors;
using fs::field, fs::get, fs::tensor;

using weights = fs::dict<field<"w", tensor<fs::f32, 3, 2>>, field<"steps", tensor<fs::i64>>>;

TEST_CASE("libtorch's tensors are saved whatever their strides, and load on the device that is named") {
  const at::Tensor turned = at::arange(6, at::kFloat).reshape({2, 3}).t().requires_grad_();
  const std::map<std::string, at::Tensor> state{{"w", turned}, {"steps", at::full({}, 7, at::kLong)}};
  const support::scratch_folder folder;
  st::save(fs::attach(weights{}, state), folder / "");
  const auto load_on = [&](const char* device) {
    return st::load<fs::torch_backend>(weights{}, folder / "", {.device = device});
  };
  CHECK(get<"w">(load_on("cpu")).data().equal(turned));
  CHECK(get<"steps">(load_on("cpu")).data().item<std::int64_t>() == 7);
  CHECK(get<"w">(load_on("meta")).data().is_meta());
  CHECK_THROWS_AS(st::save(load_on("meta"), folder / ""), fs::error);
  CHECK_THROWS_AS(load_on("abacus"), fs::error);
  CHECK_THROWS_AS(load_on("cuda:99"), fs::error);
}

}  // namespace
