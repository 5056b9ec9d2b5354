#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "foreshape/safetensors.hpp"
#include "support/catch.hpp"
#include "support/checkpoint_files.hpp"
#include "support/scratch_folder.hpp"
#include "support/toy_backend.hpp"

namespace fs = foreshape;
namespace st = foreshape::safetensors;
using fs::f32, fs::field, fs::get, fs::tensor;
using support::checkpoint_bytes, support::checkpoint_entry, support::floats_of, support::raw_backend;
using support::scratch_folder, support::thrown_by;

namespace {

std::filesystem::path save(const scratch_folder& folder, const std::string& bytes) {
  return folder.write("model.safetensors", bytes);
}

std::string layer_header() {
  return "{" + checkpoint_entry("0.weight", "F32", "2,2", 0, 16) + "," +
         checkpoint_entry("0.bias", "F32", "2", 16, 24) + "}";
}

constexpr auto D = fs::dim<"D">;
using layers = fs::tuple<fs::dict<field<"weight", tensor<f32, D, D>>, field<"bias", tensor<f32, D>>>>;

}  // namespace

TEST_CASE("A checkpoint loads against its type, whether or not its data is aligned or mapped") {
  const scratch_folder folder;
  const auto path = save(folder, checkpoint_bytes(layer_header(), 6, GENERATE(0U, 1U)));
  const bool mapped = GENERATE(false, true);
  const auto layer = get<0>(st::load<raw_backend>(layers{}, path, {.mapped = mapped}));
  std::filesystem::remove(path);
  CHECK(floats_of(get<"weight">(layer).data())[2] == 3);
  CHECK(floats_of(get<"bias">(layer).data())[1] == 6);
  CHECK(reinterpret_cast<std::uintptr_t>(floats_of(get<"bias">(layer).data())) % alignof(float) == 0);
}

TEST_CASE("Loaded weights stay as they are when the file is overwritten or cut") {
  const scratch_folder folder;
  const std::string bytes = checkpoint_bytes(layer_header(), 6);
  const auto loaded = st::load<raw_backend>(layers{}, save(folder, bytes));
  for (const std::string& other : {std::string(bytes.size(), '\0'), std::string()}) {
    save(folder, other);
    CHECK(floats_of(get<"bias">(get<0>(loaded)).data())[1] == 6);
  }
}

TEST_CASE("A file that changes after its header is read is refused") {
  const scratch_folder folder;
  const auto opened =
      fs::detail::safetensors::open_checkpoint(save(folder, checkpoint_bytes(layer_header(), 6))).value();
  save(folder, checkpoint_bytes(layer_header(), 6, 8));
  const std::string said = fs::detail::safetensors::with_elements(opened, {}, {}, {}).error().message;
  CHECK(said.ends_with("it changed while it was read"));
}

TEST_CASE("Mapped tensors share the mapping, and a write does not reach the file") {
  const scratch_folder folder;
  const auto path = save(folder, checkpoint_bytes(layer_header(), 6));
  const st::state_dict all = st::read(path, {.mapped = true});
  float* const weight = floats_of(all.at("0.weight"));
  CHECK(floats_of(all.at("0.bias")) == weight + 4);
  *weight = 9;
  CHECK(*floats_of(st::read(path).at("0.weight")) == 1);
}

TEST_CASE("A checkpoint larger than memory is described and mapped, and reading it is refused at once") {
  const std::int64_t count = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  const scratch_folder folder;
  const auto path =
      save(folder, checkpoint_bytes("{" + checkpoint_entry("w", "F32", std::to_string(count), 0, 4 * count) + "}", 1));
  // The rest is a hole, which takes no room on the disk.
  std::filesystem::resize_file(path, std::filesystem::file_size(path) + static_cast<std::uintmax_t>(4 * (count - 1)));
  CHECK(st::try_describe(path));
  CHECK(*floats_of(st::read(path, {.mapped = true}).at("w")) == 1);
  CHECK(thrown_by([&] { return st::read(path); }).find("{.mapped = true}") != std::string::npos);
  CHECK(thrown_by([&] { return st::load<raw_backend>(layers{}, path); }).ends_with("the entry is missing"));
}

