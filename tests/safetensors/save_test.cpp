#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "foreshape/safetensors.hpp"
#include "support/catch.hpp"
#include "support/checkpoint_files.hpp"
#include "support/scratch_folder.hpp"
#include "support/toy_backend.hpp"

namespace {

namespace fs = foreshape;
namespace st = foreshape::safetensors;
using fs::dtype, fs::f32, fs::field, fs::tensor;
using support::raw_backend, support::raw_vector, support::scratch_folder, support::thrown_by;

TEST_CASE("A saved checkpoint has dotted names, the format's note, and its widest dtypes first") {
  using weights = fs::dict<field<"a", tensor<fs::u8, 3>>, field<"net", fs::tuple<fs::none_type, tensor<f32, 1>>>>;
  const st::state_dict state{{"a", raw_vector<std::uint8_t>(dtype::u8, {7, 8, 9})},
                             {"net.1", raw_vector<float>(dtype::f32, {1})}};
  const scratch_folder folder;
  st::save(fs::attach_as<raw_backend>(weights{}, state), folder / "", {{"step", "\"7\""}});
  const std::string header = R"({"__metadata__":{"format":"pt","step":"\"7\""},)"
                             R"("a":{"data_offsets":[4,7],"dtype":"U8","shape":[3]},)"
                             R"("net.1":{"data_offsets":[0,4],"dtype":"F32","shape":[1]}})";
  CHECK(folder.read("model.safetensors") == support::checkpoint_bytes(header, 1) + "\7\10\11");
}

TEST_CASE("A save that fails leaves the old file, and nothing else") {
  const scratch_folder folder;
  const auto path = folder.write("old.safetensors", "old");
  const fs::raw_tensor one = raw_vector<float>(dtype::f32, {1});
  const auto refusal_of = [&](const std::string& name, const fs::raw_tensor& second) {
    return thrown_by([&] { st::save({{"first", one}, {name, second}}, path); });
  };
  CHECK(refusal_of("z", {dtype::f32, {1}, nullptr}).ends_with(R"("z" has no elements)"));
  CHECK(refusal_of("z", {dtype::c128, {0}, nullptr}).ends_with("c128, which safetensors lacks"));
  CHECK(refusal_of("\xff", one).ends_with("is not UTF-8"));
  CHECK(refusal_of("__metadata__", one).ends_with(R"(would have the name "__metadata__")"));
  CHECK(folder.read("old.safetensors") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);
}

TEST_CASE("Mapped weights can be saved over their own file") {
  const scratch_folder folder;
  st::save({{"w", raw_vector<float>(dtype::f32, {1, 2})}}, folder / "");
  const st::state_dict mapped = st::read(folder / "", {.mapped = true, .rename = {{"w", "a.longer.name"}}});
  st::save(mapped, folder / "");
  CHECK(support::floats_of(mapped.at("a.longer.name"))[1] == 2);
  CHECK(support::floats_of(st::read(folder / "").at("a.longer.name"))[1] == 2);
}

}  // namespace