TEST_CASE("One error names each entry that is missing, extra, misshapen or mistyped") {
  using pair = tensor<f32, 2>;
  using wanted = fs::dict<field<"absent", pair>, field<"long", pair>, field<"whole", pair>, field<"good", pair>>;
  const scratch_folder folder;
  const auto path = save(folder, checkpoint_bytes("{" + checkpoint_entry("long", "F32", "3", 0, 12) + "," +
                                                      checkpoint_entry("whole", "I32", "2", 12, 20) + "," +
                                                      checkpoint_entry("good", "F32", "2", 20, 28) + "," +
                                                      checkpoint_entry("extra", "F32", "", 28, 32) + "}",
                                                  8));
  CHECK(thrown_by([&] { return st::load<raw_backend>(wanted{}, path); }) ==
        "KeyError: " + path.string() +
            R"( does not fit the description: the options prefix and rename change the file's names, and ignore )"
            R"(leaves entries out; "extra": the description has no such entry; )"
            R"("absent": the entry is missing; "long": on axis 0, the size must be 2, not 3; )"
            R"("whole": the dtype must be f32, not i32)");
}

TEST_CASE("The error leaves no entry out, however many there are") {
  const scratch_folder folder;
  std::string header;
  for (int i = 1000; i < 1300; ++i) header += "," + checkpoint_entry(std::to_string(i), "F32", "0", 0, 0);
  const auto path = save(folder, checkpoint_bytes("{" + header.substr(1) + "}", 0));
  const std::string said = thrown_by([&] { return st::load<raw_backend>(layers{}, path); });
  CHECK(said.find(R"("1299": the description has no such entry)") != std::string::npos);
  CHECK(said.ends_with(R"("0.bias": the entry is missing)"));
}

TEST_CASE("A checkpoint that is cut anywhere is refused") {
  const scratch_folder folder;
  const std::string whole = checkpoint_bytes(layer_header(), 6);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CHECK(thrown_by([&] { return st::read(save(folder, whole.substr(0, size))); }).find("it is truncated") !=
          std::string::npos);
  }
}

TEST_CASE("A checkpoint that lies is refused, with the cause") {
  const scratch_folder folder;
  const std::string first = checkpoint_entry("a", "F32", "2", 0, 8);
  const auto alone = [](const std::string& only) { return checkpoint_bytes("{" + only + "}", 2); };
  const std::vector<std::pair<std::string, std::string>> files{
      {std::string(16, '\xff'), "it claims a header of 18446744073709551615 bytes, but has 16"},
      {"a page of text", "or no safetensors file"},
      {"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer, not the file itself; run `git lfs"},
      {"PK\x03\x04" + std::string(26, '\0') + "archive/data.pkl", "safetensors.torch.save_model"},
      {"PK\x03\x04" + std::string(26, '\0') + "model.safetensors", "a zip archive; unpack it"},
      {"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.", "a PyTorch checkpoint (.pt or .bin)"},
      {"GGUF\x03" + std::string(30, '\0'), "a GGUF model, not safetensors; download"},
      {checkpoint_bytes("[]", 0), "its header is no JSON object"},
      {checkpoint_bytes("{" + first, 2), "its header is no JSON object"},
      {checkpoint_bytes(std::string(100'000, '['), 0), "its header is no JSON object"},
      {alone(R"("a":7)"), R"("a" has no dtype)"},
      {alone(checkpoint_entry("a", "F33", "2", 0, 8)), R"(the dtype "F33")"},
      {alone(checkpoint_entry("a", "F32", "-2", 0, 8)), R"("shape" of "a" must be a list of integers)"},
      {alone(checkpoint_entry("a", "F32", "3", 0, 8)), "f32[3], which takes 12 bytes, but its offsets are 0 and 8"},
      {alone(checkpoint_entry("a", "F32", "2", 8, 0)), "its offsets are 8 and 0"},
      {alone(checkpoint_entry("a", "F32", "4611686018427387904,4", 0, 0)), R"(in "a", )"},
      {alone(checkpoint_entry("a", "F32", "500000000", 0, 2'000'000'000)), "it is truncated"},
      {alone(checkpoint_entry("a", "F32", "1", 4, 8)), R"(4 bytes before "a" belong to no tensor)"},
      {alone(checkpoint_entry("a", "F32", "1", 0, 4)), "its last 4 bytes belong to no tensor"},
      {alone(first + "," + checkpoint_entry("b", "F32", "1", 4, 8)), R"("b" overlaps another tensor)"},
      {alone(checkpoint_entry("a", "BOOL", "8", 0, 8)), "neither 0 nor 1"},
  };
  for (const auto& [bytes, cause] : files) {
    const std::string said = st::try_read(save(folder, bytes)).error().message.c_str();
    INFO(said);
    CHECK(said.find(cause) != std::string::npos);
  }
  CHECK(thrown_by([] { return st::read("absent.safetensors"); }) ==
        "ValueError: cannot read absent.safetensors: No such file or directory");
}

TEST_CASE("Shards load through their index") {
  const scratch_folder folder;
  folder.write("one.safetensors", checkpoint_bytes("{" + checkpoint_entry("0.weight", "F32", "1,1", 0, 4) + "}", 1));
  folder.write("two.safetensors", checkpoint_bytes("{" + checkpoint_entry("0.bias", "F32", "1", 0, 4) + "}", 1));
  const auto index_with = [&](const std::string& shard) {
    return folder.write("index.json", R"({"weight_map":{"0.weight":"one.safetensors","0.bias":")" + shard + R"("}})");
  };
  CHECK(fs::bindings_of(st::load<raw_backend>(layers{}, index_with("two.safetensors")))[D] == 1);
  CHECK(thrown_by([&] { return st::read(index_with("one.safetensors")); }).ends_with(R"(it lacks "0.bias")"));
  CHECK(thrown_by([&] { return st::read(index_with("../two.safetensors")); }).ends_with("in the folder of the index"));
}

TEST_CASE("A malformed index gives the position") {
  const scratch_folder folder;
  const auto index = folder.write("index.json", "{\n  \"weight_map\": {\n    \"a\": \"one.safetensors\",\n  }\n}");
  CHECK(thrown_by([&] { return st::read(index); }).find("at line 4, column 3") != std::string::npos);
}

TEST_CASE("A folder gives the checkpoint that transformers would take, or its only one") {
  const scratch_folder folder;
  // Each file has one tensor, which is named as the file is.
  int count = 0;
  const auto found_among = [&](const std::vector<std::string>& names) {
    const std::string inner = std::to_string(count++) + "/";
    folder.write(inner + "config.json", "{}");
    for (const std::string& name : names) {
      std::string bytes = checkpoint_bytes("{" + checkpoint_entry(name, "F32", "", 0, 4) + "}", 1);
      if (name.ends_with(".json")) bytes = R"({"weight_map":{"a-1-of-01.safetensors":"a-1-of-01.safetensors"}})";
      if (name.ends_with(".gguf")) bytes = "GGUF";
      folder.write(inner + name, bytes);
    }
    const auto all = st::try_read(folder / inner);
    return all ? all.value().begin()->first : std::string(all.error().message.c_str());
  };
  const std::string shard = "a-1-of-01.safetensors";
  CHECK(found_among({"model.safetensors", "model.safetensors.index.json", shard}) == "model.safetensors");
  CHECK(found_among({"consolidated.safetensors", "model.safetensors.index.json", shard}) == shard);
  CHECK(found_among({"a.safetensors.index.json", shard}) == shard);
  CHECK(found_among({"unet.safetensors", "._unet.safetensors", "unet.gguf"}) == "unet.safetensors");
  CHECK(found_among({"a.safetensors", "b.safetensors"}).ends_with(R"(one: "a.safetensors", "b.safetensors")"));
  CHECK(found_among({shard}).ends_with("but no .safetensors.index.json"));
  CHECK(found_among({"q4.gguf"}).find("q4.gguf: it is a GGUF model") != std::string::npos);
  CHECK(found_among({}).ends_with("the folder has no .safetensors file"));
}

TEST_CASE("Dotted names are described as dicts, and numbered layers as tuples") {
  const scratch_folder folder;
  std::string header;
  for (const char* name : {"net.0.w", "net.2.w", "q", "q.scale", "odd.01"})
    header += "," + checkpoint_entry(name, "BF16", "0", 0, 0);
  CHECK(st::describe(save(folder, checkpoint_bytes("{" + header.substr(1) + "}", 0))) ==
        fs::parse(R"({"net": ({"w": bf16[0]}, none, {"w": bf16[0]}), "odd": {"01": bf16[0]}, "q": bf16[0],)"
                  R"( "q.scale": bf16[0]})"));
}
